// The first page. It needs only the summary, however many records there are.
"use strict";

const REGIONS_ON_A_TILE = 3;
const FIRST_VIEWS = { place: "map", event: "calendar" };
const DEADLINES = { due: "coming", view: "calendar" };

const kindLink = (kind) => linkTo({}, { kind, view: own(FIRST_VIEWS, kind) });

// Ours in their usual order, and then the operator's.
const listedKinds = () =>
  [...new Set([...Object.keys(WORDS.kinds), ...Object.keys(summary.kinds)])].filter((kind) => own(summary.kinds, kind));

// Their counts depend on the day of reading, so these have none until the index is loaded.
function shortcutsOf(kind) {
  const hasRegions = Object.keys(summary.byRegion[kind]).some((region) => region !== NONE);
  const links = hasRegions ? [[WORDS.allRegions, { view: "map" }]] : [];
  if (kind === "event") links.unshift([WORDS.when.today, { when: "today" }], [WORDS.when.weekend, { when: "weekend" }]);
  if (kind === "job") links.unshift([WORDS.byCategory, { view: "table" }]);
  return links.map(([name, changes]) => html`<a href=${linkTo({}, { kind, ...changes })}>${name}</a>`);
}

function Tile({ kind }) {
  const regions = fullestFirst(Object.entries(summary.byRegion[kind]));
  const mapped = byCountry(regions).find(({ country, counts }) => country.box && counts.length);
  const link = (region) => linkTo({}, { kind, region });
  return html`<section class="card" data-kind=${kind}>
    <h2><${Count} href=${kindLink(kind)} name=${FACETS.kind.name(kind)} count=${summary.kinds[kind]} /></h2>
    ${mapped && html`<${RegionMap} ...${mapped} link=${link} />`}
    <${Ranking} counts=${[...regions].slice(0, REGIONS_ON_A_TILE)} name=${regionName} link=${link} />
    <p class="chips">${shortcutsOf(kind)}</p>
  </section>`;
}

function overviewPage() {
  const total = Object.values(summary.kinds).reduce((sum, count) => sum + count, 0);
  const changes = CHANGES.filter((change) => summary.changes[change]);
  const notes = [
    !total && WORDS.nothingYet,
    summary.waiting > 0 && WORDS.waiting(summary.waiting) + (summary.isPublic ? "" : WORDS.howToReview),
    summary.leftOut > 0 && WORDS.leftOut(summary.leftOut),
  ];
  const content = html`<div class="heading">
      <h1 tabindex="-1">${WORDS.headline(total, summary.sites)}</h1>
      <p class="chips">
        ${total > 0 && html`<${Count} href=${linkTo({})} name=${WORDS.allRecords} count=${total} />`}
        ${changes.length > 0 && html`<span>${WORDS.since(summary.since && formatMoment(summary.since))}</span>`}
        ${changes.map(
          (change) =>
            html`<${Count}
              href=${linkTo({}, { change })}
              name=${WORDS.changes[change]}
              count=${summary.changes[change]}
            />`,
        )}
        <${OtherLanguages} />
      </p>
    </div>
    <div class="tiles" id="content" tabindex="-1">${listedKinds().map((kind) => html`<${Tile} kind=${kind} />`)}</div>
    ${notes.filter(Boolean).map((text) => html`<p class="note"><${Advice} text=${text} /></p>`)}`;
  return { title: WORDS.overview, content };
}
