"""What the stages share."""

from __future__ import annotations

from typing import Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from pipelines.errors import TadoruError
from pipelines.harvest.harvest import Harvest
from pipelines.harvest.visit import Visit
from pipelines.items import PageItem


class Stage:
    """One step in the reading of a page. A page that fails it is skipped, and goes on to be stored as such."""

    def __init__(self, harvest: Harvest) -> None:
        self.harvest = harvest

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(harvest_of(crawler))

    def process_item(self, item: PageItem) -> PageItem:
        if visit := self.harvest.visits.get(item.site.key):
            try:
                with visit.isolating(item):
                    self.advance(item, visit)
            except TadoruError as error:
                self.harvest.fail(error)
        return item

    def advance(self, item: PageItem, visit: Visit) -> None:
        raise NotImplementedError


def harvest_of(crawler: Crawler) -> Harvest:
    harvest = getattr(crawler.spider, "harvest", None)
    if not isinstance(harvest, Harvest):  # the spider of `scrapy fetch` or `scrapy shell`
        raise NotConfigured
    return harvest
