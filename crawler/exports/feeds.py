"""Where a crawl's feed goes."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from scrapy.extensions.feedexport import FileFeedStorage

from crawler.exports.formats import FORMATS
from crawler.exports.replacing import Replacement
from pipelines.errors import TadoruError
from pipelines.stages.stage import harvest_of

if TYPE_CHECKING:
    from scrapy import Spider

logger = logging.getLogger(__name__)


class FeedFile(FileFeedStorage):
    """`-O` replaces its target only when the feed is complete and the run has not failed.

    `-o` refuses a file that appending would break.
    """

    def __init__(self, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        super().__init__(uri, feed_options=feed_options)
        self._replacement: Replacement | None = None
        exporter, target = FORMATS.get((feed_options or {}).get("format", "")), Path(self.path)
        if (
            self.write_mode == "ab"
            and exporter
            and not exporter.can_append
            and target.is_file()
            and target.stat().st_size
        ):
            raise TadoruError(f"{target} exists, and its format cannot be added to: use -O to replace it")

    def open(self, spider: Spider) -> IO[bytes]:
        if self.write_mode != "wb":
            return super().open(spider)
        self._replacement, self._harvest = Replacement(Path(self.path)), harvest_of(spider.crawler)
        return self._replacement.file

    def store(self, file: IO[bytes]) -> None:
        file.close()
        if not self._replacement:
            return
        if (self._harvest.failure or self._harvest.outcome == "failed") and Path(self.path).is_file():
            self._replacement.discard()
            logger.warning("The run failed, so %s is left as it was", self.path)
        else:
            self._replacement.commit()
