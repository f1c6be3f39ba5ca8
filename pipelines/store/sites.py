"""What the store keeps for each site: its visits, what the frontier learned, and its paths."""

import time
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, select

from pipelines.paths.learned import LearnedPath
from pipelines.sites import Ending, Seed, Site
from pipelines.store.queries import upsert
from pipelines.store.runs import NEWEST_FIRST
from pipelines.store.schema import AnyRow, entries, pages, paths, runs, sites, visits


def stored_sites(connection: Connection) -> list[Site]:
    """Every site that has pages."""
    keys = connection.scalars(select(pages.c.site).distinct().order_by(pages.c.site)).all()
    return [with_last_seeds(connection, key) for key in keys]


def with_last_seeds(connection: Connection, site: str) -> Site:
    """A site with the seeds of its last live visit, whose region hint and `keep` still hold for its stored pages."""
    live = select(visits.c.seeds).where(visits.c.site == site, visits.c.ordinal.is_not(None), visits.c.ended_at > 0)
    seeds = connection.scalar(live.join(runs, runs.c.id == visits.c.run_id).order_by(*NEWEST_FIRST).limit(1)) or ()
    return Site(site, tuple(map(Seed.from_json, seeds)))


def last_visit(connection: Connection, site: str) -> AnyRow | None:
    """With how its run read pages."""
    ended = select(visits, *runs.c["spider", "arguments", "settings"]).join(runs, runs.c.id == visits.c.run_id)
    return connection.execute(ended.where(visits.c.site == site, visits.c.ended_at > 0).order_by(*NEWEST_FIRST)).first()


def moved_sites(connection: Connection) -> list[str]:
    """The sites whose seed has led elsewhere, and that still have entries."""
    has_entries = select(entries.c.id).where(entries.c.site == visits.c.site, entries.c.state != "gone").exists()
    return list(connection.scalars(select(visits.c.site).distinct().where(visits.c.moved_to.is_not(None), has_entries)))


def load_lessons(connection: Connection, site: str) -> dict[str, Any]:
    return connection.scalar(select(sites.c.lessons).where(sites.c.site == site)) or {}


def ended_visit(connection: Connection, run_id: str, site: str) -> AnyRow | None:
    ended = select(visits).where(visits.c.run_id == run_id, visits.c.site == site, visits.c.ended_at.is_not(None))
    return connection.execute(ended).first()


def end_visit(connection: Connection, run_id: str, site: Site, ending: Ending, result: Mapping[str, Any]) -> None:
    visit = {"run_id": run_id, "site": site.key, "host": site.host, "ended_at": time.time()}
    stop = {"stop_reason": str(ending.reason), "detail": ending.detail, "moved_to": ending.moved_to}
    upsert(connection, visits, [{**visit, **stop, **result}])
    if ending.lessons:
        upsert(connection, sites, [{"site": site.key, "lessons": ending.lessons}])


def save_paths(connection: Connection, site: str, learned: Iterable[tuple[str, LearnedPath]]) -> None:
    """`learned` pairs each path with its kind of record."""
    connection.execute(paths.delete().where(paths.c.site == site))
    upsert(connection, paths, ({"site": site, "kind": kind, **path._asdict()} for kind, path in learned))
