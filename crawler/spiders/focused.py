"""Crawls live sites. Its requests come from each site's frontier, by way of the scheduler."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any, Self

from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.spiders.base import HarvestSpider

if TYPE_CHECKING:
    from crawler.frontier.scheduler import Worker
    from pipelines.page_item import PageItem


class FocusedSpider(HarvestSpider):
    name = "focused"
    custom_settings = {"SCHEDULER": "crawler.frontier.scheduler.FrontierScheduler"}  # noqa: RUF012
    worker: Worker

    @classmethod
    def from_crawler(cls, crawler: Crawler, *_: Any, **arguments: str) -> Self:
        # Imported here because every command loads the spiders.
        from crawler.frontier.options import read_options
        from crawler.frontier.scheduler import Worker

        options = read_options(crawler.settings)
        spider = super().from_crawler(crawler, **arguments)
        spider.worker = Worker(crawler, spider.harvest, options)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        await self.worker.work()
        return
        yield

    async def parse(self, response: Response) -> PageItem | None:
        item: PageItem | None = await response.meta["crawl"].receive(response)
        return item
