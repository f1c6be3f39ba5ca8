"""`weights.toml`, read on first use."""

import tomllib
from functools import cache
from importlib import resources
from typing import Any

from pipelines.paths.scorer import Scorer


@cache
def table() -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / "weights.toml").read_text("utf-8"))


@cache
def scorer() -> Scorer:
    return Scorer(table())
