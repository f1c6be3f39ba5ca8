"""What the stages share."""

from collections.abc import Mapping
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from pipelines.errors import TadoruError
from pipelines.harvest.harvest import Harvest
from pipelines.harvest.visit import PageResult, Visit
from pipelines.items import record_item
from pipelines.page_item import PageItem
from pipelines.reading.reader import Reading


class Stored(DropItem):
    """How a page leaves the pipelines, so that no feed takes it for a record."""


class Stage:
    """An item pipeline for pages of a kept type. A page that fails one is stored as skipped."""

    def __init__(self, crawler: Crawler) -> None:
        self.harvest = harvest_of(crawler)
        self.stats = crawler.stats

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: PageItem) -> PageItem:
        if item.reading and (visit := self.harvest.visits.get(item.site.key)):
            self.stats.inc_value(f"stage/{type(self).__name__}")
            try:
                with visit.isolating(item):
                    self.process_page(item.reading, visit)
            except TadoruError as error:
                self.harvest.fail(error)
        return item

    def process_page(self, reading: Reading, visit: Visit) -> None:
        raise NotImplementedError


def harvest_of(crawler: Crawler) -> Harvest:
    harvest = getattr(crawler.spider, "harvest", None)
    if not isinstance(harvest, Harvest):  # the spider of `scrapy fetch` or `scrapy shell`
        raise NotConfigured
    return harvest


def note_page(harvest: Harvest, item: PageItem) -> None:
    """Where every page ends, kept or not: its writes are queued, and the harvest's listeners are told."""
    visit = None if harvest.failure else harvest.visits.get(item.site.key)
    result = harvest.add(visit, item) if visit else PageResult(item.site.key, item.capture.url, 0, False)
    for listener in harvest.page_listeners:
        listener(item, result)
    item.page, item.reading, item.capture.body = None, None, b""  # a traceback may keep the item alive


async def send_record(crawler: Crawler, row: Mapping[str, Any]) -> None:
    """Through the user's pipelines and on to the feeds, as an item of its kind."""
    scraper = crawler.engine.scraper
    if scraper.slot and scraper.slot.closing and scraper.slot.closing.called:
        scraper.slot.closing = None  # or Scrapy would fire it again after each record
    await scraper.start_itemproc_async(record_item(row), response=None)
