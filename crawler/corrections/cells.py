"""A cell that has been through a spreadsheet: whether it still holds the exported value, and if not, what it says."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import groupby
from typing import Any
from unicodedata import normalize

from crawler.exports.base import MAX_CELL_LENGTH
from crawler.exports.filters import CATEGORIES, one_of, region_code
from crawler.exports.text import FORMULA_STARTS
from pipelines.sources.columns import day_in_number
from pipelines.store.records import STATED
from pipelines.text import fold, tidy

DAYS = ("start", "end", "deadline")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_FIGURE = re.compile(rf"\d+|{'|'.join(_MONTHS)}")
_DATE = re.compile(rf"(?:(?:\d{{1,4}}(?!\d)|(?:{'|'.join(_MONTHS)})[a-z]*)[-/.,年月日 ]*){{2,3}}")
_WEEKDAY_OR_TIME = re.compile(r"\(.\)|^[a-z]+day,|[ t]\d\d?:\d\d.*")
_TIME = re.compile(r"(1 day, |1900\S+ )?(\d\d?):(\d\d)(?::00)? ?([ap])?m?")
_NUMBER = re.compile(r"([¥$€£\\]?) ?([-+]?(?:\d[\d, ]*)?\.?\d+(?:e[-+]?\d\d?)?)%?")
_GROUPED = re.compile(r"[-+]?\d{1,3}(?:,\d{3})+(?:\.\d+)?")
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[?!]|Err:\d+")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_LEAST_DIGITS_SHOWN = 8  # of a number that a spreadsheet rounded


@dataclass
class Cells:
    """The habits of the program that saved one file."""

    encoding: str = "utf-8"
    day_first_votes: int = 0  # 1/4/2027 is in April if there are more of these than of the opposite

    def note_day(self, cell: str, value: str) -> None:
        """Learn the order of day and month from a cell whose exported value is known."""
        self.day_first_votes += (_day(cell, day_first=True) == value) - (_day(cell, day_first=False) == value)

    def is_same(self, cell: str, value: Any) -> bool:
        shown = tidy(" ".join(value) if isinstance(value, list) else "" if value is None else str(value))
        cell, shown = (_unguarded(normalize("NFC", text)) for text in (cell, shown))
        if cell == shown or _FORMULA_ERROR.fullmatch(cell):
            return True
        if not (cell and shown):
            return False
        if shown.lower() in ("true", "false"):
            return _BOOLEANS.get(cell.lower()) is _BOOLEANS[shown.lower()]
        if _day(shown, day_first=False) == shown:
            return shown in self._days(cell)
        if time := ":" in shown and _time(shown):
            return _time(cell) == time
        if len(cell) > MAX_CELL_LENGTH // 3 and cell.endswith("…"):
            return shown.startswith(cell[:-1])
        return _is_same_number(cell, shown) or _was_taken_for_a_date(cell, shown) or self._lost_letters(cell, shown)

    def value(self, field: str, cell: str, exported: Any = None) -> Any:
        """What the operator means by it. Raises `ValueError` with the cause."""
        if not cell or (field, cell) == ("status", "current"):
            return None
        if field in DAYS:
            return self._sole_day(cell)
        if field in ("latitude", "longitude", "salary_min", "salary_max") or type(exported) in (int, float):
            return _amount(cell, {"latitude": 90, "longitude": 180}.get(field))
        match field:
            case "start_time" | "end_time":
                return _time(cell) or _refuse(cell, "a time (write 09:30)")
            case "online":
                return _BOOLEANS[one_of(cell.lower(), _BOOLEANS)]
            case "region":
                return region_code(cell)
            case "regions":
                return [region_code(word) for word in re.findall(r"[^\s,、]+", cell)]
            case "month":
                return self._sole_day(cell if _day(cell, day_first=False) else f"{cell}-1")[:7]
            case "category" | "status":
                return one_of(cell.lower(), CATEGORIES if field == "category" else STATED)
        return _unguarded(cell)

    def _days(self, cell: str) -> set[str]:
        days = [day for is_first in (False, True) if (day := _day(cell, day_first=is_first))]
        return {days[-1 if self.day_first_votes > 0 else 0]} if days and self.day_first_votes else set(days)

    def _sole_day(self, cell: str) -> str:
        days = self._days(cell)
        return days.pop() if len(days) == 1 else _refuse(cell, f"{'one' if days else 'a'} day (write 2027-04-01)")

    def _lost_letters(self, cell: str, shown: str) -> bool:
        """A letter that the file's encoding lacks has become question marks, a look-alike or our own escape."""
        if cell == shown.encode(self.encoding, "backslashreplace").decode(self.encoding):
            return True
        lost = {each for each in set(shown) if each.encode(self.encoding, "ignore").decode(self.encoding) != each}
        runs = ((is_lost, "".join(run)) for is_lost, run in groupby(shown, lost.__contains__))
        pattern = "".join(rf"(?>.{{{len(run)}}}\?*)" if is_lost else re.escape(run) for is_lost, run in runs)
        return bool(lost and re.fullmatch(pattern, cell))


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(FORMULA_STARTS) else cell


def _figures(text: str) -> list[str]:
    """The numbers and months of a date."""
    text = _WEEKDAY_OR_TIME.sub("", fold(text).lower()).strip()
    return _FIGURE.findall(text) if _DATE.fullmatch(text) else []


def _as_number(figure: str) -> int:
    return _MONTHS.index(figure) + 1 if figure in _MONTHS else int(figure)


def _day(cell: str, *, day_first: bool) -> str | None:
    with suppress(ValueError):
        first, second, last = _figures(day_in_number(cell) or cell)
        if len(first) != 4:
            is_swapped = second in _MONTHS or (day_first and first not in _MONTHS)
            first, second, last = (last, second, first) if is_swapped else (last, first, second)
        year, month, day = map(_as_number, (first, second, last))
        return str(date(year + 2000 * (year < 100), month, day))
    return None


def _time(cell: str) -> str | None:
    """Hours go on past 24, as Japanese pages write them."""
    if re.fullmatch(r"0|[01]\.\d+", cell):
        return "{:02}:{:02}".format(*divmod(round(float(cell) * 1440), 60))
    if not (found := _TIME.fullmatch(fold(cell).lower())) or int(found[3]) > 59:
        return None
    hour = int(found[2]) % 12 + 12 * (found[4] == "p") if found[4] else int(found[2])
    return f"{hour + 24 * bool(found[1]):02}:{found[3]}"


def _numbers(text: str) -> list[Decimal]:
    """With a comma between thousands, or else as a decimal mark."""
    digits = found[2].replace(" ", "") if (found := _NUMBER.fullmatch(fold(text).lower())) else ""
    readings = [digits.replace(",", "") if _GROUPED.fullmatch(digits) else "", digits.replace(",", ".")]
    return [Decimal(reading) for reading in readings if reading and reading.count(".") < 2]


def _amount(cell: str, limit: int | None) -> float:
    fitting = [number for number in _numbers(_unguarded(cell)) if not limit or abs(number) <= limit]
    if not fitting:
        return float(_refuse(cell, f"a number from -{limit} to {limit}" if limit else "a number"))
    return int(fitting[0]) if fitting[0] == int(fitting[0]) else float(fitting[0])


def _is_same_number(cell: str, shown: str) -> bool:
    """A spreadsheet drops leading zeros and rounds long numbers, but adds neither a zero nor a currency."""
    if re.match(r"0\d", cell) or (cell[0] in "¥￥$€£" and shown[0].isdigit()):
        return False
    for number in _numbers(cell):
        _, digits, exponent = number.as_tuple()
        is_rounded = "e" in cell.lower() or (len(digits) >= _LEAST_DIGITS_SHOWN and int(exponent) < 0)
        unit = Decimal(10) ** int(exponent)
        if any(number == exact or (is_rounded and abs(number - exact) < unit) for exact in _numbers(shown)[:1]):
            return True
    # Where a full stop groups thousands, 135.472 is read as 135472.
    return bool(re.fullmatch(r"-?\d{1,3}\.\d{3}", shown)) and cell == shown.replace(".", "")


def _was_taken_for_a_date(cell: str, shown: str) -> bool:
    """As 1-2-3 becomes 2001/2/3, and 2027-04 becomes Apr-27."""
    written, rewritten = ([_as_number(figure) for figure in _figures(text)] for text in (shown, cell))
    if not (written and all(number <= 31 or number >= 1900 for number in written)):
        return False
    if day := _day(cell, day_first=False):
        rewritten = list(map(int, day.split("-")))
    is_reshaped = re.sub(r"\d+", "", cell) != re.sub(r"\d+", "", shown) or len(rewritten) != len(written)
    return is_reshaped and {number % 100 for number in written} <= {number % 100 for number in rewritten}


def _refuse(cell: str, expected: str) -> str:
    raise ValueError(f"'{cell[:80]}' is not {expected}")
