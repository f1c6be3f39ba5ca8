// The orders of a list. Ties keep the order of the files: by kind, then by date or area, then by name.
"use strict";

const PAY_PERIODS = ["hour", "day", "week", "month", "year"];

const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

// What starts in the period comes before what has long been running, then what has no date, and what is over last.
function dateKey(from) {
  return (spans) => {
    const span = spanFrom(spans, from);
    if (!span) return spans.length ? `3 ${spans.at(-1)[1]}` : "2";
    return span[0] < from ? `1 ${from} ${span[1]}` : `1 ${span[0]}`;
  };
}

// Amounts compare only within one period and currency, so the others follow in groups of their own.
function payKey(wanted) {
  return (pay) => {
    if (!pay) return "3";
    const [period, currency, amount] = pay;
    return `${period === wanted ? 1 : 2} ${period} ${currency} ${(2e12 - amount).toFixed(2)}`;
  };
}

const defaultOrder = (state) =>
  state.due ? "deadline" : state.when || String(state.kind) === "event" ? "date" : "area";

function ordersFor(state, positions) {
  const valuesOf = (column) => tally(column, positions).values;
  const periods = new Set(valuesOf("pay").map((pay) => pay?.[0]));
  const orders = [
    defaultOrder(state),
    "area",
    valuesOf("days").some((spans) => spans.length) && "date",
    valuesOf("deadline").some((spans) => spans.length) && "deadline",
    ...PAY_PERIODS.filter((period) => periods.has(period)).map((period) => `pay-${period}`),
    state.sort?.[0],
  ];
  return [...new Set(orders)].filter((order) => own(WORDS.orders, order));
}

// The day from which a list's dates count: the first of a period that is wholly ahead or past, or else today.
function firstDay(periods) {
  const [from, to] = rangeOf(periods?.[0]);
  return to && (from > today() || to < today()) ? from : today();
}

function sortKey(order, state) {
  if (order === "date") return ["days", dateKey(firstDay(state.when))];
  if (order === "deadline") return ["deadline", dateKey(firstDay(state.due))];
  if (order.startsWith("pay-")) return ["pay", payKey(order.slice("pay-".length))];
  const places = new Map(Object.keys(summary.regions).map((code, index) => [code, 1000 + index]));
  const chosen = (areas) => areas.find(([region]) => state.region?.includes(region) ?? true) ?? [];
  return ["areas", (areas) => `${places.get(chosen(areas)[0]) ?? 9999} ${chosen(areas)[1] ?? "\uffff"}`];
}

function sorted(positions, order, state) {
  const [column, keyOf] = sortKey(order, state);
  const { values, codes } = columnNamed(column);
  const keys = values.map(keyOf);
  const groups = new Map([...new Set(keys)].sort().map((key) => [key, []]));
  const groupOfCode = keys.map((key) => groups.get(key));
  for (const position of positions) groupOfCode[codes[position]].push(position);
  return [...groups.values()].flat();
}
