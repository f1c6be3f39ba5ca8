"""When a host may be sent its next request."""

from __future__ import annotations

import asyncio
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic

from scrapy.core.downloader import Slot
from scrapy.http import Response

from crawler.network.notes import Refused
from pipelines.sites import StopReason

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

    def heed(self, response: Response, sent: float) -> None:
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
    until = _http_date(value)
    if until is None:
        return 0.0
    now = _http_date(response.headers.get("Date") or b"") or datetime.now(UTC)
    return max(0.0, (until - now).total_seconds())


def _http_date(value: bytes) -> datetime | None:
    try:
        date = parsedate_to_datetime(value.decode("latin-1"))
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
