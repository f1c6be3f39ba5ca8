"""Every date on a page, completed from what the page says around it. Whether one is an event's is not judged here."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from operator import attrgetter

from pipelines.locales.date import DateContext, Dates, next_day
from pipelines.page.dates.calendar import Calendar, PageDate, context_of, has_strikes
from pipelines.page.dates.split import SplitDates
from pipelines.page.dates.years import settle_years
from pipelines.page.labelled import labels_of
from pipelines.page.lines import Line, Node, Span, common_ancestor
from pipelines.page.page import Page, view

__all__ = ["PageDate", "context_of", "dates_of", "has_strikes", "is_struck"]

_NEAR = 60  # characters before a date in which words may qualify it
_CLAUSE = 14


@view
def dates_of(page: Page) -> list[PageDate]:
    """In page order."""
    if not page.locale:
        return []
    calendar = Calendar(page, page.locale)
    split = SplitDates(page, calendar)
    found: list[PageDate] = []
    for line in sorted({*calendar.dated, *split.pieces}, key=attrgetter("index")):
        is_piece = line in split.pieces
        if (found and line.index < found[-1].stop) or (is_piece and split.is_no_date(line)):
            continue
        context = calendar.context_at(line)
        dates = (is_piece and split.read(line, context)) or _in_line(calendar, line, context)
        if dates:
            calendar.note_dates(dates, context)
        else:
            calendar.note_period(line, is_piece)
        if not (is_piece and found and dates and split.extend(found[-1], dates[0])):
            found += dates if is_piece else _with_rule(calendar, line, dates)
    settle_years(found, calendar)
    found = _without_replaced(found, calendar)
    found += _without_a_day(page, calendar, found)
    return sorted(found, key=lambda date: (date.span.line.index, date.span.start))


def is_struck(span: Span) -> bool:
    return any(_is_struck(run.node) for run in span.line.runs if run.start <= span.start < run.end)


def _is_struck(node: Node) -> bool:
    near = islice(node.lineage(), 4)
    return any(above.tag in ("s", "del", "strike") or "line-through" in above.get("style") for above in near)


def _in_line(calendar: Calendar, line: Line, context: DateContext) -> list[PageDate]:
    """Numbers in elements that touch, as in `<b>11/7</b><i>18:00</i>`, are read apart, and so is struck text."""
    text, seams = line.folded, {}
    for before, run in pairwise(line.runs):
        if calendar.has_strikes and _is_struck(before.node) and not _is_struck(run.node):
            seams[run.start] = "|"
        elif text[run.start - 1 : run.start + 1].isdecimal():
            seams[run.start] = " "
    spaced = "".join(seams.get(start, "") + text[start:end] for start, end in pairwise([0, *seams, len(text)]))
    added = [seam + count for count, seam in enumerate(seams)]
    found = calendar.read(spaced, context)
    if any(dates.last and calendar.words.after_new.match(spaced, dates.end) for dates in found):
        found = calendar.read(spaced.replace("から", "| ").translate(str.maketrans("→⇒▶►>", "|||||")), context)
    return [
        PageDate(line.span(*(at - bisect_left(added, at) for at in (dates.start, dates.end))), dates, line.index + 1)
        for dates in found
    ]


def _with_rule(calendar: Calendar, line: Line, found: list[PageDate]) -> list[PageDate]:
    """A rule is a date of its own, or picks the days of a range on its line. Beside a single day it is a remark."""
    text, today = line.folded, calendar.captured
    rule = calendar.reader.find_rule(text)
    if not rule or calendar.words.closure.search(text, max(rule.start - _CLAUSE, 0), rule.end + _CLAUSE):
        return found
    dates = found[0].dates if found else Dates(rule.start, rule.end, today, has_weekday=True)
    if not dates or len(found) > 1 or dates.listed or (found and not dates.last):
        return found
    recurrence = rule.rrule + (f";UNTIL={dates.last:%Y%m%d}" if dates.last else "")
    if not (first := next_day(recurrence, dates.first, today)):
        return found
    times = calendar.reader.find_times(text[min(rule.start, dates.start) :])
    dates = replace(dates, first=first, last=None, time=times.start, end_time=times.end, recurrence=recurrence)
    return [PageDate(found[0].span if found else line.span(rule.start, rule.end), dates, line.index + 1)]


def _without_replaced(found: list[PageDate], calendar: Calendar) -> list[PageDate]:
    """Of two neighbours, a struck or former date gives way to the other, which takes its place if it comes second."""
    words, kept = calendar.words, found[:1]

    def is_old(span: Span) -> bool:
        is_former = words.before_old.search(span.line.folded, max(span.start - _NEAR, 0), span.start)
        return bool(is_former) or (calendar.has_strikes and is_struck(span))

    for date in found:
        text, (_, start, end) = date.span.line.folded, date.span
        is_new = words.after_new.match(text, end) or words.before_new.search(text, max(start - _NEAR, 0), start)
        date.is_new = bool(is_new) and not words.condition.search(text)
    for date in found[1:]:
        before = kept[-1]
        one, other = before.span.line, date.span.line
        box = common_ancestor(one.block, other.block) if other.index <= before.stop else None
        if box and (box is one.block or box.tag in ("td", "dd")):
            if is_old(date.span) and not is_old(before.span):
                before.is_new = True
                continue
            if (is_old(before.span) and not is_old(date.span)) or (date.is_new and not before.is_new):
                span = one.span(before.span.start, date.span.end) if one is other else before.span
                kept[-1] = replace(date, span=span, is_new=True)
                continue
        kept.append(date)
    return kept


def _without_a_day(page: Page, calendar: Calendar, found: list[PageDate]) -> Iterator[PageDate]:
    """Labelled dates that name only a month, or whose order of day and month the page does not settle."""
    dated = {index for date in found for index in range(date.span.line.index, date.stop)}
    for value in labels_of(page).of("event.date"):
        span = value.spans[0]
        if dated.isdisjoint(each.line.index for each in value.spans) and not calendar.words.recurs.search(span.folded):
            dated.add(span.line.index)
            period = calendar.reader.find_period(span.folded)
            month_first = DateContext(calendar.captured, day_first=False)
            if (period and period.month) or calendar.reader.find_dates(span.folded, month_first):
                yield PageDate(span, None, span.line.index + 1, period)
