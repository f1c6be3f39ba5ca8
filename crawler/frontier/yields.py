"""What a site's URL patterns and link texts yield: logistic regressions that learn from every page fetched."""

from __future__ import annotations

import heapq
import math
import re
import sys
from collections.abc import Mapping
from itertools import repeat

from crawler.frontier.link import Link
from crawler.frontier.shapes import hierarchies, pattern, split
from crawler.frontier.words import weights

REMEMBERED_TRAITS = 500
MAX_TRAITS = 45  # for each link
SURPRISE = 0.2

# A word, or two characters where words are not spaced.
_TERM = re.compile(r"[a-z]{3,}|(?=([^\W\x00-\x7f]{2}))")


def traits_of(url: str, label: str) -> tuple[str, ...]:
    """What a link shares with others. Those of its URL begin with a slash."""
    terms = [match[1] or match[0] for match in _TERM.finditer(label.lower())]
    return tuple(map(sys.intern, dict.fromkeys((*hierarchies(pattern(split(url))), *terms))))[:MAX_TRAITS]


class Regression:
    """Each trait has a weight and a doubt. A doubtful weight moves far on one page, a settled one hardly at all."""

    def __init__(self, lessons: Mapping[str, float]) -> None:
        self._learning = weights()["learning"]
        self._weights = {trait: weight * self._learning["carried_over"] for trait, weight in lessons.items()}
        self._doubts: dict[str, float] = {}

    def log_odds(self, link: Link) -> float:
        return link.prior + sum(map(self._weights.get, link.traits, repeat(0.0)))

    def chance(self, link: Link) -> float:
        return 0.5 + math.tanh(self.log_odds(link) / 2) / 2

    def update(self, link: Link, reward: float) -> float:
        """Gives how much better than expected the page was."""
        expected = self.chance(link)
        doubts = {trait: self._doubts.get(trait) or self._first_doubt(trait) for trait in link.traits}
        curvature = expected * (1 - expected)
        damping = 1 + curvature * sum(doubts.values())
        for trait, doubt in doubts.items():
            self._weights[trait] = self._weights.get(trait, 0) + doubt * (reward - expected) / damping
            self._doubts[trait] = doubt * (1 - doubt * curvature / damping)
        return reward - expected

    def _first_doubt(self, trait: str) -> float:
        return self._learning["url_doubt" if trait[0] == "/" else "term_doubt"]

    def lessons(self) -> dict[str, float]:
        telling = heapq.nlargest(REMEMBERED_TRAITS, self._weights.items(), key=lambda entry: abs(entry[1]))
        return {trait: round(weight, 2) for trait, weight in telling}


class Yields:
    """A page is worth fetching for its records, or for its leads: the promising links that it brings to light."""

    def __init__(self, lessons: Mapping[str, Mapping[str, float]]) -> None:
        self.records = Regression(lessons.get("records", {}))
        self.has_risen = False  # since this was last cleared, some links have become much more likely
        self._leads = Regression(lessons.get("leads", {}))
        self._reward = weights()["reward"]
        self._lead_offset = weights()["odds"]["leads"]

    def rank(self, link: Link) -> float:
        return max(self.records.log_odds(link), self._leads.log_odds(link) + self._lead_offset)

    def learn(self, link: Link, found: list[Link], *, has_records: bool, is_candidate: bool) -> None:
        """`found` holds the page's new links."""
        leads = min(
            1, self._reward["lead"] * sum(self.records.chance(new) for new in found if new.is_exempt or not new.trap)
        )
        records = 1 if has_records else self._reward["candidate"] * is_candidate
        self.has_risen |= max(self.records.update(link, records), self._leads.update(link, leads)) > SURPRISE

    def lessons(self) -> dict[str, dict[str, float]]:
        return {"records": self.records.lessons(), "leads": self._leads.lessons()}
