"""The links of one site that are still to be fetched, and the two orders that they can be in."""

import heapq
from collections import Counter, OrderedDict, deque
from itertools import count, islice

from crawler.frontier.link import Link, Role
from crawler.frontier.ranking import Ranking
from crawler.frontier.shapes import Seen, identity, without_index_file
from crawler.frontier.traps import Traps
from crawler.frontier.words import is_vague

EXPLORE_EVERY = 16  # pages
SLACK = 0.4  # a link stays first until its log-odds fall this far below the next one's
RANKED_PER_PAGE = 200  # the most links that are ranked again for each page fetched, on average

MIN_ROOM = 2000  # links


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


class Frontier:
    """Redirects, seeds, the sources of stored records and sitemaps come first, then links in their `order`.

    The links that the `budget` could never reach are let go, so that memory has a bound.
    """

    def __init__(self, order: BreadthOrder, traps: Traps, budget: int, counts: Counter[str]) -> None:
        self.urgent: deque[Link] = deque()
        self.overflowed = False
        self._order, self._traps, self._counts = order, traps, counts
        self._room = max(budget, MIN_ROOM)
        self._seen = Seen()
        self._unnamed: dict[str, Link] = {}  # those that wait, and whose text says nothing

    @property
    def has_seeds(self) -> bool:
        """Seeds and their redirects stand at the head of the line."""
        return bool(self.urgent) and self.urgent[0].role is Role.SEED

    def is_new(self, url: str) -> bool:
        """True once for each page."""
        return self._seen.is_first(identity(url))

    def knows(self, url: str) -> bool:
        return hash(identity(url)) in self._seen

    def knows_twin(self, url: str) -> bool:
        """Whether a folder's URL is known by its index file's, or the other way round."""
        folder = without_index_file(url)
        return self.knows(folder) if folder != url else url.endswith("/") and self.knows(f"{url}index.html")

    def unnamed(self, url: str) -> Link | None:
        """The waiting link to a URL, if a page may yet say what it leads to. A sitemap says nothing."""
        return self._unnamed.get(url)

    def push(self, link: Link) -> None:
        if link.role is not Role.PAGE:
            self.urgent.append(link)
            return
        if link.is_taken:
            return
        self._order.push(link)
        self._unnamed.pop(link.url, None)
        if is_vague(link.label):
            self._unnamed[link.url] = link
        if (waiting := len(self._order.waiting)) > 2 * self._room:
            self._order.trim(self._room)
            self._unnamed = {url: kept for url, kept in self._unnamed.items() if kept in self._order.waiting}
            self._counts["link beyond the budget"] += waiting - self._room
            self.overflowed = True

    def pop(self) -> Link | None:
        if self.urgent:
            return self.urgent.popleft()
        while self._order.waiting:
            link = self._order.pop()
            link.is_taken = True
            self._unnamed.pop(link.url, None)
            if not (trap := self._traps.closed_kind(link)):
                return link
            self._counts[f"link into a trap ({trap})"] += 1
        return None
