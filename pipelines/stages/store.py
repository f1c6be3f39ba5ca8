"""Saves pages in batches and, when the spider closes, sends the run's merged records to the feeds."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler

from pipelines.errors import TadoruError
from pipelines.harvest.delivery import Delivery
from pipelines.page_item import PageItem
from pipelines.stages.stage import Stored, harvest_of, note_page, send_record
from pipelines.store.readers import FeedReader
from pipelines.text import digest

_SAVE_EVERY_SECONDS = 2


class StorePages:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.harvest = harvest_of(crawler)
        self.harvest.on_failure = self._stop_crawl
        self.harvest.page_listeners.append(self._check_batch)
        self._has_batch = asyncio.Event()
        self._is_closing = False
        self._delivery: Delivery | None = None
        self._sending = ""  # a record's id
        self._tasks: list[asyncio.Task[None]] = []

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        stage = cls(crawler)
        crawler.signals.connect(stage._conclude, signals.engine_stopped)
        crawler.signals.connect(stage._retract, signals.item_error)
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
        harvest, settings = self.harvest, self.crawler.settings
        feeds, only_changes = settings.getdict("FEEDS"), settings.getbool("FEED_ONLY_CHANGES")
        if settings["FEED_URI"]:
            feeds[settings["FEED_URI"]] = {}
        # A run that a signal stopped is likely to be resumed at once, which would write over these changes.
        will_be_replaced = any(feed.get("overwrite") or feed.get("mode") == "overwrite" for feed in feeds.values())
        is_too_soon = only_changes and will_be_replaced and harvest.store.is_stopping and harvest.outcome != "finished"
        if harvest.failure or harvest.outcome == "failed" or is_too_soon:
            return
        reader = FeedReader(harvest.run, only_changes, has_feed=bool(feeds), target=_target(feeds))
        self._delivery = Delivery(harvest.store, harvest.plan, reader)
        if await self._delivery.begin():
            for row in self._delivery.rows():
                self._sending = row["id"]
                await send_record(self.crawler, row)
            harvest.is_sent = True

    def _retract(self) -> None:
        if self._delivery:
            self._delivery.retract(self._sending)

    def _stop_crawl(self) -> None:
        if not self._is_closing and self.crawler.engine:
            self._tasks.append(asyncio.create_task(self.crawler.engine.close_spider_async(reason="store failed")))

    def _conclude(self) -> None:
        """The feeds are stored by now. Set any earlier, `finish_reason_error` would be overwritten."""
        harvest = self.harvest
        try:
            if self._delivery:
                is_in_place = harvest.is_sent and not harvest.failure
                self._delivery.end(is_in_place=is_in_place, is_finished=harvest.outcome == "finished")
        except TadoruError as error:
            harvest.fail(error)
        harvest.store.close()
        self.crawler.stats.set_value("run/outcome", harvest.outcome)
        if harvest.failure or harvest.outcome == "failed":
            self.crawler.stats.set_value("finish_reason_error", True)


def _target(feeds: dict[Any, Any]) -> str | None:
    """Standard output says nothing of who reads it."""
    places = sorted(str(Path(uri).absolute()) for uri in feeds if uri != "stdout:")
    return digest(*places) if places else None
