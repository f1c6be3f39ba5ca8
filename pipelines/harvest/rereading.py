"""At a site's end, reads again the pages whose evidence has changed. So the order of fetching does not matter."""

from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from pipelines.errors import TadoruError
from pipelines.harvest.results import advice_digest
from pipelines.harvest.visit import Visit, describe_fault
from pipelines.store.pages import PageBatch, load_bodies, page_id, site_pages, unpack
from pipelines.store.queries import chunks
from pipelines.store.schema import AnyRow

_PAGES_AT_ONCE = 50


def reread_stale_pages(visit: Visit) -> Iterator[PageBatch]:
    """First the pages whose own facts may be out of date; then, with all facts in, those whose advice is.

    Each batch is to be saved before the next is asked for.
    """
    read = _read_pages(visit)
    if outdated := [page.url for page in read if _has_stale_facts(visit, page.url, page.basis)]:
        yield from _reread(visit, outdated)
        read = _read_pages(visit)
    for _ in range(2):  # a page that turns out to be all frame takes back what it told the others
        if not (stale := [page.url for page in read if _has_stale_advice(visit, page)]):
            break
        yield from _reread(visit, stale)
        read = _read_pages(visit)


def _read_pages(visit: Visit) -> list[AnyRow]:
    return [page for page in visit.store.read(site_pages, visit.site.key, "url", "facts", "basis") if page.basis]


def _has_stale_facts(visit: Visit, url: str, basis: dict[str, Any]) -> bool:
    if visit.is_outdated(url, basis):
        return True
    if "asked" not in basis or basis["answered_in"] == visit.run.id:
        return False
    known = visit.known_places()
    known.at(basis["asked"]["at"])
    known.named(basis["asked"]["named"])
    return bool(known.answers != basis["answers"])


def _has_stale_advice(visit: Visit, page: AnyRow) -> bool:
    if "advice" not in page.basis or page.basis["rules"] != visit.rules:
        return False
    advice = visit.reader.advise(page.basis["advised"], orjson.loads(page.facts or "{}"), visit.path_cache)
    return bool(advice_digest(advice) != page.basis["advice"])


def _reread(visit: Visit, urls: Iterable[str]) -> Iterator[PageBatch]:
    for some in chunks(urls, _PAGES_AT_ONCE):
        batch = PageBatch()
        for stored in visit.store.read(load_bodies, some):
            try:
                reading = visit.reader.complete(visit.score_types(unpack(stored)), visit.path_cache)
                batch.reread[page_id(stored.url)] = visit.columns_of(reading)
            except TadoruError:
                raise
            except Exception as error:  # the page keeps its earlier reading
                visit.counts[f"skipped: {describe_fault(error, stored.url)}"] += 1
        visit.counts["pages read again"] += len(batch.reread)
        yield batch
