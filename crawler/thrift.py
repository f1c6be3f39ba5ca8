"""Work that Scrapy and Python would do for every page, and that a crawl can do without."""

from __future__ import annotations

import gc
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.corestats import CoreStats
from scrapy.logformatter import LogFormatter, LogFormatterResult

OBJECTS_BETWEEN_COLLECTIONS = 20_000


class PageLogFormatter(LogFormatter):
    def dropped(self, *_: Any, **__: Any) -> LogFormatterResult | None:  # type: ignore[override]
        """Every page is dropped once it is stored. The entry would also tie its response into a cycle."""
        return None


class RecordStats(CoreStats):
    """Scrapy's stats, but with no count of dropped items: those are the stored pages."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        stats = super().from_crawler(crawler)
        crawler.signals.disconnect(stats.item_dropped, signals.item_dropped)
        return stats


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
