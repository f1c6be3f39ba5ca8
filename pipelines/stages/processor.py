"""The two ways through ITEM_PIPELINES: pages take the stages, and records take all the other pipelines."""

import asyncio
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.pipelines import ItemPipelineManager
from scrapy.settings import Settings
from scrapy.utils.misc import load_object

from pipelines.page_item import PageItem
from pipelines.stages.stage import Stage


class ItemProcessor(ItemPipelineManager):
    """A record is merged from all of its site's pages, so the last stage sends the records as it closes."""

    crawler: Crawler

    def __init__(self, *pipelines: object, crawler: Crawler) -> None:
        super().__init__(*(each for each in pipelines if not isinstance(each, Stage)), crawler=crawler)
        self._stages = ItemPipelineManager(*(each for each in pipelines if isinstance(each, Stage)), crawler=crawler)
        self._closing_stages: asyncio.Task[None] | None = None
        crawler.signals.connect(self._close_stages_when_idle, signals.spider_idle)

    @classmethod
    def _get_mwlist_from_settings(cls, settings: Settings) -> list[Any]:
        paths = super()._get_mwlist_from_settings(settings)
        return [path for path in paths if settings.getbool("SEND_RECORDS") or issubclass(load_object(path), Stage)]

    async def open_spider_async(self) -> None:
        await super().open_spider_async()
        await self._stages.open_spider_async()

    async def process_item_async(self, item: Any) -> Any:
        if isinstance(item, PageItem):
            return await self._stages.process_item_async(item)
        return await super().process_item_async(item)

    async def close_spider_async(self) -> None:
        try:
            await (self._closing_stages or self._stages.close_spider_async())
        finally:
            await super().close_spider_async()

    def _close_stages_when_idle(self) -> None:
        """While the spider is open, a record's pipeline can still download."""
        if not self._closing_stages and (engine_slot := self.crawler.engine._slot):
            self._closing_stages = asyncio.create_task(self._stages.close_spider_async())
            self._closing_stages.add_done_callback(lambda _: engine_slot.nextcall.schedule())
        if self._closing_stages and not self._closing_stages.done():
            raise DontCloseSpider
