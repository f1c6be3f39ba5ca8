"""What the stages share."""

from typing import Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from pipelines.harvest.harvest import Harvest
from pipelines.harvest.visit import Visit
from pipelines.page_item import PageItem
from pipelines.reading.reader import Reading


class Stored(DropItem):
    """How a page leaves the pipelines, so that no feed takes it for a record."""


class Component:
    """One that works for the spider's harvest."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler, self.harvest, self.stats = crawler, harvest_of(crawler), crawler.stats

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class Stage(Component):
    """An item pipeline for pages of a kept type. A page that fails one is stored as skipped."""

    def process_item(self, item: PageItem) -> PageItem:
        if item.reading and (visit := self.harvest.visits.get(item.site.key)):
            self.stats.inc_value(f"stage/{type(self).__name__}")
            with self.harvest.isolating(item):
                self.process_page(item.reading, visit)
        return item

    def process_page(self, reading: Reading, visit: Visit) -> None:
        raise NotImplementedError


def harvest_of(crawler: Crawler) -> Harvest:
    harvest = getattr(crawler.spider, "harvest", None)
    if not isinstance(harvest, Harvest):  # the spider of `scrapy fetch` or `scrapy shell`
        raise NotConfigured
    return harvest
