"""The years of dates that state none, from the words beside them and the order of their list."""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from itertools import accumulate, pairwise

from pipelines.locales.date import remoteness
from pipelines.page.dates.calendar import OLDEST_EDITION, Calendar, PageDate

_MAX_OWN_LINES = 20
_NAME_LINES = 3
_SHORTEST_LIST = 3
_TURN_OF_YEAR = 5  # months by which a list in order falls back when its year turns


def settle_years(found: list[PageDate], calendar: Calendar) -> None:
    lists = defaultdict(list)
    for position, each in enumerate(found if any(each.lacks_year for each in found) else ()):
        if each.dates and each.lacks_year:
            above = found[position - 1].stop if position else 0
            below = found[position + 1].span.line.index if position + 1 < len(found) else len(calendar.lines)
            _by_own_lines(each, above, below, calendar)
        line, is_inside = each.span.line, bool(each.span.start)
        lists[line.block.tag, line.block.depth, *calendar.headings_over(line)[-2:], is_inside].append(each)
    for members in lists.values():
        if len(members) >= _SHORTEST_LIST and any(each.is_guessed for each in members):
            _by_order(members, calendar)


def _by_own_lines(found: PageDate, above: int, below: int, calendar: Calendar) -> None:
    """A year in the event's name, or a word that it is over, in the largest element that holds no other date."""
    line, today, words = found.span.line, calendar.captured, calendar.words
    first, stop = line.index, found.stop
    for node in line.block.lineage():
        if node.first < above or node.stop > below:
            break
        first, stop = max(node.first, line.index - _MAX_OWN_LINES), min(node.stop, line.index + _MAX_OWN_LINES)
    own, headings = calendar.lines[first:stop], calendar.headings_over(line)
    names = [each.folded for each in own if abs(each.index - line.index) <= _NAME_LINES] + headings
    years = (int(edition["year"]) for text in names if (edition := words.edition.search(text)))
    if year := next((year for year in years if -OLDEST_EDITION <= year - today.year <= 1), None):
        _move(found, year)
    elif found.is_guessed and any(map(words.past.search, [*headings, *(each.folded for each in own)])):
        day = _first(found)
        _move(found, min(day.year, today.year - ((day.month, day.day) > (today.month, today.day))))


def _by_order(members: list[PageDate], calendar: Calendar) -> None:
    """A list in order of date keeps running, in the years that its sure dates give, or else those nearest today."""
    days, today = [_first(each) for each in members], calendar.today
    steps = [later.month - day.month + (later.day - day.day) / 31 for day, later in pairwise(days)]
    for way in (1, -1):
        turns = [way * step < 0 for step in steps]
        if all(way * step >= 0 or way * step <= -_TURN_OF_YEAR for step in steps) and 3 * sum(turns) <= len(days):
            break
    else:
        return
    offsets = [way * count for count in accumulate(turns, initial=0)]
    sure = {day.year - offset for day, offset, each in zip(days, offsets, members, strict=True) if not each.is_guessed}
    if len(sure) > 1:
        return

    def cost(year: int) -> float:
        return sum(remoteness(_in_year(day, year + offset), today) for day, offset in zip(days, offsets, strict=True))

    year = min(sure or range(today.year - 2, today.year + 2), key=cost)
    for each, offset in zip(members, offsets, strict=True):
        _move(each, year + offset)


def _first(found: PageDate) -> date:
    assert found.dates
    return found.dates.first


def _move(found: PageDate, year: int) -> None:
    if (dates := found.dates) and (years := year - dates.first.year):
        first, last, *listed = (
            _in_year(day, day.year + years) for day in (dates.first, dates.last or dates.first, *dates.listed)
        )
        found.dates = replace(dates, first=first, last=dates.last and last, listed=tuple(listed))
    found.is_guessed = False


def _in_year(day: date, year: int) -> date:
    return date(year, day.month, min(day.day, 28) if day.month == 2 and year != day.year else day.day)
