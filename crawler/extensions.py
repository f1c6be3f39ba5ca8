"""Scrapy's log and stats, fitted to a crawl whose items are pages as well as records."""

from typing import Any

from scrapy import Spider
from scrapy.extensions.corestats import CoreStats
from scrapy.logformatter import LogFormatter, LogFormatterResult

from pipelines.page_item import PageItem


class PageLogFormatter(LogFormatter):
    def dropped(self, item: Any, *details: Any) -> LogFormatterResult | None:  # type: ignore[override]
        """A page is dropped once it is stored, which is no news. The entry would also tie its response into a cycle."""
        return None if isinstance(item, PageItem) else super().dropped(item, *details)


class RecordStats(CoreStats):
    def item_dropped(self, item: Any, spider: Spider, exception: BaseException) -> None:
        if not isinstance(item, PageItem):
            super().item_dropped(item, spider, exception)
