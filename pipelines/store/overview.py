"""Read-only views over sites and runs, for the operator's tools."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, func, select, true

from pipelines.store.runs import NEWEST_FIRST, count_sites, true_outcome
from pipelines.store.schema import pages, paths, records, runs, visits


class RunState(NamedTuple):
    id: str
    spider: str
    started_at: float
    outcome: str
    sites_ended: int
    sites: int
    counts: dict[str, int]


def recent_runs(connection: Connection, limit: int) -> list[RunState]:
    """The newest first, each with its true outcome."""
    rows = connection.execute(select(runs).order_by(*NEWEST_FIRST).limit(limit)).all()
    return [
        RunState(
            *(run.id, run.spider, run.started_at, true_outcome(connection, run)),
            *count_sites(connection, run.id),
            run.counts or {},
        )
        for run in rows
    ]


def last_changes(connection: Connection) -> float | None:
    """The `since` that gives what the newest run changed. None when no run came before it."""
    newest = connection.scalars(select(runs.c.started_at).order_by(*NEWEST_FIRST).limit(2)).all()
    return newest[0] if len(newest) == 2 else None


def recent_visits(connection: Connection, limit: int) -> dict[str, list[Row[Any]]]:
    """Each site's last ended visits, oldest first, with their run's `spider`. A site only waiting for one has none."""
    age = func.row_number().over(partition_by=visits.c.site, order_by=(runs.c.number.desc(), visits.c.ended_at.desc()))
    ended = select(visits, runs.c.spider, age.label("age")).join(runs, runs.c.id == visits.c.run_id)
    aged = ended.where(visits.c.ended_at.is_not(None)).subquery()
    histories: dict[str, list[Row[Any]]] = {site: [] for site in visited_sites(connection)}
    for visit in connection.execute(select(aged).where(aged.c.age <= limit).order_by(aged.c.age.desc())):
        histories.setdefault(visit.site, []).append(visit)
    return histories


def visited_sites(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(visits.c.site).distinct()))


def busiest_paths(connection: Connection, per_site: int) -> dict[str, list[Row[Any]]]:
    """Each site's paths with the most hits. `total` is how many the site has."""
    rank = func.row_number().over(partition_by=paths.c.site, order_by=(paths.c.hits.desc(), paths.c.path))
    ranked = select(paths, rank.label("rank"), func.count().over(partition_by=paths.c.site).label("total")).subquery()
    busiest = defaultdict(list)
    for path in connection.execute(select(ranked).where(ranked.c.rank <= per_site).order_by(ranked.c.rank)):
        busiest[path.site].append(path)
    return dict(busiest)


def linking_pages(connection: Connection) -> Iterator[Row[Any]]:
    query = select(*pages.c["site", "url", "types", "records", "outside_links"]).order_by(pages.c.id)
    return (page for page in connection.execute(query.execution_options(yield_per=1000)) if page.outside_links)


def stored_fields(connection: Connection, kinds: Collection[str] = ()) -> list[Row[str, str]]:
    """Each kind with each field that its records have, since the files that added some may no longer be at hand."""
    field = func.json_each(records.c.fields).table_valued("key")
    query = select(records.c.kind, field.c.key).distinct().join_from(records, field, true())
    return sorted(
        connection.execute(query.where(records.c.kind.in_(kinds)) if kinds else query), key=lambda row: row[1]
    )


def stored_kinds(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(records.c.kind).distinct()))
