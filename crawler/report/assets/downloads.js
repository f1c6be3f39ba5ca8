// The list on show as CSV or iCalendar, with the guards and UIDs of `scrapy export`.
"use strict";

const FORMULA = /^[=+\-@\t\r＝＋－＠]/; // Japanese Excel also starts one at the full-width signs
const CLOCK = /^(\d\d?):(\d\d)/;
const LINE_BYTES = 75;

function download(name, type, text) {
  const link = document.createElement("a");
  Object.assign(link, { download: name, href: URL.createObjectURL(new Blob([text], { type })) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function csvCell(value = "") {
  const text = Array.isArray(value)
    ? value.join(" ")
    : typeof value === "object"
      ? JSON.stringify(value)
      : String(value);
  const guarded = typeof value !== "number" && FORMULA.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

// With a byte-order mark, without which Japanese Excel reads cp932.
function toCsv(records) {
  const names = new Set();
  for (const record of records) Object.keys(record).forEach((name) => names.add(name));
  const header = [...names].sort((a, b) => (a === "sources") - (b === "sources"));
  const rows = [header, ...records.map((record) => header.map((name) => own(record, name)))];
  return `\ufeff${rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("")}`;
}

const calendarText = (text) =>
  text
    .replace(/[\\;,]/g, "\\$&")
    .replace(/\r\n?|\n/g, "\\n")
    .replace(/\p{Cc}/gu, " ");
const calendarTime = (milliseconds) => new Date(milliseconds).toISOString().replace(/[-:]|\.\d+Z/g, "");
const calendarDay = (day) => day.replaceAll("-", "");

// Lines are limited in bytes, and are broken between characters.
function calendarLine(line) {
  let [folded, room] = ["", LINE_BYTES];
  for (const character of line) {
    const code = character.codePointAt(0);
    const bytes = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    if (bytes > room) [folded, room] = [`${folded}\r\n `, LINE_BYTES - 1];
    folded += character;
    room -= bytes;
  }
  return `${folded}\r\n`;
}

// A day and a time on the clock, counted as if in UTC. A late show may start at 25:00.
function onTheClock(day, time) {
  const [, hours, minutes] = CLOCK.exec(time);
  return dateOf(day).getTime() + (hours * 60 + Number(minutes)) * 60_000;
}

const clocks = new Map(); // by time zone

function inUtc(clockTime, timeZone) {
  if (!clocks.has(timeZone))
    clocks.set(timeZone, new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }));
  const offset = (moment) => {
    const [, sign, hours, minutes] = /([+-])(\d\d):(\d\d)/.exec(clocks.get(timeZone).format(moment)) ?? [0, "+", 0, 0];
    return Number(`${sign}1`) * (hours * 60 + Number(minutes)) * 60_000;
  };
  return clockTime - offset(clockTime - offset(clockTime));
}

// Whole days, unless it is one day with a time. A rule's times stay on the clock, so that summer time does not move them.
function calendarDates({ start, end = start, start_time, end_time, recurrence, region }) {
  const last = recurrence || end < start ? start : end;
  const isTimed = last === start && CLOCK.test(start_time);
  const rule = recurrence ? [calendarRule(recurrence, end > start && end, isTimed)] : [];
  if (!isTimed) {
    const dayAfter = last < "9999" ? addDays(last, 1) : last;
    return [`DTSTART;VALUE=DATE:${calendarDay(start)}`, `DTEND;VALUE=DATE:${calendarDay(dayAfter)}`, ...rule];
  }
  const zone = !recurrence && own(summary.regions, region)?.[1];
  const written = (time) => (zone ? `${calendarTime(inUtc(time, zone))}Z` : calendarTime(time));
  const [from, to] = [onTheClock(start, start_time), CLOCK.test(end_time) && onTheClock(start, end_time)];
  const ending = to && to !== from ? [`DTEND:${written(to > from ? to : to + DAY_MS)}`] : [];
  return [`DTSTART:${written(from)}`, ...ending, ...rule];
}

function calendarRule(recurrence, end, isTimed) {
  const parts = recurrence
    .replace(/^RRULE:/, "")
    .split(";")
    .filter((part) => /^[A-Z]+=[\w,+-]+$/.test(part));
  const until = end ? calendarDay(end) : /UNTIL=(\d{8})/.exec(recurrence)?.[1];
  if (!until) return `RRULE:${parts.join(";")}`;
  return `RRULE:${parts.filter((part) => !/^(UNTIL|COUNT)=/.test(part)).join(";")};UNTIL=${until}${isTimed ? "T235959" : ""}`;
}

function calendarEvent(event) {
  const { id, name, venue, address, start_time, price, organizer, latitude, longitude, sources } = event;
  const texts = {
    UID: `${id}@tadoru`,
    SUMMARY: name,
    LOCATION: [...new Set([venue, address])].filter(Boolean).join(", "),
    DESCRIPTION: [start_time, price, organizer, ...sources].filter(Boolean).join("\n"),
    STATUS: { cancelled: "CANCELLED", gone: "CANCELLED", postponed: "TENTATIVE" }[event.status],
  };
  return [
    "BEGIN:VEVENT",
    `DTSTAMP:${calendarTime(summary.written * 1000)}Z`,
    ...calendarDates(event),
    ...Object.entries(texts).flatMap(([property, text]) => (text ? `${property}:${calendarText(String(text))}` : [])),
    ...(WEB_ADDRESS.test(sources[0]) ? [`URL:${sources[0].replace(/\p{Cc}/gu, "")}`] : []),
    ...(latitude !== undefined && longitude !== undefined ? [`GEO:${Number(latitude)};${Number(longitude)}`] : []),
    "END:VEVENT",
  ];
}

function toCalendar(events) {
  const opening = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Tadoru//Events//EN"];
  return [...opening, ...events.flatMap(calendarEvent), "END:VCALENDAR"].map(calendarLine).join("");
}

function Downloads({ positions }) {
  const events = positions.filter((at) => valueAt("kind", at) === "event" && valueAt("days", at).length);
  const button = (label, name, type, wanted, write) => {
    const save = () => recordsAt(wanted).then((records) => download(name, type, write(records)));
    return wanted.length > 0 && html`<button aria-label=${WORDS.download(label)} onClick=${save}>↓ ${label}</button>`;
  };
  return [
    button("CSV", "records.csv", "text/csv", positions, toCsv),
    button("iCalendar", "events.ics", "text/calendar", events, toCalendar),
  ];
}
