"""What each hierarchy, pattern and link text of a site has yielded, against what its words promised."""

from __future__ import annotations

import heapq
from collections.abc import Mapping, Sequence

from crawler.frontier.link import Link
from crawler.frontier.words import weights

REMEMBERED_TRAITS = 300


class Yields:
    def __init__(self, lessons: Mapping[str, Sequence[float]]) -> None:
        learning = weights()["learning"]
        self._doubt = learning["doubt"]
        self._hub_reward = weights()["reward"]["hub"]
        share = learning["carried_over"]
        self._tallies = {trait: [got * share, promised * share] for trait, (got, promised) in lessons.items()}
        self._rewarded_hubs: set[tuple[str, ...]] = set()

    def chance(self, link: Link) -> float:
        """Each trait corrects the wider one before it, as far as its own evidence goes."""
        factor, doubt = 1.0, self._doubt
        for trait in link.traits:
            if tally := self._tallies.get(trait):
                factor = (tally[0] + doubt * factor) / (tally[1] + doubt)
        return link.prior * factor

    def learn(self, link: Link, reward: float) -> None:
        self._add(link.traits, reward, link.prior)
        if reward == 1 and link.hub_traits not in self._rewarded_hubs:
            self._rewarded_hubs.add(link.hub_traits)
            self._add(link.hub_traits, self._hub_reward, 0)

    def _add(self, traits: tuple[str, ...], got: float, promised: float) -> None:
        for trait in traits:
            tally = self._tallies.setdefault(trait, [0, 0])
            tally[0] += got
            tally[1] += promised

    def lessons(self) -> dict[str, list[float]]:
        """The traits that the words were most wrong about."""
        telling = heapq.nlargest(REMEMBERED_TRAITS, self._tallies.items(), key=lambda it: abs(it[1][0] - it[1][1]))
        return {trait: [round(got, 3), round(promised, 3)] for trait, (got, promised) in telling}
