"""The two orders in which a site's links are fetched."""

from __future__ import annotations

import heapq
from collections import deque
from itertools import count

from crawler.frontier.link import Link
from crawler.frontier.yields import Yields

EXPLORE_EVERY = 16  # pages
SLACK = 0.4  # a link stays first until its log-odds fall this far below the next one's
RANKED_PER_PAGE = 200  # the most links that are ranked again for each page fetched, on average


class BreadthOrder:
    """First found, first fetched."""

    def __init__(self) -> None:
        self._by_age: deque[Link] = deque()
        self._waiting = 0

    def __len__(self) -> int:
        return self._waiting

    def push(self, link: Link) -> None:
        self._by_age.append(link)
        self._waiting += 1

    def pop(self) -> Link:
        link = self._choose()
        link.is_taken = True
        self._waiting -= 1
        return link

    def _choose(self) -> Link:
        while (link := self._by_age.popleft()).is_taken:
            pass
        return link

    def trim(self, size: int) -> int:
        """Keep the links that would come first, and say how many went."""
        kept = set(self._first(size))
        dropped = self._waiting - len(kept)
        self._by_age = deque(link for link in self._by_age if link in kept)
        self._waiting = len(kept)
        return dropped

    def _first(self, size: int) -> list[Link]:
        return [link for link in self._by_age if not link.is_taken][:size]


class LearnedOrder(BreadthOrder):
    """The best chance first, and now and then the oldest link, so that no part of a site goes untried.

    Chances move with every page. One that has fallen is noticed when its link reaches the top;
    those that have risen are found by ranking all links again after a surprise.
    """

    def __init__(self, yields: Yields) -> None:
        super().__init__()
        self._yields = yields
        self._heap: list[tuple[float, int, Link]] = []
        self._ages = count()
        self._picks = self._ranked = 0

    def push(self, link: Link) -> None:
        super().push(link)
        heapq.heappush(self._heap, (-self._yields.rank(link), next(self._ages), link))

    def _choose(self) -> Link:
        self._picks += 1
        if self._picks % EXPLORE_EVERY == 0:
            return super()._choose()
        if self._yields.has_risen and self._ranked <= self._picks * RANKED_PER_PAGE:
            self._rank()
        while True:
            _, age, link = heapq.heappop(self._heap)
            if link.is_taken:
                continue
            rank = self._yields.rank(link)
            if not self._heap or rank >= -self._heap[0][0] - SLACK:
                return link
            heapq.heappush(self._heap, (-rank, age, link))

    def _rank(self) -> None:
        self._heap = [(-self._yields.rank(link), age, link) for _, age, link in self._heap if not link.is_taken]
        heapq.heapify(self._heap)
        self._ranked += len(self._heap)
        self._yields.has_risen = False

    def _first(self, size: int) -> list[Link]:
        self._rank()
        self._heap = heapq.nsmallest(size, self._heap)
        return [link for _, _, link in self._heap]
