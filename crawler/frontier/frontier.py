"""The links of one site that are still to be fetched."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Container, Iterable
from dataclasses import replace

from crawler.frontier.link import Hop, Link, Role
from crawler.frontier.order import BreadthOrder
from crawler.frontier.scope import Outside, Scope
from crawler.frontier.shapes import identity, without_index_file
from crawler.frontier.sitemaps import MAX_SITEMAPS
from crawler.frontier.traps import Traps, without_noise
from pipelines.page.urls import normalize

MAX_REDIRECTS = 10
MIN_ROOM = 2000  # links


class Frontier:
    """Redirects, seeds and the sources of stored records come first, then sitemaps, then links in their `order`.

    With a `budget`, the links that could never be reached are let go, so that memory has a bound.
    """

    def __init__(self, scope: Scope, order: BreadthOrder, traps: Traps, budget: int, counts: Counter[str]) -> None:
        self.scope = scope
        self.order = order
        self.traps = traps
        self.overflowed = False
        self._room = budget and max(budget, MIN_ROOM)
        self._counts = counts
        self._urgent: deque[Link] = deque()
        self._seen: set[int] = set()
        self._sitemaps: set[str] = set()

    @property
    def has_urgent(self) -> bool:
        return bool(self._urgent)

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

    def push(self, link: Link) -> None:
        if link.role is not Role.PAGE:
            self._urgent.append(link)
            return
        self.order.push(link)
        if self._room and len(self.order) > 2 * self._room:
            self._counts["link beyond the budget"] += self.order.trim(self._room)
            self.overflowed = True

    def pop(self) -> Link | None:
        if self._urgent:
            return self._urgent.popleft()
        while self.order:
            link = self.order.pop()
            if not (trap := self.traps.closed_kind(link)):
                return link
            self._counts[f"link into a trap ({trap})"] += 1
        return None

    def add_sitemaps(self, urls: Iterable[str]) -> None:
        for url in filter(None, map(normalize, urls)):
            if not self.scope.has_site_of(url):
                self._counts["sitemap on another site"] += 1
            elif len(self._sitemaps) >= MAX_SITEMAPS:
                self._counts["sitemap past the limit"] += 1
            elif identity(url) not in self._sitemaps:
                self._sitemaps.add(identity(url))
                self.push(Link(self.scope.preferred(url), Role.SITEMAP))

    def follow(self, link: Link, status: int, target: str, answered: Container[str]) -> str | None:
        """Queue the target of a redirect. Give the reason if it is not followed."""
        hops = (*link.hops, Hop(link.url, status))
        # A site that keeps its session in the URL sends a clean URL back to itself with one.
        if (clean := without_noise(target)) != link.url:
            target = clean
        # One return to a URL is allowed: a page may set a cookie and reload.
        if len(hops) > MAX_REDIRECTS or sum(hop.url == target for hop in hops) > 1:
            return "redirect loop"
        if link.role is Role.SEED:
            self.scope.follow_seed(link.url, target)
        elif fault := self._fault(link, target):
            return fault.replace("link", "redirect")
        is_same_page = any(identity(hop.url) == identity(without_noise(target)) for hop in hops)
        # Seeds and sitemaps are few, and a sitemap that redirects to a page must not use that page up.
        is_due = link.role in (Role.SEED, Role.SITEMAP) or self.is_new(target) or is_same_page
        if is_due and target not in answered:
            self._urgent.appendleft(replace(link, url=target, hops=hops, position=None))
        return None

    def _fault(self, link: Link, target: str) -> Outside | None:
        if link.role is Role.SITEMAP:
            return None if self.scope.has_site_of(target) else Outside.SITE
        return self.scope.fault(target)
