"""What both spiders share: their arguments, and the run that they work for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler

if TYPE_CHECKING:
    from pipelines.harvest.harvest import Harvest


class HarvestSpider(Spider):
    harvest: Harvest

    @classmethod
    def from_crawler(cls, crawler: Crawler, *_: Any, **arguments: str) -> Self:
        # Imported here because every command loads the spiders, and most need none of this.
        from crawler.planning import plan_run
        from pipelines.harvest.harvest import Harvest

        spider = super().from_crawler(crawler)
        spider.harvest = Harvest(*plan_run(cls.name, arguments, crawler.settings))
        return spider
