"""Scores a page's types."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from pipelines.page.page import Page
from pipelines.page_types.definition import PageType

Signals = Mapping[str, Mapping[str, float]]  # by type


class TypeScore(NamedTuple):
    score: float
    matched: bool


class TypeScorer:
    def __init__(self, types: Mapping[str, PageType]) -> None:
        self.types = types

    def candidates(self, page: Page) -> set[str]:
        """The types whose extractor is worth running."""
        text = page.text if page.language == "ja" else page.text.lower()
        declared = bool(page.json_ld) or "itemscope" in page.html
        found = {
            name
            for name, kind in self.types.items()
            if declared or any(cue in text for cue in kind.cues.get(page.language, ()))
        }
        if not page.locale or page.locale.addresses.may_hold_address(page.text):
            found.add("places")
        return found

    def score(self, page: Page, signals: Signals) -> dict[str, TypeScore]:
        scores = {}
        for name, found in signals.items():
            kind = self.types[name]
            score = sum(f["weight"] for f in kind.features if found.get(f.get("signal", ""), 0) >= f.get("at_least", 1))
            scores[name] = TypeScore(score, score >= kind.threshold)
        return scores
