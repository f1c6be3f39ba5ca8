"""Saves pages in batches and, when the spider closes, sends the run's merged records to the feeds."""

import asyncio
from pathlib import Path
from typing import NoReturn

from scrapy import signals
from scrapy.crawler import Crawler

from pipelines.errors import TadoruError
from pipelines.items import record_item
from pipelines.page_item import PageItem
from pipelines.stages.stage import Stage, Stored
from pipelines.store import leases
from pipelines.store.readers import FeedReader, Position, move_reader, open_reader, select_feed
from pipelines.store.records import STATED, flatten
from pipelines.text import digest

_SAVE_EVERY_SECONDS = 2
_FEED_LEASE_SECONDS = 900  # after this, a worker on another machine that is still writing counts as dead


class StorePages(Stage):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._reader: FeedReader | None = None
        self._writer = leases.Worker(self.harvest.run.id, _FEED_LEASE_SECONDS)
        self._told: dict[str, Position] = {}
        self._sending = ""  # a record's id
        crawler.signals.connect(self._conclude, signals.engine_stopped)
        crawler.signals.connect(self._retract, signals.item_error)

    async def open_spider(self) -> None:
        self._saving = asyncio.create_task(self._keep_saving())
        self.harvest.on_failure = self._stop_crawl

    def process_item(self, item: PageItem) -> NoReturn:
        self.harvest.note(item)
        raise Stored(item.capture.url, log_level="DEBUG")

    async def close_spider(self) -> None:
        self._saving.cancel()
        try:
            await self.harvest.close()
            if self.crawler.settings.getbool("SEND_RECORDS") and await self._open_reader():
                await self._send_records()
        except TadoruError as error:
            self.harvest.fail(error)

    async def _keep_saving(self) -> None:
        while True:
            await asyncio.sleep(_SAVE_EVERY_SECONDS)
            await asyncio.shield(self.harvest.save())

    def _stop_crawl(self) -> None:
        if not self._saving.cancelling():  # or it is closing already
            self._stopping = asyncio.create_task(self.crawler.engine.close_spider_async(reason="store failed"))

    async def _open_reader(self) -> bool:
        """False if the feeds are to be left as they are."""
        harvest, store, settings = self.harvest, self.harvest.store, self.crawler.settings
        feeds, only_changes = settings.getdict("FEEDS"), settings.getbool("FEED_ONLY_CHANGES")
        if settings["FEED_URI"]:
            feeds[settings["FEED_URI"]] = {}
        # A run that a signal stopped is likely to be resumed at once, which would write over these changes.
        will_be_replaced = any(feed.get("overwrite") or feed.get("mode") == "overwrite" for feed in feeds.values())
        is_too_soon = only_changes and will_be_replaced and store.is_stopping and harvest.outcome != "finished"
        if harvest.failure or harvest.outcome == "failed" or is_too_soon:
            return False
        # Standard output says nothing of who reads it.
        files = sorted(str(Path(uri).absolute()) for uri in feeds if uri != "stdout:")
        self._reader = FeedReader(harvest.run, only_changes, bool(feeds), target=digest(*files) if files else None)
        # A reader has one writer at a time, so overlapping runs cannot both report a change.
        while not store.write(leases.lease_host, self._writer, f"reader {self._reader.id}"):
            if store.is_stopping:
                raise TadoruError("stopped while another run was writing the feed")
            await asyncio.sleep(0.1)
        return store.write(open_reader, self._reader) or not only_changes

    async def _send_records(self) -> None:
        """Through the user's pipelines and on to the feeds. An archive is history, so what is past is sent too."""
        assert self._reader
        plan, scraper = self.harvest.plan, self.crawler.engine.scraper
        statuses = ("current",) if plan.is_live else ("current", "expired", *STATED)
        with self.harvest.store.reading() as connection:
            for row in select_feed(connection, self._reader, statuses, plan.min_confidence):
                self._sending = row["id"]
                if row["is_news"]:
                    self._told[row["id"]] = row["id"], row["version"], row["status"], row["change"]
                if scraper.slot and scraper.slot.closing and scraper.slot.closing.called:
                    scraper.slot.closing = None  # or Scrapy would fire it again after each record
                if self._reader.only_changes or row["status"] in statuses:
                    await scraper.start_itemproc_async(record_item(flatten(row)), response=None)
        self.harvest.is_sent = True

    def _retract(self) -> None:
        """A record that did not reach the feed is news again next time."""
        self._told.pop(self._sending, None)

    def _conclude(self) -> None:
        """The feeds are stored by now. Set any earlier, `finish_reason_error` would be overwritten."""
        harvest, store = self.harvest, self.harvest.store
        try:
            if self._reader and harvest.is_sent and not harvest.failure:
                store.write(move_reader, self._reader, self._told.values(), is_finished=harvest.outcome == "finished")
            if self._reader:
                store.write(leases.release_all, self._writer)
        except TadoruError as error:
            harvest.fail(error)
        store.close()
        self.stats.set_value("run/outcome", harvest.outcome)
        if harvest.failure or harvest.outcome == "failed":
            self.stats.set_value("finish_reason_error", True)
