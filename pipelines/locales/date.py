"""What every locale's `dates` module gives, and the reasoning about dates that is the same in every language."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import NamedTuple, Protocol

_FISCAL_YEAR_STARTS = 4
_WEEKDAY_CYCLE = 11  # years within which a date falls on every weekday
_FURTHEST_GUESS = timedelta(366)  # a weekday that fits only a later day is that of an old page
_PAST_WEIGHT = 1.3  # pages announce more than they recall
_RRULE_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_UNTIL_TIME = re.compile(r"(?<=UNTIL=\d{8})T\d{6}Z?")
_DAY_RULE = re.compile(r"(?=.*FREQ=(?:DAI|WEEK|MONTH|YEAR)LY)(?!.*(?:INTERVAL=0|BYSECOND|BYMINUTE))[A-Z\d=;,+-]+")


class Period(NamedTuple):
    """A year or a month named with no day, as in a heading."""

    year: int | None = None
    month: int | None = None
    fiscal: bool = False  # the year runs from April to March


class DateContext(NamedTuple):
    """What a page says that its dates leave out."""

    today: date
    period: Period = Period()
    day_first: bool | None = None  # how to read 03/04; None leaves such a date unread


@dataclass(frozen=True, slots=True)
class Dates:
    """A day, a range or a list of days in a text. `start` and `end` are offsets."""

    start: int
    end: int
    first: date
    last: date | None = None  # None for a single day
    time: str | None = None  # HH:MM
    end_time: str | None = None
    recurrence: str | None = None  # an RRULE, of which `first` is the next day
    has_year: bool = False
    has_weekday: bool = False
    listed: tuple[date, ...] = ()  # every day of a list that skips some

    def stretches(self) -> list[tuple[date, date | None]]:
        """The first and last day of each run of days that follow one another."""
        runs = [[self.first, self.first if self.listed else self.last or self.first]]
        for day in self.listed[1:]:
            if (day - runs[-1][1]).days > 1:
                runs.append([day, day])
            runs[-1][1] = day
        return [(first, last if last > first else None) for first, last in runs]


class Times(NamedTuple):
    """When something starts and ends, as HH:MM."""

    start: str | None = None
    end: str | None = None


class Rule(NamedTuple):
    """Days that come round, such as "every Saturday". `start` and `end` are offsets."""

    start: int
    end: int
    rrule: str


class DateReader(Protocol):
    """Text arguments are folded."""

    def find_dates(self, text: str, context: DateContext) -> list[Dates]:
        """The real days that one line names, in order. A day with no month needs one in `context.period`."""

    def find_period(self, text: str) -> Period | None:
        """The first year or month that a text names, whether or not a day follows."""

    def find_times(self, text: str) -> Times: ...

    def find_rule(self, text: str) -> Rule | None: ...

    def day_first(self, text: str, declared: str) -> bool | None:
        """Whether a page with this text and `lang` attribute puts the day before the month."""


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


def weekday_rule(weekdays: Iterable[int], weeks: Iterable[int] = (), month: int | None = None) -> str:
    """The RRULE of some weekdays: in every week, or in some weeks of each month or of one. Week -1 is the last."""
    names = [_RRULE_WEEKDAYS[weekday] for weekday in dict.fromkeys(weekdays)]
    counted = [f"{week}{name}" for week in weeks for name in names]
    frequency = f"YEARLY;BYMONTH={month}" if month else "MONTHLY" if counted else "WEEKLY"
    return f"FREQ={frequency};BYDAY={','.join(counted or names)}"


def next_day(rule: str, first: date, today: date) -> date | None:
    """The next day of an RRULE that began on `first`, or its last if it has run out."""
    from dateutil.rrule import rrulestr

    if not _DAY_RULE.fullmatch(rule := _UNTIL_TIME.sub("", rule)):
        return None
    try:
        days, now = rrulestr(rule, dtstart=datetime.combine(first, time())), datetime.combine(today, time())
        found = days.after(now, inc=True) or days.before(now)
    except ValueError:
        return None
    return found.date() if found else None


def clock(hour: int, minute: int, afternoon: bool | None = None) -> str | None:
    """HH:MM. `afternoon` is None on a 24-hour clock, where 25:30 is half past one at night."""
    if afternoon is not None and hour <= 12:
        hour = hour % 12 + 12 * afternoon
    return f"{hour % 24:02}:{minute:02}" if hour < 30 and minute < 60 else None


def full_year(two_digits: int, today: date) -> int:
    """The year with these last digits that is at most ten years ahead."""
    latest = today.year + 10
    return latest - (latest - two_digits) % 100


def real_day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def infer_year(month: int, day: int, weekday: int | None, context: DateContext) -> date | None:
    """The context's year unless the weekday denies it; else the nearest day that the weekday allows."""
    today, (year, _, fiscal) = context.today, context.period
    if year:
        stated = real_day(year + (fiscal and month < _FISCAL_YEAR_STARTS), month, day)
        if stated and weekday in (None, stated.weekday()):
            return stated
        beside = (real_day(year + step, month, day) for step in (1, 0, -1))
        if agreeing := next((other for other in beside if other and other.weekday() == weekday), None):
            return agreeing
    years = range(today.year - (3 if weekday is None else _WEEKDAY_CYCLE), today.year + 2)
    possible = [found for other in years if (found := real_day(other, month, day))]
    possible = [found for found in possible if found - today <= _FURTHEST_GUESS]
    agreeing_days = [found for found in possible if found.weekday() == weekday]
    return min(agreeing_days or possible, key=lambda found: remoteness(found, today), default=None)


def remoteness(day: date, today: date) -> float:
    return max((day - today).days, (today - day).days * _PAST_WEIGHT)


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
