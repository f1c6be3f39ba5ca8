"""Crawls live sites. Its requests come from each site's frontier, by way of the scheduler."""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy.crawler import Crawler

from crawler.spiders.base import HarvestSpider


class FocusedSpider(HarvestSpider):
    name = "focused"
    custom_settings = {"SCHEDULER": "crawler.frontier.scheduler.FrontierScheduler"}  # noqa: RUF012

    @classmethod
    def from_crawler(cls, crawler: Crawler, *_: Any, **arguments: str) -> Self:
        from crawler.frontier.options import Options  # every command loads the spiders

        Options(crawler.settings)  # a bad one is reported before the run begins
        return super().from_crawler(crawler, **arguments)

    async def start(self) -> AsyncIterator[Any]:
        await self.crawler.engine.scheduler.work()  # type: ignore[union-attr]
        return
        yield
