"""A page type, as its TOML file defines it."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from typing import Any

Words = Mapping[str, list[str]]  # by language


@dataclass(frozen=True, eq=False)
class PageType:
    name: str
    threshold: float
    features: list[dict[str, Any]]
    cues: Words  # one must be in a page's text for its extractor to be run
    link_words: Words  # in the text or URL of a link that is likely to lead to such a page
    labels: Mapping[str, Words]  # by field


def load_page_types(folders: tuple[str, ...] = ()) -> dict[str, PageType]:
    types = {}
    for file in resources.files(__package__).iterdir():
        if file.name.endswith(".toml"):
            data, name = tomllib.loads(file.read_text("utf-8")), file.name.removesuffix(".toml")
            labels = {field: spec["labels"] for field, spec in data.get("fields", {}).items()}
            types[name] = PageType(
                name, data["threshold"], data["features"], data.get("cues", {}), data.get("links", {}), labels
            )
    return types
