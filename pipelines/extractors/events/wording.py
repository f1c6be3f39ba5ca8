"""Cutting a name or a venue out of the words around it, and what its own words say of it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from pipelines.extractors.events.sheet import flagged
from pipelines.text import fold

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.lines import Span
    from pipelines.paths.candidates import Features

MAX_LENGTH = 160
_WRAPPED = re.compile(r"[【\[《≪<〈]([^【\[《≪<〈]+)[】\]》≫>〉]")
_ASIDE_AT_END = re.compile(r"\(([^()]{2,40})\)$")
_LONG_NAME = 60


def trim_name(sheet: Sheet, text: str) -> str:
    """A name without its bullets, badges, dates and words of announcement."""
    words, folded = sheet.words, fold(text)
    quoted = words.quoted.search(folded)
    if quoted and words.announces.search(folded, quoted.end()) and not words.event_word.search(folded, 0, quoted.start()):
        text, folded = text[quoted.start() :], folded[quoted.start() :]
    lead = words.name_lead.match(folded)
    start = lead.end() if lead else 0
    tail = words.name_tail.search(folded, start + 1)
    end = tail.start() if tail else len(text)
    wrapped = _WRAPPED.fullmatch(folded, start, end) or words.quoted.fullmatch(folded, start, end)
    return text[slice(*wrapped.span(1))].strip() if wrapped else text[start:end]


def describe_name(sheet: Sheet, name: str) -> Features:
    words, folded = sheet.words, fold(name)
    bare = _ASIDE_AT_END.sub("", folded)
    is_event = words.event_word.search(folded)
    is_generic = words.generic.fullmatch(folded)
    return flagged(
        event_word=is_event and not is_generic,
        numbered=words.numbered.search(folded),
        generic=is_generic,
        vague=words.vague.search(folded),
        subtitle=words.subtitle.fullmatch(folded),
        sentence=words.sentence.search(folded),
        detail=words.detail.search(folded),
        quoted=words.quoted.search(folded),
        venue_word=not is_event and words.venue_word.search(bare),
        short=len(folded) < 3,
        long=len(folded) > _LONG_NAME,
    )


def trim_venue(sheet: Sheet, span: Span) -> Span | None:
    """A venue without its bullet, or the address and directions after it. An address alone stays whole."""
    words, line = sheet.words, span.line
    lead = words.venue_lead.match(line.folded, span.start, span.end)
    start = lead.end() if lead else span.start
    end = min(span.end, start + MAX_LENGTH)
    if stop := words.venue_end.search(line.folded, start, end):
        end = stop.start()
    address = sheet.address_in(line.span(start, end))
    if address and address.span.start > start + 2:
        end = address.span.start
    end = start + len(line.folded[start:end].rstrip(" (/|,、:-"))
    return None if words.no_venue.fullmatch(line.folded, start, end) else line.span(start, end)


def aside_of(span: Span) -> Span | None:
    """What stands in brackets at the end of a text."""
    found = _ASIDE_AT_END.search(span.line.folded, span.start + 1, span.end)
    return span.line.span(*found.span(1)) if found else None
