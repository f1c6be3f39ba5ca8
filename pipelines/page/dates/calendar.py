"""The year, the month and the "today" in force at each line of a page."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache, lru_cache

from pipelines.locales import Locale
from pipelines.locales.date import DateContext, Dates, Period, infer_year
from pipelines.page.layout import heading_level, layout_of
from pipelines.page.lines import Line, Span
from pipelines.page.page import Page, view

_PUBLISHED = 'meta[property="article:published_time"], meta[itemprop="datePublished"]'
_DATE_IN_URL = re.compile(r"(?<!\d)(20\d\d)(?:[/_-]?(0[1-9]|1[0-2])(?:[/_-]?[0-3]\d)?(?!\d)|(?=/|\.html?))")
_MAX_LINE = 3000
_MAX_HEADING = 40
_MAX_DATED_LINE = 50
_MAX_BESIDE_DATELINE = 24
_LINES_UNDER_DATELINE = 4
_LAST_WEEK = 24
_MID_MONTH = 15
_HALF_A_YEAR, _A_YEAR = timedelta(182), timedelta(364)
OLDEST_EDITION = 25  # years; an earlier year in a name is its subject


@dataclass(slots=True, eq=False)
class PageDate:
    """A date where it stands. With no `dates`, the page gives at most the `period`."""

    span: Span
    dates: Dates | None
    stop: int  # the line after its last
    period: Period | None = None
    is_new: bool = False  # it replaces an earlier date
    lacks_year: bool = False  # no heading, neighbour or weekday gives its year
    is_guessed: bool = False  # nor does a date beside it, so it comes from the page's day


@view
def context_of(page: Page) -> DateContext:
    """What holds for a date anywhere on the page."""
    text = "\n".join([line.folded for line in page.lines])
    day_first = page.locale.dates.day_first(text, page.declared_language) if page.locale else None
    return DateContext(page.captured.date(), day_first=day_first)


@view
def has_strikes(page: Page) -> bool:
    return "line-through" in page.html or page.dom.css_first("s, del, strike") is not None


class Calendar:
    """Is told of a page's dates and months in their order."""

    def __init__(self, page: Page, locale: Locale) -> None:
        self.lines, self.reader, self.words = page.lines, locale.dates, locale.patterns("dates")
        self.captured, _, self._day_first = context_of(page)
        self.has_strikes = has_strikes(page)
        self._period = Period()
        self._dateline: tuple[date, int] | None = None  # a full date above, and the line at which it lapses
        self._locale, self._layout = locale, layout_of(page)
        self._period_in = cache(self.reader.find_period)
        may_hold_date = self.words.may_hold_date.search
        self.dated = [line for line in page.lines if len(line.text) <= _MAX_LINE and may_hold_date(line.folded)]
        self._posted = {line.index: day for line in self.dated if (day := self._posting_date(line))}
        stated, self._year_in_url = self._page_date(page)
        self.today = stated or self._last_posting() or self.captured

    def context_at(self, line: Line) -> DateContext:
        today, period = self.today, self._period
        if self._dateline and line.index < self._dateline[1]:
            today = self._dateline[0]
        elif not period.year and (named := self._year_in_headings(line)):
            period = named._replace(month=period.month)
        elif line.index not in self._posted:
            below = range(line.index + 1, line.index + _LINES_UNDER_DATELINE)
            today = next(filter(None, map(self._posted.get, below)), today)
        return DateContext(today, period, self._day_first)

    def read(self, text: str, context: DateContext) -> list[Dates]:
        """A day with no month takes the one in force, or else the likeliest that its weekday allows."""
        today, period, _ = context
        month = period.month or today.month
        found = self._in_month(text, context, month)
        if not found or found[0].has_year:
            return found
        if today != self.captured and not period.year and abs(found[0].first - today) > _A_YEAR:
            return self.read(text, context._replace(today=self.captured))  # its weekday shows that the page is kept up
        if self._in_month(text, context, None):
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

    def headings_over(self, line: Line) -> list[str]:
        """Folded and nearest first, from the line itself if it is one, to the title."""
        over = [line] * bool(heading_level(line)) + self._layout.headings_over(line)
        return [each.folded for each in (*over, self._layout.title) if each]

    def note_dates(self, found: list[PageDate], context: DateContext) -> None:
        """A date that has a line almost to itself is a better "today" for what follows it in its section."""
        lacks_year = not context.period.year
        for each in found:
            lacks_year &= bool(each.dates and not each.dates.has_year)
            each.lacks_year = lacks_year and bool(each.dates and not each.dates.has_weekday)
            each.is_guessed = each.lacks_year and context.today in (self.today, self.captured)
        span, dates, (year, _, fiscal) = found[0].span, found[0].dates, self._period
        line = span.line
        if not dates or len(line.text) > _MAX_DATED_LINE or self.words.sentence.search(line.folded):
            return
        keeps_year = fiscal or year == dates.first.year
        self._period = Period(year if keeps_year else None, dates.first.month, fiscal)
        is_dateline = dates.has_year and len(line.text) - len(span.text) <= _MAX_BESIDE_DATELINE
        if is_dateline or (year and not keeps_year):
            stops = (node.stop for node in line.block.lineage() if node.stop > line.index + _LINES_UNDER_DATELINE)
            self._dateline = (dates.first, next(stops, len(self.lines)))

    def note_period(self, line: Line, is_piece: bool) -> None:
        """A line that is only a month or a year heads the dates under it, unless it is a link to other ones."""
        if len(line.text) > _MAX_HEADING or not (is_piece or self.words.programme.fullmatch(line.folded)):
            return
        above = self.lines[line.index - 1] if line.index else line
        is_broken = above.block is line.block and above.folded.isdecimal() and self.words.unit.fullmatch(line.folded)
        period = self.reader.find_period(above.folded + line.folded if is_broken else line.folded)
        if not period or (is_link(line) and not heading_level(line)):
            return
        year, month, fiscal = self._period
        if period.year:
            self._period = period._replace(month=month) if not period.month and self._is_month(above) else period
        else:
            turns_the_year = bool(month and period.month and month - period.month > 6 and not fiscal)
            self._period = Period(year and year + turns_the_year, period.month, fiscal)

    def _is_month(self, line: Line) -> bool:
        period = self.reader.find_period(line.folded) if len(line.text) <= _MAX_HEADING else None
        return bool(period and period.month and not period.year)

    def _in_month(self, text: str, context: DateContext, month: int | None) -> list[Dates]:
        year, _, fiscal = context.period
        return _find_dates(self._locale, text, DateContext(context.today, Period(year, month, fiscal), self._day_first))

    def _full_date(self, line: Line) -> date | None:
        """The day of a short line that names just one, with its year."""
        is_short = len(line.text) <= _MAX_DATED_LINE
        found = self._in_month(line.folded, DateContext(self.captured), None) if is_short else []
        return found[0].first if len(found) == 1 and found[0].has_year and not found[0].last else None

    def _posting_date(self, line: Line) -> date | None:
        near = self.lines[max(line.index - 1, 0) : line.index + 1]
        says_so = any(len(each.text) <= _MAX_DATED_LINE and self.words.posted.search(each.folded) for each in near)
        return day if says_so and (day := self._full_date(line)) and day <= self.captured else None

    def _last_posting(self) -> date | None:
        """Several are a list of news, which dates the page only once it has lapsed. A much later day denies any."""
        last = max(posted := set(self._posted.values()), default=None)
        if not last or (len(posted) > 1 and self.captured - last <= _A_YEAR):
            return None
        return last if all(day - last <= _A_YEAR for day in map(self._full_date, self.dated) if day) else None

    def _page_date(self, page: Page) -> tuple[date | None, Period | None]:
        """When its head says that it was published, else the month in its URL; and a URL's lone year."""
        published = page.dom.css_first(_PUBLISHED)
        stated = (published.attributes.get("content") or "") if published else ""
        if found := self.reader.find_dates(stated, DateContext(self.captured)):
            return found[0].first, None
        in_url = _DATE_IN_URL.search(page.url)
        if not in_url or int(in_url[1]) > self.captured.year + 1:
            return None, None
        year, month = int(in_url[1]), in_url[2]
        return (date(year, int(month), _MID_MONTH), None) if month else (None, Period(year))

    def _year_in_headings(self, line: Line) -> Period | None:
        for period in map(self._period_in, self.headings_over(line)):
            if period and period.year and -OLDEST_EDITION <= period.year - self.today.year <= 1:
                return period
        return self._year_in_url


@lru_cache(maxsize=4096)  # a site's frame is on every page
def _find_dates(locale: Locale, text: str, context: DateContext) -> list[Dates]:
    return locale.dates.find_dates(text, context)


def is_link(line: Line) -> bool:
    near = (node for node in line.runs[0].node.lineage() if line.block.depth - node.depth <= 5)
    return any(node.tag == "a" and node.get("href") for node in near)
