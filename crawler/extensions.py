"""Scrapy's log, stats and memory, fitted to a crawl whose items are pages as well as records."""

from __future__ import annotations

import gc
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.corestats import CoreStats
from scrapy.logformatter import LogFormatter, LogFormatterResult

from pipelines.page_item import PageItem

OBJECTS_BETWEEN_COLLECTIONS = 20_000


class PageLogFormatter(LogFormatter):
    def dropped(self, item: Any, *details: Any) -> LogFormatterResult | None:  # type: ignore[override]
        """A page is dropped once it is stored, which is no news. The entry would also tie its response into a cycle."""
        return None if isinstance(item, PageItem) else super().dropped(item, *details)


class RecordStats(CoreStats):
    def item_dropped(self, item: Any, spider: Spider, exception: BaseException) -> None:
        if not isinstance(item, PageItem):
            super().item_dropped(item, spider, exception)


class FewerCollections:
    """Pages are freed by reference counting, so the cycle collector mostly walks the same live objects again."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls()
        crawler.signals.connect(extension.relax, signals.spider_opened)
        return extension

    def relax(self) -> None:
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
