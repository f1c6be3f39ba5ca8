"""Fits one model, and gives it as the arrays that `pipelines.reading.weights` reads."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from pipelines.reading.ngrams import BITS, hashed_ngrams, sizes_for
from pipelines.reading.table import Numbers, Table
from pipelines.reading.weights import MOST_LEAVES, TEXT_STEP

Fitted = dict[str, NDArray[Any]]

_MOST_MASS = 2  # that one text has, however often it is repeated
_TREES = {
    "objective": "binary",
    "learning_rate": 0.07,
    "num_leaves": 12,
    "min_sum_hessian_in_leaf": 0.5,
    "min_data_in_leaf": 8,
    "lambda_l2": 5,
    "feature_fraction": 0.25,
    "max_bin": 31,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
_ROUNDS = 200


class TextFitter:
    def __init__(self, view: str, texts: Sequence[str]) -> None:
        unique: dict[str, int] = {}
        self._rows = np.array([unique.setdefault(text, len(unique)) for text in texts])
        rows, buckets, shares = hashed_ngrams(list(unique), sizes_for(view))
        self._matrix = csr_matrix((shares[rows], (rows, buckets)), (len(unique), 1 << BITS))

    def fit(self, is_right: NDArray[np.bool_], weights: Numbers) -> NDArray[np.int8]:
        masses = [
            np.minimum(np.bincount(self._rows, weights * (is_right == side), self._matrix.shape[0]), _MOST_MASS)
            for side in (False, True)
        ]
        wrong, right = (np.flatnonzero(mass) for mass in masses)
        if not (wrong.size and right.size):
            return np.zeros(1 << BITS, np.int8)
        model = LogisticRegression(C=10, solver="liblinear", tol=0.01, random_state=0)
        model.fit(
            self._matrix[np.r_[wrong, right]],
            np.arange(wrong.size + right.size) >= wrong.size,
            np.r_[masses[0][wrong], masses[1][right]],
        )
        steps: NDArray[np.int8] = np.clip(np.round(model.coef_[0] / TEXT_STEP), -127, 127).astype(np.int8)
        return steps


def fit_trees(table: Table, is_right: NDArray[np.bool_], weights: Numbers, signs: Sequence[int], seed: int) -> Fitted:
    """`signs` has 1 or -1 for each feature that can only count for, or only against."""
    used = np.flatnonzero(weights)
    data = lightgbm.Dataset(table.values[used], is_right[used], weight=weights[used])
    booster = lightgbm.train(_TREES | {"seed": seed, "monotone_constraints": list(signs)}, data, _ROUNDS)
    trees = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    conditions = {(0, 0.0): 0}
    splits = np.zeros((MOST_LEAVES - 1, len(trees)), np.uint16)
    ruled_out, leaves = np.zeros_like(splits), np.zeros((len(trees), MOST_LEAVES), np.float32)
    for number, tree in enumerate(trees):
        values: list[float] = []
        for place, (condition, left) in enumerate(_splits_of(tree, values)):
            splits[place, number], ruled_out[place, number] = conditions.setdefault(condition, len(conditions)), left
        leaves[number, : len(values)] = values
    features, thresholds = zip(*conditions, strict=True)
    return {
        "names": np.array(table.names),
        "typical": np.median(table.values[used], axis=0),
        "features": np.array(features, np.uint16),
        "thresholds": np.array(thresholds, np.float32),
        "splits": splits,
        "ruled_out": ruled_out,
        "leaves": leaves,
    }


def _splits_of(node: Mapping[str, Any], leaves: list[float]) -> list[tuple[tuple[int, float], int]]:
    """Each split's condition, with a bit for each leaf to its left. `leaves` is filled from left to right."""
    if "leaf_value" in node:
        leaves.append(node["leaf_value"])
        return []
    first, left = len(leaves), _splits_of(node["left_child"], leaves)
    own = (node["split_feature"], node["threshold"]), (1 << len(leaves)) - (1 << first)
    return [own, *left, *_splits_of(node["right_child"], leaves)]
