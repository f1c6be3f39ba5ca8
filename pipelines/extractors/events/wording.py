"""Cutting a name or a venue out of the words around it, and what its own words say of it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from pipelines.extractors.events.sheet import flagged
from pipelines.locales.patterns import patterns_of
from pipelines.text import fold

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.lines import Span
    from pipelines.paths.candidates import Features

MAX_LENGTH = 160
MAX_AREA = 6

_WRAPPED = re.compile(r'[【\[《≪<〈"“]([^【\[《≪<〈"“]+)[】\]》≫>〉"”]')
_ASIDE_AT_END = re.compile(r"\(([^()]{2,40})\)$")
_DASHED = re.compile(r" -[^ -][^-]*$")  # a subtitle between dashes keeps the second
_UNCLOSED = re.compile(r"\([^)]*$")
_TITLE_SIGNS = tuple("■◆●★◎□◇☆▼【《≪")
_NO_NAME = frozenset(("sentence", "detail", "generic", "long", "subtitle"))
_LONG_NAME = 60


def trim_name(sheet: Sheet, text: str) -> str:
    """A name without its bullets, badges, date and words of announcement."""
    words, folded = sheet.words, fold(text)
    start = 0
    if (quoted := words.quoted.search(folded)) and words.announces.search(folded, quoted.end()):
        start = 0 if words.event_word.search(folded, 0, quoted.start()) else quoted.start()
    start = _after(words.name_lead, folded, start)
    if folded[start : start + 1].isdecimal():
        dates = sheet.locale.dates.find_dates(folded[start:], sheet.context)
        start = _after(words.name_lead, folded, start + dates[0].end) if dates and not dates[0].start else start
    tail = words.name_tail.search(folded, start + 1)
    end = tail.start() if tail else len(text)
    end += folded.startswith("-", end) and bool(_DASHED.search(folded, start, end))
    wrapped = _WRAPPED.fullmatch(folded, start, end) or words.quoted.fullmatch(folded, start, end)
    return text[slice(*wrapped.span(1))].strip() if wrapped else text[start:end]


def describe_name(sheet: Sheet, name: str, written: str) -> Features:
    """`written` is the text from which the name was cut."""
    words, folded = sheet.words, fold(name)
    if words.generic.fullmatch(folded) or words.date_word.search(folded):
        return {"generic": 1}
    if words.subtitle.fullmatch(folded):
        return {"subtitle": 1}
    is_event = words.event_word.search(folded)
    return flagged(
        event_word=is_event and not words.category.fullmatch(folded),
        numbered=words.numbered.search(folded),
        announced=words.announces.search(written),
        quoted=words.quoted.search(fold(written)),
        all_quoted=words.quoted.fullmatch(fold(written)),
        title_sign=written.startswith(_TITLE_SIGNS),
        vague=words.vague.search(folded) or words.category.fullmatch(folded),
        sentence=words.sentence.search(folded) or words.clause.search(fold(written)),
        runs_on=words.runs_on.match(written),
        detail=words.detail.search(folded),
        pair=not is_event and words.pair.match(folded),
        venue_word=not is_event and words.venue_word.search(_ASIDE_AT_END.sub("", folded)),
        area=not is_event and len(folded) <= MAX_AREA and sheet.locale.addresses.find_areas(folded),
        short=len(folded) < 3,
        long=len(folded) > _LONG_NAME,
    )


def is_name(sheet: Sheet, text: str) -> bool:
    return bool(text) and _NO_NAME.isdisjoint(describe_name(sheet, text, text))


def is_unclosed(folded: str) -> bool:
    return sum(map(folded.count, "(「『【")) > sum(map(folded.count, ")」』】"))


def is_news(sheet: Sheet, name: str) -> bool:
    """診療報酬改定 is news, but 診療報酬改定セミナー is an event."""
    folded = fold(name)
    found = list(sheet.words.not_an_event.finditer(folded))
    return bool(found) and not sheet.words.event_word.search(folded, max(found[-1].end() - 1, 0))


def trim_venue(sheet: Sheet, span: Span) -> Span | None:
    """A venue without its bullet, or the address and directions after it. An address with no name stays."""
    words, line = sheet.words, span.line
    start = min(_after(words.venue_lead, line.folded, span.start), span.end)
    end = min(span.end, start + MAX_LENGTH)
    for cut in (words.venue_end, _UNCLOSED):
        end = found.start() if (found := cut.search(line.folded, start, end)) else end
    address = sheet.address_in(line.span(start, end))
    if address and address.span.start > start + 2:
        end = (
            min(end, address.span.end)
            if is_room(sheet, line.folded[start : address.span.start])
            else address.span.start
        )
    closers = "" if "(" in line.folded[start:end] else ")"
    end = start + len(line.folded[start:end].rstrip(f" (/|,、:-{closers}"))
    return None if words.no_venue.fullmatch(line.folded, start, end) else line.span(start, end)


def is_room(sheet: Sheet, folded: str) -> bool:
    """Whether a text names a room or a floor, and no building."""
    return bool(patterns_of(sheet.locale, "whereabouts").room.fullmatch(folded))


def without_venue(sheet: Sheet, name: str, venue: str) -> str:
    """The name that stands before or after a venue in the same text."""
    before, found, after = name.rpartition(venue)
    joint = sheet.words.before_venue.search(fold(before))
    rest = before[: joint.start()] if joint else before
    return (rest or trim_name(sheet, after) or name) if found else name


def aside_of(span: Span) -> Span | None:
    """What stands in brackets at the end of a text."""
    found = _ASIDE_AT_END.search(span.line.folded, span.start + 1, span.end)
    return span.line.span(*found.span(1)) if found else None


def _after(lead: re.Pattern[str], text: str, start: int) -> int:
    found = lead.match(text, start)
    return found.end() if found else start
