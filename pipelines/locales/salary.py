"""What every locale's `salaries` module gives, and the reasoning about pay that is the same in every language."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from pipelines.locales.patterns import WordTable, any_of

_REACH = 120  # characters before an amount that can say what it is
_SPREAD = 4  # two figures of one pay scale differ by less than this factor
_ASIDE = re.compile(r"\([^()\d]{0,40}\)")
_CLAUSE_END = re.compile(r"[\n。;]|\.\s+(?=[A-Z])")


@dataclass(frozen=True, slots=True)
class Salary:
    """A figure or a range in a text. `start` and `end` are offsets. An open end is None."""

    start: int
    end: int
    minimum: float | None
    maximum: float | None
    period: str | None  # hour, day, week, month or year
    currency: str  # ISO 4217
    term: str = ""  # the word that calls it pay, such as 月給
    is_certain: bool = False  # pay even with no label over it: it has a term, a period after it, or two ends


class SalaryReader(Protocol):
    def find_salaries(self, text: str) -> list[Salary]:
        """The pay in a folded text of one or more lines, in order. Allowances, bonuses and examples are left out."""


class Amount(NamedTuple):
    """A number as a locale reads it. `scale` is what its 万 or K multiplied it by."""

    start: int
    end: int
    value: float
    currency: str | None
    scale: int = 1


def overall(salaries: Sequence[Salary]) -> Salary | None:
    """The range of the first figure and those like it, as in a scale by education."""
    if not salaries:
        return None
    first = salaries[0]
    alike = [
        other
        for other in salaries
        if (other.period, other.currency, other.term) == (first.period, first.currency, first.term)
        and _size(first) / _SPREAD <= _size(other) <= _size(first) * _SPREAD
    ]
    highest = max(alike, key=lambda other: other.maximum or _size(other))
    return replace(first, minimum=min(alike, key=_size).minimum, maximum=highest.maximum)


class PayWords:
    """A locale's `salaries.toml`, which tells what the numbers in a text mean."""

    def __init__(self, words: Mapping[str, Any]) -> None:
        self._currency: str = words["currency"]
        self._sizes: dict[str, list[float]] = words["sizes"]
        self._extras = frozenset(words["extras"])
        self._units = frozenset(words["units"])
        self._before, self._after = WordTable(words["before"]), WordTable(words["after"]).meanings
        self._term = re.compile(any_of([*self._before.meanings, *words["pay"], *self._extras]), re.IGNORECASE)
        self._exception = re.compile(any_of(words["exceptions"]), re.IGNORECASE)
        before, after = any_of(self._before.meanings), any_of(self._after)
        to, least, most = any_of(words["to"]), any_of(words["at_least"]), any_of(words["at_most"])
        self._joint = re.compile(
            rf" ?(?:{after})? ?(?:{least})? ?(?:{to}) ?(?:{before})? ?",
            re.IGNORECASE,
        )
        self._open_before = re.compile(rf"(?:(?P<most>{most})|(?P<least>{least})) ?$", re.IGNORECASE)
        self._tail = re.compile(
            rf"(?: ?(?P<least>{least})| ?(?P<most>{most}))?(?: ?\(?(?P<period>{after})\)?)?"
            rf"(?P<extra> ?(?:{any_of(words['extras_after'])}))?",
            re.IGNORECASE,
        )

    def salaries(self, text: str, amounts: Iterable[Amount]) -> list[Salary]:
        found: list[Salary] = []
        term, period, position = "", None, 0
        for low, high in self._ranges(text, amounts):
            lead = text[max(position, low.start - _REACH) : low.start]
            clause = _CLAUSE_END.split(lead)[-1]
            if terms := self._term.findall(_ASIDE.sub("", lead)):
                terms = [word.lower() for word in terms]
                term = next((word for word in reversed(terms) if word not in self._units), terms[-1])
                period = next(reversed(self._before.find(lead)), None)
            elif clause != lead and term in self._extras:
                term, period = (found[-1].term, found[-1].period) if found else ("", None)
            salary = self._salary(text, low, high, term, period)
            if salary and term not in self._extras and not self._exception.search(clause):
                found.append(salary)
            position = high.end
        return found

    def _ranges(self, text: str, amounts: Iterable[Amount]) -> Iterator[tuple[Amount, Amount]]:
        """A figure that stands alone is both ends of its range."""
        waiting = deque(amounts)
        while waiting:
            low = high = waiting.popleft()
            if waiting and low.value <= waiting[0].value and self._joint.fullmatch(text, low.end, waiting[0].start):
                high = waiting.popleft()
                if low.scale == 1 and low.value * high.scale <= high.value:  # in 25~35万円 the unit serves both ends
                    low = low._replace(value=low.value * high.scale)
            yield low, high

    def _salary(self, text: str, low: Amount, high: Amount, term: str, period: str | None) -> Salary | None:
        tail = self._tail.match(text, high.end)
        currency = high.currency or low.currency
        if not tail or tail["extra"] or not low.value:
            return None
        period = self._after.get((tail["period"] or "").lower(), period)
        by_size = self._period_by_size(low.value) if currency in (None, self._currency) else None
        follows_term = text[max(low.start - _REACH, 0) : low.start].rstrip(": \n").lower().endswith(term)
        if not currency and not (term and by_size and (period == by_size or follows_term)):
            return None
        minimum: float | None = _whole(low.value)
        maximum: float | None = _whole(high.value)
        if low is high:
            before = self._open_before.search(text, max(low.start - 16, 0), low.start)
            if (before and before["most"]) or (tail["most"] and not tail["least"]):
                minimum = None
            elif before or tail["least"]:
                maximum = None
        period, currency = period or by_size, currency or self._currency
        term = "" if term in self._units else term
        is_certain = bool(period and (term or tail["period"] or low is not high))
        return Salary(low.start, tail.end(), minimum, maximum, period, currency, term, is_certain)

    def _period_by_size(self, value: float) -> str | None:
        return next((period for period, (least, most) in self._sizes.items() if least <= value <= most), None)


def _size(salary: Salary) -> float:
    return salary.minimum or salary.maximum or 0


def _whole(value: float) -> float:
    return round(value) if value == round(value) else round(value, 2)
