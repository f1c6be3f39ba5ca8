"""The crawl of one site: what is requested next, and what each response leads to."""

from __future__ import annotations

import asyncio
from base64 import b64encode
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from crawler.frontier.budget import Budget
from crawler.frontier.link import Link, Role
from crawler.frontier.lists import Lists
from crawler.frontier.navigator import Navigator
from crawler.frontier.options import Options
from crawler.frontier.redirects import TO_NO_PAGE
from crawler.frontier.responses import Fetched, ResponseReader
from crawler.frontier.sitemaps import FEED_START, FEED_URL
from crawler.frontier.soft_errors import EMPTY_PAGE
from crawler.frontier.words import link_words
from crawler.network.notes import Refused, SiteNotes
from crawler.network.subrequests import is_redirect, redirect_target
from crawler.render.policy import NO_BROWSER, RenderPolicy
from pipelines.harvest.harvest import Harvest
from pipelines.harvest.visit import Visit, describe_fault
from pipelines.page_item import Capture, PageItem
from pipelines.sites import Ending, Site, StopReason, site_key
from pipelines.store import leases

LEASE_POLL = 0.5  # seconds


class SiteCrawl:
    """A link is under way from its request until its page has been read. `wake` is told when one is done."""

    def __init__(
        self,
        harvest: Harvest,
        visit: Visit,
        options: Options,
        listed: Mapping[str, Site],
        wake: Callable[[SiteCrawl], object],
    ) -> None:
        self.over = asyncio.Event()
        self._harvest, self._visit, self._options, self._wake = harvest, visit, options, wake
        self._notes = SiteNotes(visit.site, visit.lessons, visit.counts)
        words = link_words(frozenset(visit.plan.types[name] for name in visit.keep if name in visit.plan.types))
        self._navigator = Navigator(self._notes, visit.history, words, options, listed)
        self._reader = ResponseReader(visit)
        self._render = RenderPolicy(self._notes, options.render)
        self._budget = Budget(options.max_pages, options.patience)
        self._lists = Lists(words)
        self._under_way: set[Link] = set()
        self._second_looks: list[Link] = []
        self._records = 0

    def next_request(self) -> Request | None:
        if self.over.is_set() or len(self._under_way) >= self._options.requests_per_site:
            return None
        link = self._next_link()
        if link is None:
            if not self._under_way:
                self.over.set()
            return None
        self._under_way.add(link)
        self._wake(self)
        return Request(link.url, self._receive, headers=self._headers(link), meta=self._meta(link), errback=self._fail)

    def _next_link(self) -> Link | None:
        if self._second_looks:
            return self._second_looks.pop()
        if not self._under_way and (url := self._budget.url_to_probe):
            return Link(url, Role.PROBE)
        if not self._budget.has_room(len(self._under_way)):
            return None
        return self._navigator.next_link(is_waiting=bool(self._under_way), has_patience=self._budget.has_patience)

    def _headers(self, link: Link) -> dict[str, str]:
        referer = link.referer and self._options.referrer_policy.referrer(link.referer, link.url)
        headers = {"Referer": referer, "Authorization": login_for(self._visit.site, link.url)}
        return {name: value for name, value in headers.items() if value}

    def _meta(self, link: Link) -> dict[str, Any]:
        meta = {"crawl": self, "link": link, "notes": self._notes, "depth": link.depth, "verbatim_url": True}
        if link.role is Role.PROBE:
            return meta | {"first_bytes": 1}
        if link.role is Role.SITEMAP:
            return meta | {"sitemap": True}
        known = None if link.position else self._visit.history.get(link.url)
        # The policy's own memory of such pages is lost in a crash.
        was_rendered_source = known and known.rendered and known.records and self._options.render != "never"
        if link.position or was_rendered_source or self._render.renders_first(link.url):
            meta["render"] = self._render
        return meta | {"known": known, "sitemap": link.role is Role.SEED and bool(FEED_URL.search(link.url))}

    async def _receive(self, response: Response) -> PageItem | None:
        """Take the links of a response, and give its page for the stages to read."""
        link, item = response.meta["link"], None
        try:
            if link.role is Role.PROBE:
                self._budget.note_probe(is_answered=response.status < 400)
            elif is_redirect(response):
                await self._redirect(link, response.status, redirect_target(response))
            elif link.role is Role.SITEMAP or FEED_START.match(response.body, 0, 2000):
                if link.role is not Role.SITEMAP:  # or feeds that link to feeds would have no limit
                    self._budget.other_requests += 1
                self._navigator.read_sitemap(link, response.body if response.status == 200 else b"")
            else:
                fetched = self._item_for(link)
                with self._harvest.isolating(fetched):
                    await self._reader.read(fetched, response)
                item = self._send_on(fetched)
        finally:
            if item is None:
                self._done(link)
        return item

    async def _redirect(self, link: Link, status: int, target: str | None) -> None:
        is_seed, paths = link.role is Role.SEED, self._navigator.redirects
        if is_seed and target and paths.is_for_another_seed(target):
            paths.moved_to = target
            self._budget.note_fault(StopReason.MOVED, "it is crawled under another seed")
        elif is_seed and target and not await self._lease_host_of(target):
            self._budget.note_fault(StopReason.UNREACHABLE, f"another worker is at the host of {target}")
        elif (fault := paths.follow(link, status, target)) and is_seed:
            self._budget.note_fault(StopReason.UNREACHABLE, fault)

    async def _lease_host_of(self, url: str) -> bool:
        """The wait has a limit, since two workers may each want the other's host."""
        harvest, host = self._harvest, (urlsplit(url).hostname or "").removeprefix("www.")
        for _ in range(1 + int(self._options.max_wait / LEASE_POLL)):
            if self.over.is_set() or host == self._visit.site.host:
                return True
            if await harvest.write(leases.lease_host, harvest.worker, host):
                self._visit.new_hosts.add(host)
                return True
            await asyncio.sleep(LEASE_POLL)
        return False

    def _fail(self, failure: Failure) -> PageItem | None:
        link, error = failure.request.meta["link"], failure.value  # type: ignore[attr-defined]
        assert error
        is_page = link.role not in (Role.SITEMAP, Role.PROBE) and not link.position
        if is_page and isinstance(error, Refused) and not error.verdict:
            return self._send_on(self._item_for(link, skipped=error.reason))
        self._notes.counts[error.reason if isinstance(error, Refused) else "request failed"] += 1
        if link.role is Role.PROBE:
            self._budget.note_probe(is_answered=False)
        elif is_page:
            self._navigator.redirects.note_answer(link.url, is_real=False)
            self._budget.note_error(error)
            if not (isinstance(error, Refused) and error.verdict is StopReason.ROBOTS):
                self._lists.note_failure(link, "request failed")
        self._done(link)
        return None

    def _item_for(self, link: Link, skipped: str | None = None) -> Fetched:
        capture = Capture(link.url, 200, datetime.now(UTC))
        return Fetched(self._visit.site, capture, skipped=skipped, link=link, when_noted=self._learn_from)

    def _send_on(self, item: Fetched) -> PageItem | None:
        self._budget.pages += not item.link.position
        item.position = item.link.position or self._budget.pages
        return None if self.over.is_set() else item

    def _learn_from(self, item: Fetched) -> None:
        """A page has been read, which tells what its link was worth."""
        link, known = item.link, self._visit.history.get(item.link.url)
        self._records += item.records
        try:
            if not link.position:
                self._budget.note_page(item)
            self._navigator.learn(item)
            self._lists.note_page(item, held_records=bool(known and known.records))
            self._consider_browser(item)
        except Exception as error:
            self._notes.counts[f"links {describe_fault(error, link.url)}"] += 1
        finally:
            item.as_served = None
            self._done(link)

    def _consider_browser(self, item: Fetched) -> None:
        link = item.link
        if item.skipped in (EMPTY_PAGE, NO_BROWSER):  # a source that has become a shell
            item = replace(item, page=item.as_served, records=0)
        if link.position or item.capture.rendered:
            if item.reading or link.position:
                self._render.compare(item, item.loaded)
            return
        if page_url := self._render.note_plain(item):
            self._second_looks.append(Link(page_url, position=item.position))
        is_promising, has_more = self._navigator.ranking.is_promising(link), link.url in self._lists.unfinished
        if self._render.wants_second_look(item, is_promising, has_more=has_more):
            self._second_looks.append(replace(link, position=item.position))

    def _done(self, link: Link) -> None:
        self._under_way.discard(link)
        self._wake(self)

    def finish(self) -> Ending:
        """Tell the store of the pages whose records now stand elsewhere, and say how the visit ended."""
        outcomes = list(self._navigator.redirects.outcomes())
        for url, status, is_vacated in outcomes:
            if (known := self._visit.history.get(url)) and known.content_digest:
                self._store_without_page(url, status, known.position, None if is_vacated else TO_NO_PAGE)
        for url, position in self._render.replaced_by_json():
            self._store_without_page(url, 200, position)
        ending = self._navigator.ending(self._budget)
        if ending.reason in (StopReason.EXHAUSTED, StopReason.NO_YIELD):
            if NO_BROWSER in self._notes.counts and not self._records:
                ending.reason = StopReason.NEEDS_BROWSER
            elif ending.moved_to and site_key(ending.moved_to) != self._visit.site.key:
                ending.reason = StopReason.MOVED
        ending.unproven = self._lists.unproven(url for url, _, is_vacated in outcomes if not is_vacated)
        ending.warnings = self._lists.warnings()
        return ending

    def _store_without_page(self, url: str, status: int, position: int, skipped: str | None = None) -> None:
        capture = Capture(url, status, datetime.now(UTC))
        self._harvest.note(PageItem(self._visit.site, capture, position, skipped=skipped))


def login_for(site: Site, url: str) -> str | None:
    """A login goes to its own site alone, and never over http if the seed says https."""
    for seed in site.seeds:
        if seed.login and site_key(url) == site.key and url.startswith(("https:", seed.url.partition("/")[0])):
            return f"Basic {b64encode(seed.login.encode()).decode()}"
    return None
