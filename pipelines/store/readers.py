"""Readers of feeds. A feed's changes are where the store differs from what its reader was last told.

No time is compared, and a position moves only once the feed is in place, so no clock or fault hides a change.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection, case, exists, func, literal, select

from pipelines.store.queries import stream, upsert
from pipelines.store.records import FOR_FLATTEN, IN_ORDER, is_in_list, status
from pipelines.store.runs import Run
from pipelines.store.schema import entries, positions, readers, records, visits
from pipelines.text import digest

_BEFORE_READERS = "0001"  # what the feeds of a store of that format had told
_POSITION = ("record_id", "version", "status", "change")

Position = tuple[str, str, str, str]


class FeedReader(NamedTuple):
    run: Run
    only_changes: bool
    has_feed: bool  # a run that writes none takes no change away from one that does
    target: str | None  # a digest of where the feeds go

    @property
    def id(self) -> str:
        return digest(self.run.list_id, repr((self.only_changes, self.has_feed)))


def open_reader(connection: Connection, reader: FeedReader) -> bool:
    """Whether the reader has still to be told of this run.

    A new one goes on from what was written to the same place, as when a list is renamed or given another URL.
    """
    if known := connection.execute(select(readers).where(readers.c.id == reader.id)).first():
        return bool(known.finished_run != reader.run.id)
    is_alike = (readers.c.only_changes == reader.only_changes) | (readers.c.list_id == reader.run.list_id)
    before = select(readers.c.id).where(readers.c.target == (reader.target or ""), is_alike)
    visited = entries.c.site.in_(select(visits.c.site).where(visits.c.run_id == reader.run.id))
    was_there = func.coalesce(records.c.merged_into, records.c.id).in_(select(entries.c.record_id).where(visited))
    own = select(records.c.id).where(is_in_list(reader.run.list_id) | (records.c.gone_at.is_not(None) & was_there))
    already = positions.alias()
    is_taken = exists().where(already.c.reader_id == reader.id, already.c.record_id == positions.c.record_id)
    for other in [*connection.scalars(before.order_by(readers.c.finished_run.desc())), _BEFORE_READERS]:
        told = select(literal(reader.id), *positions.c["record_id", "version", "status"])
        told = told.where(positions.c.reader_id == other, positions.c.record_id.in_(own), ~is_taken)
        connection.execute(positions.insert().from_select(["reader_id", "record_id", "version", "status"], told))
    upsert(connection, readers, [{"id": reader.id, "list_id": reader.run.list_id, "only_changes": reader.only_changes}])
    return True


def select_feed(
    connection: Connection, reader: FeedReader, statuses: Collection[str], min_confidence: float
) -> Iterator[dict[str, Any]]:
    """The list's records of these statuses, and all that `is_news` to the reader, as rows for `flatten`."""
    now = status(is_in_list(reader.run.list_id) & (records.c.confidence >= min_confidence))
    told = positions.c
    is_new = told.record_id.is_(None)
    differs = (told.status != now) | ((told.version != records.c.version) & (told.status != "gone"))
    is_news = case((is_new, now.in_(statuses)), else_=differs)
    # Every worker of a run writes the same snapshot, whichever of them was first.
    before = case((told.run_id == reader.run.id, told.change), else_="unchanged")
    change = case((is_new, "new"), (~differs, before), (now == "gone", "gone"), else_="changed")
    labels = now.label("status"), change.label("change"), is_news.label("is_news")
    query = select(*FOR_FLATTEN, records.c.version, *labels)
    query = query.outerjoin(positions, (told.record_id == records.c.id) & (told.reader_id == reader.id))
    is_wanted = is_news if reader.only_changes else now.in_(statuses) | is_news
    return stream(connection, query.where(is_wanted).order_by(*IN_ORDER))


def move_reader(connection: Connection, reader: FeedReader, told: Iterable[Position], *, is_finished: bool) -> None:
    common = {"reader_id": reader.id, "run_id": reader.run.id}
    upsert(connection, positions, (common | dict(zip(_POSITION, position, strict=True)) for position in told))
    finished = {"finished_run": reader.run.id} if is_finished else {}
    connection.execute(readers.update().where(readers.c.id == reader.id).values(target=reader.target, **finished))
