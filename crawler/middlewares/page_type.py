"""Scores each page's types, and lets only the pages of a kept type go on to the stages."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

from scrapy.http import Response

from pipelines.page_item import PageItem
from pipelines.stages.stage import Component


class PageTypeMiddleware(Component):
    """Any other page is noted as fetched. Its links are followed all the same."""

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            await self.harvest.keep_up()
            if not isinstance(output, PageItem) or self._keeps(output):
                yield output
            else:
                self.harvest.note(output)

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in self.process_start(result):
            if isinstance(output, PageItem) and (scraping := asyncio.current_task()):
                scraping.add_done_callback(partial(self._note_if_dropped, output))
            yield output

    def _keeps(self, item: PageItem) -> bool:
        if visit := self.harvest.visits.get(item.site.key):
            with self.harvest.isolating(item):
                item.reading = visit.score_if_needed(item)
                if item.reading and not item.reading.kept_types:
                    visit.reader.learn(item.reading, visit.path_cache)  # it still shows the site's frame and address
        if not item.reading:  # unchanged, skipped or gone
            self.stats.inc_value("page_type/not_scored")
            return False
        is_kept = bool(item.reading.kept_types)
        self.stats.inc_value("page_type/kept" if is_kept else "page_type/not_kept")
        for name in item.reading.types:
            self.stats.inc_value(f"page_type/is/{name}")
        return is_kept

    def _note_if_dropped(self, item: PageItem, _: object) -> None:
        """A site cannot end while one of its pages is under way, so one that a user's component drops is noted too."""
        if not item.is_noted:
            item.skipped, item.reading = item.skipped or "dropped by a middleware or a stage", None
            self.harvest.note(item)
