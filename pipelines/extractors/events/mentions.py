"""Every date on a page, completed from the headings and dates above it."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from pipelines.extractors.events.calendar import Calendar
from pipelines.extractors.events.sheet import DATE, href_of
from pipelines.extractors.events.split_dates import (
    DOTTED,
    as_one_text,
    calendar_day,
    is_in_list_of_years,
    is_only_a_figure,
    pieces_from,
)
from pipelines.locales.date import DateContext, Dates, Period, infer_year

if TYPE_CHECKING:
    from collections.abc import Iterator

    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Line, Span
    from pipelines.paths.candidates import Features

_DIGIT = re.compile(r"\d")
_MAX_LINE = 3000


@dataclass(slots=True, eq=False)
class Mention:
    """A date where it stands. With no `dates`, the page gives at most the `period`."""

    span: Span
    dates: Dates | None
    stop: int  # the line after its last
    label: Labelled | None = None
    period: Period | None = None
    features: Features = field(default_factory=dict)
    score: float = 0.0

    @property
    def line(self) -> Line:
        return self.span.line


def find_mentions(sheet: Sheet) -> list[Mention]:
    calendar = Calendar(sheet)
    mentions: list[Mention] = []
    labelled = {span.line for value in sheet.labels.of(DATE) for span in value.spans}
    for line in sheet.lines:
        may_tell = line in sheet.date_pieces or line in labelled or _DIGIT.search(line.folded)
        if may_tell and len(line.text) <= _MAX_LINE and (not mentions or line.index >= mentions[-1].stop):
            mentions += _read(sheet, calendar, line)
    for mention in mentions:
        mention.label = sheet.labels.at(mention.line, mention.span.start)
    mentions += _without_a_day(sheet, {mention.label.spans[0] for mention in mentions if mention.label})
    return sorted(mentions, key=lambda mention: (mention.line.index, mention.span.start))


def _read(sheet: Sheet, calendar: Calendar, line: Line) -> list[Mention]:
    if is_only_a_figure(sheet, line) or is_in_list_of_years(sheet, line):
        return []
    value = sheet.labels.at(line)
    is_piece = line in sheet.date_pieces and not (value and value.label.line is line)
    context = calendar.context_at(line)
    mentions = (is_piece and _split(sheet, calendar, line, context)) or _whole(calendar, line, context)
    if mentions and (dates := mentions[0].dates):
        calendar.note_date(mentions[0].span, dates)
    else:
        calendar.note_heading(line, is_piece)
    return mentions


def _whole(calendar: Calendar, line: Line, context: DateContext) -> list[Mention]:
    """Numbers in elements that touch, as in `<b>11/7</b><i>18:00</i>`, are read as apart."""
    text = line.folded
    seams = [run.start for run in line.runs[1:] if text[run.start - 1 : run.start + 1].isdecimal()]
    spaced = " ".join(text[start:end] for start, end in zip([0, *seams], [*seams, None], strict=True))
    spaces = [seam + count for count, seam in enumerate(seams)]
    return [
        Mention(line.span(*(at - bisect_left(spaces, at) for at in (dates.start, dates.end))), dates, line.index + 1)
        for dates in calendar.read(spaced, context)
    ]


def _split(sheet: Sheet, calendar: Calendar, line: Line, context: DateContext) -> list[Mention]:
    month = context.period.month
    if month and (day := calendar_day(sheet, line)) and (first := infer_year(month, day, None, context)):
        return [Mention(line.span(), Dates(0, len(line.text), first, has_weekday=True), line.index + 1)]
    rows = pieces_from(sheet, line)
    pieces = [piece for row in rows for piece in row]
    if len(pieces) < 2 and not DOTTED.fullmatch(line.folded):
        return []
    has_weekday = any(sheet.words.weekday.fullmatch(piece) for row in rows[1:] for piece in row)
    if (
        has_weekday
        and not href_of(line)
        and sheet.locale.dates.find_period(line.folded)
        and not calendar.read(line.folded, context)
    ):
        return []  # it may head a whole list, and the weekday will say if it is this entry's month
    text, year = as_one_text(sheet, pieces)
    found = calendar.read(text, context._replace(period=Period(year, month)) if year else context)
    if len(found) != 1:
        return []
    return [Mention(line.span(), replace(found[0], has_year=True) if year else found[0], line.index + len(rows))]


def _without_a_day(sheet: Sheet, dated: set[Span]) -> Iterator[Mention]:
    """Labelled dates that name only a month, or whose order of day and month the page does not settle."""
    reader = sheet.locale.dates
    for value in sheet.labels.of(DATE):
        span = value.spans[0]
        if span not in dated and not sheet.words.recurs.search(span.folded):
            dated.add(span)
            period = reader.find_period(span.folded)
            if (period and period.month) or reader.find_dates(span.folded, sheet.context._replace(day_first=False)):
                yield Mention(span, None, span.line.index + 1, value, period)
