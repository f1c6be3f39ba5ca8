"""The short unlabelled texts by a title, such as the place, the hours and the company on a card."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator

    from pipelines.extractors.jobs.postings import Posting
    from pipelines.extractors.jobs.sheet import Sheet
    from pipelines.page.lines import Line, Span

MAX_TAG_LINE = 100
MAX_COMPANY = 60

_LINES_AFTER = 5
_PLACE_CLASS = re.compile(r"location|(?<![a-z])(?:place|city)(?![a-z])", re.IGNORECASE)
_SYMBOLS = re.compile(r"[^\w(（【$£€¥￥]+")
_TAG = re.compile(r"[^·•|｜ ](?:[^·•|｜]*[^·•|｜ ])?")


def tags_by_title(sheet: Sheet, posting: Posting, lines_before: int = 0) -> Iterator[Span]:
    title = posting.title
    if not title or title.line.index < 0 or posting.own.is_entry:
        return
    own = title.spans[0]
    for line in sheet.lines[
        max(own.line.index - lines_before, 0) : min(own.line.index + 1 + _LINES_AFTER, posting.stop)
    ]:
        if len(line.text) <= MAX_TAG_LINE and not sheet.is_label(line) and not sheet.value_at(line):
            yield from (
                tag for tag in tags_of(line) if line is not own.line or tag.start >= own.end or tag.end <= own.start
            )


def tags_by_pay(sheet: Sheet, posting: Posting) -> Iterator[Span]:
    """A card may have its tags at its foot, in the line of its unlabelled pay or the line before."""
    for value in posting.values.get("salary", ())[:1]:
        for line in () if value.label.text else sheet.lines[max(value.first - 1, posting.first + 1) : value.first + 1]:
            if len(line.text) <= MAX_TAG_LINE and not sheet.value_at(line):
                yield from tags_of(line)


def tags_of(line: Line) -> list[Span]:
    """A line's tags: each in an element of its own, or between dots or bars."""
    is_row = len(line.runs) > 1 and all(run.node is not line.block for run in line.runs)
    bounds = [(run.start, run.end) for run in line.runs] if is_row else [(0, len(line.text))]
    return [line.span(*tag.span()) for start, end in bounds for tag in _TAG.finditer(line.text, start, end)]


def is_place(sheet: Sheet, span: Span) -> bool:
    words, text = sheet.words, span.folded
    if len(text) > words.longest_place or words.find("prose", text) or sheet.has_pay(span):
        return False
    if words.find("organisations", text) or words.is_occupation(text) or not any(map(str.isalpha, text)):
        return False
    is_classed = _PLACE_CLASS.search(f"{span.line.block.get('class')} {span.node.get('class')}")
    is_anywhere = words.pattern("anywhere").match(text.lower())
    return bool(is_classed or is_anywhere or sheet.locale.addresses.find_areas(text))


def is_company(sheet: Sheet, span: Span) -> bool:
    words, text = sheet.words, span.folded
    if len(text) > MAX_COMPANY or words.find("prose", text) or words.find("recruiting", text):
        return False
    return bool(words.find("organisations", text))


def unadorned(span: Span) -> Span:
    """Without the icon or bullet in front, or a slash that leads to the next tag."""
    symbols = _SYMBOLS.match(span.text)
    start = span.start + (symbols.end() if symbols else 0)
    return span.line.span(start, max(span.start + len(span.text.rstrip(" /|")), start))
