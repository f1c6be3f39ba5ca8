"""The extractor's weights, read on first use."""

from __future__ import annotations

import tomllib
from functools import cache
from importlib import resources
from typing import NamedTuple

from pipelines.paths.scorer import Scorer


class Weights(NamedTuple):
    names: Scorer
    gate: Scorer
    least_name_score: float
    trusted: float


@cache
def weights() -> Weights:
    table = tomllib.loads((resources.files(__package__) / "weights.toml").read_text("utf-8"))
    limits = table["limits"]
    return Weights(Scorer(table), Scorer(table | {"weights": table["gate"]}), limits["name"], limits["trusted"])
