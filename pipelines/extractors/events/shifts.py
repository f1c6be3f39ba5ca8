"""In a flat list, a line between two dates may belong to either. Only the ends of the list tell which."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import pairwise
from statistics import median
from typing import TYPE_CHECKING

from pipelines.paths.path import FIRST

if TYPE_CHECKING:
    from pipelines.page.lines import Span
    from pipelines.paths.candidates import Candidate
    from pipelines.paths.path import Path
    from pipelines.paths.scorer import Scorer

_MIN_ENTRIES = 3
_LIKE_THE_REST = 1.5  # how far below its route's usual score a candidate may be


class FlatListRanker:
    """Ranks candidates, and counts against the routes that lead into a neighbour's entry."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._shifted: set[tuple[Path, str]] = set()  # kept for the later batches of a long list

    def rank(self, lists: list[list[Candidate]]) -> dict[Path, float]:
        if len(lists) >= _MIN_ENTRIES:
            loose = [{each.span: each for each in found if _is_loose(each)} for found in lists]
            self._shifted |= self._find_shifted(loose)
            for found in loose if self._shifted else ():
                for candidate in found.values():
                    candidate.features["shifted"] = _way(candidate) in self._shifted
        return self._scorer.rank(lists)

    def _find_shifted(self, loose: list[dict[Span, Candidate]]) -> set[tuple[Path, str]]:
        """Of two routes to the same lines, the wrong one finds nothing like them beyond the first or last date."""
        shared = Counter(
            (_way(upper[span]), _way(lower[span]))
            for upper, lower in pairwise(loose)
            for span in upper.keys() & lower.keys()
            if "after" in upper[span].features and "before" in lower[span].features
        )
        rivals = [pair for pair, count in shared.items() if 2 * count >= len(loose)]
        scores: dict[tuple[Path, str], dict[int, float]] = defaultdict(dict)
        for position, found in enumerate(loose if rivals else ()):
            for candidate in found.values():
                scores[_way(candidate)][position] = self._scorer.score(candidate.features)
        shifted = set()
        for down, up in rivals:
            goes_down, goes_up = _holds_at(scores[down], len(loose) - 1), _holds_at(scores[up], 0)
            if goes_down != goes_up:
                shifted.add(up if goes_down else down)
        return shifted


def _is_loose(candidate: Candidate) -> bool:
    return candidate.features.keys().isdisjoint(("in_entry", "other_entry", "crosses", "title"))


def _way(candidate: Candidate) -> tuple[Path, str]:
    """Its route as counted from the date, and its part of the line."""
    return next((route for route in candidate.routes if route.nth != FIRST), candidate.routes[0]), candidate.part


def _holds_at(scores: dict[int, float], end: int) -> bool:
    return end in scores and scores[end] >= median(scores.values()) - _LIKE_THE_REST
