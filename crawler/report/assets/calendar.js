// A month of events, or of deadlines, with the count of each day.
"use strict";

// The facet that the list's calendar shows, if it has dates at all.
function calendarFacet(state) {
  const hasDates = (name) =>
    tally(FACETS[name].column, select(changed(state, { [name]: null }))).values.some((spans) => spans.length);
  return ["due", "when"].find((name) => state[name]) ?? ["when", "due"].find(hasDates);
}

// That of the chosen period, or else the nearest that has records.
function monthOnShow(state, name) {
  const [from, to] = rangeOf(state[name]?.[0]);
  if (to && to !== NEVER) return from.slice(0, 7);
  return [...countChoices(state, name).keys()].find((period) => MONTH.test(period)) ?? today().slice(0, 7);
}

function Day({ day, count, most, href, isChosen }) {
  const attributes = {
    class: isChosen ? "picked" : count ? "" : "empty",
    "aria-current": day === today() ? "date" : undefined,
    style: { gridColumnStart: String(weekday(day) + 1), "--fullness": String((count / most) ** 2) },
  };
  const mark = day === today() && html`<small>${WORDS.today}</small>`;
  const date = html`<time datetime=${day}>${Number(day.slice(8))}${mark}</time>`;
  if (!count) return html`<span ...${attributes}>${date}</span>`;
  const title = `${formatDay(day)}: ${WORDS.records(count)}`;
  return html`<${Count} ...${{ href, count, title, ...attributes }}>${date}<//>`;
}

function CalendarView({ state }) {
  const name = calendarFacet(state);
  if (!name) return null;
  const month = monthOnShow(state, name);
  const days = daysOfMonth(month);
  const counts = countChoices(state, name, days);
  const link = (period) => linkTo(state, { [name]: period });
  const [from, to] = rangeOf(state[name]?.[0]);
  const isChosen = (day) => from <= day && day <= to && to !== NEVER && !MONTH.test(state[name][0]);
  return html`<section class="card calendar" data-kind=${name === "when" ? "event" : "job"}>
    <div class="month">
      <a href=${link(addMonths(month, -1))} aria-label=${WORDS.previousMonth}>‹</a>
      <h2>
        <${Count}
          href=${link(month)}
          name=${choiceTitle(name, month)}
          count=${countChoices(state, name, [month]).get(month) ?? 0}
        />
      </h2>
      <a href=${link(addMonths(month, 1))} aria-label=${WORDS.nextMonth}>›</a>
    </div>
    <div class="days">
      ${numbersBelow(7).map((number) => html`<abbr>${formatWeekday(addDays(A_SUNDAY, number))}</abbr>`)}
      ${days.map(
        (day) =>
          html`<${Day}
            key=${day}
            day=${day}
            count=${counts.get(day)}
            most=${largest(counts.values())}
            href=${link(day)}
            isChosen=${isChosen(day)}
          />`,
      )}
    </div>
  </section>`;
}
