"""One process's share of a run: it leases sites, keeps some open, and takes Scrapy's requests from them in turn."""

import asyncio
import logging
import time
from collections import Counter, deque
from functools import partial

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler

from crawler.frontier.crawl import SiteCrawl
from crawler.frontier.options import Options
from pipelines.errors import TadoruError
from pipelines.sites import Site
from pipelines.stages.stage import Component
from pipelines.store import leases

logger = logging.getLogger(__name__)

POLL_WHEN_IDLE, POLL_WHEN_WORKING = 0.15, 2.0  # seconds between looks for sites that others have given up
SITES_PER_HOST = 4  # they share its delay, so more would only take other hosts' room
TICK = 0.05  # seconds between looks at how busy the process is
LATE = 0.003  # seconds: a timer that fires this late found the event loop at work
BUSY, BUSY_IF_LATE = 0.7, 0.2  # of one core; a process that shares its core never gets the first


class FrontierScheduler(Component, BaseScheduler):
    """A request is built only when it is about to be sent."""

    supports_skip_dupefilter_once = True  # each frontier filters its own links

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._listed = {site.key: site for site in self.harvest.plan.sites}
        self._waiting: dict[str, Site] = {}  # leased, and not yet open
        self._open: dict[str, Site] = {}
        self._visits: dict[str, asyncio.Task[None]] = {}  # of the sites that are open, or are being ended
        self._ready: dict[SiteCrawl, None] = {}  # those that may have a request, in turn
        self._handed_in: deque[Request] = deque()  # retries, each site's first request, and those of users' components
        self._changed = asyncio.Event()
        self._capacity = 1  # how many sites to have open
        self._next_poll = 0.0
        self._held_until = time.time() + self.harvest.plan.lease_seconds

    def has_pending_requests(self) -> bool:
        return bool(self._handed_in)

    def enqueue_request(self, request: Request) -> bool:
        self._handed_in.append(request)
        return True

    def next_request(self) -> Request | None:
        while self._handed_in:
            request = self._handed_in.popleft()
            if "crawl" not in request.meta or not request.meta["crawl"].over.is_set():
                return request
        # Not while the leases may have run out, as after a long sleep: another worker could be at the host.
        while self._ready and time.time() < self._held_until:
            crawl = next(iter(self._ready))
            del self._ready[crawl]
            if following := crawl.next_request():
                return following
        return None

    async def work(self) -> None:
        """Return when every site of the run has ended, here or elsewhere. Cancelled when the spider is closed."""
        try:
            async with asyncio.TaskGroup() as tasks:
                chores = [tasks.create_task(self._keep_adjusting_capacity()), tasks.create_task(self._keep_leases())]
                await self._visit_all(tasks)
                for chore in chores:
                    chore.cancel()
        except ExceptionGroup as errors:
            if not self.harvest.failure:
                logger.exception("A site could not be finished")
                self.harvest.fail(TadoruError(f"a site could not be finished: {errors.exceptions[0]!r}"))
        except asyncio.CancelledError:
            # Open sites start again from the store, so nothing is lost by not waiting for their requests.
            await self.crawler.engine.close_spider_async(mode="fast")
            raise

    async def _visit_all(self, tasks: asyncio.TaskGroup) -> None:
        while True:
            self._changed.clear()
            self._open_waiting(tasks)
            if (room := self._capacity - len(self._open)) > 0 and time.monotonic() >= self._next_poll:
                before = {*self._waiting, *self._visits}  # a site may end while the query runs
                held = await self.harvest.write(leases.lease_sites, self.harvest.worker, room)
                if new := {site.key: site for site in held if site.key not in before}:
                    self._waiting |= new
                    continue
                self._next_poll = time.monotonic() + (POLL_WHEN_WORKING if self._open else POLL_WHEN_IDLE)
                ended, total = (0, 1) if self._visits else await self.harvest.count_sites()
                if ended >= total:
                    return
            await self._changed.wait()

    def _open_waiting(self, tasks: asyncio.TaskGroup) -> None:
        hosts = Counter(site.host for site in self._open.values())
        for key, site in list(self._waiting.items()):
            if len(self._open) < self._capacity and hosts[site.host] < SITES_PER_HOST:
                hosts[site.host] += 1
                self._open[key] = self._waiting.pop(key)
                self._visits[key] = tasks.create_task(self._visit(site))
                self._visits[key].add_done_callback(partial(self._forget, key))

    async def _visit(self, site: Site) -> None:
        """A site's life from lease to end. Cancelled if the lease is lost."""
        visit, options = await self.harvest.open_site(site), Options(self.crawler.settings, site.seeds)
        crawl = SiteCrawl(self.harvest, visit, options, self._listed, self._ready.setdefault)
        try:
            if request := crawl.next_request():
                self.crawler.engine.crawl(request)  # which also wakes the engine
            await crawl.over.wait()
        finally:
            crawl.over.set()
        del self._open[site.key]
        self._changed.set()
        if ended := await self.harvest.end_site(site, crawl.finish()):
            logger.info("%s: %s%s", site.key, ended.stop_reason, ended.detail and f" ({ended.detail})")

    def _forget(self, key: str, _: object) -> None:
        del self._visits[key]
        self._next_poll = 0
        self._changed.set()

    async def _keep_adjusting_capacity(self) -> None:
        """More sites while the process waits, and fewer while it is busy, which leaves the rest to other workers."""
        most = Options(self.crawler.settings).open_sites
        while True:
            clock, cpu = time.monotonic(), time.process_time()
            await asyncio.sleep(TICK)
            elapsed = time.monotonic() - clock
            is_busy = time.process_time() - cpu > elapsed * (BUSY_IF_LATE if elapsed > TICK + LATE else BUSY)
            self._capacity = max(1, min(most, self._capacity + (-1 if is_busy else 1)))
            self._changed.set()

    async def _keep_leases(self) -> None:
        while True:
            await asyncio.sleep(self.harvest.plan.lease_seconds / 3)
            asked, leased = time.time(), self._waiting | self._open
            hosts = await self.harvest.write(leases.renew, self.harvest.worker)
            self._held_until = asked + self.harvest.plan.lease_seconds
            for key in (key for key, site in leased.items() if site.host not in hosts):
                if self._open.pop(key, None):
                    logger.warning("%s: the lease ran out, so the site is left to whoever takes it next", key)
                    self._visits[key].cancel()
                    self.harvest.visits.pop(key, None)
                self._waiting.pop(key, None)
