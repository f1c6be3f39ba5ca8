"""One feed of a run, from its first row until it is known to be in place."""

import asyncio
from collections.abc import Iterator

from pipelines.errors import TadoruError
from pipelines.harvest.plan import Plan
from pipelines.store import leases
from pipelines.store.database import Store
from pipelines.store.readers import FeedReader, Position, move_reader, open_reader, select_feed
from pipelines.store.records import STATED, Record, flatten

_LONGEST_SECONDS = 900  # after this, a worker on another machine that is still writing counts as dead


class Delivery:
    """A reader has one at a time, so overlapping runs cannot both report a change."""

    def __init__(self, store: Store, plan: Plan, reader: FeedReader) -> None:
        self._store, self._plan, self._reader = store, plan, reader
        self._worker = leases.Worker(reader.run.id, _LONGEST_SECONDS)
        self._told: dict[str, Position] = {}

    async def begin(self) -> bool:
        """Wait for the reader. False when another worker has already given it this run's changes."""
        while not self._store.write(leases.lease_host, self._worker, f"reader {self._reader.id}"):
            if self._store.is_stopping:
                raise TadoruError("stopped while another run was writing the feed")
            await asyncio.sleep(0.1)
        return self._store.write(open_reader, self._reader) or not self._reader.only_changes

    def rows(self) -> Iterator[Record]:
        """An archive is history, so its feed keeps what has expired or was called off."""
        statuses = ("current",) if self._plan.is_live else ("current", "expired", *STATED)
        with self._store.reading() as connection:
            for row in select_feed(connection, self._reader, statuses, self._plan.min_confidence):
                if row["is_news"]:
                    self._told[row["id"]] = row["id"], row["version"], row["status"], row["change"]
                if self._reader.only_changes or row["status"] in statuses:
                    yield flatten(row)

    def retract(self, record_id: str) -> None:
        """A record that did not reach the feed is news again next time."""
        self._told.pop(record_id, None)

    def end(self, *, is_in_place: bool, is_finished: bool) -> None:
        if is_in_place:
            self._store.write(move_reader, self._reader, self._told.values(), is_finished=is_finished)
        self._store.write(leases.release_all, self._worker)
