"""One open site: what the store knew of it, what its pages teach, and the writes that wait."""

import logging
import time
from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

import orjson

from pipelines.errors import UnreadablePageError
from pipelines.harvest.plan import Plan
from pipelines.harvest.results import NOTHING_READ, examples_digest, reading_columns
from pipelines.known import StoredPlaces
from pipelines.page.links import label
from pipelines.page.page import Page
from pipelines.page_item import PageItem
from pipelines.paths.cache import PathCache
from pipelines.reading.contract import Example
from pipelines.reading.reader import Reader, Reading
from pipelines.sites import Site, page_key
from pipelines.store.corrections import corrected_names
from pipelines.store.database import Store
from pipelines.store.pages import PageBatch, pack, page_id, site_pages, urls_without_body
from pipelines.store.pairs import PairView
from pipelines.store.runs import Run
from pipelines.store.schema import AnyRow
from pipelines.store.sites import load_lessons
from pipelines.text import digest

logger = logging.getLogger(__name__)

_AS_STORED = ("status", "position", "etag", "last_modified", "rendered", "records", "copy_key")


class KnownPage(NamedTuple):
    """A page as the store had it when the site was opened."""

    status: int
    position: int
    etag: str | None
    last_modified: str | None
    content_digest: str | None  # `digest` of the body; None when no body is stored
    rendered: bool
    records: int  # above 0 for a record's source
    is_candidate: bool
    captured: float
    seen: float
    fetched_in_this_run: bool
    needs_reading: bool  # even if it is unchanged
    has_expired: bool = False  # it has records, and all of them are past
    copy_key: str | None = None


class Visit:
    def __init__(self, store: Store, plan: Plan, run: Run, reader: Reader, site: Site) -> None:
        self.store, self.plan, self.run, self.reader, self.site = store, plan, run, reader, site
        self.keep = site.keep(plan.keep)
        self.rules = digest(plan.rules, *sorted(self.keep), site.region or "")
        self.path_cache = PathCache()
        self.batch = PageBatch()
        self.counts: Counter[str] = Counter()  # drops and fallbacks, by reason
        self.new_hosts: set[str] = set()  # where its seeds have moved to; they are leased until it ends
        self._linked: set[int] = set()
        self.lessons = store.read(load_lessons, site.key)
        self._examples: dict[str, list[Example]] = {}
        self._corrected = store.read(corrected_names, site.key)
        for example in (*plan.examples.get(site.key, ()), *self._corrected):
            self._examples.setdefault(page_key(example.url), []).append(example)
        self.history: dict[str, KnownPage] = {}
        columns = ("url", "facts", "basis", "types", "checked_in", "skipped", "captured", "seen", "expires_at")
        without_body = store.read(urls_without_body, site.key)
        for row in store.read(site_pages, site.key, *columns, "content_digest", *_AS_STORED):
            self.history[row.url] = self._known_page(row, has_body=row.url not in without_body)
            if row.facts and not self.is_outdated(row.url, row.basis):
                self.path_cache.learn(row.url, orjson.loads(row.facts))

    def known_places(self) -> StoredPlaces:
        return StoredPlaces(self.store, PairView(self.plan.pair_list_id, self.site.key, self.run.started_at))

    def score_types(self, page: Page) -> Reading:
        """A corrected name with an address or a day holds on a new page too, since its own may have moved there."""
        anchored = (each for each in self._corrected if "name" in each.fields and len(each.fields) > 1)
        moved = [] if page.url in self.history else [each for each in anchored if each.fields["name"] in page.html]
        examples = self.examples_on(page.url) + moved
        return self.reader.score_types(page, self.keep, self.known_places(), self.site.region, examples)

    def examples_on(self, url: str) -> list[Example]:
        return self._examples.get(page_key(url), []) if self._examples else []

    def is_outdated(self, url: str, basis: Mapping[str, Any]) -> bool:
        """Whether a page was read under other rules, or with other examples."""
        return bool(basis["rules"] != self.rules or basis.get("examples") != examples_digest(self.examples_on(url)))

    def score_if_needed(self, item: PageItem) -> Reading | None:
        if not item.page or item.skipped:
            return None
        if item.unchanged and (known := self.history.get(item.capture.url)):
            if not known.needs_reading:
                return None
            # The page keeps its date, from which the years of its events are inferred.
            item.page.captured = datetime.fromtimestamp(known.captured, UTC)
        return self.score_types(item.page)

    def columns_of(self, reading: Reading) -> dict[str, Any]:
        return reading_columns(reading, self.rules, self.run.id, self.plan.min_confidence)

    def add(self, item: PageItem, columns: Mapping[str, Any]) -> None:
        """Queue a page's writes, and give it its result. `columns` are those of its reading."""
        capture, id_ = item.capture, page_id(item.capture.url)
        visited = {"position": item.position, "checked_in": self.run.id, "skipped": item.skipped}
        identity = {"id": id_, "site": self.site.key, "url": capture.url, "status": capture.status}
        known = self.history.get(capture.url)
        if item.skipped:
            self.batch.skipped[id_] = {**identity, **visited, **NOTHING_READ, "rendered": capture.rendered}
        elif item.unchanged and known:
            self.counts["unchanged pages"] += 1
            self.batch.confirmed[id_] = visited | {
                "seen": max(0 if self.plan.is_live else known.seen, capture.captured.timestamp()),
                "etag": capture.etag or known.etag,
                "last_modified": capture.last_modified or known.last_modified,
            }
            if item.reading:
                self.batch.reread[id_] = dict(columns)
        else:
            response = _response_columns(item) | {"outside_links": self._outside_links(item)}
            self.batch.fetched[id_] = {**identity, **visited, **response, **columns}
            self.batch.bodies[id_] = pack(item.page.html) if item.page else None
            for superseded in (self.batch.skipped, self.batch.confirmed, self.batch.reread):
                superseded.pop(id_, None)
            if not item.reading:
                self.path_cache.learn(capture.url, {})
        if known and not item.reading and (item.unchanged or item.skipped):
            item.records, item.is_candidate, item.copy_key = known.records, known.is_candidate, known.copy_key
        elif item.reading:
            item.records, item.copy_key = columns["records"], columns["copy_key"]
            item.is_candidate = bool(item.reading.kept_types)

    def _outside_links(self, item: PageItem) -> dict[str, str]:
        """For `seeds suggest`. A link in the site's frame is stored with one page only."""
        if not item.page or not item.reading:
            return {}
        hrefs = item.page.links.absolute_hrefs()
        if not item.reading.scores["links"].matched:
            hrefs = [href for href in hrefs if hash(href) not in self._linked]
        self._linked.update(map(hash, hrefs))
        return {url: label(nodes) for url, nodes in item.page.links.outside_among(hrefs).items()}

    def _known_page(self, row: AnyRow, *, has_body: bool) -> KnownPage:
        return KnownPage(
            **{name: getattr(row, name) for name in _AS_STORED},
            content_digest=row.content_digest if has_body else None,
            has_expired=row.expires_at is not None and row.expires_at <= time.time(),
            is_candidate=not self.keep.isdisjoint(row.types),
            captured=row.captured or 0,
            seen=row.seen or 0,
            fetched_in_this_run=row.checked_in == self.run.id and not row.skipped,
            needs_reading=not row.basis or self.is_outdated(row.url, row.basis),
        )


def describe_fault(error: Exception, url: str) -> str:
    if isinstance(error, UnreadablePageError):
        return str(error)
    logger.error("Could not read %s", url, exc_info=error)
    return f"could not be read ({type(error).__name__})"


def _response_columns(item: PageItem) -> dict[str, Any]:
    capture, page = item.capture, item.page
    return {
        "captured": capture.captured.timestamp(),
        "seen": capture.captured.timestamp(),
        "etag": capture.etag if page else None,
        "last_modified": capture.last_modified if page else None,
        "content_digest": digest(capture.body) if page else None,
        "encoding": page.encoding if page else None,
        "rendered": capture.rendered,
    }
