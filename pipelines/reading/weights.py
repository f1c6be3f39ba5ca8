"""A kind's fitted models: linear ones that score texts, and small networks that score features."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache, partial
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelines.reading.ngrams import hashed_ngrams, sizes_for
from pipelines.reading.table import Indexes, Numbers, Table

Arrays = Mapping[str, NDArray[Any]]
Subjects = Sequence[tuple[Any, Any]]  # each row's anchor and candidate, by which fitting finds its label

TEXT_STEP = 1 / 16  # text weights are stored as multiples of this

_MOST_REMEMBERED = 20_000  # scores of texts

# What stands in for the networks of a kind that has not been fitted: a label decides, and then the nearest heading.
_CHOOSING = {
    "labelled": 6,
    "line_labelled": 6,
    "in_group": 9,
    "heads_entry": 8,
    "is_tab": 8,
    "is_title": 4.2,
    "is_emphasised": 4,
    "is_header": 4,
    "variety_of_lines_along_path": 3.5,
    "in_force": 1.5,
    "is_whole": 1,
    "is_shortened": -1,
    "title_piece": -0.2,
    "lines_away": -0.5,  # with the next: only lines below the anchor lose by their distance
    "lines_after": -0.499,
    "is_beyond": -6,
    "": -5,
}
_UNFITTED: Mapping[str, Mapping[str, float]] = {
    "anchor": {"": 9},
    "second": {"first_log_odds": 1, "": 0},
    "accept": {"share_of_fields": 2, "": 1},
}


class Network:
    """One hidden layer, beside a linear term. Features are kept within the range that it was fitted on."""

    def __init__(self, arrays: Arrays, model: str) -> None:
        self.names: list[str] = arrays[f"{model}.names"].tolist()
        self.typical, self._lowest, self._highest = arrays[f"{model}.ranges"]
        self._weights = arrays[f"{model}.weights"].astype(np.float32)  # the last column is the linear term
        self._biases, self._output = arrays[f"{model}.biases"], arrays[f"{model}.output"]
        self._columns = cache(self._columns_in)

    def log_odds(self, table: Table) -> Numbers:
        columns, lowest, highest = self._columns(table.names)
        values = np.minimum(np.maximum(table.values[:, columns], lowest), highest)
        sums = squashed(values) @ self._weights + self._biases
        total: Numbers = np.maximum(sums[:, :-1], 0) @ self._output + sums[:, -1]
        return total

    def _columns_in(self, names: tuple[str, ...]) -> tuple[Indexes, Numbers, Numbers]:
        """Each feature's column and range. One that the kind's file no longer has is held at 0."""
        positions = {name: position for position, name in enumerate(names)}
        columns = np.array([positions.get(name, -1) for name in self.names])
        zero = np.clip(np.float32(0), self._lowest, self._highest)
        return columns, np.where(columns < 0, zero, self._lowest), np.where(columns < 0, zero, self._highest)


def squashed(values: Numbers) -> Numbers:
    """Counts and distances on a logarithmic scale."""
    scaled: Numbers = np.copysign(np.log1p(np.abs(values)), values)
    return scaled


class Weights:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.network = cache(partial(Network, arrays))
        self._scores: dict[tuple[str, str], dict[str, float]] = {}  # a site repeats most of its texts

    def has(self, model: str) -> bool:
        return f"{model}.output" in self.arrays

    def log_odds(self, model: str, table: Table, subjects: Subjects) -> Numbers:
        if self.has(model):
            return self.network(model).log_odds(table)
        weights = _UNFITTED.get(model.rpartition(".")[2], _CHOOSING)
        total: Numbers = table.values @ np.array([weights.get(name, 0.0) for name in table.names]) + weights[""]
        return total

    def refined(self, earlier: Numbers, model: str, table: Table, subjects: Subjects) -> Numbers:
        """For a model that judges what others have scored. It is fitted on few sites, and their log odds steady it."""
        own = self.log_odds(model, table, subjects)
        return (own + earlier) / 2 if self.has(model) else own

    def text_scores(self, model: str, views: Mapping[str, Sequence[str]], subjects: Subjects) -> dict[str, Numbers]:
        """Each view has a text for every row, and a model of its own."""
        if sum(map(len, self._scores.values())) > _MOST_REMEMBERED:
            self._scores.clear()
        return {f"wording_of_{view}": self._text_score(model, view, texts) for view, texts in views.items()}

    def _text_score(self, model: str, view: str, texts: Sequence[str]) -> Numbers:
        if (weights := self.arrays.get(f"{model}.{view}")) is None:
            return np.zeros(len(texts))
        known = self._scores.setdefault((model, view), {})
        if new := list(set(texts).difference(known)):
            rows, buckets, shares = hashed_ngrams(new, sizes_for(view))
            scores = np.bincount(rows, weights[buckets], len(new)) * shares * TEXT_STEP
            known.update(zip(new, scores.tolist(), strict=True))
        return np.fromiter(map(known.__getitem__, texts), float)


@lru_cache(maxsize=32)
def load_weights(content: bytes) -> Weights:
    return Weights(dict(np.load(BytesIO(content))) if content else {})
