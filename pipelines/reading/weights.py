"""A kind's fitted models: linear ones that score texts, and boosted trees that score features."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelines.reading.ngrams import hashed_ngrams, sizes_for
from pipelines.reading.table import Numbers, Table

Arrays = Mapping[str, NDArray[Any]]
Subjects = Sequence[tuple[Any, Any]]  # each row's anchor and candidate, by which fitting finds its label

MOST_LEAVES = 16
TEXT_STEP = 1 / 16  # text weights are stored as multiples of this

# What stands in for the trees of a kind that has not been fitted: a label decides, and then the nearest heading.
_CHOOSING = {
    "labelled": 9,
    "heads_entry": 8,
    "in_force": 4,
    "is_title": 2.5,
    "is_whole": 1,
    "is_shortened": -1,
    "title_piece": -0.2,
    "lines_away": -0.001,
    "is_beyond": -4,
    "": -2.5,
}
_UNFITTED: Mapping[str, Mapping[str, float]] = {"anchor": {"": 9}, "accept": {"share_of_fields": 2, "": 1}}


class Trees:
    """Each split that a row fails rules out the leaves to its left. The row ends in the first leaf that is left."""

    def __init__(self, arrays: Arrays, model: str) -> None:
        self.names: list[str] = arrays[f"{model}.names"].tolist()
        self.typical = arrays[f"{model}.typical"]
        self._features, self._thresholds = arrays[f"{model}.features"], arrays[f"{model}.thresholds"]
        self._splits, self._ruled_out = arrays[f"{model}.splits"], arrays[f"{model}.ruled_out"]
        self._leaves = arrays[f"{model}.leaves"]
        self._columns = cache(self._columns_in)

    def log_odds(self, table: Table) -> Numbers:
        columns = np.vstack([table.values.T, np.zeros(len(table.values), np.float32)])
        fails = columns[self._columns(table.names)] > self._thresholds[:, None]
        ruled_out = np.bitwise_or.reduce(fails[self._splits] * self._ruled_out[..., None], axis=0)
        leaves = np.bitwise_count(ruled_out & ~(ruled_out + np.uint16(1)))
        total: Numbers = self._leaves.take(leaves + np.arange(0, self._leaves.size, MOST_LEAVES)[:, None]).sum(axis=0)
        return total

    def _columns_in(self, names: tuple[str, ...]) -> NDArray[np.intp]:
        """A feature that the kind's file no longer has is 0."""
        positions = {name: position for position, name in enumerate(names)}
        found: NDArray[np.intp] = np.array([positions.get(name, -1) for name in self.names])[self._features]
        return found


class Weights:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._trees: dict[str, Trees] = {}

    def has(self, model: str) -> bool:
        return f"{model}.leaves" in self.arrays

    def trees(self, model: str) -> Trees:
        if model not in self._trees:
            self._trees[model] = Trees(self.arrays, model)
        return self._trees[model]

    def log_odds(self, model: str, table: Table, subjects: Subjects) -> Numbers:
        if self.has(model):
            return self.trees(model).log_odds(table)
        weights = _UNFITTED.get(model, _CHOOSING)
        total: Numbers = table.values @ np.array([weights.get(name, 0.0) for name in table.names]) + weights[""]
        return total

    def text_scores(self, model: str, views: Mapping[str, Sequence[str]], subjects: Subjects) -> dict[str, Numbers]:
        """Each view has a text for every row, and a model of its own."""
        return {f"wording_of_{view}": self._text_score(model, view, texts) for view, texts in views.items()}

    def _text_score(self, model: str, view: str, texts: Sequence[str]) -> Numbers:
        if (weights := self.arrays.get(f"{model}.{view}")) is None:
            return np.zeros(len(texts))
        unique: dict[str, int] = {}
        positions = [unique.setdefault(text, len(unique)) for text in texts]
        rows, buckets, shares = hashed_ngrams(list(unique), sizes_for(view))
        scores: Numbers = np.bincount(rows, weights[buckets], len(unique)) * shares * TEXT_STEP
        return scores[positions]


@lru_cache(maxsize=32)
def load_weights(content: bytes) -> Weights:
    return Weights(dict(np.load(BytesIO(content))) if content else {})
