// Numbers, dates and names in the report's language. The words themselves are in words-LANGUAGE.js.
"use strict";

const WORDINGS = { en: ENGLISH, ja: JAPANESE };
// The report's own, unless the reader chose another.
const LANGUAGE =
  Object.keys(WORDINGS).find((code) => location.search === `?language=${code}`) ?? document.documentElement.lang;
const WORDS = WORDINGS[LANGUAGE];
const NONE = "none"; // the choice of a record that states nothing

const formatNumber = new Intl.NumberFormat(LANGUAGE).format;
const own = (table, name) => (Object.hasOwn(table, name) ? table[name] : undefined);

// An operator's own kinds and fields have no translation, and are shown by their names.
const wordFor = (table, name) => own(table, name) ?? name.replaceAll("_", " ").replace(/^./, (a) => a.toUpperCase());

function dayFormat(options) {
  const { format } = new Intl.DateTimeFormat(LANGUAGE, { timeZone: "UTC", ...options });
  return (day) => (isNaN(dateOf(day)) ? day : format(dateOf(day)));
}

const formatDay = dayFormat({ year: "numeric", month: "short", day: "numeric", weekday: "short" });
const formatWeekday = dayFormat({ weekday: "short" });
const formatLongWeekday = dayFormat({ weekday: "long" });
const formatLeafWeekday = dayFormat({ weekday: WORDS.leafWeekday });
const formatShortMonth = dayFormat({ month: "short" });
const formatMonth = dayFormat({ year: "numeric", month: "long" });
const momentFormat = new Intl.DateTimeFormat(LANGUAGE, { dateStyle: "medium", timeStyle: "short" });
const formatMoment = (seconds) => momentFormat.format(seconds * 1000);

function periodName(period, names) {
  if (DAY.test(period)) return formatDay(period);
  return MONTH.test(period) ? formatMonth(`${period}-01`) : (own(names, period) ?? period);
}

const regionName = (code) => (code === NONE ? WORDS.noRegion : (own(summary.regions, code)?.[0] ?? code));

const A_SUNDAY = "2023-01-01";
const RULE_WEEKDAYS = ["SU", "MO", "TU", "WE", "TH", "FR", "SA"];

// An RRULE in words, such as "Every Saturday".
function describeRule(rule) {
  const parts = new URLSearchParams(rule.replace(/^RRULE:/, "").replaceAll(";", "&"));
  const listed = (name) => parts.get(name)?.split(",") ?? [];
  const weekdays = listed("BYDAY").map((code) => ({
    nth: parseInt(code) || parseInt(parts.get("BYSETPOS")) || 0,
    name: formatLongWeekday(addDays(A_SUNDAY, RULE_WEEKDAYS.indexOf(code.slice(-2)))),
  }));
  const interval = Number(parts.get("INTERVAL") ?? 1);
  return WORDS.rule(parts.get("FREQ"), interval, weekdays, listed("BYMONTHDAY").map(Number));
}

// For a `lang` attribute: crawled text need not be in the report's language.
function languageOf(text) {
  if (/[ぁ-ヿ一-鿿]/.test(text)) return "ja";
  if (/[가-힣]/.test(text)) return "ko";
  return /[a-z]{2}/i.test(text) ? "en" : undefined;
}
