"""Saves pages in batches and, when the spider closes, sends the run's merged records to the feeds."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from pipelines.errors import TadoruError
from pipelines.page_item import PageItem
from pipelines.stages.stage import Stored, harvest_of, note_page, send_record
from pipelines.store.records import feed_filter, select_records

_SAVE_EVERY_SECONDS = 2


class StorePages:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.harvest = harvest_of(crawler)
        self.harvest.on_failure = self._stop_crawl
        self.harvest.page_listeners.append(self._check_batch)
        self._has_batch = asyncio.Event()
        self._is_closing = False
        self._tasks: list[asyncio.Task[None]] = []

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        stage = cls(crawler)
        crawler.signals.connect(stage._mark_failure, signals.engine_stopped)
        return stage

    async def open_spider(self) -> None:
        self._tasks.append(asyncio.create_task(self._keep_saving()))

    async def process_item(self, item: PageItem) -> None:
        note_page(self.harvest, item)
        with suppress(TadoruError):
            await self.harvest.keep_up()
        raise Stored(item.capture.url, log_level="DEBUG")

    async def close_spider(self) -> None:
        self._is_closing = True
        self._has_batch.set()
        await self._tasks[0]
        try:
            await self.harvest.close()
            if self.crawler.settings.getbool("SEND_RECORDS"):
                await self._send_records()
        except TadoruError as error:
            self.harvest.fail(error)

    def _check_batch(self, *_: object) -> None:
        if self.harvest.has_full_batch:
            self._has_batch.set()

    async def _keep_saving(self) -> None:
        with suppress(TadoruError):
            while not self._is_closing:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._has_batch.wait(), _SAVE_EVERY_SECONDS)
                self._has_batch.clear()
                await self.harvest.save()

    async def _send_records(self) -> None:
        wanted = feed_filter(self.harvest.run, only_changes=self.crawler.settings.getbool("FEED_ONLY_CHANGES"))
        with self.harvest.store.reading() as connection:
            for record in select_records(connection, wanted):
                await send_record(self.crawler, record)

    def _stop_crawl(self) -> None:
        if not self._is_closing and self.crawler.engine:
            self._tasks.append(asyncio.create_task(self.crawler.engine.close_spider_async(reason="store failed")))

    def _mark_failure(self) -> None:
        """Set any earlier, this stat is overwritten."""
        if self.crawler.stats:
            self.crawler.stats.set_value("run/outcome", self.harvest.outcome)
            if self.harvest.failure or self.harvest.outcome == "failed":
                self.crawler.stats.set_value("finish_reason_error", True)
