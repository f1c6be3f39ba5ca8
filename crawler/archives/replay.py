"""The pages of an archive or of the store, as the items of a run. Each site goes to the worker that meets it first."""

from collections import Counter
from collections.abc import AsyncIterator
from pathlib import Path

from crawler.archives import read_archive
from crawler.archives.files import SavedPage
from pipelines.harvest.harvest import Harvest
from pipelines.harvest.visit import Visit
from pipelines.page_item import Capture, PageItem
from pipelines.sites import Site, site_key
from pipelines.sources.read import read_page
from pipelines.store.queries import chunks
from pipelines.store.sites import stored_sites
from pipelines.text import digest


async def replay_archive(harvest: Harvest, source: Path, max_size: int) -> AsyncIterator[PageItem]:
    positions: Counter[str] = Counter()
    newest: dict[str, float] = {}  # an archive may hold several captures of one URL
    taken: set[str] = set()  # by other workers
    for saved in read_archive(source, max_size, lambda url: site_key(url) not in taken):
        url, captured = saved.capture.url, saved.capture.captured.timestamp()
        if captured < newest.get(url, captured) or (saved.is_revisit and url in newest):
            continue
        key = site_key(url)
        if key not in harvest.visits and not await harvest.claim_site(Site(key)):
            taken.add(key)
            continue
        visit = harvest.visits.get(key) or await harvest.open_site(Site(key))
        positions[key] += 1
        item = _item(saved, visit, positions[key], is_first_capture=url not in newest)
        if not item.skipped:
            newest[url] = captured
        yield item


async def replay_store(harvest: Harvest) -> AsyncIterator[PageItem]:
    for site in harvest.store.read(stored_sites):
        if not await harvest.claim_site(site):
            continue
        visit = await harvest.open_site(site)
        for urls in chunks(visit.history, 20):
            for page in await harvest.stored_pages(urls):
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
