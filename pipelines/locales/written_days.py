"""Joins the days that a line writes into ranges and lists, and completes what each leaves out."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta

from pipelines.locales.date import DateContext, Dates, Period, Times, infer_year, real_day


@dataclass(slots=True)
class WrittenDay:
    """One day as a locale reads it, with None for what is left out."""

    start: int
    end: int
    day: int
    month: int | None = None
    year: int | None = None
    weekday: int | None = None  # Monday is 0
    stands_alone: bool = True  # False for a number that is a day only beside another day
    ends_range: bool = False


def assemble(
    text: str,
    days: Iterable[WrittenDay],
    context: DateContext,
    joint: re.Pattern[str],
    find_times: Callable[[str], Times],
) -> list[Dates]:
    """Join a line's written days into ranges and lists, and complete each from its neighbours and the context.

    `joint` matches what may stand between two days of a list or, with its group `range`, of a range.
    """
    found: list[Dates] = []
    for group in _groups(text, days, joint):
        if dates := _resolve(group, context):
            if dates.has_year:
                context = context._replace(period=Period(dates.first.year, context.period.month))
            found.append(dates)
    limits = [dates.start for dates in found[1:]] + [len(text)]
    times = (find_times(text[dates.start : limit]) for dates, limit in zip(found, limits, strict=False))
    return [
        replace(dates, time=start, end_time=end) if start else dates
        for dates, (start, end) in zip(found, times, strict=True)
    ]


def full_year(two_digits: int, today: date) -> int:
    """The year with these last digits that is at most ten years ahead."""
    latest = today.year + 10
    return latest - (latest - two_digits) % 100


def _groups(text: str, days: Iterable[WrittenDay], joint: re.Pattern[str]) -> list[list[WrittenDay]]:
    groups: list[list[WrittenDay]] = []
    for day in days:
        between = joint.fullmatch(text[groups[-1][-1].end : day.start]) if groups else None
        if between and _continues(groups[-1][-1], day, is_range=bool(between["range"])):
            groups[-1].append(day)
            day.ends_range = bool(between["range"])
        else:
            groups.append([day])
    return groups


def _continues(before: WrittenDay, day: WrittenDay, *, is_range: bool) -> bool:
    """Days in a list that each name their month are separate dates, unless one is the morrow of the other."""
    if before.month is None or day.month is None:
        turns_the_month = is_range and before.day - day.day >= 21
        return day.day > before.day or turns_the_month
    if is_range:
        return True
    if day.month == before.month:
        return day.day == before.day + 1
    return day.month == before.month % 12 + 1 and day.day == 1 and before.day >= 30


def _resolve(group: list[WrittenDay], context: DateContext) -> Dates | None:
    if not any(day.stands_alone for day in group) or not (first := _first_day(group, context)):
        return None
    days, is_list = [first], any(not day.ends_range for day in group[1:])
    for day in group[1:]:
        if following := _following(before := days[-1], day):
            between = range(1, min((following - before).days, 366)) if is_list and day.ends_range else ()
            days += [*(before + timedelta(step) for step in between), following]
    skips = is_list and (days[-1] - first).days >= len(days)
    return Dates(
        group[0].start,
        group[-1].end,
        first,
        days[-1] if days[-1] > first else None,
        has_year=any(day.year for day in group),
        has_weekday=any(day.weekday is not None for day in group),
        listed=tuple(days) if skips else (),
    )


def _first_day(group: list[WrittenDay], context: DateContext) -> date | None:
    head, named = group[0], next((day for day in group if day.month), None)
    month = named.month if named and (named is head or named.day > head.day) else context.period.month
    if not month:
        return None
    if head.year:
        return real_day(head.year, month, head.day)
    dated = next((day for day in group if day.year), None)
    if dated and dated.year:
        wraps = (dated.month or month, dated.day) < (month, head.day)
        return real_day(dated.year - wraps, month, head.day)
    today, tail = context.today, group[-1]
    if tail.ends_range and tail.month and head.weekday is None and not context.period.year:
        begun = real_day(today.year - ((month, head.day) > (today.month, today.day)), month, head.day)
        if begun and (_following(begun, tail) or begun) >= today:  # it is under way
            return begun
    return infer_year(month, head.day, head.weekday, context)


def _following(before: date, day: WrittenDay) -> date | None:
    """The first day after `before` that fits what is written."""
    year, month = before.year, day.month or before.month
    if day.month is None and day.day < before.day:
        month = month % 12 + 1
    if month < before.month:
        year += 1
    found = real_day(day.year or year, month, day.day)
    return found if found and found >= before else None
