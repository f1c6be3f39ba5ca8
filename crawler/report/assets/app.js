// Draws the page that the URL names, and keeps the reader's place and focus as it changes.
"use strict";

const root = document.getElementById("report");
const PROGRESS_EVERY = 400; // milliseconds

let latestTurn = 0;
let drawn = {}; // the state, page and day on show

const byId = (id) => document.getElementById(id);
const isSitesPage = (state) => String(state.page) === "sites" && !summary.isPublic;
const isOverview = (state) => !Object.keys(state).length;

// Each entry's name and link, and whether a state belongs to it. The last that claims a state is marked.
function menu() {
  const hasChanges = CHANGES.some((change) => summary.changes[change]);
  return [
    [WORDS.overview, "#", isOverview],
    ...listedKinds().map((kind) => [FACETS.kind.name(kind), kindLink(kind), (state) => String(state.kind) === kind]),
    summary.hasDeadlines && [WORDS.deadlines, linkTo({}, DEADLINES), (state) => state.due && !state.kind],
    hasChanges && [WORDS.changesPage, linkTo({}, { change: "any" }), (state) => state.change && !state.kind],
    !summary.isPublic && [WORDS.sites, linkTo({}, { page: "sites" }), isSitesPage],
  ].filter(Boolean);
}

function skipToContent(event) {
  event.preventDefault(); // the part after "#" is the state
  (byId("content") ?? byId("main")).focus();
}

function Frame({ state, children }) {
  const entries = menu();
  const current = entries.findLast(([, , claims]) => claims(state));
  // What a first search finds should not lie below a map or a calendar.
  const searched = isSitesPage(state) ? {} : changed(state, state.q ? {} : { view: null });
  const isNarrowed = Object.keys(FACETS).some((name) => searched[name]);
  return html`<header>
      <a class="skip" href="#content" onClick=${skipToContent}>${WORDS.skip}</a>
      <a class="brand" href="#"><span lang="ja">辿</span><b lang="en">Tadoru</b></a>
      <nav aria-label=${WORDS.menu}>
        ${entries.map((entry) => html`<a href=${entry[1]} aria-current=${entry === current ? "page" : undefined}>${Phrase({ text: entry[0] })}</a>`)}
      </nav>
      <${SearchBox} state=${searched} name="q" label=${isNarrowed ? WORDS.searchList : WORDS.searchAll} />
      <p id="progress" role="status" />
    </header>
    <main id="main" tabindex="-1">${children}</main>
    <footer>
      <span>${WORDS.written(formatMoment(summary.written))}</span>
      <a href="assets/credits.txt">${WORDS.credits}</a>
      <${OtherLanguages} />
    </footer>`;
}

async function pageFor(state) {
  try {
    return await (isOverview(state) ? overviewPage : isSitesPage(state) ? sitesPage : listPage)(state);
  } catch (error) {
    return {
      title: WORDS.failed,
      content: html`<h1 tabindex="-1">${WORDS.failed}</h1>
        <p role="alert">${error.message}</p>`,
    };
  }
}

function showProgress(text) {
  if (byId("progress")) byId("progress").textContent = text;
}

// Resolves to whether it drew the page, which it does not when the reader has moved on meanwhile.
async function draw() {
  const [turn, hash, state] = [++latestTurn, location.hash, readState()];
  selections.clear();
  const share = () => (state.q ? ` ${Math.floor((100 * searchTextsRead) / summary.size)}%` : "");
  const timer = setInterval(() => turn === latestTurn && showProgress(WORDS.loading + share()), PROGRESS_EVERY);
  const { title, content } = await pageFor(state);
  clearInterval(timer);
  if (turn !== latestTurn) return false;
  preact.render(html`<${Frame} state=${state}>${content}<//>`, root);
  showProgress("");
  document.title = `${title} · Tadoru`;
  root.dataset.drawn = hash;
  drawn = { state, day: today() };
  return true;
}

// The place is kept in the history by us: a page that is drawn by script has no length yet when the browser would
// scroll it. It is kept by a row, since what stands above that may be folded up on return.
function rememberPlace() {
  if (root.dataset.drawn !== location.hash) return;
  const row = [...root.querySelectorAll("[data-row]")].find((row) => row.getBoundingClientRect().bottom > 0);
  const top = row?.getBoundingClientRect().top;
  history.replaceState({ scrollY, row: top <= 0 ? row.dataset.row : null, top }, "");
}

function returnToPlace(place) {
  const row = [...root.querySelectorAll("[data-row]")].find((row) => row.dataset.row === place.row);
  scrollTo(0, row ? scrollY + row.getBoundingClientRect().top - place.top : place.scrollY);
}

// After a link, Back or Forward.
async function arrive({ isFirst }) {
  const [place, used] = [history.state, document.activeElement];
  const staysPut = used?.closest("[data-keeps-place]");
  if (!(await draw())) return;
  for (const box of root.querySelectorAll("input[type=search]")) box.value = drawn.state[box.name]?.[0] ?? "";
  if (place) returnToPlace(place);
  else if (!staysPut?.isConnected) scrollTo(0, 0);
  if (!isFirst && document.activeElement === document.body) root.querySelector("h1").focus({ preventScroll: true });
}

// After typing, or "Show more". When that button has shown the last rows, the first of them takes its focus.
async function redraw() {
  const [used, rows] = [document.activeElement, root.querySelectorAll("[data-row]").length];
  if ((await draw()) && !used.isConnected) root.querySelectorAll("[data-row]")[rows]?.focus();
}

async function start() {
  document.documentElement.lang = LANGUAGE;
  Object.assign(summary, await load("summary"));
  history.scrollRestoration = "manual";
  let scrolling;
  addEventListener("scroll", () => {
    clearTimeout(scrolling);
    scrolling = setTimeout(rememberPlace, 150);
  });
  addEventListener("click", rememberPlace, { capture: true });
  addEventListener("hashchange", () => arrive({ isFirst: false }));
  addEventListener("redraw", redraw);
  addEventListener("unhandledrejection", ({ reason }) => showProgress(reason.message));
  PHONE.addEventListener("change", redraw);
  const turnTheDay = () => drawn.day !== today() && redraw();
  document.addEventListener("visibilitychange", turnTheDay);
  setInterval(turnTheDay, 60_000);
  preact.render(html`<${Frame} state=${readState()} />`, root);
  await arrive({ isFirst: true });
}

start().catch((error) => (root.textContent = error.message));
