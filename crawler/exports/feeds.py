"""A crawl's feeds: each is stored whole, or its target is left as it was and the crawl fails."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter, FeedSlot, FileFeedStorage

from crawler.exports.formats import FORMATS
from crawler.exports.replacing import appending, replacing
from pipelines.errors import TadoruError
from pipelines.harvest.harvest import Harvest
from pipelines.stages.stage import harvest_of

logger = logging.getLogger(__name__)

_STATS_OF_FAULTS = ("feedexport/failed", "feedexport/conflicts")
_FAILURE = "a feed could not be written; its records are in the store, and its changes will be in the next one"


class Feeds(FeedExporter):
    """Scrapy's own would log a fault for every record, store what is left, and exit with 0."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._harvest = harvest_of(crawler)

    async def item_scraped(self, item: Any, spider: Spider) -> None:
        if not self._harvest.failure:
            with _failing(self._harvest):
                await super().item_scraped(item, spider)

    async def close_spider(self, spider: Spider) -> None:
        if self._harvest.failure or not self._harvest.is_sent:
            self.slots = []
        await super().close_spider(spider)
        if any(name.startswith(_STATS_OF_FAULTS) for name in self.crawler.stats.get_stats()):
            self._harvest.fail(TadoruError(_FAILURE))

    async def _close_slot(self, slot: FeedSlot, spider: Spider) -> None:
        with _failing(self._harvest):
            await super()._close_slot(slot, spider)


class FeedFile(FileFeedStorage):
    """The target is touched only when the feed is complete. `-o` refuses a file that appending would break."""

    def __init__(self, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        super().__init__(uri, feed_options=feed_options)
        exporter, target = FORMATS.get((feed_options or {}).get("format", "")), Path(self.path)
        is_continued = self.write_mode == "ab" and target.is_file() and target.stat().st_size
        if is_continued and exporter and not exporter.can_append:
            raise TadoruError(f"{target} exists, and its format cannot be added to: use -O to replace it")

    def open(self, spider: Spider) -> IO[bytes]:
        target = Path(self.path)
        if self.write_mode == "xb" and target.exists():
            raise FileExistsError(target)
        self._harvest, self._draft = harvest_of(spider.crawler), ExitStack()
        return self._draft.enter_context(appending(target) if self.write_mode == "ab" else replacing(target))

    def store(self, file: IO[bytes]) -> None:
        with _failing(self._harvest):
            self._draft.close()


@contextmanager
def _failing(harvest: Harvest) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not isinstance(error, OSError | TadoruError):
            logger.exception("A feed's exporter failed")
        harvest.fail(TadoruError(f"{_FAILURE}: {error}"))
