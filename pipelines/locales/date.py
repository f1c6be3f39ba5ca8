"""What every locale's `dates` module gives, and the calendar's arithmetic, which is the same in every language."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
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
