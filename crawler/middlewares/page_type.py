"""Scores each page's types, and lets only the pages of a kept type go on to the stages."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.http import Response

from pipelines.errors import TadoruError
from pipelines.harvest.visit import Visit
from pipelines.page_item import PageItem
from pipelines.stages.stage import harvest_of, note_page


class PageTypeMiddleware:
    """Any other page is noted as fetched. Its links are followed all the same."""

    def __init__(self, crawler: Crawler) -> None:
        self._harvest = harvest_of(crawler)
        self._stats = crawler.stats

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            if not isinstance(output, PageItem) or self._keeps(output):
                yield output
            else:
                note_page(self._harvest, output)
                with suppress(TadoruError):  # the harvest has failed the run
                    await self._harvest.keep_up()

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in self.process_start(result):
            if isinstance(output, PageItem) and (scraping := asyncio.current_task()):
                scraping.add_done_callback(partial(self._note_if_dropped, output))
            yield output

    def _keeps(self, item: PageItem) -> bool:
        if visit := self._harvest.visits.get(item.site.key):
            try:
                with visit.isolating(item):
                    self._score(item, visit)
            except TadoruError as error:
                self._harvest.fail(error)
        if not item.reading:  # unchanged, skipped or gone
            self._stats.inc_value("page_type/not_scored")
            return False
        is_kept = bool(item.reading.kept_types)
        self._stats.inc_value("page_type/kept" if is_kept else "page_type/not_kept")
        for name in item.reading.types:
            self._stats.inc_value(f"page_type/is/{name}")
        return is_kept

    def _score(self, item: PageItem, visit: Visit) -> None:
        item.reading = visit.survey_if_needed(item)
        if item.reading and not item.reading.kept_types:
            visit.reader.learn(item.reading, visit.memory)  # it still shows the site's frame and own address

    def _note_if_dropped(self, item: PageItem, _: object) -> None:
        """A site cannot end while one of its pages is under way, so one that a user's component drops is noted too."""
        if item.reading:  # a page that has been noted has none
            item.skipped, item.reading = "dropped by a middleware or a stage", None
            note_page(self._harvest, item)
