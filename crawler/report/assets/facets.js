// What a list can be narrowed by. A state is the URL's part after "#", as {name: [values]}.
//
// Lists and counts come from the same tests on the same index, so a count is the length of the list that it leads to.
"use strict";

const MONTHS_OFFERED = 24; // of one long event
const CHANGES = ["new", "changed", "gone"];

// A facet has the `column` that it reads, `name(choice)`, and either `choices(value, state)`, which are those that a
// value belongs to, or `test(choice)` with `offered(values, state)`. Choosing from it drops the facets that it `clears`.
const FACETS = {
  change: {
    column: "change",
    choices: (change) => (CHANGES.includes(change) ? ["any", change] : []),
    name: (change) => wordFor(WORDS.changes, change),
    order: ["any", ...CHANGES],
  },
  kind: { ...wordFacet("kind"), name: (kind) => own(WORDS.kinds, kind) ?? WORDS.ownKinds(wordFor({}, kind)) },
  when: dateFacet("days", WORDS.when, ["today", "weekend", "week"]),
  region: {
    column: "areas",
    choices: (areas) => (areas.length ? areas.map(([region]) => region) : [NONE]),
    name: regionName,
    clears: ["municipality", "at"],
  },
  municipality: {
    column: "areas",
    choices: (areas, { region }) =>
      areas.filter(([code]) => region?.includes(code) ?? true).flatMap(([, name]) => withItsCity(name ?? NONE)),
    name: (name) => (name === NONE ? WORDS.noMunicipality : name),
    clears: ["at"],
  },
  category: wordFacet("category", WORDS.categories),
  employment: {
    column: "employment_type",
    choices: employmentTypes,
    name: (type) => own(WORDS.employment, type) ?? type,
  },
  pay: { column: "pay", choices: (pay) => (pay?.[0] ? [pay[0]] : []), name: (period) => wordFor(WORDS.pay, period) },
  due: { ...dateFacet("deadline", WORDS.due, ["today", "week", "coming"]), title: WORDS.dueIn },
  online: { column: "online", choices: (online) => (online ? ["yes"] : []), name: () => WORDS.fields.online },
  status: wordFacet("status", WORDS.statuses),
  site: { column: "sites", choices: (sites) => sites, name: String },
  at: { column: "point", test: cellsTest, offered: () => [], name: () => WORDS.onTheMap },
};

function wordFacet(column, words) {
  return { column, choices: (value) => (value ? [String(value)] : []), name: (choice) => wordFor(words, choice) };
}

function dateFacet(column, words, shortcuts) {
  return {
    column,
    shortcuts,
    name: (period) => periodName(period, words),
    offered: (values, state) => [...shortcuts, ...monthsOf(values), ...(state.kind ? [NONE] : [])],
    test(period) {
      const [from, to] = rangeOf(period);
      return period === NONE ? (spans) => !spans.length : (spans) => spanFrom(spans, from)?.[0] <= to;
    },
  };
}

// This month and those to come, and then the past ones, the latest first.
function monthsOf(values) {
  const months = new Set();
  for (const [first, last] of values.flat()) {
    const [firstMonth, lastMonth] = [first.slice(0, 7), last.slice(0, 7)];
    for (
      let step = 0, month = firstMonth;
      month < lastMonth && step < MONTHS_OFFERED;
      month = addMonths(firstMonth, ++step)
    ) {
      months.add(month);
    }
    months.add(lastMonth);
  }
  const [sorted, now] = [[...months].sort(), today().slice(0, 7)];
  return [...sorted.filter((month) => month >= now), ...sorted.filter((month) => month < now).reverse()];
}

// 仙台市青葉区 is also found under 仙台市.
function withItsCity(municipality) {
  const city = /^(.+?市).+区$/.exec(municipality)?.[1];
  return city ? [city, municipality] : [String(municipality)];
}

function employmentTypes(text) {
  return text
    ? String(text)
        .split(/\s*[,、・/／]\s*/)
        .filter(Boolean)
    : [];
}

// The number of a point's cell, in a grid of 2 ** zoom cells to the degree.
const cellOf = ([latitude, longitude], zoom) =>
  Math.floor((latitude + 128) * 2 ** zoom) * 2 ** 24 + Math.floor((longitude + 256) * 2 ** zoom);

// A part of the map is written as its zoom and its cells.
function cellsTest(part) {
  const [zoom, ...cells] = part.split("_").map(Number);
  return (point) => point && cells.includes(cellOf(point, zoom));
}

const testOf = (facet, choice, state) =>
  facet.test?.(choice) ?? ((value) => facet.choices(value, state).includes(choice));

// States

function readState() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const names = [...new Set(parameters.keys())].filter((name) => parameters.get(name).trim());
  return Object.fromEntries(names.map((name) => [name, parameters.getAll(name)]));
}

// The state with some names set to a value or a list. Null drops a name.
function changed(state, changes) {
  const cleared = Object.keys(changes).flatMap((name) => own(FACETS, name)?.clears ?? []);
  const merged = { ...state, ...Object.fromEntries([...cleared, "shown"].map((name) => [name, null])), ...changes };
  const entries = Object.entries(merged).map(([name, values]) => [name, [values ?? []].flat()]);
  return Object.fromEntries(entries.filter(([, values]) => values.length));
}

function linkTo(state, changes = {}) {
  const pairs = Object.entries(changed(state, changes)).flatMap(([name, values]) =>
    values.map((value) => [name, value]),
  );
  return `#${new URLSearchParams(pairs.length ? pairs : { view: "list" })}`;
}

// Selecting and counting

let everyPosition;
const selections = new Map(); // for the state on show, whose facets ask for much the same

// The positions of a state's records. Those that went in the last run are listed only among the changes.
function select(state, withGone = Boolean(state.change)) {
  const names = Object.keys(FACETS).filter((name) => state[name]);
  const key = JSON.stringify([withGone, state.q, names.map((name) => [name, state[name]])]);
  if (selections.has(key)) return selections.get(key);

  let positions = (everyPosition ??= numbersBelow(summary.size));
  const keep = (columnName, test) => {
    const { values, codes } = columnNamed(columnName);
    const passes = values.map(test);
    positions = positions.filter((position) => passes[codes[position]]);
  };
  if (state.q) {
    const matches = search(state.q[0]);
    positions = positions.filter((position) => matches[position]);
  }
  for (const name of names) {
    const tests = state[name].map((choice) => testOf(FACETS[name], choice, state));
    keep(FACETS[name].column, (value) => tests.some((test) => test(value)));
  }
  if (!withGone && !summary.listsGone) keep("status", (status) => status !== "gone");
  selections.set(key, positions);
  return positions;
}

// The values that the records have in a column, and how many have each.
function tally(columnName, positions) {
  const { values, codes } = columnNamed(columnName);
  const counts = new Uint32Array(values.length);
  for (const position of positions) counts[codes[position]]++;
  return { values: values.filter((_, code) => counts[code]), counts: counts.filter(Boolean) };
}

// For each choice of a facet that has records, the length of the list at linkTo(state, {[name]: choice}).
function countChoices(state, name, offered) {
  const [facet, others] = [FACETS[name], changed(state, { [name]: null })];
  const { values, counts } = tally(facet.column, select(others, name === "change" || Boolean(state.change)));
  const totals = new Map();
  if (facet.test) {
    for (const choice of offered ?? facet.offered(values, state)) {
      const test = facet.test(choice);
      const total = values.reduce((sum, value, index) => (test(value) ? sum + counts[index] : sum), 0);
      if (total) totals.set(choice, total);
    }
    return totals;
  }
  values.forEach((value, index) => {
    for (const choice of new Set(facet.choices(value, others)))
      totals.set(choice, (totals.get(choice) ?? 0) + counts[index]);
  });
  return facet.order
    ? new Map(facet.order.filter((c) => totals.has(c)).map((c) => [c, totals.get(c)]))
    : fullestFirst(totals);
}

const fullestFirst = (counts) => new Map([...counts].sort(([a, m], [b, n]) => (a === NONE) - (b === NONE) || n - m));
const hasChoices = (counts) => counts.size > (counts.has(NONE) ? 1 : 0);
