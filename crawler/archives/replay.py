"""The pages of an archive or of the store, as the items of a run. Each site goes to the worker that meets it first."""

from collections import Counter
from collections.abc import AsyncIterator
from pathlib import Path

from crawler.archives import read_archive
from pipelines.harvest.harvest import Harvest
from pipelines.page_item import Capture, PageItem
from pipelines.sites import Site, site_key
from pipelines.sources.read import read_page
from pipelines.store.pages import load_bodies, unpack
from pipelines.store.queries import chunks
from pipelines.store.sites import stored_sites
from pipelines.text import digest


async def replay_archive(harvest: Harvest, source: Path, max_size: int) -> AsyncIterator[PageItem]:
    positions: Counter[str] = Counter()
    newest: dict[str, float] = {}  # an archive may hold several captures of one URL
    taken: set[str] = set()  # by other workers
    for saved in read_archive(source, max_size, lambda url: site_key(url) not in taken):
        capture, url, captured = saved.capture, saved.capture.url, saved.capture.captured.timestamp()
        if captured < newest.get(url, captured) or (saved.is_revisit and url in newest):
            continue
        key = site_key(url)
        if not (visit := harvest.visits.get(key) or await harvest.claim_site(Site(key))):
            taken.add(key)
            continue
        positions[key] += 1
        item = PageItem(visit.site, capture, positions[key], skipped=saved.fault)
        known = visit.history.get(url)
        if known and (saved.is_revisit or known.seen > captured):
            item.unchanged = True  # what the store has stands
        elif saved.is_revisit:
            item.skipped = "repeats a capture that is in another archive"
        elif not item.skipped:
            item.unchanged = bool(known and url not in newest and known.content_digest == digest(capture.body))
            with harvest.isolating(item):
                item.page = read_page(url, capture.content_type, capture.body, capture.captured)
        if not item.skipped:
            newest[url] = captured
        yield item


async def replay_store(harvest: Harvest) -> AsyncIterator[PageItem]:
    for site in harvest.store.read(stored_sites):
        if not (visit := await harvest.claim_site(site)):
            continue
        for urls in chunks(visit.history, 20):
            for page in map(unpack, harvest.store.read(load_bodies, urls)):
                known = visit.history[page.url]
                capture = Capture(page.url, known.status, page.captured)
                yield PageItem(site, capture, known.position, page, unchanged=True)
