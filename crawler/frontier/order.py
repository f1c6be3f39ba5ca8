"""The two orders in which a site's links are fetched."""

from __future__ import annotations

import heapq
from collections import OrderedDict
from itertools import count, islice

from crawler.frontier.link import Link
from crawler.frontier.ranking import Ranking

EXPLORE_EVERY = 16  # pages
SLACK = 0.4  # a link stays first until its log-odds fall this far below the next one's
RANKED_PER_PAGE = 200  # the most links that are ranked again for each page fetched, on average


class BreadthOrder:
    """First found, first fetched."""

    def __init__(self) -> None:
        self.waiting: OrderedDict[Link, None] = OrderedDict()

    def push(self, link: Link) -> None:
        self.waiting[link] = None

    def pop(self) -> Link:
        return self.waiting.popitem(last=False)[0]

    def trim(self, size: int) -> None:
        """Keep the links that would come first."""
        self.waiting = OrderedDict.fromkeys(islice(self.waiting, size))


class LearnedOrder(BreadthOrder):
    """The best chance first, and now and then the oldest link, so that no part of a site goes untried.

    Chances move with every page. One that has fallen is noticed when its link reaches the top;
    those that have risen are found by ranking all links again after a surprise.
    """

    def __init__(self, ranking: Ranking) -> None:
        super().__init__()
        self._ranking = ranking
        self._heap: list[tuple[float, int, Link]] = []
        self._ages = count()
        self._picks = self._ranked = 0

    def push(self, link: Link) -> None:
        super().push(link)
        heapq.heappush(self._heap, (-self._ranking.rank(link), next(self._ages), link))

    def pop(self) -> Link:
        self._picks += 1
        if self._picks % EXPLORE_EVERY == 0:
            return super().pop()
        if self._ranking.has_risen and self._ranked <= self._picks * RANKED_PER_PAGE:
            self._rank_all()
        while True:
            _, age, link = heapq.heappop(self._heap)
            if link not in self.waiting:
                continue
            rank = self._ranking.rank(link)
            if not self._heap or rank >= -self._heap[0][0] - SLACK:
                del self.waiting[link]
                return link
            heapq.heappush(self._heap, (-rank, age, link))

    def trim(self, size: int) -> None:
        self._rank_all()
        kept = {link for _, _, link in self._heap[:size]}
        self.waiting = OrderedDict.fromkeys(link for link in self.waiting if link in kept)
        del self._heap[size:]

    def _rank_all(self) -> None:
        self._heap = sorted((-self._ranking.rank(link), next(self._ages), link) for link in self.waiting)
        self._ranked += len(self._heap)
        self._ranking.has_risen = False
