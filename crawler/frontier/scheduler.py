"""One process's share of a run: a worker leases sites and keeps some open, and Scrapy's scheduler takes from them."""

import asyncio
import logging
import time
from collections import Counter, deque
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler

from crawler.frontier.crawl import SiteCrawl
from crawler.frontier.options import Options
from pipelines.errors import TadoruError
from pipelines.harvest.harvest import Harvest
from pipelines.harvest.visit import PageResult
from pipelines.page_item import PageItem
from pipelines.sites import Site

logger = logging.getLogger(__name__)

POLL_WHEN_IDLE, POLL_WHEN_WORKING = 0.15, 2.0  # seconds between looks for sites that others have given up
SITES_PER_HOST = 4  # they share its delay, so more would only take other hosts' room
TICK = 0.05  # seconds between looks at how busy the process is
LATE = 0.003  # seconds: a timer that fires this late found the event loop at work
BUSY, BUSY_IF_LATE = 0.7, 0.2  # of one core; a process that shares its core never gets the first


class Worker:
    def __init__(self, crawler: Crawler, harvest: Harvest, options: Options) -> None:
        self._crawler, self._harvest, self._options = crawler, harvest, options
        self._listed = {site.key: site for site in harvest.plan.sites}
        self._waiting: list[Site] = []  # leased, and not yet open
        self._open: dict[str, Site] = {}
        self._crawls: dict[str, SiteCrawl] = {}
        self._ready: dict[SiteCrawl, None] = {}  # those that may have a request, in turn
        self._tasks: set[asyncio.Task[None]] = set()
        self._changed = asyncio.Event()
        self._capacity = 1  # how many sites to have open
        self._next_poll = 0.0
        self._held_until = time.time() + harvest.plan.lease_seconds
        harvest.page_listeners.append(self._page_read)
        crawler.signals.connect(self._page_lost, signals.item_error)

    async def work(self) -> None:
        """Return when every site of the run has ended, here or elsewhere. Cancelled when the spider is closed."""
        try:
            with suppress(TadoruError):  # the harvest has failed the run
                await self._work()
        except asyncio.CancelledError:
            # Open sites start again from the store, so nothing is lost by not waiting for their requests.
            await self._crawler.engine.close_spider_async(mode="fast")
            raise
        finally:
            for task in self._tasks:
                task.cancel()

    def next_request(self) -> Request | None:
        """None while the leases may have run out, as after a long sleep: another worker could be at the host."""
        while self._ready and time.time() < self._held_until:
            crawl = next(iter(self._ready))
            del self._ready[crawl]
            if request := crawl.next_request():
                self._ready[crawl] = None
                return request
        return None

    async def _work(self) -> None:
        self._spawn(self._keep_adjusting_capacity())
        self._spawn(self._keep_leases())
        background = set(self._tasks)
        while True:
            self._changed.clear()
            self._open_waiting(self._capacity)
            if (room := self._capacity - len(self._open)) > 0 and time.monotonic() >= self._next_poll:
                if sites := await self._harvest.lease(room):
                    self._waiting += sites
                    continue
                self._next_poll = time.monotonic() + (POLL_WHEN_WORKING if self._open else POLL_WHEN_IDLE)
                if self._tasks <= background and await self._run_is_over():
                    return
            await self._changed.wait()

    async def _keep_adjusting_capacity(self) -> None:
        """More sites while the process waits, and fewer while it is busy, which leaves the rest to other workers."""
        while True:
            clock, cpu = time.monotonic(), time.process_time()
            await asyncio.sleep(TICK)
            elapsed = time.monotonic() - clock
            is_busy = time.process_time() - cpu > elapsed * (BUSY_IF_LATE if elapsed > TICK + LATE else BUSY)
            self._capacity = max(1, min(self._options.open_sites, self._capacity + (-1 if is_busy else 1)))
            self._changed.set()

    async def _run_is_over(self) -> bool:
        ended, total = await self._harvest.count_sites()
        return ended >= total

    def _open_waiting(self, most: int) -> None:
        if not self._waiting or len(self._open) >= most:
            return
        hosts = Counter(site.host for site in self._open.values())
        for site in list(self._waiting):
            if len(self._open) < most and hosts[site.host] < SITES_PER_HOST:
                hosts[site.host] += 1
                self._waiting.remove(site)
                self._open[site.key] = site
                self._spawn(self._visit(site))

    async def _visit(self, site: Site) -> None:
        """A site's life from lease to end."""
        visit = await self._harvest.open_site(site)
        crawl = SiteCrawl(self._harvest, visit, self._options.for_site(site), self._listed, self._ready.setdefault)
        if self._open.get(site.key) is not site:
            return
        self._crawls[site.key] = crawl
        if request := crawl.next_request():
            self._crawler.engine.crawl(request)  # which also wakes the engine
        await crawl.over.wait()
        if self._open.get(site.key) is site:
            self._close(site.key)
            if ended := await self._harvest.end_site(site, crawl.finish()):
                logger.info("%s: %s%s", site.key, ended.stop_reason, ended.detail and f" ({ended.detail})")

    def _close(self, key: str) -> None:
        self._open.pop(key, None)
        if crawl := self._crawls.pop(key, None):
            crawl.over.set()
        self._changed.set()

    async def _keep_leases(self) -> None:
        while True:
            await asyncio.sleep(self._harvest.plan.lease_seconds / 3)
            asked = time.time()
            lost = set(await self._harvest.renew())
            self._held_until = asked + self._harvest.plan.lease_seconds
            self._waiting = [site for site in self._waiting if site.key not in lost]
            for key in lost:
                logger.warning("%s: the lease ran out, so the site is left to whoever takes it next", key)
                self._close(key)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        self._next_poll = 0
        self._changed.set()
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, TadoruError):
            logger.error("A site could not be finished", exc_info=error)
            self._harvest.fail(TadoruError(f"a site could not be finished: {error!r}"))

    def _page_read(self, item: PageItem, result: PageResult) -> None:
        if crawl := self._crawls.get(item.site.key):
            crawl.learn_from(item, result)

    def _page_lost(self, item: object) -> None:
        if isinstance(item, PageItem):
            self._page_read(item, PageResult(item.site.key, item.capture.url, 0, is_candidate=False))


class FrontierScheduler(BaseScheduler):
    """A request is built only when it is about to be sent."""

    supports_skip_dupefilter_once = True  # each frontier filters its own links

    def __init__(self) -> None:
        self._handed_in: deque[Request] = deque()  # retries, each site's first request, and those of users' components

    def open(self, spider: Spider) -> None:
        self._worker: Worker = spider.worker  # type: ignore[attr-defined]

    def has_pending_requests(self) -> bool:
        return bool(self._handed_in)

    def enqueue_request(self, request: Request) -> bool:
        self._handed_in.append(request)
        return True

    def next_request(self) -> Request | None:
        while self._handed_in:
            request = self._handed_in.popleft()
            if "crawl" not in request.meta or not request.meta["crawl"].is_over:
                return request
        return self._worker.next_request()
