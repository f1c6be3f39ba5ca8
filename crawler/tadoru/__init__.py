"""Tadoru as a library: typed records with no crawl and no reactor. pyproject.toml installs this as `tadoru`."""

import time
from collections.abc import Collection
from contextlib import closing
from dataclasses import asdict
from datetime import UTC, datetime
from functools import cache
from typing import Any, TypedDict, Unpack

from scrapy.http import Response

from crawler.explain.preview import ListedPlaces
from crawler.exports.filters import parse_filter
from crawler.planning import DEFAULT_KEEP, kept_types
from crawler.seeds.pairs import read_pairs, starter_pairs
from crawler.seeds.urls import web_address
from pipelines.errors import TadoruError, UnreadablePageError
from pipelines.items import Event, Job, Place, Record, record_item
from pipelines.known import PairList
from pipelines.merge import MIN_CONFIDENCE
from pipelines.merge.claim import Claim
from pipelines.merge.entries import Circumstances, update_entries
from pipelines.merge.expiry import expires_at, move_to_next_day
from pipelines.merge.records import merge_records
from pipelines.page.page import Page
from pipelines.page_types.definition import load_page_types
from pipelines.paths.cache import PathCache
from pipelines.reading.contract import Observation, PathOptions
from pipelines.reading.reader import Reader
from pipelines.sites import site_key
from pipelines.sources.read import html_page, read_page
from pipelines.store.database import Store
from pipelines.store.records import flatten, select_records

__all__ = ["Event", "Job", "Place", "Record", "TadoruError", "UnreadablePageError", "extract", "records"]

_STARTER_PAIRS = ListedPlaces(PairList("", "", lambda: read_pairs(starter_pairs(), print)))


class Filters(TypedDict, total=False):
    """Those of `scrapy export records`. A record needs to match one value of each."""

    kind: str | Collection[str]
    region: str | Collection[str]
    month: str | Collection[str]
    category: str | Collection[str]
    site: str | Collection[str]
    status: str | Collection[str]
    field: str | Collection[str]
    since: str | datetime
    min_confidence: float
    all: bool


def extract(
    html: str | bytes | Response,
    url: str | None = None,
    *,
    keep: str = DEFAULT_KEEP,
    min_confidence: float = MIN_CONFIDENCE,
    captured: datetime | None = None,
    page_type_folders: Collection[str] = (),
) -> list[Record]:
    """The records that `crawl saved` gives for this page alone. Bytes may be any file that a crawl reads.

    `captured` is when the page was fetched, by default now. It settles the year of a date that has none.
    """
    page = _page(html, url, (captured or datetime.now(UTC)).astimezone(UTC))
    reader = _reader(tuple(page_type_folders))
    reading = reader.complete(reader.score_types(page, kept_types(keep, reader.types), _STARTER_PAIRS), PathCache())
    claims = [_claim(each, page, min_confidence) for each in reading.observations]
    entries = update_entries([], claims, Circumstances("", 0, (), (), (), was_cut_short=True)).changed
    merged = merge_records(entries, site_key(page.url), {}, lambda _: ()).current
    return [_record(record_id, claim) for record_id, claim in merged.items() if not claim.is_doubtful]


def records(database_url: str, **filters: Unpack[Filters]) -> list[Record]:
    """A store's records, as `scrapy export records` gives them: `records("sqlite:///tadoru.db", kind="event")`."""
    if unknown := sorted(filters.keys() - Filters.__annotations__.keys()):
        raise TypeError(f"records() has no filter '{unknown[0]}': it takes {', '.join(Filters.__annotations__)}")
    with closing(Store(database_url, create=False)) as store, store.reading() as connection:
        return list(map(record_item, select_records(connection, parse_filter(connection, filters))))


@cache
def _reader(folders: tuple[str, ...]) -> Reader:
    return Reader(load_page_types(folders), PathOptions())


def _page(html: str | bytes | Response, url: str | None, captured: datetime) -> Page:
    if isinstance(html, Response):
        content_type = (html.headers.get("Content-Type") or b"").decode("latin-1")
        return read_page(url or html.url, content_type, html.body, captured)
    if not url:
        raise TypeError("extract() needs the page's url, unless it is given a response")
    if isinstance(html, str):
        return html_page(web_address(url), html, captured)
    return read_page(web_address(url), "", html, captured)


def _claim(found: Observation, page: Page, min_confidence: float) -> Claim:
    seen = page.captured.timestamp()
    dates = dict.fromkeys(("captured", "first_seen", "last_seen"), seen)
    source = {"site": site_key(page.url), "language": page.language, "url": page.url, "sources": [page.url]}
    stated: dict[str, Any] = {**asdict(found), **dates, **source}
    claim = Claim(**stated, copy_keys=[], is_doubtful=found.confidence < min_confidence)
    move_to_next_day(claim, seen)
    return claim


def _record(record_id: str, claim: Claim) -> Record:
    is_over = (expiry := expires_at(claim)) is not None and expiry <= time.time()
    status = claim.fields.get("status") or ("expired" if is_over else "current")
    row = asdict(claim) | {"id": record_id, "status": status, "merged_into": None, "change": None}
    return record_item(flatten(row))
