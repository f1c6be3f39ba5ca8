// One record of a list. Every field that no other part of the card stands for is listed, so an operator's own are too.
"use strict";

const SHOWN_ELSEWHERE = new Set([
  ...["id", "kind", "status", "change", "sources", "region", "regions", "municipality", "normalized_address"],
  ...["latitude", "longitude", "salary_min", "salary_max", "salary_period", "currency", "online"],
]);
const DATE_FIELDS = ["start", "end", "start_time", "end_time", "recurrence"];
const AREAS_NAMED = 3;
const DUE_SOON = 7; // days

function formatValue(name, value) {
  if (Array.isArray(value)) return value.map((each) => formatValue(name, each)).join(", ");
  if (typeof value === "boolean") return value ? WORDS.yes : WORDS.no;
  if (typeof value === "object") return JSON.stringify(value);
  if (name === "category") return FACETS.category.name(String(value));
  if (name === "employment_type") return own(WORDS.employment, value) ?? String(value);
  return DAY.test(value) ? formatDay(value) : String(value);
}

function describeDates({ start, end, start_time, end_time, recurrence }, next) {
  const last = end ?? /UNTIL=(\d{4})(\d\d)(\d\d)/.exec(recurrence)?.slice(1).join("-");
  const until = last > start ? formatValue("end", last) : "";
  const days = recurrence ? formatDay(next) : [formatDay(start), until].filter(Boolean).join(WORDS.to);
  const times = end_time ? `${start_time ?? ""}${WORDS.to}${end_time}` : start_time;
  const rule = recurrence && describeRule(String(recurrence)) + (until && WORDS.until(until));
  return [days, times, rule].filter(Boolean).join(" · ");
}

function describePay({ salary_min, salary_max, salary_period, currency }) {
  const style = /^[A-Z]{3}$/.test(currency)
    ? { style: "currency", currency, trailingZeroDisplay: "stripIfInteger" }
    : {};
  const [least, most] = [salary_min, salary_max].map((amount) => amount?.toLocaleString(LANGUAGE, style) ?? "");
  return (least || most) && WORDS.payOf(least, most, salary_period);
}

function describeAreas(areas) {
  const all = areas.map(([region, town]) => `${regionName(region)} ${town ?? ""}`.trim());
  const names = all.filter((name) => !all.some((other) => other !== name && other.startsWith(name)));
  return names.slice(0, AREAS_NAMED).join(" / ") + (names.length > AREAS_NAMED ? " …" : "");
}

// The report may be read long after it was written, so what has ended since is marked too.
function badgesOf(record, days, deadline) {
  const last = (deadline.at(-1) ?? days.at(-1))?.[1];
  const status = record.status === "current" && last < today() && !record.recurrence ? "expired" : record.status;
  const daysLeft = deadline.length && status === "current" ? (dateOf(last) - dateOf(today())) / DAY_MS : Infinity;
  return [
    status !== "current" && ["stopped", wordFor(WORDS.statuses, status)],
    ["new", "changed"].includes(record.change) && ["news", WORDS.changes[record.change]],
    daysLeft <= DUE_SOON && ["soon", WORDS.daysLeft(daysLeft)],
    record.online && ["", WORDS.fields.online],
  ].filter(Boolean);
}

const titleField = (record) =>
  ["name", "title", ...Object.keys(record)].find((name) => name in record && !SHOWN_ELSEWHERE.has(name));
const titleOf = (record) => (titleField(record) ? formatValue("", record[titleField(record)]) : WORDS.untitled);

const Field = ({ name, children }) =>
  html`<div>
    <dt><${Phrase} text=${name} /></dt>
    <dd>${children}</dd>
  </div>`;

function Leaf({ day }) {
  return html`<div class="leaf" aria-hidden="true">
    <small>${formatShortMonth(day)}</small>
    <b>${Number(day.slice(8))}</b>
    <small>${formatLeafWeekday(day)}</small>
  </div>`;
}

function Sources({ sources: [first, ...others] }) {
  return html`<div class="sources">
    <${WebLink} url=${first} />
    ${
      others.length > 0 &&
      html`<details>
        <summary>${WORDS.moreSources(others.length)}</summary>
        ${others.map((url) => html`<${WebLink} url=${url} />`)}
      </details>`
    }
  </div>`;
}

function Card({ record, position, from }) {
  const [days, deadline, areas, point] = ["days", "deadline", "areas", "point"].map((name) => valueAt(name, position));
  const next = (spanFrom(days, from) ?? days.at(-1))?.[0];
  const isRunning = spanFrom(days, from)?.[0] < from;
  const headline = next ? describeDates(record, next) : describePay(record);
  const used = [titleField(record), ...(next ? DATE_FIELDS : [])];
  const fields = Object.keys(record).filter((name) => !SHOWN_ELSEWHERE.has(name) && !used.includes(name));
  const [latitude, longitude] = point ?? [];
  return html`<li
    class="card"
    data-kind=${record.kind}
    data-status=${record.status}
    data-row=${record.id}
    tabindex="-1"
  >
    ${next && html`<${Leaf} day=${isRunning ? from : next} />`}
    <div>
      <p class="kicker">
        <b><${Phrase} text=${wordFor(WORDS.kind, record.kind)} /></b>
        <${Phrase} text=${describeAreas(areas)} />
        ${badgesOf(record, days, deadline).map(([style, word]) => html`<span class="badge ${style}">${word}</span>`)}
      </p>
      <h2><${Phrase} text=${titleOf(record)} /></h2>
      ${headline && html`<p class="headline">${headline}</p>`}
      <dl>
        ${fields.map(
          (name) =>
            html`<${Field} name=${wordFor(WORDS.fields, name)}>
              <${WebLink} url=${formatValue(name, record[name])} />
            <//>`,
        )}
        ${
          point &&
          html`<${Field} name=${WORDS.coordinates}>
            <a
              class="web"
              href="https://www.openstreetmap.org/?mlat=${latitude}&mlon=${longitude}&zoom=17"
              rel="noreferrer"
            >
              ${latitude.toFixed(5)}, ${longitude.toFixed(5)}
            </a>
          <//>`
        }
      </dl>
      <${Sources} sources=${record.sources} />
    </div>
  </li>`;
}
