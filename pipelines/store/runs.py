"""A run's identity and outcome."""

import secrets
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import orjson
from sqlalchemy import Connection, func, select

from pipelines.errors import TadoruError
from pipelines.sites import Site
from pipelines.store.leases import is_being_worked
from pipelines.store.queries import upsert
from pipelines.store.schema import AnyRow, runs, visits
from pipelines.text import digest

JOIN_WITHIN_SECONDS = 12 * 3600
NEWEST_FIRST = (runs.c.number.desc(), runs.c.started_at.desc())


@dataclass(frozen=True)
class Run:
    id: str
    spider: str
    started_at: float
    baseline: float
    list_id: str = ""
    joined: bool = False
    was_finished: bool = False  # it was named, and had nothing left to do


def begin_run(
    connection: Connection,
    spider: str,
    sites: Sequence[Site],
    arguments: Mapping[str, Any],
    name: str | None = None,
    list_id: str = "",
    settings: Mapping[str, Any] | None = None,
) -> Run:
    """Join the named run, or a recent unfinished one with the same sites and arguments; otherwise start one."""
    seeds = {site.key: [asdict(seed) for seed in site.seeds] for site in sites}
    signature = digest(orjson.dumps([spider, seeds, arguments], option=orjson.OPT_SORT_KEYS))
    now = time.time()
    if row := _joinable(connection, signature, name, within=JOIN_WITHIN_SECONDS if sites else 0):
        if row.finished_at is None:
            connection.execute(runs.update().where(runs.c.id == row.id).values(outcome="running"))
        return replace(load_run(connection, row.id), joined=True, was_finished=bool(row.finished_at))
    finished = select(func.max(runs.c.finished_at)).where(runs.c.outcome == "finished", runs.c.finished_at <= now)
    baseline = connection.scalar(finished.where(runs.c.list_id == list_id)) or connection.scalar(finished) or 0.0
    run_id = name or f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
    number = (connection.scalar(select(func.max(runs.c.number))) or 0) + 1
    values = {"id": run_id, "spider": spider, "started_at": now, "baseline": baseline, "list_id": list_id}
    values |= {"number": number, "signature": signature, "arguments": arguments, "outcome": "running"}
    connection.execute(runs.insert().values(settings=settings, **values))
    waiting = ({"run_id": run_id, "site": site.key, "host": site.host, "seeds": seeds[site.key]} for site in sites)
    upsert(connection, visits, (visit | {"ordinal": ordinal} for ordinal, visit in enumerate(waiting)))
    return load_run(connection, run_id)


def _joinable(connection: Connection, signature: str, name: str | None, within: float) -> AnyRow | None:
    if not name:
        last = connection.execute(select(runs).where(runs.c.signature == signature).order_by(*NEWEST_FIRST)).first()
        return last if last and last.finished_at is None and abs(time.time() - last.started_at) < within else None
    row = connection.execute(select(runs).where(runs.c.id == name)).first()
    if row and row.signature != signature:
        raise TadoruError(f"run '{name}' was begun with other sites or arguments: give this one another name")
    return row


def claim_site(connection: Connection, run_id: str, site: Site) -> bool:
    """Add a site of an archive to the run, unless another worker has. The caller holds the store's lock."""
    if connection.scalar(select(visits.c.site).where(visits.c.run_id == run_id, visits.c.site == site.key)):
        return False
    connection.execute(visits.insert().values(run_id=run_id, site=site.key, host=site.host))
    return True


def load_run(connection: Connection, run_id: str) -> Run:
    row = connection.execute(select(runs).where(runs.c.id == run_id)).one()
    return Run(row.id, row.spider, row.started_at, row.baseline, row.list_id)


def count_sites(connection: Connection, run_id: str) -> tuple[int, int]:
    """How many of a run's sites have ended, and how many it has."""
    counted = select(func.count(visits.c.ended_at), func.count()).where(visits.c.run_id == run_id)
    ended, total = connection.execute(counted).one()
    return ended, total


def leave_run(connection: Connection, run_id: str, *, input_was_read: bool = True) -> str:
    """Store the run's counts and outcome as a worker leaves it, and give the outcome."""
    run = connection.execute(select(runs).where(runs.c.id == run_id)).one()
    if run.finished_at:
        return str(run.outcome)
    counts: Counter[str] = Counter()
    for visit in connection.execute(select(visits).where(visits.c.run_id == run_id)):
        counts.update(sites=1, undone=visit.ended_at is None)
        counts.update({name: getattr(visit, name) or 0 for name in ("pages", "records", "new", "gone", "held")})
    finished_at = None
    if counts["undone"] or not input_was_read:
        outcome = "running" if is_being_worked(connection, run_id) else "interrupted"
    else:
        outcome, finished_at = "finished" if counts["pages"] else "failed", time.time()
    values = {"outcome": outcome, "finished_at": finished_at, "counts": dict(counts)}
    connection.execute(runs.update().where(runs.c.id == run_id).values(values))
    return outcome


def true_outcome(connection: Connection, run: AnyRow) -> str:
    """A killed run could not store its outcome: it is `crashed` when no live worker holds any of its sites."""
    abandoned = run.outcome == "running" and not is_being_worked(connection, run.id)
    return "crashed" if abandoned else str(run.outcome)
