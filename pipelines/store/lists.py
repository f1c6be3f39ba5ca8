"""Lists: which entries a run's feeds are made of, and what ends when no list has its site any more."""

from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, literal, select

from pipelines.store.merging import end_entries_without_pages
from pipelines.store.pages import delete_pages
from pipelines.store.pairs import save_harvest
from pipelines.store.queries import among, upsert
from pipelines.store.schema import entries, listings, lists, pages, paths, positions, readers, records, visits
from pipelines.text import digest


class Origin(StrEnum):
    FILE = "file"  # or the imported list. It keeps its name when it is edited, so a site can leave it.
    URLS = "urls"
    ARCHIVE = "archive"


class SiteList(NamedTuple):
    name: str
    origin: Origin
    kinds: tuple[str, ...]
    skipped_sites: Collection[str] = ()

    @property
    def id(self) -> str:
        return digest(self.name, self.origin, *self.kinds)


def take_up_list(connection: Connection, site_list: SiteList, run_id: str, now: float, unchecked_before: float) -> None:
    """As a run begins: its sites are now the list's, and those that no list wants any more end."""
    row = {"id": site_list.id, "name": site_list.name, "origin": str(site_list.origin)}
    upsert(connection, lists, [row | {"used_at": now, "passed_over_at": None}])
    if site_list.origin == Origin.ARCHIVE:
        return
    sites = select(visits.c.site).where(visits.c.run_id == run_id)
    same_name = listings.c.list_id.in_(select(lists.c.id).where(lists.c.name == site_list.name))
    spared = select(pages.c.site).where(among(pages.c.site, site_list.skipped_sites), pages.c.seen >= unchecked_before)
    has_left = ~sites.where(visits.c.site == listings.c.site).exists() & listings.c.site.not_in(spared)
    _unlist(connection, same_name & has_left, [Origin.FILE], now)
    _end_unused_lists(connection, site_list, now, unchecked_before)
    # What is known of a new site belongs in the feed even if this run is stopped before it gets there.
    is_new = ~exists().where(listings.c.list_id == site_list.id, listings.c.site == visits.c.site)
    known = select(literal(site_list.id), entries.c.site, entries.c.id).where(records.c.id == entries.c.record_id)
    known = known.where(entries.c.site.in_(sites.where(is_new)), records.c.kind.in_(site_list.kinds))
    connection.execute(listings.insert().from_select(["list_id", "site", "entry_id"], known))


def list_entries(connection: Connection, list_id: str, site: str, entry_ids: set[str]) -> None:
    """Make these the entries that the list has of the site."""
    of_site = listings.c.list_id == list_id, listings.c.site == site
    earlier = set(connection.scalars(select(listings.c.entry_id).where(*of_site)))
    connection.execute(listings.delete().where(*of_site, among(listings.c.entry_id, earlier - entry_ids)))
    added = sorted(entry_ids - earlier)  # in the order of the index
    upsert(connection, listings, ({"list_id": list_id, "site": site, "entry_id": id_} for id_ in added))


def is_listed(connection: Connection, site: str, origins: Collection[Origin], but: str = "") -> bool:
    """Whether a list of these origins, other than the one named `but`, has entries of the site."""
    has_site = exists().where(listings.c.list_id == lists.c.id, listings.c.site == site)
    return bool(connection.scalar(select(lists.c.id).where(lists.c.origin.in_(origins), lists.c.name != but, has_site)))


def _end_unused_lists(connection: Connection, running: SiteList, now: float, before: float) -> None:
    """It takes two runs that far apart, so that one with a wrong clock ends nothing. A run by hand ends no file's."""
    others = lists.update().where(lists.c.id != running.id, lists.c.passed_over_at.is_(None))
    connection.execute(others.values(passed_over_at=now))
    is_unused = lists.c.used_at < before, lists.c.passed_over_at < before
    unused = select(lists.c.id).where(lists.c.origin.in_({Origin.URLS, running.origin}), *is_unused)
    _unlist(connection, listings.c.list_id.in_(unused), [Origin.FILE, Origin.URLS], now)
    by_hand = readers.c.list_id.in_(unused.where(lists.c.origin == Origin.URLS))
    connection.execute(positions.delete().where(positions.c.reader_id.in_(select(readers.c.id).where(by_hand))))
    connection.execute(readers.delete().where(by_hand))


def _unlist(connection: Connection, condition: ColumnElement[bool], kept_by: Collection[Origin], now: float) -> None:
    sites = connection.scalars(select(listings.c.site).distinct().where(condition)).all()
    connection.execute(listings.delete().where(condition))
    for site in sites:
        if not is_listed(connection, site, kept_by):
            delete_pages(connection, pages.c.site == site)
            connection.execute(paths.delete().where(paths.c.site == site))
            save_harvest(connection, site, ())
            end_entries_without_pages(connection, site, now)
