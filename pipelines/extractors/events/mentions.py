"""Every date on a page, completed from the headings and dates above it."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TYPE_CHECKING

from pipelines.extractors.events.sheet import DATE, href_of
from pipelines.extractors.events.split_dates import DOTTED, as_one_text, calendar_day, is_date_piece, pieces_from
from pipelines.locales.date import DateContext, Dates, Period, infer_year
from pipelines.paths.layout import heading_of

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Line, Span
    from pipelines.paths.candidates import Features

_DIGIT = re.compile(r"\d")
_MAX_LINE = 3000
_MAX_PERIOD_LINE = 40
_MAX_DATELINE = 50
_MAX_BESIDE_DATELINE = 24
_LAST_WEEK = 24
_LINES_UNDER_DATELINE = 4
_PUBLISHED = 'meta[property="article:published_time"]'


@dataclass(slots=True, eq=False)
class Mention:
    """A date where it stands. With no `dates`, the page gives at most the month."""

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
    scanner = _Scanner(sheet)
    mentions: list[Mention] = []
    for line in sheet.lines:
        if not mentions or line.index >= mentions[-1].stop:
            mentions += scanner.read(line)
    for mention in mentions:
        mention.label = sheet.labels.at(mention.line, mention.span.start)
    dated = {mention.label.spans[0] for mention in mentions if mention.label}
    for value in sheet.labels.of(DATE):
        span = value.spans[0]
        if (
            span not in dated
            and sheet.words.any_date.search(span.folded)
            and not sheet.words.recurs.search(span.folded)
        ):
            dated.add(span)
            period = sheet.locale.dates.find_period(span.folded)
            mentions.append(Mention(span, None, span.line.index + 1, value, period))
    return sorted(mentions, key=lambda mention: (mention.line.index, mention.span.start))


class _Scanner:
    """Reads lines in order, and keeps the year and month in force."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._reader = sheet.locale.dates
        self._page = sheet.context
        published = sheet.page.dom.css_first(_PUBLISHED)
        if published and (found := self._reader.find_dates(published.attributes.get("content") or "", self._page)):
            self._page = self._page._replace(today=found[0].first)
        self._period = Period()
        self._dateline: tuple[date, int] | None = None  # a full date above, and the line at which it lapses
        self._heading_years: dict[Line, Period | None] = {}

    def read(self, line: Line) -> list[Mention]:
        if len(line.text) > _MAX_LINE:
            return []
        value = self._sheet.labels.at(line)
        is_piece = is_date_piece(self._sheet, line) and not (value and value.label.line is line)
        if not (is_piece or value or _DIGIT.search(line.folded)):
            return []
        context = self._context(line)
        mentions = (is_piece and self._split(line, context)) or self._whole(line, context)
        if mentions:
            self._note_date(mentions[0])
        elif len(line.text) <= _MAX_PERIOD_LINE:
            self._note_period(line, is_piece)
        return mentions

    def _context(self, line: Line) -> DateContext:
        if self._dateline and line.index < self._dateline[1]:
            return DateContext(self._dateline[0], self._period, self._page.day_first)
        period = self._period
        if not period.year and (named := self._year_over(line)):
            period = named._replace(month=period.month)
        return DateContext(self._page.today, period, self._page.day_first)

    def _year_over(self, line: Line) -> Period | None:
        layout = self._sheet.layout
        for over in (*layout.headings_over(line), *filter(None, [layout.title])):
            if over not in self._heading_years:
                self._heading_years[over] = self._reader.find_period(over.folded)
            if (period := self._heading_years[over]) and period.year and period.year <= self._page.today.year + 1:
                return period
        return None

    def _whole(self, line: Line, context: DateContext) -> list[Mention]:
        """Numbers in elements that touch, as in `<b>11/7</b><i>18:00</i>`, are read as apart."""
        text = line.folded
        seams = [run.start for run in line.runs[1:] if text[run.start - 1 : run.start + 1].isdecimal()]
        spaced = " ".join(text[start:end] for start, end in zip([0, *seams], [*seams, None], strict=True))
        spaces = [seam + count for count, seam in enumerate(seams)]
        found = self._dates(spaced, context)
        bounds = ((dates, [at - bisect_left(spaces, at) for at in (dates.start, dates.end)]) for dates in found)
        return [Mention(line.span(start, end), dates, line.index + 1) for dates, (start, end) in bounds]

    def _dates(self, text: str, context: DateContext) -> list[Dates]:
        """A day with no month takes the one in force, or the one beside it that its weekday points to."""
        today, period, _ = context
        month = period.month or today.month
        found = self._reader.find_dates(text, context._replace(period=period._replace(month=month)))
        if not found or self._reader.find_dates(text, context._replace(period=period._replace(month=None))):
            return found
        if not found[0].has_weekday:
            return found if period.month else []
        for step in (0, 1, -1) if found[0].first.day >= _LAST_WEEK else (0, 1):
            other = (month + step - 1) % 12 + 1
            found = self._reader.find_dates(text, context._replace(period=period._replace(month=other)))
            expected = infer_year(month, 15, None, context)
            if found and expected and abs((found[0].first - expected).days) < 50:
                return found
        return []

    def _split(self, line: Line, context: DateContext) -> list[Mention]:
        month = context.period.month
        if month and (day := calendar_day(self._sheet, line)) and (first := infer_year(month, day, None, context)):
            return [Mention(line.span(), Dates(0, len(line.text), first, has_weekday=True), line.index + 1)]
        rows = pieces_from(self._sheet, line)
        pieces = [piece for row in rows for piece in row]
        if len(pieces) < 2 and not DOTTED.fullmatch(line.folded):
            return []
        text, year = as_one_text(self._sheet, pieces)
        if year:
            context = context._replace(period=Period(year, context.period.month))
        found = self._dates(text, context)
        if len(found) != 1:
            return []
        dates = replace(found[0], has_year=True) if year else found[0]
        return [Mention(line.span(), dates, line.index + len(rows))]

    def _note_date(self, mention: Mention) -> None:
        """A date that has a line almost to itself is a better "today" for what follows it in its section."""
        line, dates = mention.line, mention.dates
        if not dates or len(line.text) > _MAX_DATELINE:
            return
        year, _, fiscal = self._period
        keeps_year = fiscal or year == dates.first.year
        self._period = Period(year if keeps_year else None, dates.first.month, fiscal)
        is_dateline = len(line.text) - len(mention.span.text) <= _MAX_BESIDE_DATELINE
        if (dates.has_year and is_dateline and not self._sheet.words.sentence.search(line.folded)) or (
            year and not keeps_year
        ):
            section = next((n for n in line.block.lineage() if n.stop > line.index + _LINES_UNDER_DATELINE), None)
            self._dateline = (dates.first, section.stop if section else len(self._sheet.lines))

    def _note_period(self, line: Line, is_piece: bool) -> None:
        """A line that is only a month or a year heads the dates under it, unless it is a link to other ones."""
        period = self._reader.find_period(line.folded)
        if not period or (href_of(line) and not heading_of(line)):
            return
        if not (is_piece or self._sheet.words.event_section.fullmatch(line.folded)):
            return
        year, month, fiscal = self._period
        if period.year:
            self._period = period
        else:
            turns_the_year = bool(month and period.month and month - period.month > 6 and not fiscal)
            self._period = Period(year and year + turns_the_year, period.month, fiscal)
