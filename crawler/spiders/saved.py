"""The same pipeline as a live crawl, fed from an archive or from the store."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

from crawler.spiders.base import HarvestSpider
from pipelines.errors import TadoruError
from pipelines.page_item import PageItem


class SavedSpider(HarvestSpider):
    name = "saved"

    async def start(self) -> AsyncIterator[PageItem]:
        from crawler.archives.replay import replay_archive, replay_store  # every command loads the spiders

        harvest, max_size = self.harvest, self.settings.getint("DOWNLOAD_MAXSIZE")
        source = harvest.plan.source
        items = replay_store(harvest) if source == "store" else replay_archive(harvest, Path(source), max_size)
        try:
            async for item in items:
                yield item
                await asyncio.sleep(0)  # nothing else here waits, and the saving and a signal need their turn
        except (TadoruError, OSError) as error:
            harvest.fail(TadoruError(str(error)))
        else:
            harvest.archive_was_read = True
