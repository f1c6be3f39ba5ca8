"""Features as named columns, so that all of a page's rows are scored in one array operation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import count, starmap
from struct import Struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.floating[Any]]
Indexes = NDArray[np.intp]
Features = Mapping[str, float]

_SUREST = 40


class Table(NamedTuple):
    names: tuple[str, ...]
    values: Numbers  # a row for each thing described

    @classmethod
    def of_rows(cls, names: Iterable[str], rows: Sequence[Iterable[float]]) -> Table:
        names = tuple(names)
        packed = bytearray().join(starmap(Struct(f"{len(names)}f").pack, rows))  # far quicker than np.array
        return cls(names, np.frombuffer(packed, np.float32).reshape(len(rows), len(names)))

    @classmethod
    def of_features(cls, rows: Sequence[Features]) -> Table:
        """All rows have the same names, in the same order."""
        return cls.of_rows(rows[0] if rows else (), [row.values() for row in rows])

    @classmethod
    def of_columns(cls, columns: Mapping[str, ArrayLike]) -> Table:
        return cls(tuple(columns), np.array(list(columns.values()), np.float32).T)

    def column(self, name: str) -> Numbers:
        return self.values[:, self.names.index(name)]

    def take(self, rows: Indexes | Sequence[int]) -> Table:
        return Table(self.names, self.values[rows])

    def prefixed(self, prefix: str) -> Table:
        return Table(tuple([prefix + name for name in self.names]), self.values)

    def beside(self, *others: Table) -> Table:
        names, values = zip(self, *others, strict=True)
        return Table(sum(names, ()), np.concatenate(values, axis=1))


class Groups:
    """Rows grouped by a key. Each method gives every row the figure of its group."""

    def __init__(self, keys: Iterable[Hashable]) -> None:
        numbers: dict[Hashable, int] = defaultdict(count().__next__)
        self.of_row: Indexes = np.fromiter(map(numbers.__getitem__, keys), np.intp)
        self.size: Indexes = np.bincount(self.of_row)[self.of_row]

    def sum(self, values: Numbers) -> Numbers:
        return np.bincount(self.of_row, values)[self.of_row].astype(np.float32)

    def mean(self, values: Numbers) -> Numbers:
        return self.sum(values) / self.size

    def behind(self, values: Numbers) -> Numbers:
        """How far each value is below the highest of its group."""
        highest = np.full(len(values), -np.inf)
        np.maximum.at(highest, self.of_row, values.astype(float))  # with mixed types it is many times slower
        distances: Numbers = highest[self.of_row] - values
        return distances

    def shares(self, log_odds: Numbers) -> Numbers:
        """The probability that each row is the one of its group. What is left is that of none."""
        odds = np.exp(np.minimum(log_odds, _SUREST))
        return odds / (1 + self.sum(odds))

    def variety(self, others: Groups) -> Numbers:
        """The share of different values in each group, where `others` groups the same rows by value."""
        pairs = np.fromiter(set((self.of_row * len(self.of_row) + others.of_row).tolist()), np.intp)
        return np.bincount(pairs // len(self.of_row))[self.of_row] / self.size

    def rank(self, values: Numbers) -> Indexes:
        """0 for the highest of its group."""
        order = np.lexsort((-values, self.of_row))
        ranks, groups = np.empty_like(order), self.of_row[order]
        ranks[order] = np.arange(len(order)) - groups.searchsorted(groups)
        return ranks


def probability(log_odds: Numbers) -> Numbers:
    against: Numbers = np.exp(np.minimum(-log_odds, _SUREST))
    return 1 / (1 + against)
