"""Following redirects within a site's scope, and what they prove of the pages that they replace."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import urlsplit

from crawler.frontier.frontier import Frontier
from crawler.frontier.link import Link, Role
from crawler.frontier.scope import Outside, Scope
from crawler.frontier.shapes import identity, without_index_file, without_noise
from crawler.network.subrequests import REDIRECTS
from pipelines.sites import Site, site_key
from pipelines.sources.formats import format_of_url

MAX_REDIRECTS = 10
PERMANENT = (301, 308)
TO_NO_PAGE = "redirects to no readable page"


class Redirects:
    def __init__(self, scope: Scope, frontier: Frontier, listed: Mapping[str, Site], counts: Counter[str]) -> None:
        self.moved_to: str | None = None  # where a seed leads
        self._scope, self._frontier, self._listed, self._counts = scope, frontier, listed, counts
        self._targets: dict[str, tuple[str, int]] = {}  # with the status, by each URL that redirects
        self._is_real: dict[str, bool] = {}  # by each URL that gave an answer other than a redirect

    def is_for_another_seed(self, url: str) -> bool:
        other = None if self._scope.has_site_of(url) else self._listed.get(site_key(url))
        return bool(other and not Scope(other).fault(without_noise(url)))

    def follow(self, link: Link, status: int, target: str | None) -> str | None:
        """Queue the target. Give the reason if it is not followed. A refresh has status 200."""
        fault = self._queue(link, status, target) if target else "redirect to no web address"
        if fault:
            self._counts[fault] += 1
        return fault

    def _queue(self, link: Link, status: int, target: str) -> str | None:
        hops, clean = (*link.hops, link.url), without_noise(target)
        self._targets[link.url] = clean, status
        # A site that keeps its session in the URL sends a clean URL back to itself with one.
        target = target if clean == link.url else clean
        # One return to a URL is allowed: a page may set a cookie and reload.
        if len(hops) > MAX_REDIRECTS or hops.count(target) > 1:
            return "redirect loop"
        if fault := self._move_seed(link, status, clean) if link.role is Role.SEED else self._fault(link, target):
            return fault
        is_same_page = identity(clean) in map(identity, hops)
        # Seeds and sitemaps are few, and a sitemap that redirects to a page must not use that page up.
        is_due = link.role is Role.SITEMAP or self._frontier.is_new(target) or is_same_page or link.role is Role.SEED
        if is_due and target not in self._is_real:
            self._frontier.urgent.appendleft(replace(link, url=target, hops=hops, position=None))
        return None

    def _move_seed(self, link: Link, status: int, target: str) -> str | None:
        leaves_the_site = not self._scope.has_site_of(target)
        if status in REDIRECTS or leaves_the_site:
            self.moved_to = None if target in self._scope.seed_urls else target
        if leaves_the_site and status not in REDIRECTS:
            return "refresh to another site"
        self._scope.follow_seed(link.url, target)
        return None

    def _fault(self, link: Link, target: str) -> str | None:
        fault = self._scope.fault(target, allow_files=bool(format_of_url(target)))
        is_allowed = link.role is Role.SITEMAP and fault is not Outside.SITE
        return fault.replace("link", "redirect") if fault and not is_allowed else None

    def note_answer(self, url: str, *, is_real: bool) -> None:
        """An error, a maintenance page or a login form is not real."""
        self._is_real[url] = is_real
        self._targets.pop(url, None)

    def was_asked(self, url: str) -> bool:
        return url in self._is_real or url in self._targets

    def seed_pages(self) -> list[str]:
        """The real pages that the seeds led to."""
        return [end for end in map(self._end, self._scope.seed_urls) if self._is_real.get(end)]

    def outcomes(self) -> Iterator[tuple[str, int, bool]]:
        """Each URL that redirects, its status, and whether what it held has left it, rather than being hidden."""
        fronts = {_page(url) for url in (*self._scope.seed_urls, *self.seed_pages())}
        for url, (_, status) in self._targets.items():
            end = self._end(url)
            has_left = status in PERMANENT and bool(self._scope.fault(end, allow_files=True))
            # A site in trouble sends every page to its front page.
            start, landing = _page(url), _page(end)
            falls_back = start != "/" and (landing == "/" or (landing in fronts and start not in fronts))
            yield url, status, self._is_real.get(end, has_left) and not falls_back

    def _end(self, url: str) -> str:
        for _ in range(MAX_REDIRECTS):
            url = self._targets[url][0] if url in self._targets else url
        return url


def _page(url: str) -> str:
    parts = urlsplit(url)
    return without_index_file(parts.path) + parts.query
