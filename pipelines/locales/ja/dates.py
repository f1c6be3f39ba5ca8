"""Japanese dates: 令和8年11月3日(火・祝), 11/7(土)・8(日), 2026.11.07 SAT."""

import re
from collections.abc import Iterator
from itertools import pairwise

from pipelines.locales.date import DateContext, Dates, Period, Rule, Times, clock, weekday_rule
from pipelines.locales.en import dates as english
from pipelines.locales.ja.numerals import KANJI_DIGITS, to_number
from pipelines.locales.written_days import WrittenDay, assemble, full_year
from pipelines.text import remembered

_YEAR_BEFORE_ERA = {
    "令和": 2018,
    "平成": 1988,
    "昭和": 1925,
    "大正": 1911,
    "明治": 1867,
    "R": 2018,
    "H": 1988,
    "S": 1925,
}
_WEEKDAYS = "月火水木金土日"

_KANJI = f"{KANJI_DIGITS}十"
_SMALL = rf"(?:\d\d?|[{_KANJI}]{{1,3}})"
_ERA = r"(?:令和|平成|昭和|大正|明治|(?<![A-Za-z])[RHS]\.?)"
_OTHER_CALENDAR = r"(?: ?\((?:西暦|令和|平成|昭和|[RHS])?[\d元 ]{1,5}年?度?\))?"
_YEAR = (
    rf"(?:(?P<era>{_ERA}) ?(?P<era_year>元|{_SMALL})"
    rf"|(?P<year>(?:1[89]|20)\d\d|[一二][〇○九][○{_KANJI}]{{2}}|二千[{_KANJI}]{{1,3}}))"
)
_WEEKDAY = (
    rf"(?:[ .,]{{0,2}}(?:[(\[<〈《【〔] ?(?:(?:祝|休)日?[・/、,]?)?(?:(?P<kanji>[{_WEEKDAYS}])(?=[曜祝休振\W])"
    rf"|(?P<latin>{english.WEEKDAY})|祝|休)[^()\[\]<>〈〉《》【】〔〕]{{0,9}}[)\]>〉》】〕]"
    rf"|(?P<bare_kanji>[{_WEEKDAYS}])(?:曜日?|・?祝|(?!\w))"
    rf"|(?:/ ?)?(?P<bare_latin>{english.WEEKDAY})(?![a-z]|[A-Z]{{2}})\.?))?"
)
_DASH = r"(?:[~\-ー→⇒▶►▸>]{1,2}|から|より)"
_CLOCK = r"(?:午前|午後|[AaPp][Mm])? ?\d\d?(?::\d\d|時(?:\d\d?分|半)?)"

_TOKEN = re.compile(
    rf"(?=[\d令平昭大明RHS{_KANJI}])(?<![\d{_KANJI}])(?:"
    rf"(?:(?:{_YEAR}|(?P<short_year>\d\d)(?=年)){_OTHER_CALENDAR}(?: ?年{_OTHER_CALENDAR}[ ,、]{{0,2}}| ?[./-] ?| ))?"
    rf"(?:(?P<month>{_SMALL}) ?月 ?(?P<day>{_SMALL})(?: ?日(?!間|曜)|(?=$|[ (\[・、,.~\-]))"
    r"|(?P<month_number>\d\d?)(?P<mark> ?/ ?|\. ?|-)(?P<day_number>\d\d?)(?!\d|(?P=mark)\d)日?)"
    r"|(?<![./])(?P<two_digit_year>\d\d)(?P<short_mark>[./])"
    r"(?P<short_month>\d\d?)(?P=short_mark)(?P<short_day>\d\d?)(?!\d|\.\d)"
    rf"|(?<![:/第週#])(?<![Vv]ol\.)(?P<bare>\d\d?|[{_KANJI}]{{1,3}}(?=日))(?: ?(?P<unit>日)(?![間目程分曜]|以[上内])"
    rf"|(?=$|[ ]?[(\[・、,~\-&]| ?(?:[{_WEEKDAYS}](?!\w)(?<!\d月)|{english.WEEKDAY})|\.{english.WEEKDAY}))"
    rf"){_WEEKDAY}"
)
_JOINT = re.compile(
    rf" ?(?:{_CLOCK}(?: ?{_DASH} ?{_CLOCK})?|T[\d:.+Z-]{{5,24}})? ?"
    rf"(?:(?P<range>{_DASH})、?|[・、,&/･+と]|および|及び|) ?(?:翌|同年?)?"
)
_AFTER_SHORT_DATE = re.compile(rf"$|[ )\]】~・、]|{_CLOCK}|まで|迄|から|より|開催|締|〆|必着")
_BEFORE_SHORT_DATE = " :([【~・、日時は"
_TIME = re.compile(
    rf"(?=[\d{_KANJI}午夜夕正AaPp])(?:(?:(?P<half>午前|午後|夜|夕方|(?<![A-Za-z])[AaPp]\.?[Mm]\.?) ?)?"
    rf"(?<![\d:+{_KANJI}])(?!一時[^半から~\d十])(?P<hour>{_SMALL})"
    rf"(?: ?: ?(?P<minute>\d\d)(?!\d)(?: ?(?P<half_after>[AaPp])\.?[Mm](?![A-Za-z\d]))?"
    rf"|時(?![間代点限])(?: ?(?P<minutes>{_SMALL})分|(?P<thirty>半))?)|正午)"
)
_DOORS = r"(?:開場|受付(?:開始)?|(?i:open|doors?))"
_STARTS = r"(?:開演|開始|開会|開宴|スタート|(?i:start))"
_CUE = re.compile(rf"(?P<doors>{_DOORS})|{_STARTS}")
_UNTIL = re.compile(rf" ?(?:\(?{_STARTS}\)?)? ?(?:\([^()]*\))? ?{_DASH} ?(?:翌日?)?")
_ENDS = re.compile(r"終演|終了|閉会|解散|(?i:\b(?:close|end)\b)")
_WEEKS = r"(?:第 ?[1-5一二三四五]|最終)(?:週目?)?(?:[・、,/&と ]{0,2}(?:第?[1-5一二三四五]|最終)(?:週目?)?)*"
_RULE_SIGN = re.compile("[毎隔第最]")
_RULE = re.compile(
    rf"(?:(?P<every>毎週|隔週|毎月|毎年 ?(?P<month>\d\d?)月|毎(?=[{_WEEKDAYS}]曜))[ 、の]?"
    r"|(?<![月年\d])(?<!月[の ])(?=第|最終))"
    rf"(?:(?P<weeks>{_WEEKS})?[ の]?\(?(?P<days>(?:[{_WEEKDAYS}](?:曜日?)?[・、,/&と~-]? ?){{1,7}})"
    r"(?:(?<=[曜日\W])|(?=[\W\d]|$))\)?|(?P<numbers>\d\d?日?(?:[・、,と]\d\d?日?)*)(?<=日))"
)
_PERIOD = re.compile(
    rf"(?<![\d{_KANJI}])(?:{_YEAR}{_OTHER_CALENDAR}(?: ?年(?P<fiscal>度)?{_OTHER_CALENDAR} ?"
    r"|[./-] ?| (?=\d\d?(?:月|$)))"
    rf"(?:(?P<month>{_SMALL})(?: ?月|$|(?=[ ./])))?|(?P<only_month>{_SMALL}) ?月)"
)
_MAYBE_DATE = re.compile(rf"[\d{_KANJI}] ?(?:[/.(\[<〈《【〔{_WEEKDAYS}]|-\d\d?-|[A-Za-z]{{3}})|[A-Za-z]{{3}}\.? ?\d")
_ENGLISH_DATE = re.compile(rf"{english.MONTH}\.? ?\d|\d(?:st|nd|rd|th)?[ .]?{english.MONTH}")


def find_dates(text: str, context: DateContext) -> list[Dates]:
    if not _MAYBE_DATE.search(text):
        return []
    if "年度" in text and (period := find_period(text)) and period.fiscal:
        context = context._replace(period=period)
    found = assemble(text, _written_days(text, context), context, _JOINT, find_times)
    if not found and _ENGLISH_DATE.search(text):
        borrowed = english.find_dates(text, context)
        return [
            dates for dates in borrowed if dates.has_year or dates.has_weekday or dates.end - dates.start == len(text)
        ]
    return found


def find_period(text: str) -> Period | None:
    found = _PERIOD.search(text)
    if not found:
        return english.find_period(text)
    month = to_number(digits) if (digits := found["month"] or found["only_month"]) else None
    period = Period(_year(found), month if month and month <= 12 else None, bool(found["fiscal"]))
    if period.month and not period.year and (beside := english.find_period(text)):  # 7月 2026
        return period._replace(year=beside.year)
    return period if period.year or period.month else None


@remembered
def find_times(text: str) -> Times:
    """The time of 開演 rather than 開場, whether the words stand before their times, after them, or together."""
    times = list(_TIME.finditer(text))
    if not times:
        return Times()
    start = _start_among(times, text)
    begins = _clock(start)
    for before, time in pairwise(times[times.index(start) :]):
        between = text[before.end() : time.start()]
        is_cued = _ENDS.search(between[-8:]) or _ENDS.match(text[time.end() :].lstrip(" 頃ごろ("))
        if (before is start and _UNTIL.fullmatch(between)) or is_cued:
            return Times(begins, _clock(time, start["half"]))
    return Times(begins)


def find_rule(text: str) -> Rule | None:
    found = _RULE_SIGN.search(text) and _RULE.search(text)
    if not found or found["every"] == "隔週":  # which weeks, it does not say
        return None
    month = int(found["month"]) if found["month"] else None
    if found["numbers"]:
        numbers = [number for number in map(int, re.findall(r"\d+", found["numbers"])) if 0 < number <= 31]
        is_monthly = numbers and found["every"] == "毎月"
        return Rule(*found.span(), f"FREQ=MONTHLY;BYMONTHDAY={','.join(map(str, numbers))}") if is_monthly else None
    weeks = [
        -1 if week == "最終" else to_number(week) for week in re.findall(r"最終|[1-5一二三四五]", found["weeks"] or "")
    ]
    if (not weeks and found["every"] not in ("毎週", "毎")) or not (found["every"] or "曜" in found["days"]):
        return None
    weekdays: list[int] = []
    for dash, name in re.findall(rf"([~-]?) ?([{_WEEKDAYS}])(?:曜日?)?", found["days"]):
        weekdays += english.weekdays_to(_WEEKDAYS.index(name), weekdays if dash else [])
    return Rule(*found.span(), weekday_rule(weekdays, weeks, month))


def day_first(text: str, declared: str) -> bool | None:
    return False


def _start_among(times: list[re.Match[str]], text: str) -> re.Match[str]:
    cues = list(_CUE.finditer(text))
    doors_come_first = bool(cues and cues[0]["doors"])
    if doors_come_first and len(times) > 1 and (starts := next((cue for cue in cues if not cue["doors"]), None)):
        if cues[0].start() > times[0].start():
            return [time for time in times if time.start() < starts.start()][-1]
        after = [time for time in times[1:] if time.start() > starts.start()]
        return after[0] if after else times[1]
    return times[0]


def _clock(found: re.Match[str], half_before: str | None = None) -> str | None:
    if not found["hour"]:
        return "12:00"
    half = found["half"] or found["half_after"] or (half_before if half_before != "午前" else None)
    minute = 30 if found["thirty"] else to_number(found["minute"] or found["minutes"] or "0")
    hour = to_number(found["hour"])
    afternoon = None if not half or (half, hour) == ("午前", 12) else half != "午前" and half[0] not in "Aa"
    return clock(hour, minute, afternoon)


def _year(found: re.Match[str]) -> int | None:
    if found["era"]:
        count = 1 if found["era_year"] == "元" else to_number(found["era_year"])
        return _YEAR_BEFORE_ERA[found["era"].rstrip(".")] + count
    return to_number(found["year"].replace("○", "〇")) if found["year"] else None


def _weekday(found: re.Match[str]) -> int | None:
    if kanji := found["kanji"] or found["bare_kanji"]:
        return _WEEKDAYS.index(kanji)
    latin = found["latin"] or found["bare_latin"]
    return english.weekday_number(latin) if latin else None


def _written_days(text: str, context: DateContext) -> Iterator[WrittenDay]:
    for found in _TOKEN.finditer(text):
        month = found["month"] or found["month_number"] or found["short_month"]
        number = found["day"] or found["day_number"] or found["short_day"] or found["bare"]
        day = WrittenDay(*found.span(), to_number(number), None, _year(found), _weekday(found))
        if digits := found["short_year"] or found["two_digit_year"]:
            day.year = full_year(int(digits), context.today)
        if month:
            day.month = to_number(month)
        day.stands_alone = _stands_alone(found, day)
        if found["mark"] == "-" and not day.year:  # 21-23 is two days, not a month and a day
            yield WrittenDay(*found.span("month_number"), day.month or 0, stands_alone=False)
            day.start, day.month = found.start("day_number"), None
        if 1 <= day.day <= 31 and (day.month is None or 1 <= day.month <= 12):
            yield day


def _stands_alone(found: re.Match[str], day: WrittenDay) -> bool:
    """Whether it is a date by its form, and not a fraction, a version number or a count of days."""
    text = found.string
    if found["month"] or day.weekday is not None:
        return True
    if found["bare"]:
        return bool(found["unit"]) and day.start == 0 and text[day.end : day.end + 1] in " ~・、"
    if found["short_mark"]:
        is_padded = len(found[0]) == 8
        return is_padded or found["short_mark"] == "/" or text.endswith(("'", "’"), 0, day.start)
    if day.year:
        return True
    is_set_off = day.start == 0 or text[day.start - 1] in _BEFORE_SHORT_DATE
    return "/" in found["mark"] and is_set_off and bool(_AFTER_SHORT_DATE.match(text, day.end))
