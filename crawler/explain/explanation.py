"""Reads the page, and gathers what each step of the reading has to say."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from scrapy.settings import Settings

from crawler import planning
from crawler.explain.notes import LABELS, Note, notes_of
from crawler.explain.preview import ListedPlaces, Preview
from crawler.explain.subject import Subject
from pipelines.errors import TadoruError, UnreadablePageError
from pipelines.harvest.plan import Plan
from pipelines.harvest.rereading import reread_stale_pages
from pipelines.harvest.visit import Visit
from pipelines.page.labelled import labels_of
from pipelines.paths.cache import PathCache
from pipelines.reading.contract import Observation
from pipelines.reading.reader import Reader, Reading
from pipelines.sites import page_key, site_key
from pipelines.store.database import NoStoreError, Store

_ARGUMENTS = ("pairs", "examples", "keep")


@dataclass(frozen=True)
class Explanation:
    subject: Subject
    plan: Plan
    reader: Reader
    reading: Reading
    others: Reading  # of the kinds that are not kept, and of every page type
    visit: Visit | None  # None with no store

    @property
    def records(self) -> list[Observation]:
        return [each for each in self.reading.observations if each.confidence >= self.plan.min_confidence]

    @property
    def withheld(self) -> list[Observation]:
        return [each for each in self.reading.observations if each.confidence < self.plan.min_confidence]

    def reading_of(self, name: str) -> Reading:
        return self.reading if name in self.reading.keep else self.others

    def notes(self) -> Iterator[Note]:
        """A kind that is not kept shows its anchors too, if the page is of its type."""
        unkept = {name: each for name, each in self.others.extractions.items() if name in self.others.types}
        extractions = unkept | self.reading.extractions
        for value in labels_of(self.subject.page).values if extractions else ():
            if value.fields:
                yield Note(LABELS, f"{value.label.text}: {value.text}", [", ".join(sorted(value.fields))])
        for extraction in extractions.values():
            yield from notes_of(extraction, self.plan.min_confidence)


def open_if_present(database_url: str) -> Store | None:
    """A database that would first have to be created or upgraded counts as no store."""
    try:
        return Store(database_url, create=False, upgrade=False)
    except NoStoreError:
        return None


def make_plan(arguments: Mapping[str, str], settings: Settings, store: Store | None) -> Plan:
    for name in arguments:
        if name not in _ARGUMENTS:
            raise TadoruError(f"explain has no argument '{name}': it takes {', '.join(_ARGUMENTS)}")
    types = planning.page_types(settings)
    keep = planning.kept_types(arguments.get("keep"), types)
    named = planning.named_pairs(arguments), planning.named_examples(arguments, types)
    pairs, examples = planning.with_defaults(*named, store)
    paths, least = planning.path_options(settings), planning.min_confidence(settings)
    return Plan("explain", "", (), keep, pairs, types, paths, min_confidence=least, examples=examples)


def explain(subject: Subject, plan: Plan, store: Store | None) -> Explanation:
    page, site, reader = subject.page, site_key(subject.page.url), Reader(plan.types, plan.paths)
    visit = Preview(store, plan, reader, site) if store else None
    path_cache = visit.path_cache if visit else PathCache()
    if visit:
        # A new pair or type file changes what the site's other pages teach this one.
        deque(reread_stale_pages(visit), maxlen=0)  # for what they teach; nothing is saved
    try:
        if visit:
            reading = visit.score_types(page)
        else:
            own = [each for each in plan.examples.get(site, ()) if page_key(each.url) == page_key(page.url)]
            reading = reader.score_types(page, plan.keep, ListedPlaces(plan.pairs), examples=own)
        reader.complete(reading, path_cache)
        others = reader.complete(reader.score_types(page, plan.types, reading.known, page.region_hint), path_cache)
    except UnreadablePageError as error:
        raise TadoruError(f"a crawl skips {page.url}: {error}") from None
    return Explanation(subject, plan, reader, reading, others, visit)
