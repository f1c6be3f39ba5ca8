"""Steers one site's crawl: it feeds the frontier from every answer, and learns what pays."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from string import punctuation
from typing import Any
from urllib.parse import quote

from scrapy.http import Response

from crawler.frontier.answers import Answer
from crawler.frontier.budget import Stop
from crawler.frontier.discovery import Discovery
from crawler.frontier.frontier import Frontier
from crawler.frontier.link import Link, Role
from crawler.frontier.notes import SiteNotes
from crawler.frontier.options import Options
from crawler.frontier.order import BreadthOrder, LearnedOrder
from crawler.frontier.redirects import Redirects
from crawler.frontier.scope import Scope
from crawler.frontier.seeding import Seeding
from crawler.frontier.shapes import identity
from crawler.frontier.sitemaps import read_sitemap
from crawler.frontier.traps import Traps, without_noise
from crawler.frontier.words import link_words, weights
from crawler.frontier.yields import Yields
from pipelines.harvest.visit import PageResult, Visit
from pipelines.items import PageItem
from pipelines.page.page import Page
from pipelines.page.urls import Base
from pipelines.sites import Site, StopReason


class Guide:
    def __init__(self, visit: Visit, options: Options, notes: SiteNotes, listed: Mapping[str, Site]) -> None:
        self.seeding = Seeding(visit.site, listed)
        self.redirects = Redirects()
        self._notes, self._history = notes, visit.history
        self._yields = Yields(notes.lessons.get("yields", {}))
        order = LearnedOrder(self._yields) if options.link_order == "learned" else BreadthOrder()
        scope, traps = Scope(visit.site, self.seeding.urls), Traps(notes.lessons.get("traps", {}))
        self._frontier = Frontier(scope, order, traps, options.max_pages, notes.counts)
        words = link_words(frozenset(visit.plan.types[name] for name in visit.keep if name in visit.plan.types))
        self._discovery = Discovery(self._frontier, words, notes.counts)
        self._is_seeding = True
        for url in filter(self._frontier.is_new, self.seeding.urls):
            self._frontier.push(self._discovery.link_to(url, Role.SEED))
        self._sources = sorted(url for url, known in visit.history.items() if known.records)
        for url in self._sources:
            self._frontier.is_new(url)

    def next_link(self, under_way: Collection[Link], *, has_patience: bool) -> Link | None:
        frontier = self._frontier
        if self._is_seeding and not frontier.has_urgent:
            if under_way:  # where the seeds lead decides what else is in scope
                return None
            self._after_seeds()
        if self._notes.sitemaps and not self._is_seeding:
            frontier.add_sitemaps(self._notes.sitemaps)
            self._notes.sitemaps.clear()
        return frontier.pop() if has_patience or frontier.has_urgent else None

    def _after_seeds(self) -> None:
        self._is_seeding = False
        for url in self._sources:
            if not self.redirects.was_asked(url) and not self._frontier.scope.fault(url):
                self._frontier.push(self._discovery.link_to(url, Role.SOURCE))
        if not self._notes.sitemaps and (landing := self.redirects.first_real_page()):
            self._notes.sitemaps.append(f"{Base(landing).folders[0]}sitemap.xml")

    def has_links_left(self) -> bool:
        return self._frontier.overflowed or bool(self.next_link((), has_patience=True))

    def is_promising(self, link: Link) -> bool:
        return max(link.prior, self._yields.records.log_odds(link)) >= weights()["odds"]["promising"]

    def redirect(self, link: Link, status: int, location: bytes) -> Stop | None:
        """Follow a redirect. Where a seed's is not followed, give the reason."""
        target = Base(link.url).resolve(quote(location, safe=punctuation))
        is_seed = link.role is Role.SEED
        fault: str | None = "redirect to no web address"
        if target:
            clean = without_noise(target)
            is_handed_over = is_seed and self.seeding.is_anothers_work(clean)
            fault = None if is_handed_over else self._frontier.follow(link, status, target, self.redirects)
            self.redirects.note_redirect(link.url, status, clean, is_in_scope=not self._frontier.scope.fault(clean))
            if is_seed:
                self.seeding.moved_to = None if clean in self.seeding.urls else clean
            if is_handed_over:
                return Stop(StopReason.MOVED, "it is crawled under another seed")
        if fault:
            self._notes.counts[fault] += 1
        return Stop(StopReason.UNREACHABLE, fault) if fault and is_seed else None

    def read_sitemap(self, response: Response) -> None:
        if response.status == 200:
            urls, is_index = read_sitemap(response.body)
            if is_index:
                self._frontier.add_sitemaps(urls)
            else:
                self._discovery.add_listed(urls, Base(response.url))

    def learn(self, link: Link, answer: Answer, result: PageResult) -> None:
        item, page = answer.item, answer.page
        is_login = bool(page and 'type="password"' in page.html)
        self.redirects.note_end(link.url, is_real=not item.skipped and not (is_login and link.role is not Role.SEED))
        if page and not item.page and not item.skipped:
            self._notes.counts["noindex page"] += 1
        found = []
        if page and answer.may_follow:
            found = self._discovery.links_on(link, page, self._record_keys(item, result))
            self._follow_refresh(link, page)
        elif page:
            self._notes.counts["nofollow page"] += 1
        self._yields.learn(link, found, has_records=bool(result.records), is_candidate=result.is_candidate)
        for new in found:
            self._frontier.push(new)

    def _record_keys(self, item: PageItem, result: PageResult) -> list[str]:
        if item.reading:
            return [str(observation.fields) for observation in item.reading.observations]
        return [str(self._history[result.url].content_digest)] if result.records else []

    def _follow_refresh(self, link: Link, page: Page) -> None:
        """A meta refresh never leaves the site. A seed's that would is reported as a move."""
        target = page.links.refresh and page.links.base.resolve(page.links.refresh)
        if not target or identity(target) == identity(link.url):
            return
        if link.role is Role.SEED and not self._frontier.scope.has_site_of(target):
            self.seeding.moved_to = target
        elif fault := self._frontier.follow(link, 200, target, self.redirects):
            self._notes.counts[fault] += 1

    def remarks(self) -> Iterator[str]:
        if self.seeding.moved_to:
            yield f"a seed leads to {self.seeding.moved_to}"
        if examples := self._discovery.left_outside:
            yield f"promising links outside the seed's folder, such as {', '.join(examples)}: `allow` lets them in"

    def lessons(self) -> dict[str, Any]:
        return {"yields": self._yields.lessons(), "traps": self._frontier.traps.lessons()}
