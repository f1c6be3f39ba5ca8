"""Scores each page's types. Only the types that `keep` names are extracted; links are followed either way."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import Any

from scrapy.http import Response

from pipelines.harvest.visit import Visit
from pipelines.items import PageItem
from pipelines.stages.stage import Stage


class PageTypeMiddleware(Stage):
    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            yield self.process_item(output) if isinstance(output, PageItem) else output

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in self.process_start(result):
            yield output

    def advance(self, item: PageItem, visit: Visit) -> None:
        item.reading = visit.survey_if_needed(item)
