"""The one candidate scorer: a weighted sum of features, then a vote among the anchors of a template."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from pipelines.paths.candidates import Candidate, Features
from pipelines.paths.path import Path


class Scorer:
    """Made from a parsed weights file.

    `[weights]` gives each feature's weight; a feature without one counts nothing. `[hints]` gives lists of words to
    look for in class names. `[vote]` has `share`, the part of a score that comes from the path's results at all
    anchors, and `miss`, what an anchor counts where the path leads nowhere.
    """

    def __init__(self, table: Mapping[str, Any]) -> None:
        self.weights: dict[str, float] = table["weights"]
        self.hints = {name: re.compile("|".join(words)) for name, words in table.get("hints", {}).items()}
        self._share: float = table["vote"]["share"]
        self._miss: float = table["vote"]["miss"]

    def score(self, features: Features) -> float:
        weights = self.weights
        return sum([weights[name] * value for name, value in features.items() if name in weights])

    def reasons(self, features: Features) -> str:
        """The features that count most, for a person to read."""
        terms = [(self.weights.get(name, 0) * value, name) for name, value in features.items()]
        return ", ".join(f"{name} {term:+.1f}" for term, name in sorted(terms, key=lambda t: -abs(t[0]))[:8] if term)

    def rank(self, template: Sequence[list[Candidate]]) -> dict[Path, float]:
        """Score the candidates of each anchor of one template, and sort each list, best first.

        Returns every route's vote.
        """
        if len(template) > 1:
            _mark_variation(template)
        results: dict[Path, dict[int, float]] = defaultdict(dict)
        for position, candidates in enumerate(template):
            for candidate in candidates:
                score = candidate.own_score = self.score(candidate.features)
                for route in candidate.routes:
                    scores = results[route]
                    scores[position] = max(score, scores.get(position, self._miss))
        votes = {route: self._vote(scores, len(template)) for route, scores in results.items()}
        share = self._share if len(template) > 1 else 0
        for candidates in template:
            for candidate in candidates:
                if len(candidate.routes) > 1 and votes[candidate.routes[1]] > votes[candidate.routes[0]]:
                    candidate.routes = candidate.routes[::-1]
                candidate.score = (1 - share) * candidate.own_score + share * votes[candidate.routes[0]]
            candidates.sort(key=lambda candidate: -candidate.score)
        return votes

    def _vote(self, scores: Mapping[int, float], anchors: int) -> float:
        return (sum(scores.values()) + self._miss * (anchors - len(scores))) / anchors


def _mark_variation(template: Sequence[list[Candidate]]) -> None:
    by_path: dict[tuple[Path, str], list[Candidate]] = defaultdict(list)
    for candidates in template:
        for candidate in candidates:
            for route in candidate.routes:
                by_path[route, candidate.part].append(candidate)
    spread = {path: (len({each.span.folded for each in group}), len(group)) for path, group in by_path.items()}
    for candidates in template:
        for candidate in candidates:
            # A part that one line alone has is judged by its line, and of two routes the one with more texts counts.
            paths = [(route, candidate.part) for route in candidate.routes]
            texts, reached = max(
                spread[path] if spread[path][1] > 1 else spread.get((path[0], ""), (1, 1)) for path in paths
            )
            if reached > 1:
                candidate.features["varies"] = (texts - 1) / (reached - 1)
                candidate.features["constant"] = texts == 1
