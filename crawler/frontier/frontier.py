"""The links of one site that are still to be fetched."""

from __future__ import annotations

from collections import Counter, deque

from crawler.frontier.link import Link, Role
from crawler.frontier.order import BreadthOrder
from crawler.frontier.shapes import identity, without_index_file
from crawler.frontier.traps import Traps
from crawler.frontier.words import is_vague

MIN_ROOM = 2000  # links


class Frontier:
    """Redirects, seeds, the sources of stored records and sitemaps come first, then links in their `order`.

    The links that the `budget` could never reach are let go, so that memory has a bound.
    """

    def __init__(self, order: BreadthOrder, traps: Traps, budget: int, counts: Counter[str]) -> None:
        self.urgent: deque[Link] = deque()
        self.overflowed = False
        self._order, self._traps, self._counts = order, traps, counts
        self._room = max(budget, MIN_ROOM)
        self._seen: set[int] = set()
        self._unnamed: dict[str, Link] = {}  # those that wait, and whose text says nothing

    @property
    def has_seeds(self) -> bool:
        """Seeds and their redirects stand at the head of the line."""
        return bool(self.urgent) and self.urgent[0].role is Role.SEED

    def is_new(self, url: str) -> bool:
        """True once for each page."""
        known = len(self._seen)
        self._seen.add(hash(identity(url)))
        return len(self._seen) > known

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
