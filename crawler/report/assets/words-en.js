// The report's wording in English. Every words-LANGUAGE.js has the same names.
"use strict";

const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
const ordinal = (nth) => (nth < 0 ? "last" : ["first", "second", "third", "fourth", "fifth"][nth - 1]);

const ENGLISH = {
  language: "English",

  // Every page
  skip: "Skip to the content",
  menu: "Pages",
  overview: "Overview",
  deadlines: "Deadlines",
  changesPage: "Changes",
  sites: "Sites",
  searchAll: "Name or address",
  searchList: "Search this list",
  loading: "Loading…",
  failed: "This page cannot be shown",
  missing: (file) => `${file} is missing or damaged. Copy the report's whole folder, or write it again.`,
  written: (moment) => `Written ${moment}. Collected automatically: check each entry against its source.`,
  credits: "Credits",

  // The overview
  headline: (records, sites) => counted(records, "record") + (sites ? ` from ${counted(sites, "site")}` : ""),
  since: (moment) => `Since ${moment ?? "the run before"}`,
  allRegions: "All regions",
  byCategory: "By category",
  nothingYet: "Nothing to list yet.",
  waiting: (count) =>
    `${counted(count, "doubtful record waits", "doubtful records wait")} for review, and ${count === 1 ? "is" : "are"} not shown.`,
  howToReview: " Run `scrapy review`.",
  leftOut: (count) => `${counted(count, "expired or gone record is", "expired or gone records are")} left out.`,

  // Lists
  allRecords: "All records",
  records: (count) => counted(count, "record"),
  nothingMatches: "Nothing matches. Try fewer words or filters.",
  quoted: (query) => `“${query}”`,
  filters: "Filters",
  showRecords: (count) => `See ${counted(count, "record")}`,
  add: (name) => `Add ${name}`,
  remove: (name) => `Remove ${name}`,
  more: "More",
  fewer: "Fewer",
  all: "All",
  showMore: "Show more",
  showAs: "Show as",
  views: { list: "List", map: "Map", calendar: "Calendar", table: "Table" },
  sort: "Order",
  orders: {
    area: "By area",
    date: "By date",
    deadline: "By deadline",
    "pay-hour": "Highest hourly pay",
    "pay-day": "Highest daily pay",
    "pay-week": "Highest weekly pay",
    "pay-month": "Highest monthly pay",
    "pay-year": "Highest yearly pay",
  },
  download: (format) => `Download this list as ${format}`,
  countries: { japan: "Japan", us: "United States", elsewhere: "Elsewhere" },
  onTheMap: "Part of the map",
  onlySomePoints: "Only records whose source states coordinates are drawn as points.",
  countedInEach: "A record of several areas or months is counted in each.",
  today: "Today",
  leafWeekday: "short",
  previousMonth: "Previous month",
  nextMonth: "Next month",

  // Facets, in the order in which they are offered, and their choices
  facets: {
    kind: "Kind",
    when: "Date",
    region: "Region",
    municipality: "Municipality",
    category: "Category",
    employment: "Employment",
    pay: "Pay",
    due: "Deadline",
    online: "Attendance",
    status: "Status",
    change: "Changes",
    site: "Site",
  },
  kinds: { place: "Places", job: "Jobs", event: "Events" },
  kind: { place: "Place", job: "Job", event: "Event" },
  ownKinds: (name) => name.replace(/[a-rt-z]$/, "$&s"),
  noRegion: "No region",
  noMunicipality: "No municipality",
  when: { today: "Today", weekend: "This weekend", week: "Next 7 days", coming: "From today", none: "No date" },
  due: { today: "Due today", week: "Due within 7 days", coming: "Coming deadlines", none: "No deadline" },
  dueIn: (period) => `Due ${period}`,
  categories: {},
  employment: {
    FULL_TIME: "Full-time",
    PART_TIME: "Part-time",
    CONTRACTOR: "Contract",
    TEMPORARY: "Temporary",
    INTERN: "Internship",
  },
  pay: { hour: "By the hour", day: "By the day", week: "By the week", month: "By the month", year: "By the year" },
  statuses: {},
  changes: { any: "All changes", new: "New", changed: "Changed", gone: "Gone" },

  // Records. A field that is not here is shown by its name.
  fields: { employment_type: "Employment", apply_url: "Apply", online: "Online" },
  coordinates: "Map",
  untitled: "Untitled",
  yes: "Yes",
  no: "No",
  to: " – ",
  until: (day) => `, until ${day}`,
  payOf(least, most, period) {
    const amounts = !most ? `From ${least}` : !least ? `Up to ${most}` : [...new Set([least, most])].join(" – ");
    return period ? `${amounts} per ${period}` : amounts;
  },
  daysLeft: (days) => (days ? `${counted(days, "day")} left` : "Due today"),
  moreSources: (count) => counted(count, "more source"),
  rule(frequency, interval, weekdays, monthDays) {
    const unit = { DAILY: "day", WEEKLY: "week", MONTHLY: "month", YEARLY: "year" }[frequency];
    const days = [
      ...weekdays.map(({ nth, name }) => (nth ? `the ${ordinal(nth)} ${name}` : name)),
      ...monthDays.map((day) => (day < 0 ? "the last day" : `day ${day}`)),
    ];
    const every = interval > 1 ? `Every ${interval} ${unit}s` : `Every ${unit}`;
    return unit ? every + (days.length ? ` on ${new Intl.ListFormat("en").format(days)}` : "") : "Repeats";
  },

  // Sites
  siteCount: (count) => counted(count, "site"),
  noSites: "No site has been crawled yet.",
  findSite: "Find a site",
  siteGroups: { nothing: "Gave nothing", waiting: "To review", robots: "robots.txt" },
  columns: {
    site: "Site",
    listed: "Listed",
    records: "Records",
    new: "New",
    gone: "Gone",
    waiting: "To review",
    pages: "Pages",
    records_per_100_pages: "Per 100 pages",
    stop_reason: "Cause and suggestion",
    run: "Run",
    outcome: "Outcome",
    sites_ended: "Sites ended",
  },
  trend: "Records in recent visits",
  paths: (count) => counted(count, "learned path"),
  pathUse: (hits, misses, pages) =>
    `${counted(hits, "hit")}, ${counted(misses, "miss", "misses")}, ${counted(pages, "page")}`,
  morePaths: "These are the busiest. `scrapy export paths` gives them all.",
  recentRuns: "Recent runs",
  outcomes: {},
  advice: {}, // by the names in crawler/seeds/advice.toml, which is in English already
};
