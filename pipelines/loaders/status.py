"""Whether a page says that a record is cancelled, postponed or closed."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from pipelines.loaders.entry import Entry, links_in
from pipelines.locales import Locale, locale_of
from pipelines.locales.date import DateContext
from pipelines.page.dates import has_strikes, is_struck
from pipelines.page.lines import Line
from pipelines.text import fold, key

_STATES = {"event": ("cancelled", "postponed"), "place": ("closed_place",), "job": ("closed_job",)}
_ALL = (*(state for states in _STATES.values() for state in states), "other_mark")
_OPENS, _CLOSES = r"[【\[(<《≪〈〔*★※■●◆]", r"[】\])>》≫〉〕*★※■●◆!]"
_SENTENCE = re.compile(r"(?:[^。.!]|\.(?![ ][A-Z]))+")
_QUOTED = re.compile("[「『]([^「」『』]+)[」』]")
_TIMES = re.compile(r"^[\d\s:~-]+")
_CLOCK = re.compile(r"\d\d?[:時]")
_MAX_BADGE_LINE = 100


@cache
def _marks(locale: Locale, states: tuple[str, ...]) -> re.Pattern[str]:
    """A state's word in brackets, or set off at either end of a text."""
    words = locale.words("values")
    mark = "(?:" + "|".join(f"(?:{words[state]})" for state in states) + ")"
    return re.compile(
        rf"""[ ]?{_OPENS}++[ ]?(?:[\d年月日/.]{{3,11}}[ ]?)?{mark}(?:[ ]?{_CLOSES}++|$)
        | ^{mark}(?:[ ]?[:|/!]+|[ ]-[ ]|(?<=[^\x00-\x7f])[ ]|(?-i:(?<=[A-Z]{{4}})[ ](?=[A-Z][a-z]))|[ ]?\([^()]*\)$|$)
        | (?:[ ]?[:|/→]|[ ]-|(?=[ ][^\x00-\x7f])|(?-i:(?<=[a-z\d)])(?=[ ][A-Z]{{6}})))[ ]?{mark}!*$
        | [ のは]?{mark}(?:{words["notice"]})$""",
        re.VERBOSE | re.IGNORECASE,
    )


@lru_cache(maxsize=1024)
def without_status(text: str, locale: Locale | None = None) -> str:
    """A name without marks such as 【中止】 or "SOLD OUT:"."""
    locale, kept = locale or locale_of(text), text
    if locale.patterns("values").status_sign.search(text):
        for mark in reversed(list(_marks(locale, _ALL).finditer(fold(text)))):
            kept = f"{kept[: mark.start()]} {kept[mark.end() :]}"
    return kept.strip() or text


def status_of(kind: str, entry: Entry, others: Iterable[Line] = (), own: str = "") -> str | None:
    """`others` are lines about the entry's other days, and `own` is what stands beside this day."""
    locale, skipped = entry.locale, set(others)
    signs, span = entry.words.status_sign, entry.spans.get("name") or entry.spans.get("title")
    own = "" if own and _is_qualified(own, entry) else _TIMES.sub("", own).strip()
    texts = {fold(entry.name), span.line.folded if span else "", own, fold(entry.values.get("status", ""))}
    named = list(filter(signs.search, texts))
    lines = [line for line in entry.matching(signs) if line not in skipped]
    for state in _STATES[kind] if named or lines else ():
        is_named = any(_marks(locale, (state,)).search(text) or _says(state, text, entry) for text in named)
        if is_named or any(_shows(state, line, entry) for line in lines):
            return state.partition("_")[0]
    day = entry.date  # a schedule also strikes out the days that have passed
    is_to_come = day and day.dates and not day.is_new and day.dates.first >= entry.page.captured.date()
    if has_strikes(entry.page) and ((span and is_struck(span)) or (day and is_to_come and is_struck(day.span))):
        return _STATES[kind][0].partition("_")[0]
    status: str | None = entry.stated.get("status")
    return status


def _shows(state: str, line: Line, entry: Entry) -> bool:
    """A link in the entry is a notice about something else, and a header cell is a label."""
    text, marks = line.folded, _marks(entry.locale, (state,))
    if line.block.tag in ("th", "dt") or entry.words.ambiguous_mark.fullmatch(text):
        return False
    runs = (text[run.start : run.end] for run in line.runs)
    if any(marks.fullmatch(run) and not entry.words.ambiguous_mark.fullmatch(run.rstrip(":")) for run in runs):
        below = "".join(each.folded for each in entry.page.lines[line.index + 1 : line.index + 2])
        is_closing_time = _CLOCK.search(text) or _CLOCK.match(below)
        return not (is_closing_time if state == "closed_place" else _is_qualified(text, entry))
    if next(links_in(line.span(), entry.page), None) and len(line.runs) == 1:
        return False
    is_badge = state != "closed_place" and len(text) <= _MAX_BADGE_LINE and marks.search(text)
    return bool(is_badge and not _is_qualified(text, entry)) or _says(state, text, entry)


def _says(state: str, text: str, entry: Entry) -> bool:
    for sentence in _SENTENCE.findall(text):
        says_so = getattr(entry.words, f"says_{state}").search(sentence) and not _is_qualified(sentence, entry)
        if says_so and not (state in _STATES["event"] and _names_another(sentence, entry)):
            today = entry.page.captured.date()
            days = entry.locale.dates.find_dates(sentence, DateContext(today)) if state == "closed_place" else []
            return not any(each.first >= today for each in days)  # it is open until then
    return False


def _names_another(sentence: str, entry: Entry) -> bool:
    own, quoted = key(entry.name), [key(name) for name in _QUOTED.findall(sentence)]
    return bool(quoted) and not any(name in own or own in name for name in quoted)


def _is_qualified(text: str, entry: Entry) -> bool:
    return bool(entry.locale.patterns("dates").condition.search(text) or entry.words.elsewhere.search(text))
