"""The queries of a merge. They touch one site's entries and the blocks that those share, never the whole store."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, select

from pipelines.merge.claim import Claim
from pipelines.merge.entries import Entry, SiteChanges, State
from pipelines.merge.expiry import expires_at, regions_of
from pipelines.merge.records import merge_records
from pipelines.store.database import chunks, update_by_id, upsert
from pipelines.store.schema import AnyRow, entries, records


def site_entries(connection: Connection, site: str) -> list[Entry]:
    return _load_entries(connection, entries.c.site == site)


def apply_changes(connection: Connection, site: str, changes: SiteChanges, now: float) -> None:
    """Store a site's entries, and merge again the records that they belong to."""
    elsewhere = {
        entry.id: entry
        for blocks in chunks(changes.blocks)
        for entry in _load_entries(connection, entries.c.block.in_(blocks))
    }
    own = [*changes.changed, *(entry for entry in changes.confirmed if entry.id in elsewhere)]
    affected = list((elsewhere | {entry.id: entry for entry in own}).values())
    earlier = _load_records(connection, {entry.record_id for entry in affected if entry.record_id})
    ages = {record_id: row.created_at for record_id, row in earlier.items()}
    merged = merge_records(affected, ages, site, lambda ids: _load_records(connection, ids).keys())

    stored = dict.fromkeys([*changes.changed, *changes.confirmed, *merged.reassigned])
    upsert(connection, entries, [_entry_row(entry) for entry in stored])
    upsert(
        connection, records, [_record_row(id_, claim, earlier.get(id_), now) for id_, claim in merged.current.items()]
    )
    newly_gone = [record_id for record_id in merged.gone if earlier[record_id].gone_at is None]
    update_by_id(connection, records, {record_id: {"gone_at": now, "changed_at": now} for record_id in newly_gone})
    for ids in chunks(merged.absorbed):
        connection.execute(records.delete().where(records.c.id.in_(ids)))
    for ids in chunks(entry.id for entry in merged.forgotten):
        connection.execute(entries.delete().where(entries.c.id.in_(ids)))
    _confirm(connection, changes.confirmed)


def count_new(connection: Connection, site: str, since: float) -> int:
    listed = select(entries.c.record_id).where(entries.c.site == site)
    return len(
        connection.scalars(select(records.c.id).where(records.c.id.in_(listed), records.c.created_at > since)).all()
    )


def prune_gone(connection: Connection, before: float) -> None:
    long_gone = records.c.gone_at < before
    connection.execute(entries.delete().where(entries.c.record_id.in_(select(records.c.id).where(long_gone))))
    connection.execute(records.delete().where(long_gone))


def _confirm(connection: Connection, confirmed: Iterable[Entry]) -> None:
    if seen := [{"record": entry.record_id, "seen": entry.claim.last_seen} for entry in confirmed]:
        older = records.update().where(records.c.id == bindparam("record"), records.c.last_seen < bindparam("seen"))
        connection.execute(older.values(last_seen=bindparam("seen")), seen)


def _load_entries(connection: Connection, condition: ColumnElement[bool]) -> list[Entry]:
    return [
        Entry(row.id, Claim(**row.data), row.checked_at, State(row.state), row.held_by, row.record_id)
        for row in connection.execute(select(entries).where(condition))
    ]


def _load_records(connection: Connection, record_ids: Collection[str]) -> Mapping[str, AnyRow]:
    known = select(*records.c["id", "fields", "first_seen", "created_at", "changed_at", "gone_at"])
    return {row.id: row for ids in chunks(record_ids) for row in connection.execute(known.where(records.c.id.in_(ids)))}


def _entry_row(entry: Entry) -> dict[str, Any]:
    return {
        "id": entry.id,
        "site": entry.claim.site,
        "block": entry.block,
        "record_id": entry.record_id,
        "state": str(entry.state),
        "held_by": entry.held_by,
        "checked_at": entry.checked_at,
        "data": entry.claim.to_json(),
    }


def _record_row(record_id: str, claim: Claim, earlier: AnyRow | None, now: float) -> dict[str, Any]:
    regions = regions_of(claim)
    is_unchanged = earlier is not None and earlier.fields == claim.fields and earlier.gone_at is None
    return {
        "id": record_id,
        **{name: getattr(claim, name) for name in ("kind", "fields", "url", "sources", "method", "confidence")},
        "regions": f"|{'|'.join(regions)}|" if regions else None,
        "month": claim.fields.get("month"),
        "category": claim.fields.get("category"),
        "first_seen": min(claim.first_seen, earlier.first_seen) if earlier else claim.first_seen,
        "last_seen": claim.last_seen,
        "created_at": earlier.created_at if earlier else now,
        "changed_at": earlier.changed_at if earlier and is_unchanged else now,
        "expires_at": expires_at(claim),
        "gone_at": None,
    }
