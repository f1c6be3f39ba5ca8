"""Leases: one worker holds a host at a time, whichever run it works for."""

import os
import secrets
import socket
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import Connection, Double, cast, func, select

from pipelines.sites import Seed, Site
from pipelines.store.queries import upsert
from pipelines.store.schema import AnyRow, leases, visits

LEASE_SECONDS = 90  # longer than a worker waits for a restarting database


def _machine() -> str:
    """A name shared only by processes that see each other's ids, which two containers of one host do not."""
    namespace = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()} {namespace.stat().st_ino if namespace.exists() else ''}"


@dataclass(frozen=True)
class Worker:
    run_id: str
    lease_seconds: float = LEASE_SECONDS
    id: str = field(default_factory=lambda: secrets.token_hex(8))


def lease_sites(connection: Connection, worker: Worker, most_hosts: int) -> list[Site]:
    """Take hosts that nobody holds, and give every waiting site of the run that is on them."""
    _free_abandoned(connection)
    waiting = (visits.c.run_id == worker.run_id, visits.c.ended_at.is_(None))
    free = select(visits.c.host).where(*waiting, visits.c.host.not_in(select(leases.c.host)))
    hosts = set(connection.scalars(free.order_by(visits.c.ordinal).limit(most_hosts).with_for_update(skip_locked=True)))
    claim(connection, worker, hosts)
    # Every host held, not only the new ones: a claim may have been committed as the connection dropped.
    held = select(leases.c.host).where(leases.c.worker == worker.id)
    rows = connection.execute(select(visits).where(*waiting, visits.c.host.in_(held)).order_by(visits.c.ordinal))
    return [Site(row.site, tuple(Seed.from_json(seed) for seed in row.seeds)) for row in rows]


def lease_host(connection: Connection, worker: Worker, host: str) -> bool:
    """Take one host if it is free, and tell whether the worker holds it."""
    _free_abandoned(connection)
    claim(connection, worker, [host])
    return bool(still_held(connection, worker, [host]))


def claim(connection: Connection, worker: Worker, hosts: Collection[str]) -> None:
    """Take those of the hosts that are free."""
    holder = {"run_id": worker.run_id, "worker": worker.id, "machine": _machine(), "pid": os.getpid()}
    holder |= {"expires_at": _now(connection) + worker.lease_seconds}
    upsert(connection, leases, [{"host": host, **holder} for host in sorted(hosts)], replace=())


def renew(connection: Connection, worker: Worker) -> set[str]:
    """Extend the worker's leases, and give the hosts that it still holds."""
    mine = leases.update().where(leases.c.worker == worker.id).returning(leases.c.host)
    return set(connection.scalars(mine.values(expires_at=_now(connection) + worker.lease_seconds)))


def still_held(connection: Connection, worker: Worker, hosts: Collection[str]) -> set[str]:
    """Those of the hosts that the worker holds. Nobody can take them before this transaction ends."""
    mine = select(leases.c.host).where(leases.c.worker == worker.id, leases.c.host.in_(hosts))
    return set(connection.scalars(mine.with_for_update(read=True, key_share=True)))


def release_if_done(connection: Connection, worker: Worker, host: str) -> None:
    waiting = select(visits).where(visits.c.run_id == worker.run_id, visits.c.host == host, visits.c.ended_at.is_(None))
    connection.execute(leases.delete().where(leases.c.host == host, leases.c.worker == worker.id, ~waiting.exists()))


def release_all(connection: Connection, worker: Worker) -> None:
    connection.execute(leases.delete().where(leases.c.worker == worker.id))


def is_being_worked(connection: Connection, run_id: str) -> bool:
    now = _now(connection)
    rows = connection.execute(select(leases).where(leases.c.run_id == run_id)).all()
    return any(row.expires_at > now and not _has_died(row) for row in rows)


def _free_abandoned(connection: Connection) -> None:
    holders = connection.execute(select(leases.c.worker, leases.c.machine, leases.c.pid).distinct())
    dead = [holder.worker for holder in holders if _has_died(holder)]
    abandoned = select(leases.c.host).where((leases.c.expires_at < _now(connection)) | leases.c.worker.in_(dead))
    connection.execute(leases.delete().where(leases.c.host.in_(abandoned.with_for_update(skip_locked=True))))


def _has_died(holder: AnyRow) -> bool:
    if holder.machine != _machine() or os.name != "posix":
        return False
    try:
        os.kill(holder.pid, 0)
    except OSError as error:  # or it is another user's
        return isinstance(error, ProcessLookupError)
    return False


def _now(connection: Connection) -> float:
    """The database's clock, since those of several machines differ."""
    if connection.dialect.name == "sqlite":
        return time.time()
    return float(connection.execute(select(cast(func.extract("epoch", func.clock_timestamp()), Double))).scalar_one())
