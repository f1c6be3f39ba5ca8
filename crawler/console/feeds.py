"""What became of a crawl's feeds. Scrapy only logs a feed's failure, and exits with 0."""

from __future__ import annotations

import logging
import traceback

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions import feedexport

_LOGGERS = (feedexport.__name__, "scrapy.utils.signal", "asyncio")


class FeedWatch:
    def __init__(self, crawler: Crawler) -> None:
        self.written: list[feedexport.FeedSlot] = []
        self.error: str | None = None
        crawler.signals.connect(self._note_slot, signals.feed_slot_closed)
        for name in _LOGGERS:
            logging.getLogger(name).addFilter(self._note_error)

    def _note_slot(self, slot: feedexport.FeedSlot) -> None:
        self.written.append(slot)

    def _note_error(self, record: logging.LogRecord) -> bool:
        """A full disk would log a traceback for every record. It is told once, as the crawl's cause."""
        _, error, trace = record.exc_info or (None, None, None)
        modules = {frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(trace)}
        if record.levelno < logging.ERROR or feedexport.__name__ not in {record.name, *modules}:
            return True
        self.error = self.error or str(error or record.getMessage())
        return not isinstance(error, OSError)
