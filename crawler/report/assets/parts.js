// Small parts that the pages share. Crawled text only ever becomes a text node, and only an http(s) URL a link.
"use strict";

const html = htm.bind(preact.h);
const SHADES = 5;
const WEB_ADDRESS = /^https?:\/\/\S+$/i;
const LONG_PATH = /(\/.{40}).{4,}/u;
const PHONE = matchMedia("(max-width: 860px)");

const Phrase = ({ text }) => html`<span lang=${languageOf(text)}>${text}</span>`;

function WebLink({ url }) {
  if (!WEB_ADDRESS.test(url)) return html`<${Phrase} text=${url} />`;
  const text = url.replace(/^https?:\/\//i, "").replace(LONG_PATH, "$1…");
  return html`<a class="web" href=${url} rel="nofollow noopener noreferrer">${text}</a>`;
}

function OtherLanguages() {
  const link = (code) => `?language=${code}${location.hash}`;
  const others = Object.keys(WORDINGS).filter((code) => code !== LANGUAGE);
  return others.map((code) => html`<a class="language" lang=${code} href=${link(code)}>${WORDINGS[code].language}</a>`);
}

// Text whose commands stand in backticks.
function Advice({ text }) {
  const parts = text.split("`").map((part, index) => (index % 2 ? html`<code lang="en">${part}</code>` : part));
  return html`<span lang=${languageOf(text)}>${parts}</span>`;
}

// A count, as a link to the list that has that length.
function Count({ href, count, name, children, ...attributes }) {
  return html`<a href=${href} data-count=${count} ...${attributes}>
    ${name && html`<${Phrase} text=${name} />`}${children}${" "}<b>${formatNumber(count)}</b>
  </a>`;
}

// Each shade in use, by the least count that gets it. On a linear scale Tokyo would leave the rest pale.
const shadeSteps = (most) =>
  new Map(numbersBelow(SHADES).map((step) => [Math.floor((most * step ** 2) / SHADES ** 2) + 1, step + 1]));
const shadeOf = (count, most) => `shade${[...shadeSteps(most)].findLast(([least]) => count >= least)?.[1] ?? 0}`;
const largest = (counts) => [...counts].reduce((most, count) => Math.max(most, count), 0);

function Ranking({ counts, name, link }) {
  const most = largest(counts.map(([, count]) => count));
  return html`<ol class="ranking">
    ${counts.map(
      ([choice, count]) =>
        html`<li key=${choice}>
          <${Count} href=${link(choice)} count=${count} name=${name(choice)}>
            <i style=${{ width: `${(100 * count) / most}%` }} />
          <//>
        </li>`,
    )}
  </ol>`;
}

// Asks for the page to be drawn for a new state, in place of the present one in the history.
function replaceState(link) {
  history.replaceState(history.state, "", link);
  dispatchEvent(new Event("redraw"));
}

const shownOf = (state, step) => Math.max(step, parseInt(state.shown) || 0);

function ShowMore({ state, step, total }) {
  const shown = shownOf(state, step);
  const showMore = () => replaceState(linkTo(state, { shown: shown + step }));
  return total > shown && html`<button class="more" onClick=${showMore}>${WORDS.showMore}</button>`;
}

// Typing makes one entry in the history, not one for each letter. Text that is still being composed waits.
function SearchBox({ state, name, label }) {
  const onInput = ({ isComposing, target }) => {
    if (isComposing || target.value === (readState()[name]?.[0] ?? "")) return;
    const link = linkTo(state, { [name]: target.value.trim() ? target.value : null });
    if (!readState()[name]) history.pushState(null, "", link);
    replaceState(link);
  };
  const onSubmit = (event) => {
    event.preventDefault();
    if (PHONE.matches) event.target.elements[name].blur(); // puts the keyboard away
  };
  return html`<form role="search" aria-label=${label} onSubmit=${onSubmit}>
    <input
      type="search"
      name=${name}
      aria-label=${label}
      placeholder=${label}
      onInput=${onInput}
      oncompositionend=${onInput}
    />
  </form>`;
}
