"""The same pipeline as a live crawl, fed from an archive or from the store."""

from __future__ import annotations

from collections import Counter
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.archives import read_archive
from crawler.archives.saved_page import SavedPage
from crawler.spiders.base import HarvestSpider
from pipelines.errors import TadoruError
from pipelines.page_item import Capture, PageItem
from pipelines.sites import Site, site_key
from pipelines.sources.read import read_page
from pipelines.store.database import chunks
from pipelines.store.sites import stored_sites
from pipelines.text import digest

if TYPE_CHECKING:
    from pipelines.harvest.visit import Visit


class SavedSpider(HarvestSpider):
    name = "saved"

    async def start(self) -> AsyncIterator[PageItem]:
        source = self.harvest.plan.source
        try:
            async for item in self._replay_store() if source == "store" else self._read_archive(Path(source)):
                yield item
                await self.harvest.keep_up()
        except (TadoruError, OSError) as error:
            self.harvest.fail(TadoruError(str(error)))
        else:
            self.harvest.archive_was_read = True

    async def _read_archive(self, source: Path) -> AsyncIterator[PageItem]:
        positions: Counter[str] = Counter()
        newest: dict[str, float] = {}  # an archive may hold several captures of one URL
        for saved in read_archive(source, self.settings.getint("DOWNLOAD_MAXSIZE")):
            url, captured = saved.capture.url, saved.capture.captured.timestamp()
            if captured < newest.get(url, captured) or (saved.is_revisit and url in newest):
                continue
            key = site_key(url)
            visit = self.harvest.visits.get(key) or await self.harvest.open_site(Site(key))
            positions[key] += 1
            item = _item(saved, visit, positions[key], is_first_capture=url not in newest)
            if not item.skipped:
                newest[url] = captured
            yield item

    async def _replay_store(self) -> AsyncIterator[PageItem]:
        for site in self.harvest.store.read(stored_sites):
            visit = await self.harvest.open_site(site)
            for urls in chunks(visit.history, 20):
                for page in await self.harvest.stored_pages(urls):
                    known = visit.history[page.url]
                    capture = Capture(page.url, known.status, page.captured)
                    yield PageItem(site, capture, known.position, page, unchanged=True)


def _item(saved: SavedPage, visit: Visit, position: int, *, is_first_capture: bool) -> PageItem:
    capture = saved.capture
    item = PageItem(visit.site, capture, position, skipped=saved.fault)
    known = visit.history.get(capture.url)
    if known and (saved.is_revisit or known.seen > capture.captured.timestamp()):
        item.unchanged = True  # what the store has stands
    elif saved.is_revisit:
        item.skipped = "repeats a capture that is in another archive"
    elif not item.skipped:
        item.unchanged = bool(known and is_first_capture and known.content_digest == digest(capture.body))
        with visit.isolating(item):
            item.page = read_page(capture.url, capture.content_type, capture.body, capture.captured)
    return item
