"""How many sites a process should have open."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable

TICK = 0.05  # seconds
LATE = 0.003  # seconds: a timer that fires this late found the event loop at work
BUSY, BUSY_IF_LATE = 0.7, 0.2  # of one core; a process that shares its core never gets the first


class Appetite:
    """More sites while the process waits, fewer while it is busy.

    A worker that takes no more than it can work on leaves the rest to the others.
    """

    def __init__(self, limit: int) -> None:
        self.sites = 1
        self._limit = limit

    async def keep_adjusting(self, on_tick: Callable[[], object]) -> None:
        while True:
            clock, cpu = time.monotonic(), time.process_time()
            await asyncio.sleep(TICK)
            elapsed = time.monotonic() - clock
            is_busy = time.process_time() - cpu > elapsed * (BUSY_IF_LATE if elapsed > TICK + LATE else BUSY)
            self.sites = max(1, self.sites - 1) if is_busy else min(self._limit, self.sites + 1)
            on_tick()
