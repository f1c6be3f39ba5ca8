"""The links of one site that are still to be fetched, and their order."""

import heapq
from collections import Counter, OrderedDict, deque
from itertools import count

from crawler.frontier.link import Link, Role
from crawler.frontier.ranking import Ranking
from crawler.frontier.shapes import Seen, identity, without_index_file
from crawler.frontier.traps import Traps
from crawler.frontier.words import is_vague

EXPLORE_EVERY = 16  # pages
SLACK = 0.4  # a link stays first until its log-odds fall this far below the next one's
RANKED_PER_PAGE = 200  # the most links that are ranked again for each page fetched, on average
MIN_ROOM = 2000  # links


class Frontier:
    """Redirects, seeds, the sources of stored records and sitemaps come first, and then links by their chances.

    Chances move with every page. One that has fallen is noticed when its link reaches the top; those that have risen
    are found by ranking all links again after a surprise. With no `ranking`, first found is first fetched.
    """

    def __init__(self, ranking: Ranking | None, traps: Traps, budget: int, counts: Counter[str]) -> None:
        self.urgent: deque[Link] = deque()
        self.overflowed = False
        self._ranking, self._traps, self._counts = ranking, traps, counts
        self._rank = ranking.rank if ranking else lambda _: 0.0
        self._room = max(budget, MIN_ROOM)
        self._seen = Seen()
        self._waiting: OrderedDict[Link, None] = OrderedDict()  # the oldest first
        self.unnamed: dict[str, Link] = {}  # those that wait with a text that says nothing; a page may yet name them
        self._heap: list[tuple[float, int, Link]] = []
        self._ages = count()
        self._picks = self._ranked = 0

    def is_new(self, url: str) -> bool:
        """True once for each page."""
        return self._seen.is_first(identity(url))

    def knows(self, url: str) -> bool:
        return hash(identity(url)) in self._seen

    def knows_twin(self, url: str) -> bool:
        """Whether a folder's URL is known by its index file's, or the other way round."""
        folder = without_index_file(url)
        return self.knows(folder) if folder != url else url.endswith("/") and self.knows(f"{url}index.html")

    def push(self, link: Link) -> None:
        if link.role is not Role.PAGE:
            self.urgent.append(link)
        elif not link.is_taken:
            self._waiting[link] = None
            heapq.heappush(self._heap, (-self._rank(link), next(self._ages), link))
            self.unnamed.pop(link.url, None)
            if is_vague(link.label):
                self.unnamed[link.url] = link
            if len(self._waiting) > 2 * self._room:
                self._trim()

    def pop(self) -> Link | None:
        if self.urgent:
            return self.urgent.popleft()
        while self._waiting:
            self._picks += 1
            # Now and then the oldest link, so that no part of a site goes untried.
            link = self._best() if self._picks % EXPLORE_EVERY else next(iter(self._waiting))
            self._take(link)
            if not (trap := self._traps.closed_kind(link)):
                return link
            self._counts[f"link into a trap ({trap})"] += 1
        return None

    def _best(self) -> Link:
        if self._ranking and self._ranking.has_risen and self._ranked <= self._picks * RANKED_PER_PAGE:
            self._ranking.has_risen = False
            self._rank_all()
        while True:
            _, age, link = heapq.heappop(self._heap)
            if not link.is_taken:
                rank = self._rank(link)
                if not self._heap or rank >= -self._heap[0][0] - SLACK:
                    return link
                heapq.heappush(self._heap, (-rank, age, link))

    def _take(self, link: Link) -> None:
        link.is_taken = True
        del self._waiting[link]
        self.unnamed.pop(link.url, None)

    def _trim(self) -> None:
        """The links that the budget could never reach are let go, so that memory has a bound."""
        self._rank_all()
        self.overflowed = True
        while len(self._heap) > self._room:
            self._take(self._heap.pop()[-1])
            self._counts["link beyond the budget"] += 1

    def _rank_all(self) -> None:
        self._heap = sorted((-self._rank(link), next(self._ages), link) for link in self._waiting)
        self._ranked += len(self._heap)
