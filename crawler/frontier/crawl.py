"""The crawl of one site: what is requested next, and what each answer leads to."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from crawler.frontier import redirects
from crawler.frontier.answers import Answer, read_answer
from crawler.frontier.budget import Budget, Stop
from crawler.frontier.guide import Guide
from crawler.frontier.link import Link, Role
from crawler.frontier.notes import Refused, SiteNotes
from crawler.frontier.notices import EMPTY_PAGE
from crawler.frontier.options import Options
from crawler.frontier.stored import StoredPages
from crawler.render.policy import NO_BROWSER, RenderPolicy
from pipelines.harvest.harvest import Harvest
from pipelines.harvest.visit import PageResult, Visit, describe_fault
from pipelines.items import Capture, PageItem
from pipelines.sites import Ending, Site, StopReason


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
        self._notes = SiteNotes(visit.site, visit.lessons)
        self._render = RenderPolicy(self._notes, options.render)
        self._budget = Budget(options.max_pages, options.patience)
        self._guide = Guide(visit, options, self._notes, listed)
        self._stored = StoredPages(harvest)
        self._under_way: set[Link] = set()
        self._reading: dict[int, tuple[Link, Answer]] = {}  # by the item's id
        self._second_looks: list[Link] = []
        self._records = 0

    @property
    def is_over(self) -> bool:
        return self.over.is_set()

    def next_request(self) -> Request | None:
        if self.is_over or len(self._under_way) >= self._options.requests_per_site:
            return None
        link = self._next_link()
        if link is None:
            if not self._under_way:
                self.over.set()
            return None
        self._under_way.add(link)
        self._wake(self)
        headers = self._guide.seeding.headers_for(link.url)
        return Request(link.url, headers=headers, meta=self._meta(link), errback=self._fail)

    def _next_link(self) -> Link | None:
        if self._second_looks:
            return self._second_looks.pop()
        if self._budget.wants_probe and self._budget.last_readable and not self._under_way:
            return Link(self._budget.last_readable, Role.PROBE)
        if not self._budget.has_room(len(self._under_way)):
            return None
        return self._guide.next_link(self._under_way, has_patience=self._budget.has_patience)

    def _meta(self, link: Link) -> dict[str, Any]:
        meta: dict[str, Any] = {"crawl": self, "link": link, "notes": self._notes, "verbatim_url": True}
        if link.role is Role.PROBE:
            return meta | {"first_bytes": 1}
        if link.role is Role.SITEMAP:
            return meta | {"sitemap": True}
        known = None if link.position else self._visit.history.get(link.url)
        # The policy's own memory of such pages is lost in a crash.
        was_rendered_source = known and known.rendered and known.records and self._options.render != "never"
        if link.position or was_rendered_source or self._render.renders_first(link.url):
            meta["render"] = self._render
        return meta | {"known": known}

    async def receive(self, response: Response) -> PageItem | None:
        link, item = response.meta["link"], None
        try:
            if link.role is Role.PROBE:
                self._budget.note_probe(is_answered=response.status < 400)
            elif response.status in redirects.STATUSES and (location := response.headers.get(b"Location")):
                if obstacle := self._guide.redirect(link, response.status, location):
                    self._budget.note_obstacle(obstacle)
            elif link.role is Role.SITEMAP:
                self._guide.read_sitemap(response)
            else:
                answer = await read_answer(response, response.meta["known"], self._visit, self._stored)
                item = self._send_on(link, answer)
        finally:
            if item is None:
                self._done(link)
        return item

    def _fail(self, failure: Failure) -> PageItem | None:
        link, error = failure.request.meta["link"], failure.value  # type: ignore[attr-defined]
        assert error
        is_page = link.role not in (Role.SITEMAP, Role.PROBE)
        if isinstance(error, Refused) and is_page and not error.verdict and not link.position:
            capture = Capture(link.url, 200, datetime.now(UTC))
            return self._send_on(link, Answer(PageItem(self._visit.site, capture, 0, skipped=error.reason)))
        self._notes.counts[error.reason if isinstance(error, Refused) else "request failed"] += 1
        if link.role is Role.PROBE:
            self._budget.note_probe(is_answered=False)
        elif is_page and not link.position:
            self._guide.redirects.note_end(link.url, is_real=False)
            self._budget.note_error(error)
        self._done(link)
        return None

    def _send_on(self, link: Link, answer: Answer) -> PageItem | None:
        if self.is_over:
            return None
        answer.item.position = link.position or self._budget.next_position()
        self._reading[id(answer.item)] = link, answer
        return answer.item

    def conclude(self, item: PageItem, result: PageResult) -> None:
        """A page has been read: learn from it, and queue its links."""
        if id(item) not in self._reading:
            return
        link, answer = self._reading.pop(id(item))
        self._records += result.records
        try:
            if link.position is None:
                self._budget.note_page(item, is_candidate=result.is_candidate)
            self._consider_browser(link, answer, result)
            self._guide.learn(link, answer, result)
        except Exception as error:
            self._notes.counts[f"links {describe_fault(error, link.url)}"] += 1
        finally:
            self._done(link)

    def _consider_browser(self, link: Link, answer: Answer, result: PageResult) -> None:
        item = answer.item
        if item.skipped in (EMPTY_PAGE, NO_BROWSER):  # a source that has become a shell
            item, result = replace(item, page=answer.page), result._replace(records=0)
        if link.position or item.capture.rendered:
            if item.reading or link.position:
                self._render.compare(item)
        elif not result.records and self._render.wants_second_look(item, self._guide.is_promising(link)):
            self._second_looks.append(replace(link, position=item.position))

    def _done(self, link: Link) -> None:
        self._under_way.discard(link)
        self._wake(self)

    def finish(self) -> Ending:
        """Tell the store of the stored pages that now redirect, and say how the visit ended."""
        for url, status, is_vacated in self._guide.redirects.outcomes():
            known = self._visit.history.get(url)
            if known and known.content_digest:
                capture, skipped = Capture(url, status, datetime.now(UTC)), "redirects to no readable page"
                item = PageItem(self._visit.site, capture, known.position, skipped=None if is_vacated else skipped)
                self._harvest.add(self._visit, item)
        stop = self._stop()
        detail = "; ".join(filter(None, [stop.detail, *self._guide.remarks()]))
        lessons = self._notes.lessons | self._guide.lessons()
        return Ending(stop.reason, detail, self._guide.seeding.moved_to, counts=self._notes.counts, lessons=lessons)

    def _stop(self) -> Stop:
        stop = self._budget.stop(links_are_left=self._guide.has_links_left())
        if stop.reason in (StopReason.EXHAUSTED, StopReason.NO_YIELD):
            if self._render.needs_browser and not self._records:
                return Stop(StopReason.NEEDS_BROWSER)
            if self._guide.seeding.has_left_its_site:
                return Stop(StopReason.MOVED)
        return stop
