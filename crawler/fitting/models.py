"""Fits one model for all kinds together, and gives each kind its own arrays, as `pipelines.reading.weights` reads them.

The kinds have too few labels each to learn how pages are laid out, and that is much the same for all.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import block_diag, csr_matrix, hstack, vstack
from sklearn.linear_model import LogisticRegression

from pipelines.reading.ngrams import BITS, hashed_ngrams, sizes_for
from pipelines.reading.table import Indexes, Numbers, Table
from pipelines.reading.weights import TEXT_STEP, squashed

Fitted = dict[str, NDArray[Any]]

_MOST_MASS = 2  # that one text has, however often it is repeated
_SHARED = 0.6  # how much an n-gram's weight in one kind counts in the others
_NETWORKS, _UNITS = 3, 40  # several are averaged, which evens out their chance differences
_LEARNING_RATE = 0.004
_FLAG_SPREAD = 0.3


class Targets(NamedTuple):
    is_right: NDArray[np.bool_]
    weights: Numbers
    choices: Indexes | None  # where rows are rivals, the choice that each is in


class Schedule(NamedTuple):
    epochs: int
    batch: int
    dropout: float
    decay: float


_CHOOSING, _JUDGING = Schedule(12, 24, 0.2, 0.001), Schedule(15, 64, 0.35, 0.003)


class TextFitter:
    def __init__(self, view: str, texts: Sequence[Sequence[str]]) -> None:
        """`texts` has each kind's rows."""
        unique: dict[tuple[int, str], int] = {}
        self._rows = np.array(
            [unique.setdefault((kind, text), len(unique)) for kind, own in enumerate(texts) for text in own]
        )
        own = [_ngram_matrix(list(dict.fromkeys(each)), view) for each in texts]
        self._matrix = hstack([_SHARED * vstack(own), block_diag(own)], format="csr")
        self._used = np.flatnonzero(self._matrix.getnnz(axis=0) > 1)  # an n-gram of one text alone is not learned
        self._matrix, self._kinds = self._matrix[:, self._used], len(texts)

    def fit(self, targets: Targets) -> list[NDArray[np.int8]]:
        masses = [np.bincount(self._rows, targets.weights * (targets.is_right == side)) for side in (False, True)]
        wrong, right = map(np.flatnonzero, masses)
        weights = np.zeros((self._kinds + 1, 1 << BITS))
        if wrong.size and right.size:
            model = LogisticRegression(C=10, solver="liblinear", tol=0.03)
            mass = np.minimum(np.r_[masses[0][wrong], masses[1][right]], _MOST_MASS)
            model.fit(self._matrix[np.r_[wrong, right]], np.arange(len(mass)) >= wrong.size, mass)
            weights.flat[self._used] = model.coef_[0]
        return list(np.clip(np.round((_SHARED * weights[0] + weights[1:]) / TEXT_STEP), -127, 127).astype(np.int8))


def _ngram_matrix(texts: Sequence[str], view: str) -> csr_matrix:
    rows, buckets, shares = hashed_ngrams(texts, sizes_for(view))
    return csr_matrix((shares[rows], (rows, buckets)), (len(texts), 1 << BITS))


class NetworkFitter:
    def __init__(self, tables: Sequence[Table], seed: int) -> None:
        """`tables` has each kind's rows. A further feature for each kind tells the network which it is."""
        self._tables, self._seed = tables, seed
        names = list(dict.fromkeys(name for table in tables for name in table.names))
        self._columns = [[names.index(name) for name in table.names] for table in tables]
        self._kind_columns = len(names) + np.arange(len(tables))
        blocks = [np.zeros((len(table.values), len(names) + len(tables)), np.float32) for table in tables]
        for block, table, columns, own in zip(blocks, tables, self._columns, self._kind_columns, strict=True):
            block[:, columns], block[:, own] = squashed(table.values), 1
        values = np.vstack(blocks)
        is_flag = ((values == 0) | (values == values.max(axis=0))).all(axis=0)
        self._centre, self._spread = values.mean(axis=0), np.where(is_flag, _FLAG_SPREAD, values.std(axis=0) + 0.02)
        self._values = ((values - self._centre) / self._spread).astype(np.float32)

    def fit(self, targets: Targets) -> list[Fitted]:
        networks = [_train(self._values, targets, self._seed * _NETWORKS + number) for number in range(_NETWORKS)]
        hidden, biases, output, linear = zip(*networks, strict=True)
        weights = np.column_stack([*hidden, np.mean(linear, axis=0)]) / self._spread[:, None]
        offsets = np.append(np.concatenate(biases), 0) - self._centre @ weights
        return [
            {
                "names": np.array(table.names),
                "ranges": np.percentile(table.values, [50, 0, 100], axis=0).astype(np.float32),
                "weights": weights[columns].astype(np.float16),
                "biases": (offsets + weights[own]).astype(np.float32),
                "output": np.concatenate(output) / _NETWORKS,
            }
            for table, columns, own in zip(self._tables, self._columns, self._kind_columns, strict=True)
        ]


def _train(values: Numbers, targets: Targets, seed: int) -> list[Numbers]:
    """Adam, with whole features dropped at random so that no single one is relied on."""
    random, width = np.random.default_rng(seed), values.shape[1]
    plan = _JUDGING if targets.choices is None else _CHOOSING
    used = np.flatnonzero(targets.weights)
    units = np.split(used, np.flatnonzero(np.diff(used if targets.choices is None else targets.choices[used])) + 1)
    starts = (
        random.normal(0, width**-0.5 / 2, (width, _UNITS)),
        np.zeros(_UNITS),
        random.normal(0, 0.05, _UNITS),
        np.zeros(width),
    )
    hidden, biases, output, linear = parameters = [each.astype(np.float32) for each in starts]
    means, squares = [0 * each for each in parameters], [0 * each for each in parameters]
    order = np.concatenate([random.permutation(len(units)) for _ in range(plan.epochs)])
    batches = np.array_split(order, len(order) // plan.batch + 1)
    for step, batch in enumerate(batches, 1):
        rows = np.concatenate([units[unit] for unit in batch])
        unit_of = np.repeat(np.arange(len(batch)), [len(units[unit]) for unit in batch])
        kept = (random.random((len(batch), width), np.float32) > plan.dropout) / np.float32(1 - plan.dropout)
        inputs = values[rows] * kept[unit_of]
        active = np.maximum(inputs @ hidden + biases, 0)
        errors = _errors(active @ output + inputs @ linear, targets.is_right[rows], unit_of)
        errors = (errors * targets.weights[rows] / plan.batch).astype(np.float32)
        through = np.outer(errors, output) * (active > 0)
        rate = _LEARNING_RATE * (1 - step / (len(batches) + 1)) / (1 - 0.9**step)
        gradients = (inputs.T @ through, through.sum(axis=0), active.T @ errors, inputs.T @ errors)
        for parameter, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):
            gradient += plan.decay * parameter
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            parameter -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
    return parameters


def _errors(log_odds: Numbers, is_right: NDArray[np.bool_], choices: Indexes) -> Numbers:
    """The gradient of each choice's loss. Any right row will do, and a choice may have none."""
    odds = np.exp(np.clip(log_odds, -30, 30))
    right = odds * is_right
    errors: Numbers = (
        odds / (1 + np.bincount(choices, odds))[choices] - right / (np.bincount(choices, right) + 1e-30)[choices]
    )
    return errors
