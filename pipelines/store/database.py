"""Connections and transactions."""

import logging
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import orjson
from sqlalchemy import URL, Connection, create_engine, event, exc, func, make_url, select

from pipelines.errors import TadoruError
from pipelines.store.migrate import migrate, stored_revision
from pipelines.store.queries import to_json
from pipelines.store.schema import REVISION

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

RECONNECT_SECONDS = 60
_LOCK_WAIT_SECONDS = 600  # for another process's transaction, such as the import of a million pairs
_LOCK_TURN_SECONDS = 3  # a wait is made of such turns, so that a signal can end it
_LOCK_NOT_AVAILABLE = "55P03"
_ADVISORY_LOCK = 0x7AD0
_POSTGRESQL_OPTIONS = {"connect_timeout": 10, "keepalives_idle": 15, "keepalives_interval": 5, "keepalives_count": 3}


class NoStoreError(TadoruError):
    """Nothing has been stored there yet."""


class Store:
    """Queries are functions that take a connection; `read`, `write` and `write_alone` run one as a transaction."""

    is_stopping = False  # set for the whole process by a signal: no store waits any longer

    def __init__(self, database_url: str, *, create: bool = True, upgrade: bool = True) -> None:
        url = _parse(database_url)
        self.is_sqlite = url.drivername == "sqlite"
        without_secrets = url.difference_update_query(["password", "sslpassword"]).render_as_string(hide_password=True)
        self.name = str(Path(url.database or "").resolve()) if self.is_sqlite else without_secrets
        absent = NoStoreError(f"there is no store at {self.name}: run a crawl first, or set DATABASE_URL")
        if self.is_sqlite and not create and not Path(self.name).exists():
            raise absent
        self.engine = create_engine(
            url if self.is_sqlite else url.set(drivername="postgresql+psycopg"),
            connect_args={"timeout": _LOCK_TURN_SECONDS} if self.is_sqlite else _POSTGRESQL_OPTIONS,
            json_serializer=to_json,
            json_deserializer=orjson.loads,
            hide_parameters=True,
        )
        event.listen(self.engine, "connect", _configure_sqlite if self.is_sqlite else _configure_postgresql)
        if not self.is_sqlite:
            with self._reporting_faults():
                self.engine.connect().close()  # a server that cannot be reached at the start is not waited for
        if (revision := self.read(stored_revision)) != REVISION:
            if not (upgrade if revision else create):
                self.close()
                raise absent
            self.write_alone(migrate)

    def read(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return self._attempt(lambda connection: query(connection, *args, **kwargs), writes=False)

    def write(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """A dropped connection runs `query` again, so running it twice must do no harm."""
        return self._attempt(lambda connection: query(connection, *args, **kwargs), writes=True)

    def write_alone(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """As `write`, but one at a time across all workers, so that merges can neither deadlock nor leave twins."""
        return self._attempt(lambda connection: query(connection, *args, **kwargs), writes=True, alone=True)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection to stream rows from."""
        with self._reporting_faults(), self._transaction(writes=False) as connection:
            yield connection

    def keep_private(self) -> None:
        """Call this before a password is stored. SQLite gives later journals the mode of the store's file."""
        for suffix in ("", "-wal", "-shm") if self.is_sqlite else ():
            with suppress(FileNotFoundError):
                file = Path(self.name + suffix)
                if file.stat().st_mode & 0o077:
                    file.chmod(0o600)

    def close(self) -> None:
        """The last to close an SQLite store folds its journal back into the one file."""
        self.engine.dispose()

    @contextmanager
    def _transaction(self, *, writes: bool, alone: bool = False) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            if self.is_sqlite and writes:
                # A transaction that began as a reader fails, and does not wait, when another has written.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif alone:
                connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
            yield connection

    def _attempt(self, work: Callable[[Connection], T], *, writes: bool, alone: bool = False) -> T:
        began, lost_at = time.monotonic(), None
        with self._reporting_faults():
            while True:
                try:
                    with self._transaction(writes=writes, alone=alone) as connection:
                        return work(connection)
                except exc.OperationalError as error:
                    is_lost = not self.is_sqlite and (error.connection_invalidated or error.statement is None)
                    if is_lost and lost_at is None:
                        logger.warning("Lost the connection to %s; trying for %d s", self.name, RECONNECT_SECONDS)
                        lost_at = time.monotonic()
                    give_up_at = lost_at + RECONNECT_SECONDS if is_lost and lost_at else began + _LOCK_WAIT_SECONDS
                    if not (is_lost or _is_locked(error)) or self.is_stopping or time.monotonic() > give_up_at:
                        raise
                    time.sleep(0.5 if is_lost else 0.02)  # turning a new file to WAL does not wait by itself

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except exc.DBAPIError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            raise TadoruError(f"cannot use the store {self.name}: {cause}") from error


def _parse(database_url: str) -> URL:
    advice = "DATABASE_URL must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE"
    try:
        url = make_url(database_url)
    except (exc.ArgumentError, ValueError):
        raise TadoruError(advice) from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        if "@" in (url.host or ""):
            raise TadoruError("DATABASE_URL has an @ in its password: write it as %40")
        return url.set(drivername="postgresql")
    if url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise TadoruError(advice)
    return url


def _is_locked(error: exc.OperationalError) -> bool:
    if isinstance(error.orig, sqlite3.Error):
        return error.orig.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
    return getattr(error.orig, "sqlstate", None) == _LOCK_NOT_AVAILABLE


def _configure_postgresql(connection: Any, _: object) -> None:
    connection.execute(f"SET lock_timeout = '{_LOCK_TURN_SECONDS}s'")
    connection.commit()


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")
