"""From a fetched page or a sitemap to new links in the frontier."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from crawler.frontier.frontier import Frontier
from crawler.frontier.link import Link, Role
from crawler.frontier.scope import Outside
from crawler.frontier.shapes import split
from crawler.frontier.traps import without_noise
from crawler.frontier.words import LinkWords, Surroundings, weights
from crawler.frontier.yields import traits_of
from pipelines.page.links import label, relations
from pipelines.page.page import Page
from pipelines.page.urls import Base

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

MAX_EXAMPLES = 3
MAX_FAMILIAR = 2000
MAX_LISTED = 50_000  # pages from one site's sitemaps
_FRAMES = ("frame", "iframe")


class Discovery:
    def __init__(self, frontier: Frontier, words: LinkWords, counts: Counter[str]) -> None:
        self.left_outside: list[str] = []  # examples of promising links outside the seed's folder
        self._frontier = frontier
        self._words = words
        self._counts = counts
        self._listed = 0
        self._familiar: set[int] = set()  # a short cut past the menu that every page repeats
        self._weights = weights()["link"]

    def link_to(self, url: str, role: Role = Role.PAGE, text: str = "", nearby: str = "", bonus: float = 0) -> Link:
        odds = self._words.log_odds(url, text, nearby) + bonus + self._weights["twin"] * self._frontier.knows_twin(url)
        return Link(url, role, odds, traits_of(url, text))

    def add_listed(self, hrefs: Iterable[str], base: Base) -> None:
        """The pages that a sitemap lists."""
        for written in filter(None, map(base.resolve, hrefs)):
            url = without_noise(written)
            if self._listed >= MAX_LISTED:
                self._counts["sitemap entry past the limit"] += 1
            elif not self._frontier.knows(url) and self._is_wanted(url, []) and self._frontier.is_new(url):
                self._listed += 1
                self._frontier.push(self.link_to(self._frontier.scope.preferred(url)))

    def links_on(self, source: Link, page: Page, records: list[str]) -> list[Link]:
        """The new links on a page. `records` has a key for each of its own."""
        traps, here, surroundings = self._frontier.traps, split(source.url), Surroundings()
        bonus = self._weights["fruitful_page"] * bool(records)
        links = []
        for url, nodes in self._new_urls(page):
            text = label(nodes)
            link = self.link_to(url, Role.PAGE, text, surroundings.of(nodes[0], text), bonus)
            is_paging = self._words.is_paging(text) or "next" in relations(nodes)
            if is_paging or nodes[0].tag in _FRAMES:
                self._continue(link, source, records)
            traps.suspect(link, split(url), here, is_paging=is_paging)
            links.append(link)
        is_fresh = traps.judge(source, page, records, sum(link.trap is None for link in links))
        for link in links:
            link.vouched &= is_fresh
            if link.trap and not link.vouched:
                link.prior += self._weights["suspect"]
        return links

    def _continue(self, link: Link, source: Link, records: list[str]) -> None:
        """A next page or a frame is more of the page that it is on."""
        link.prior = max(link.prior, weights()["odds"]["more_of_a_list"] if records else source.prior)

    def _new_urls(self, page: Page) -> Iterator[tuple[str, list[LexborNode]]]:
        frontier, base = self._frontier, page.links.base
        if len(self._familiar) > MAX_FAMILIAR:
            self._familiar.clear()
        for href, nodes in page.links.anchors.items():
            mention = hash((base.scope_of(href), href))
            if mention in self._familiar:
                continue
            url = without_noise(base.resolve(href) or "")
            if not url or frontier.knows(url) or not frontier.scope.has_site_of(url):
                self._familiar.add(mention)
            elif "nofollow" in relations(nodes):
                self._counts["nofollow link"] += 1
            elif frontier.is_new(url) and self._is_wanted(url, nodes):
                yield frontier.scope.preferred(url), nodes

    def _is_wanted(self, url: str, nodes: list[LexborNode]) -> bool:
        fault = self._frontier.scope.fault(url)
        if fault is Outside.FOLDER and self._words.is_promising(url, label(nodes)):
            self._counts[f"promising {fault}"] += 1
            self.left_outside = [*self.left_outside, url][:MAX_EXAMPLES]
        elif fault:
            self._counts[fault.value] += 1
        return fault is None
