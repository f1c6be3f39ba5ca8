"""The year, the month and the "today" in force at each line of a page."""

from __future__ import annotations

import re
from datetime import date, timedelta
from typing import TYPE_CHECKING

from pipelines.extractors.events.sheet import href_of
from pipelines.locales.date import DateContext, Dates, Period, infer_year
from pipelines.paths.layout import heading_of

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.lines import Line, Span

_PUBLISHED = 'meta[property="article:published_time"]'
_MONTH_IN_URL = re.compile(r"(?<!\d)(20\d\d)[/_-]?(0[1-9]|1[0-2])(?:[/_-]?[0-3]\d)?(?!\d)")
_MAX_HEADING = 40
_MAX_DATED_LINE = 50
_MAX_BESIDE_DATELINE = 24
_LINES_UNDER_DATELINE = 4
_LAST_WEEK = 24
_MID_MONTH = 15
_HALF_A_YEAR = timedelta(182)


class Calendar:
    """Is told of a page's dates and headings in their order."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._reader = sheet.locale.dates
        self._today = self._page_date()
        self._period = Period()
        self._dateline: tuple[date, int] | None = None  # a full date above, and the line at which it lapses
        self._named: dict[Line, Period | None] = {}

    def context_at(self, line: Line) -> DateContext:
        today, period = self._today, self._period
        if self._dateline and line.index < self._dateline[1]:
            today = self._dateline[0]
        elif not period.year and (named := self._year_over(line)):
            period = named._replace(month=period.month)
        return DateContext(today, period, self._sheet.context.day_first)

    def read(self, text: str, context: DateContext) -> list[Dates]:
        """A day with no month takes the one in force, or else the likeliest that its weekday allows."""
        today, period, _ = context
        month = period.month or today.month
        found = self._in_month(text, context, month)
        if not found or self._in_month(text, context, None):
            return found
        if not found[0].has_weekday:
            return found if period.month else []
        last_month = [(month - 2) % 12 + 1] if found[0].first.day >= _LAST_WEEK else []
        expected = infer_year(month, _MID_MONTH, None, context)
        for other in (month, *last_month, month % 12 + 1, today.month):
            found = self._in_month(text, context, other)
            if found and expected and abs(found[0].first - expected) < _HALF_A_YEAR:
                return found
        return []

    def note_date(self, span: Span, dates: Dates) -> None:
        """A date that has a line almost to itself is a better "today" for what follows it in its section."""
        line, (year, _, fiscal) = span.line, self._period
        if len(line.text) > _MAX_DATED_LINE or self._sheet.words.sentence.search(line.folded):
            return
        keeps_year = fiscal or year == dates.first.year
        self._period = Period(year if keeps_year else None, dates.first.month, fiscal)
        is_dateline = dates.has_year and len(line.text) - len(span.text) <= _MAX_BESIDE_DATELINE
        if is_dateline or (year and not keeps_year):
            stops = (node.stop for node in line.block.lineage() if node.stop > line.index + _LINES_UNDER_DATELINE)
            self._dateline = (dates.first, next(stops, len(self._sheet.lines)))

    def note_heading(self, line: Line, is_date_piece: bool) -> None:
        """A line that is only a month or a year heads the dates under it, unless it is a link to other ones."""
        if len(line.text) > _MAX_HEADING or not (
            is_date_piece or self._sheet.words.event_section.fullmatch(line.folded)
        ):
            return
        period = self._reader.find_period(line.folded)
        if not period or (href_of(line) and not heading_of(line)):
            return
        year, month, fiscal = self._period
        if period.year:
            follows_its_month = not period.month and line.index and self._is_month(self._sheet.lines[line.index - 1])
            self._period = period._replace(month=month) if follows_its_month else period
        else:
            turns_the_year = bool(month and period.month and month - period.month > 6 and not fiscal)
            self._period = Period(year and year + turns_the_year, period.month, fiscal)

    def _is_month(self, line: Line) -> bool:
        period = self._reader.find_period(line.folded) if len(line.text) <= _MAX_HEADING else None
        return bool(period and period.month and not period.year)

    def _in_month(self, text: str, context: DateContext, month: int | None) -> list[Dates]:
        return self._reader.find_dates(text, context._replace(period=context.period._replace(month=month)))

    def _page_date(self) -> date:
        """When it says it was published, else the month in its URL, else when it was fetched."""
        page, context = self._sheet.page, self._sheet.context
        published = page.dom.css_first(_PUBLISHED)
        if published and (found := self._reader.find_dates(published.attributes.get("content") or "", context)):
            return found[0].first
        in_url = _MONTH_IN_URL.search(page.url)
        if in_url and int(in_url[1]) <= context.today.year + 1:
            return date(int(in_url[1]), int(in_url[2]), _MID_MONTH)
        return context.today

    def _year_over(self, line: Line) -> Period | None:
        layout = self._sheet.layout
        for over in (*layout.headings_over(line), *filter(None, [layout.title])):
            if over not in self._named:
                self._named[over] = self._reader.find_period(over.folded)
            if (period := self._named[over]) and period.year and period.year <= self._today.year + 1:
                return period
        return None
