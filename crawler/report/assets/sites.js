// The operator's page: what each site gave, why it stopped, and what to do about it.
"use strict";

const SITES_SHOWN = 50;
const USUAL_ENDINGS = ["exhausted", "budget", "no yield", "finished", "running"]; // of a visit, and of a run
const VISIT_COUNTS = ["waiting", "pages", "records_per_100_pages"];
const SITE_COLUMNS = ["site", "listed", "new", "gone", ...VISIT_COUNTS, "stop_reason"];
const TEXT_COLUMNS = ["site", "stop_reason"];
const RUN_COUNTS = ["pages", "records", "new", "gone"];

const groupsOf = (site) =>
  ["all", !(site.records && site.listed) && "nothing", site.waiting && "waiting", site.stop_reason].filter(Boolean);

// A suggestion in the report's language. `templates` are the English ones, whose {blanks} are carried over.
function translated(suggestion, templates) {
  return Object.entries(WORDS.advice).reduce((text, [name, words]) => {
    if (!templates[name]) return text;
    const english = templates[name].replace(/[.()?*+]/g, "\\$&").replace(/\{(\w+)\}/g, "(?<$1>.+?)");
    return text.replace(new RegExp(`(?<=^|; )${english}(?=$|; )`), (...found) =>
      words.replace(/\{(\w+)\}/g, (_, blank) => own(WORDS.siteGroups, found.at(-1)[blank]) ?? found.at(-1)[blank]),
    );
  }, suggestion);
}

// A site's records are counted in the lists, not taken from its last visit.
function withCounts(sites) {
  const [listed, fresh, gone] = [{}, { change: ["new"] }, { change: ["gone"] }].map((state) =>
    countChoices(state, "site"),
  );
  const counts = ({ site }) => ({
    listed: listed.get(site) ?? 0,
    new: fresh.get(site) ?? 0,
    gone: gone.get(site) ?? 0,
  });
  return sites.map((site) => ({ ...site, ...counts(site) }));
}

function Trend({ visits }) {
  const most = Math.max(1, largest(visits.map(([, records]) => records)));
  return html`<svg class="trend" width=${8 * visits.length} height="18" role="img" aria-label=${WORDS.trend}>
    ${visits.map(([ended, records], index) => {
      const height = 1 + (17 * records) / most;
      return html`<rect x=${8 * index} y=${18 - height} width="6" height=${height} rx="1">
        <title>${formatMoment(ended)}: ${WORDS.records(records)}</title>
      </rect>`;
    })}
  </svg>`;
}

function Paths({ paths }) {
  return html`<details>
    <summary>${WORDS.paths(paths[0].total)}</summary>
    <ul class="paths">
      ${paths.map(
        ({ path, kind, hierarchy, template, method, hits, misses, pages }) =>
          html`<li>
            <code>${path}</code>
            <${Phrase} text=${[kind, hierarchy, template, method].filter(Boolean).join(" · ")} />
            <span>${WORDS.pathUse(hits, misses, pages)}</span>
          </li>`,
      )}
    </ul>
    ${paths[0].total > paths.length && html`<${Advice} text=${WORDS.morePaths} />`}
  </details>`;
}

const NumberCell = ({ name, children }) => html`<td class="number" data-label=${WORDS.columns[name]}>${children}</td>`;

const Ending = ({ words, name }) =>
  html`<span class="badge ${USUAL_ENDINGS.includes(name) ? "" : "stopped"}">${wordFor(words, name)}</span>`;

function SiteRow({ site, advice }) {
  const link = (name, change) =>
    site[name] ? html`<${Count} href=${linkTo({}, { site: site.site, change })} count=${site[name]} />` : "0";
  // The page to explain has a line of its own, quoted for the shell.
  const suggestion = translated(site.suggestion, advice).replace(/`scrapy explain .*`/, "`scrapy explain`");
  const needsLook = groupsOf(site).includes("nothing") || site.waiting > 0;
  return html`<tr data-row=${site.site} tabindex="-1">
    <th scope="row">${site.site}${site.visits.length > 1 && html`<${Trend} visits=${site.visits} />`}</th>
    <${NumberCell} name="listed">${link("listed")}<//>
    <${NumberCell} name="new">${link("new", "new")}<//>
    <${NumberCell} name="gone">${link("gone", "gone")}<//>
    ${VISIT_COUNTS.map((name) => html`<${NumberCell} name=${name}>${formatNumber(site[name])}<//>`)}
    <td class="cause">
      ${site.stop_reason && html`<${Ending} words=${WORDS.siteGroups} name=${site.stop_reason} />`}
      ${[site.detail, ...site.warnings].filter(Boolean).map((text) => html`<p><${Advice} text=${text} /></p>`)}
      <p><${Advice} text=${suggestion} /></p>
      ${needsLook && site.explain && html`<code class="command" lang="en">${site.explain}</code>`}
      ${site.paths.length > 0 && html`<${Paths} paths=${site.paths} />`}
    </td>
  </tr>`;
}

// `order` is a column's name, with "-" before it for the largest first.
function SitesTable({ state, sites, order, advice }) {
  const column = order.replace("-", "");
  const firstOrder = (name) => (TEXT_COLUMNS.includes(name) ? name : `-${name}`);
  const nextOrder = (name) => (name !== column ? firstOrder(name) : order === name ? `-${name}` : name);
  const direction = order === column ? 1 : -1;
  const rows = [...sites].sort((a, b) => direction * compare(a[column] ?? "", b[column] ?? ""));
  const shown = rows.slice(0, shownOf(state, SITES_SHOWN));
  return html`<table class="rows sites">
    <thead data-keeps-place>
      <tr>
        ${SITE_COLUMNS.map(
          (name) =>
            html`<th
              scope="col"
              class=${TEXT_COLUMNS.includes(name) ? "" : "number"}
              aria-sort=${name === column ? (direction > 0 ? "ascending" : "descending") : undefined}
            >
              <a href=${linkTo(state, { sort: nextOrder(name) })}>${WORDS.columns[name]}</a>
            </th>`,
        )}
      </tr>
    </thead>
    <tbody>
      ${shown.map((site) => html`<${SiteRow} key=${site.site} site=${site} advice=${advice} />`)}
    </tbody>
  </table>`;
}

function Runs({ runs }) {
  return html`<section class="card runs">
    <h2>${WORDS.recentRuns}</h2>
    <table class="rows">
      <thead>
        <tr>
          <th scope="col">${WORDS.columns.run}</th>
          <th scope="col">${WORDS.columns.outcome}</th>
          ${["sites_ended", ...RUN_COUNTS].map((name) => html`<th scope="col" class="number">${WORDS.columns[name]}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${runs.map(
          (run) =>
            html`<tr>
              <th scope="row">${formatMoment(run.started_at)} <small lang="en">${run.spider} · ${run.id}</small></th>
              <td class="cause"><${Ending} words=${WORDS.outcomes} name=${run.outcome} /></td>
              <${NumberCell} name="sites_ended">${formatNumber(run.sites_ended)} / ${formatNumber(run.sites)}<//>
              ${RUN_COUNTS.map((name) => html`<${NumberCell} name=${name}>${name in run.counts ? formatNumber(run.counts[name]) : "–"}<//>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  </section>`;
}

async function sitesPage(state) {
  const [{ sites, runs, advice }] = await Promise.all([load("sites"), loadIndex()]);
  const typed = oneWidth(state.name?.[0] ?? "")
    .trim()
    .toLowerCase()
    .replace(/^(https?:\/\/)?(www\.)?|\/.*/g, "");
  const named = withCounts(sites).filter(({ site }) => site.includes(typed));
  const inGroup = (group) => named.filter((site) => groupsOf(site).includes(group));
  const groups = [...new Set(["all", "nothing", "waiting", ...named.flatMap(groupsOf)])].filter(
    (group) => inGroup(group).length,
  );
  const chosen = state.show?.[0] ?? "all";
  const order = SITE_COLUMNS.includes(state.sort?.[0].replace("-", "")) ? state.sort[0] : "-listed";
  const found = inGroup(chosen);
  const content = html`<div class="heading">
      <h1 tabindex="-1">${WORDS.sites}</h1>
      <p id="tally" role="status" data-total=${found.length}>
        ${sites.length ? WORDS.siteCount(found.length) : WORDS.noSites}
      </p>
      <div class="chips">
        ${groups.map(
          (group) =>
            html`<${Count}
              key=${group}
              href=${linkTo(state, { show: group })}
              name=${wordFor(WORDS.siteGroups, group)}
              count=${inGroup(group).length}
              class=${group === chosen ? "chosen" : ""}
              aria-current=${group === chosen ? "true" : undefined}
            />`,
        )}
        <${SearchBox} state=${state} name="name" label=${WORDS.findSite} />
      </div>
    </div>
    <div id="content" tabindex="-1">
      ${found.length > 0 && html`<section class="card"><${SitesTable} state=${state} sites=${found} order=${order} advice=${advice} /></section>`}
      <${ShowMore} state=${state} step=${SITES_SHOWN} total=${found.length} />
      ${runs.length > 0 && html`<${Runs} runs=${runs} />`}
    </div>`;
  return { title: WORDS.sites, content };
}
