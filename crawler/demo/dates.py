"""Moves the dates on a demo page forward, so that its coming events never pass."""

import calendar
import re
from datetime import date, timedelta

WRITTEN_ON = date(2027, 1, 1)

_MONTHS = list(calendar.month_name)
_FORMATS = {
    re.compile(r"(?P<year>\d{4})年(?P<month>\d+)月(?P<day>\d+)日"): "{0.year}年{0.month}月{0.day}日",
    re.compile(r"(?<=～)(?P<month>\d+)月(?P<day>\d+)日"): "{0.month}月{0.day}日",
    re.compile(r"(?P<year>\d{4})\.(?P<month>\d\d)\.(?P<day>\d\d)"): "{0:%Y.%m.%d}",
    re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)(?!\d)"): "{0:%Y-%m-%d}",
    re.compile(rf"(?P<month>{'|'.join(_MONTHS[1:])}) (?P<day>\d+), (?P<year>\d{{4}})"): "{0:%B} {0.day}, {0.year}",
}


def as_of(today: date, html: str) -> str:
    # Whole weeks, so that the weekdays beside the dates stay true.
    shift = timedelta(weeks=(today - WRITTEN_ON).days // 7)
    for pattern, form in _FORMATS.items():
        html = _move(html, pattern, form, shift)
    return html


def _move(html: str, pattern: re.Pattern[str], form: str, shift: timedelta) -> str:
    return pattern.sub(lambda written: form.format(_read(**written.groupdict()) + shift), html)


def _read(month: str, day: str, year: str = str(WRITTEN_ON.year)) -> date:
    return date(int(year), int(month) if month.isdigit() else _MONTHS.index(month), int(day))
