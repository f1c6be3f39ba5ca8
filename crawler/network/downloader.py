"""Scrapy's downloader, with each host's queue replaced by a `Pace`, which says when it may be sent its next request."""

import asyncio
from functools import lru_cache, partial
from time import monotonic, time

from scrapy import Request, signals
from scrapy.core.downloader import Downloader, Slot
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.extensions.httpcache import rfc1123_to_epoch
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet.defer import Deferred

from crawler.network.notes import Refused, SiteNotes
from crawler.network.subrequests import origin_of
from crawler.planning import number
from pipelines.sites import Seed, StopReason, group_into_sites

_SLOW_DOWN = (429, 503)
_FIRST_BACKOFF = 1.0
_RECOVERY = 0.75  # what each good answer leaves of the back-off
_NEGLIGIBLE = 0.1


class Pace(Slot):
    """The slot's `delay` is ours: AutoThrottle moves it and jitter varies it. What the host asks for is a floor."""

    def __init__(self, concurrency: int, delay: float, jitter: float, max_wait: float) -> None:
        super().__init__(concurrency, delay, jitter)
        self.crawl_delay = 0.0
        self.connections = asyncio.Semaphore(concurrency)
        self._max_wait = max_wait
        self._line = asyncio.Lock()
        self._backoff = 0.0
        self._backed_off_at = 0.0
        self._paused_until = 0.0

    async def take_turn(self) -> float:
        """Wait until a request may go, and give that time."""
        async with self._line:
            delay = self.download_delay()
            # An answer that comes in during the wait can lengthen it.
            while (wait := self._wait(delay)) > 0:
                await asyncio.sleep(wait)
            self.lastseen = monotonic()
            return self.lastseen

    def _wait(self, delay: float) -> float:
        now = monotonic()
        if self._paused_until - now > self._max_wait or self._backoff > self._max_wait:
            raise Refused("the host asks for a wait over HOST_MAX_WAIT", StopReason.BLOCKED, final=True)
        return max(self.lastseen + max(delay, self.crawl_delay, self._backoff), self._paused_until) - now

    def note_response(self, response: Response, sent: float) -> None:
        if response.status not in _SLOW_DOWN:
            self._backoff = self._backoff * _RECOVERY if self._backoff > _NEGLIGIBLE else 0.0
            return
        now = monotonic()
        if sent >= self._backed_off_at:  # requests that were under way together count as one
            self._backoff = max(2 * self._backoff, 2 * self.delay, _FIRST_BACKOFF)
            self._backed_off_at = now
        self._paused_until = max(self._paused_until, now + max(self._backoff, retry_after(response)))


def retry_after(response: Response) -> float:
    """The seconds that `Retry-After` asks for. A date is measured by the server's clock."""
    value = response.headers.get("Retry-After") or b""
    if value.strip().isdigit():
        return float(value)
    return max(0.0, (rfc1123_to_epoch(value) or 0) - (rfc1123_to_epoch(response.headers.get("Date")) or time()))


class PoliteDownloader(Downloader):
    """Pages, sitemaps, robots.txt, retries and the browser's requests all take their turns here."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._max_wait = number(crawler.settings, "HOST_MAX_WAIT")
        self._tasks: dict[asyncio.Future[Response | Request], Request] = {}

    def get_slot_key(self, request: Request) -> str:
        """A host has one delay, whatever the port, and shares it with its `www.` twin."""
        return (urlparse_cached(request).hostname or "").removeprefix("www.").removesuffix(".")

    def fetch(self, request: Request) -> Deferred[Response | Request]:  # type: ignore[override]
        if "notes" not in request.meta:  # from `scrapy fetch` or a user's component, so the operator named its URL
            request.meta.update(notes=_notes_for(origin_of(request)), resource=True)
        task = asyncio.ensure_future(self.middleware.download_async(self._send, request))
        self._tasks[task] = request
        # A page's subrequests can be dozens, all in line at one host: they must not use up CONCURRENT_REQUESTS.
        if "subrequest" not in request.meta:
            self.active.add(request)
        task.add_done_callback(self._forget)
        return Deferred.fromFuture(task)

    def _forget(self, task: asyncio.Future[Response | Request]) -> None:
        self.active.discard(self._tasks.pop(task))

    async def _send(self, request: Request) -> Response:
        if not self._accepting_requests:
            raise IgnoreRequest("the crawl is stopping")
        await self._delay_request(request)
        pace = self._pace_for(request)
        tell = partial(self.signals.send_catch_log, request=request, spider=self.crawler.spider)
        pace.active.add(request)
        tell(signals.request_reached_downloader)
        try:
            async with pace.connections:
                sent = await pace.take_turn()
                response = await self.handlers.download_request_async(request)
                pace.note_response(response, sent)
            tell(signals.response_downloaded, response=response)  # AutoThrottle listens for this
        finally:
            pace.active.discard(request)
            tell(signals.request_left_downloader)
        return response

    def _pace_for(self, request: Request) -> Pace:
        key = request.meta[self.DOWNLOAD_SLOT] = self.get_slot_key(request)
        pace = self.slots.get(key)
        if not isinstance(pace, Pace):
            _, slot = self._get_slot(request)  # as the settings, DOWNLOAD_SLOTS among them, would have it
            pace = self.slots[key] = Pace(slot.concurrency, slot.delay, slot.jitter, self._max_wait)
        pace.crawl_delay = max(pace.crawl_delay, request.meta.get("crawl_delay", 0.0))
        return pace

    def _slot_gc(self, age: float = 60) -> None:
        """An idle host is remembered for as long as it can have asked us to wait."""
        super()._slot_gc(age + self._max_wait)

    async def stop(self) -> int:
        """Drop every request, whether it is waiting, under way or in the browser."""
        self._accepting_requests = False
        tasks = list(self._tasks)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        return len(tasks)


@lru_cache(maxsize=256)
def _notes_for(origin: str) -> SiteNotes:
    """The same for an origin's requests, so that they share its robots.txt and cookies."""
    return SiteNotes(group_into_sites([Seed(origin + "/")])[0])
