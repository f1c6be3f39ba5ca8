"""What the pages of one site have said about it, summed."""

from collections.abc import Mapping

import orjson

Facts = dict[str, dict[str, int]]  # counts, by topic
Tallies = Mapping[str, Mapping[str, int]]
PageFacts = dict[str, Facts]  # by page type


class PathCache:
    """Each page counts once: stating its facts again replaces what it said before."""

    def __init__(self) -> None:
        self._tallies: dict[str, Facts] = {}
        self._stated: dict[str, bytes] = {}  # packed, since a site has thousands

    def learn(self, url: str, facts: PageFacts) -> None:
        if earlier := self._stated.pop(url, None):
            self._add(orjson.loads(earlier), -1)
        if facts:
            self._stated[url] = orjson.dumps(facts)
            self._add(facts, 1)

    def tallies(self, page_type: str) -> Facts:
        return self._tallies.get(page_type, {})

    def _add(self, facts: PageFacts, sign: int) -> None:
        for page_type, topics in facts.items():
            tallies = self._tallies.setdefault(page_type, {})
            for topic, counts in topics.items():
                tally = tallies.setdefault(topic, {})
                for fact, count in counts.items():
                    tally[fact] = tally.get(fact, 0) + sign * count
                    if not tally[fact]:
                        del tally[fact]
                if not tally:
                    del tallies[topic]
