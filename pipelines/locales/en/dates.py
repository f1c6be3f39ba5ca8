"""English dates: November 7-9, 2026; 7th of Nov; 11/07/26; 2026-11-07."""

import re
from collections.abc import Iterator

from pipelines.locales.date import DateContext, Dates, Period, Rule, Times, clock, real_day, weekday_rule
from pipelines.locales.written_days import WrittenDay, assemble, full_year

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
WEEKDAYS = "mon tue wed thu fri sat sun".split()

# "may" and "march" are months only with a capital.
MONTH = (
    r"(?<![A-Za-z])(?:(?i:jan(?:uary)?|feb(?:ruary)?|apr(?:il)?|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)|M(?i:ay|ar(?:ch)?))(?![a-z]|[A-Z]{2})"
)
WEEKDAY = r"(?i:(?:mon|fri|sun)(?:day)?|tue(?:s(?:day)?)?|wed(?:s|nesday)?|thu(?:r(?:s(?:day)?)?)?|sat(?:urday)?)"
_MERIDIEM = r"(?i:[ap]\.? ?m\b\.?)"
_HOUR = r"\d{1,2}(?:[:.]\d\d)?"
_DASH = r"(?:-{1,2}|~|(?i:to|through|thru|until|till))"
_ORDINAL = r"(?i: ?(?:st|nd|rd|th)\b)"
_YEAR = r"(?:19|20)\d\d(?!\d|:\d)"
_NOT_A_DAY = rf"(?![\d%]|[:.,/]\d\d?(?!\d)| ?{_MERIDIEM})"

_TOKEN = re.compile(
    rf"(?<![A-Za-z\d])(?:(?P<weekday>{WEEKDAY})\b\.?,? ?(?:[-|] )?(?:the )?)?(?:"
    rf"(?:(?P<year_first>{_YEAR})[ ./])?(?P<month>{MONTH})\.? ?(?P<day>\d{{1,2}}){_ORDINAL}?{_NOT_A_DAY}"
    r"|(?<![$£€#./])(?:"
    r"(?P<iso_year>(?:19|20)\d\d)(?P<iso>[-/.])(?P<iso_month>\d\d?)(?P=iso)(?P<iso_day>\d\d?)(?!\d)"
    r"|(?<!\d-)(?P<one>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark)(?P<last>(?:19|20)?\d\d)(?!\d|[/.]\d)"
    rf"|{_HOUR}(?: ?{_DASH} ?{_HOUR})? ?{_MERIDIEM}|\d\d?:\d\d"  # times, so that their numbers are not days
    rf"|(?P<day_first>\d\d?){_ORDINAL}?(?: of |[ .-]?)(?P<month_last>{MONTH})(?!\.? \d\d?\b(?![:.]\d| ?{_MERIDIEM}))\.?"
    r"|(?P<short_one>\d\d?)/(?P<short_other>\d\d?)(?![\d/])"
    rf"|(?P<bare>\d\d?){_ORDINAL}?{_NOT_A_DAY}(?=$|[,.;)]| ?(?:{_DASH}|[&|@(]|and\b|at\b|from\b|{_YEAR}))"
    rf"))(?:(?:, ?|[ .-])(?P<year>{_YEAR})|,? '(?P<short_year>\d\d)\b)?"
    rf"(?:,? ?\((?P<weekday_after>{WEEKDAY})\.?\)"
    rf"|,? (?P<weekday_last>{WEEKDAY})\b\.?(?!,? ?(?:\d\d?(?![\d:])|{MONTH})))?"
)
_TIME = re.compile(
    rf"(?<![\d:.$/])(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))?(?::\d\d)?(?: ?(?P<half>{_MERIDIEM}|[ap]\b)"
    rf"|(?= ?(?:{_DASH}|and) ?(?P<end_hour>\d\d?)(?:[:.]\d\d)? ?(?P<end_half>{_MERIDIEM}|noon)))"
    r"|(?<![\d:+])(?<!:\d\d:\d\d-)(?P<hour_24>\d\d?):(?P<minute_24>\d\d)|(?i:\b(?:noon|midday)\b)"
)
_UNTIL = re.compile(rf"(?: [A-Z]{{2,4}})? ?(?:{_DASH}|and) ?(?:12 )?")
_WEEK = r"(?:first|second|third|fourth|last|1st|2nd|3rd|4th)"
_AND = r"(?: ?[,&/] ?(?:and )?| and )"
_RULE = re.compile(
    rf"(?i)\b(?P<every>(?:every|each) )?(?:(?P<weeks>{_WEEK}(?:{_AND}{_WEEK})*) )?"
    rf"(?P<days>{WEEKDAY}(?P<plural>(?<=day)s)?\b(?:(?:{_AND}| ?{_DASH} ?){WEEKDAY}s?\b)*)"
    r"(?P<monthly> (?:of|in) (?:the|each|every) month| monthly)?"
)
_WEEK_NUMBERS = {"fi": 1, "1s": 1, "se": 2, "2n": 2, "th": 3, "3r": 3, "fo": 4, "4t": 4, "la": -1}
_DOORS = re.compile(r"(?i)\b(?:doors?|gates?|registration|check-in)(?: opens?)?(?: at)?\W{0,3}$")
_BESIDE_TIME = rf"(?:(?:,|@|at|from|-)? ?(?:{_HOUR} ?{_MERIDIEM}|\d\d?:\d\d)(?: [A-Z]{{2,4}})?|T[\d:.+Z-]{{5,24}})?"
_JOINT = re.compile(rf" ?{_BESIDE_TIME},? ?(?:(?P<range>{_DASH})|,|,? ?(?:&|and)) ?")
_PERIOD = re.compile(
    rf"(?P<month>{MONTH})\.?(?:(?: \d\d?{_ORDINAL}?)?,? (?P<year>{_YEAR})|\W*$)"
    rf"|(?<![\d$#.-])(?P<year_first>{_YEAR})(?: ?(?P<month_last>{MONTH}))?"
)
_DIGIT = re.compile(r"\d")

_NUMERIC = re.compile(r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)\2(?:19|20)?\d\d(?![\d/-]|\.\d)")
_ORDER_SIGNS = (  # (month first, day first), the surer pair first
    (re.compile(r", ?[A-Z]{2}\.?,?\s\d{5}\b"), re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|£")),
    (re.compile(rf"{MONTH}\.? \d\d?{_ORDINAL}?, {_YEAR}"), re.compile(rf"\d{_ORDINAL}? {MONTH},? {_YEAR}")),
)
_DAY_FIRST_BY_TAG = {"en-us": False} | dict.fromkeys(("en-gb", "en-au", "en-nz", "en-ie", "en-in"), True)


def find_dates(text: str, context: DateContext) -> list[Dates]:
    if not _DIGIT.search(text):
        return []
    return assemble(text, _written_days(text, context), context, _JOINT, find_times)


def find_period(text: str) -> Period | None:
    found = _PERIOD.search(text)
    if not found:
        return None
    year, month = found["year"] or found["year_first"], found["month"] or found["month_last"]
    return Period(int(year) if year else None, _month_number(month) if month else None)


def find_times(text: str) -> Times:
    """The first time that is not when the doors open, or else that one."""
    doors = None
    for found in _TIME.finditer(text):
        if not _DOORS.search(text, max(found.start() - 24, 0), found.start()):
            end = (until := _UNTIL.match(text, found.end())) and _TIME.match(text, until.end())
            return Times(_clock(found), _clock(end) if end else None)
        doors = doors or _clock(found)
    return Times(doors)


def find_rule(text: str) -> Rule | None:
    for found in _RULE.finditer(text) if "day" in text.lower() else ():
        weeks = [_WEEK_NUMBERS[week[:2]] for week in re.findall(_WEEK, (found["weeks"] or "").lower())]
        is_counted = weeks and weeks != [-1] and not re.match(r",? (?:of|in|after|before)\b", text[found.end() :])
        if found["every"] or found["plural"] or (weeks and found["monthly"]) or is_counted:
            weekdays: list[int] = []
            for dash, name in re.findall(rf"({_DASH})? ?({WEEKDAY})", found["days"]):
                weekdays += weekdays_to(weekday_number(name), weekdays if dash else [])
            is_vague = text.lower().endswith(("other ", "alternate ", "most ", "some "), 0, found.start())
            return None if is_vague else Rule(*found.span(), weekday_rule(weekdays, weeks))
    return None


def day_first(text: str, declared: str) -> bool | None:
    """By the page's numeric dates that can be read only one way; else its addresses, spelt dates or language tag."""
    pairs = [(int(one), int(other)) for one, _, other in _NUMERIC.findall(text)]
    if orders := {one > 12 for one, other in pairs if min(one, other) <= 12 < max(one, other) <= 31}:
        return orders.pop() if len(orders) == 1 else None
    for month_first_sign, day_first_sign in _ORDER_SIGNS if "/" in text or pairs else ():
        month_leads, day_leads = bool(month_first_sign.search(text)), bool(day_first_sign.search(text))
        if month_leads != day_leads:
            return day_leads
    return _DAY_FIRST_BY_TAG.get(declared.lower())


def weekday_number(name: str) -> int:
    return WEEKDAYS.index(name[:3].lower())


def weekdays_to(last: int, before: list[int]) -> list[int]:
    """The weekdays after those `before`, up to the `last`."""
    return [(before[-1] + step + 1) % 7 for step in range((last - before[-1]) % 7)] if before else [last]


def _month_number(name: str) -> int:
    return MONTHS.index(name[:3].lower()) + 1


def _clock(found: re.Match[str]) -> str | None:
    if found["hour_24"]:
        return clock(int(found["hour_24"]), int(found["minute_24"]))
    if not found["hour"]:
        return "12:00"
    hour, afternoon = int(found["hour"]), (found["half"] or found["end_half"])[0] in "pPn"
    if found["end_hour"] and hour % 12 > int(found["end_hour"]) % 12:  # 11-1 pm
        afternoon = not afternoon
    return clock(hour, int(found["minute"] or 0), afternoon)


def _written_days(text: str, context: DateContext) -> Iterator[WrittenDay]:
    for found in _TOKEN.finditer(text):
        name = found["weekday"] or found["weekday_after"] or found["weekday_last"]
        day = WrittenDay(*found.span(), 0, year=_year(found, context), weekday=weekday_number(name) if name else None)
        if month := found["month"] or found["month_last"]:
            day.month, day.day = _month_number(month), int(found["day"] or found["day_first"])
        elif found["iso"]:
            day.month, day.day = int(found["iso_month"]), int(found["iso_day"])
        elif found["bare"]:
            day.day, day.stands_alone = int(found["bare"]), bool(name)
        elif one := found["one"] or found["short_one"]:
            day.month, day.day = _in_order(int(one), int(found["other"] or found["short_other"]), day, context)
            is_fraction = found["short_one"] and not (
                name or found[0] == text or _TIME.search(text, day.end, day.end + 14)
            )
            is_version = found["mark"] == "." and len(found["last"]) == 2 and len(found[0]) < 8
            day.stands_alone = not (is_fraction or is_version)
        if day.day and day.month != 0:
            yield day


def _year(found: re.Match[str], context: DateContext) -> int | None:
    digits = found["iso_year"] or found["last"] or found["year"] or found["short_year"] or found["year_first"]
    if not digits:
        return None
    return int(digits) if len(digits) == 4 else full_year(int(digits), context.today)


def _in_order(one: int, other: int, written: WrittenDay, context: DateContext) -> tuple[int, int]:
    """Month and day from two numbers: by their size, the weekday or the page. Zeros when nothing settles it."""
    readings = [(month, day) for month, day in dict.fromkeys(((one, other), (other, one))) if month <= 12]
    if len(readings) == 2 and written.year and written.weekday is not None:
        days = ((reading, real_day(written.year, *reading)) for reading in readings)
        readings = [reading for reading, day in days if day and day.weekday() == written.weekday] or readings
    if len(readings) == 2 and context.day_first is not None:
        return readings[context.day_first]
    return readings[0] if len(readings) == 1 else (0, 0)
