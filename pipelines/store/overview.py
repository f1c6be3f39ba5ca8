"""Read-only views over sites and runs, for the operator's tools."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, func, select, true

from pipelines.merge import MIN_CONFIDENCE
from pipelines.store.queries import stream
from pipelines.store.records import STANDING, RecordFilter, count_records
from pipelines.store.review import count_waiting
from pipelines.store.runs import NEWEST_FIRST, count_sites, true_outcome
from pipelines.store.schema import AnyRow, pages, paths, records, runs, visits


class RunState(NamedTuple):
    id: str
    spider: str
    started_at: float
    outcome: str
    counts: dict[str, int]
    sites_ended: int
    sites: int


def recent_runs(connection: Connection, limit: int) -> Iterator[RunState]:
    """The newest first, each with its true outcome."""
    for run in connection.execute(select(runs).order_by(*NEWEST_FIRST).limit(limit)).all():
        outcome = true_outcome(connection, run)
        yield RunState(run.id, run.spider, run.started_at, outcome, run.counts or {}, *count_sites(connection, run.id))


def last_changes(connection: Connection) -> float | None:
    """The `since` that gives what the newest run changed. None when no run came before it."""
    newest = connection.scalars(select(runs.c.started_at).order_by(*NEWEST_FIRST).limit(2)).all()
    return newest[0] if len(newest) == 2 else None


def recent_visits(connection: Connection, limit: int) -> dict[str, list[AnyRow]]:
    """Each site's last ended visits, oldest first, with their run's `spider`. A site only waiting for one has none."""
    age = func.row_number().over(partition_by=visits.c.site, order_by=(runs.c.number.desc(), visits.c.ended_at.desc()))
    ended = select(visits, runs.c.spider, age.label("age")).join(runs, runs.c.id == visits.c.run_id)
    aged = ended.where(visits.c.ended_at.is_not(None)).subquery()
    histories: dict[str, list[AnyRow]] = {site: [] for site in visited_sites(connection)}
    for visit in connection.execute(select(aged).where(aged.c.age <= limit).order_by(aged.c.age.desc())):
        histories.setdefault(visit.site, []).append(visit)
    return histories


def visited_sites(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(visits.c.site).distinct()))


def busiest_paths(connection: Connection, per_site: int) -> defaultdict[str, list[dict[str, Any]]]:
    """Each site's paths with the most hits. `total` is how many the site has."""
    rank = func.row_number().over(partition_by=paths.c.site, order_by=(paths.c.hits.desc(), paths.c.path))
    ranked = select(paths, rank.label("rank"), func.count().over(partition_by=paths.c.site).label("total")).subquery()
    busiest = defaultdict(list)
    for path in stream(connection, select(ranked).where(ranked.c.rank <= per_site).order_by(ranked.c.rank)):
        busiest[path["site"]].append(path)
    return busiest


def linking_pages(connection: Connection) -> Iterator[AnyRow]:
    query = select(*pages.c["site", "url", "types", "records", "outside_links"]).order_by(pages.c.id)
    return (page for page in connection.execute(query.execution_options(yield_per=1000)) if page.outside_links)


def stored_fields(connection: Connection, kinds: Collection[str] = ()) -> list[Row[str, str]]:
    """Each kind with each field that its records have, since the files that added some may no longer be at hand."""
    field = func.json_each(records.c.fields).table_valued("key")
    query = select(records.c.kind, field.c.key).distinct().join_from(records, field, true())
    rows = connection.execute(query.where(records.c.kind.in_(kinds)) if kinds else query)
    return sorted(rows, key=lambda row: row.key)


def stored_kinds(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(records.c.kind).distinct()))


@dataclass(frozen=True)
class RunSummary:
    outcome: str  # running, finished, failed (no page was read), interrupted or crashed
    visits: list[AnyRow]  # `ended_at` is None for a site left undone
    records: Counter[tuple[str, str, str | None]]  # by kind, status and change
    waiting: int  # for review
    paths_learned: int
    paths_shared: int  # those that serve more than one page

    @property
    def pages(self) -> int:
        return sum(visit.pages or 0 for visit in self.visits)

    @property
    def counts(self) -> Counter[str]:
        """Drops and fallbacks, by reason."""
        return sum((Counter(visit.counts or {}) for visit in self.visits), Counter())


def summarize_run(connection: Connection, run_id: str, min_confidence: float = MIN_CONFIDENCE) -> RunSummary:
    run = connection.execute(select(runs).where(runs.c.id == run_id)).one()
    listed = RecordFilter(STANDING, min_confidence=min_confidence, since=run.baseline, list_id=run.list_id)
    in_run = visits.c.run_id == run_id
    counted = select(func.count(), func.count().filter(paths.c.pages > 1))
    learned, shared = connection.execute(counted.where(paths.c.site.in_(select(visits.c.site).where(in_run)))).one()
    every_visit = connection.execute(select(visits).where(in_run).order_by(visits.c.ordinal, visits.c.site)).all()
    found, waiting = count_records(connection, listed), count_waiting(connection, min_confidence, run.list_id)
    return RunSummary(true_outcome(connection, run), list(every_visit), found, waiting, learned, shared)
