"""The days of an entry's event. Days that follow one another are one record, and separate days a record each."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import zip_longest
from operator import attrgetter

from pipelines.loaders.entry import Entry
from pipelines.locales.date import Dates
from pipelines.page.dates import PageDate, dates_of
from pipelines.page.labelled import labels_of

_MOST_DATES = 60
_LINES_OF_DAYS = 6  # a longer value may be a list of other events
_NEAR = 12  # characters beside a date that can say what it is
_ONE_DAY = timedelta(1)
_LINE_INDEX = attrgetter("span.line.index")


@dataclass(slots=True)
class Days:
    """`before` and `after` are the words beside them in their line."""

    source: PageDate
    dates: Dates
    first: date
    last: date | None
    before: str
    after: str


def days_of(entry: Entry) -> list[Days]:
    """Those of its date, and of the further dates in the same labelled value."""
    found: list[Days] = []
    sources = _dates_of_value(entry)
    for previous, source, following in zip_longest([None, *sources[:-1]], sources, sources[1:]):
        if not (source and source.dates):
            continue
        line, start, end = source.span
        before = line.folded[previous.span.end if previous and previous.span.line is line else 0 : start]
        after = line.folded[end : following.span.start if following and following.span.line is line else None]
        remark = after[:_NEAR].partition("※")[0].partition("(")[0]
        if found and entry.words.other_date.search(f"{before[-_NEAR:]} {remark}"):
            continue
        for first, last in source.dates.stretches():
            days = Days(source, source.dates, first, last, before, after)
            if not (found and _absorbs(found[-1], days, entry)):
                found.append(days)
    return found


def _absorbs(head: Days, days: Days, entry: Entry) -> bool:
    """Whether the later days lie within the earlier, or carry them on at the same place."""
    end = head.last or head.first
    is_second_show = not head.last and head.dates.time and days.dates.time not in (None, head.dates.time)
    if head.first <= days.first <= end and not is_second_show:
        return True
    is_range = "~" in (head.after.strip(), days.before.strip())
    is_elsewhere = days.before.rstrip().endswith((":", "】")) and not entry.words.session.search(days.before)
    is_marked = any(words.search(head.after + days.after) for words in (entry.words.cancelled, entry.words.postponed))
    if days.first > end and (is_range or (days.first - end == _ONE_DAY and not (is_elsewhere or is_marked))):
        head.last = days.last or days.first
        return True
    return False


def _dates_of_value(entry: Entry) -> list[PageDate]:
    """A date that the entry announces as new replaces all others."""
    if not (own := entry.date):
        return []
    dates, labels, line = dates_of(entry.page), labels_of(entry.page), own.span.line

    def between(start: int, stop: int) -> list[PageDate]:
        first, last = (bisect_left(dates, at, key=_LINE_INDEX) for at in (start, stop))
        return dates[first : min(last, first + _MOST_DATES)]

    value = labels.at(line, own.span.start)
    start, stop = (value.spans[0].line.index, value.stop) if value else (line.index, own.stop)
    name = entry.spans.get("name")
    is_all_its_own = name and not start <= name.line.index < stop and stop - start <= _LINES_OF_DAYS
    inside = between(start, stop) if is_all_its_own else between(max(start, entry.start), min(stop, entry.stop))
    if value:
        inside = [each for each in inside if each is own or labels.at(each.span.line, each.span.start) is value]
    else:
        inside = [each for each in inside if each.span.start >= own.span.start]
    new = [each for each in between(entry.start, entry.stop) if each.is_new and each not in inside]
    return new[:1] if new and len(inside) <= 1 and not own.is_new else inside if own in inside else [own]
