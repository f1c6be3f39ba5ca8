// The one filtered view. A map, a calendar or a table may stand above its records.
"use strict";

const PAGE_SIZE = 30;
const VIEWS = { list: () => null, map: MapView, calendar: CalendarView, table: MatrixView };

function Toolbar({ state, view, positions, order }) {
  const views = Object.keys(VIEWS).filter((name) => name !== "calendar" || name === view || calendarFacet(state));
  const orders = ordersFor(state, positions);
  const sort = ({ target }) => (location.hash = linkTo(state, { sort: target.value }));
  return html`<div class="toolbar" data-keeps-place>
    <nav class="tabs" aria-label=${WORDS.showAs}>
      ${views.map(
        (name) =>
          html`<a key=${name} href=${linkTo(state, { view: name })} aria-current=${name === view ? "true" : undefined}>
            ${WORDS.views[name]}
          </a>`,
      )}
    </nav>
    <div class="actions">
      ${
        orders.length > 1 &&
        html`<select aria-label=${WORDS.sort} value=${order} onChange=${sort}>
          ${orders.map((name) => html`<option key=${name} value=${name}>${WORDS.orders[name]}</option>`)}
        </select>`
      }
      <${Downloads} positions=${positions} />
    </div>
  </div>`;
}

// Today and this weekend, and the kinds of change, are a tap away even where the filters are folded up.
function Shortcuts({ state }) {
  const name = ["change", "due", "when"].find((name) => state[name]) ?? (String(state.kind) === "event" && "when");
  if (!name) return null;
  const choices = FACETS[name].shortcuts ?? CHANGES;
  const counts = countChoices(state, name, choices);
  const others = choices.filter((choice) => !state[name]?.includes(choice));
  return others.map(
    (choice) =>
      html`<${Count}
        key=${choice}
        href=${linkTo(state, { [name]: choice })}
        name=${FACETS[name].name(choice)}
        count=${counts.get(choice) ?? 0}
      />`,
  );
}

async function listPage(state) {
  await (state.q ? loadSearch() : loadIndex());
  const order = own(WORDS.orders, state.sort?.[0]) ? state.sort[0] : defaultOrder(state);
  const positions = sorted(select(state), order, state);
  const shown = positions.slice(0, shownOf(state, PAGE_SIZE));
  const records = new Map((await recordsAt(shown)).map((record, index) => [shown[index], record]));
  const view = own(VIEWS, state.view?.[0]) ? state.view[0] : "list";
  const titles = filtersOf(state).map(({ title }) => title);
  const content = html`<div class="listing" data-kind=${state.kind?.length === 1 ? state.kind[0] : undefined}>
    <div class="heading">
      <h1 tabindex="-1">
        ${(titles.length ? titles : [WORDS.allRecords]).map((text, index) => [index > 0 && " · ", Phrase({ text })])}
      </h1>
      <p id="tally" role="status" data-total=${positions.length}>
        ${positions.length ? WORDS.records(positions.length) : WORDS.nothingMatches}
      </p>
      <p class="chips"><${FiltersInForce} state=${state} /><${Shortcuts} state=${state} /></p>
    </div>
    <${Filters} state=${state} facets=${facetsFor(state, positions.length)} total=${positions.length} />
    <div class="results" id="content" tabindex="-1">
      <${Toolbar} ...${{ state, view, positions, order }} />
      <div class="panel" data-keeps-place><${VIEWS[view]} ...${{ state, positions, records }} /></div>
      <ol class="records">
        ${[...records].map(([position, record]) => html`<${Card} key=${record.id} ...${{ record, position }} from=${firstDay(state.when)} />`)}
      </ol>
      <${ShowMore} state=${state} step=${PAGE_SIZE} total=${positions.length} />
    </div>
  </div>`;
  // Read ahead, so that the first search need not wait.
  if (isSmall() && !navigator.connection?.saveData) loadSearch().catch(() => {}); // a search reports what is missing
  return { title: titles.join(" · ") || WORDS.allRecords, content };
}
