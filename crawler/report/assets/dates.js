// Days are ISO text, which sorts as time does. "Today" is the reader's, not the day of writing.
"use strict";

const DAY = /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/;
const MONTH = /^\d{4}-(0[1-9]|1[0-2])$/;
const DAY_MS = 86_400_000;
const NEVER = "9999-99-99";

const dateOf = (day) => new Date(`${day}T00:00Z`);
const dayOf = (milliseconds) => new Date(milliseconds).toISOString().slice(0, 10);
const addDays = (day, count) => dayOf(dateOf(day).getTime() + count * DAY_MS);
const weekday = (day) => dateOf(day).getUTCDay();
const today = () => dayOf(Date.now() - new Date().getTimezoneOffset() * 60_000);

function addMonths(month, count) {
  const number = month.slice(0, 4) * 12 + Number(month.slice(5, 7)) - 1 + count;
  return `${String(Math.floor(number / 12)).padStart(4, "0")}-${String((number % 12) + 1).padStart(2, "0")}`;
}

function daysOfMonth(month) {
  const days = numbersBelow(31).map((number) => addDays(`${month}-01`, number));
  return days.filter((day) => day.startsWith(month));
}

// The first and last day of a period as the URL names it: a day, a month, or a word.
function rangeOf(period) {
  const now = today();
  if (DAY.test(period)) return [period, period];
  if (MONTH.test(period)) return [`${period}-01`, `${period}-31`];
  if (period === "today") return [now, now];
  if (period === "week") return [now, addDays(now, 6)];
  if (period === "coming") return [now, NEVER];
  if (period === "weekend") {
    return weekday(now) === 0 ? [now, now] : [addDays(now, 6 - weekday(now)), addDays(now, 7 - weekday(now))];
  }
  return [NEVER, ""];
}

// The first span that is not over by the day.
const spanFrom = (spans, day) => spans.find(([, last]) => last >= day);
