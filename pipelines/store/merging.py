"""The queries of a merge. They touch one site's entries and the blocks that those share, never the whole store."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, select

from pipelines.merge import MIN_CONFIDENCE
from pipelines.merge.claim import Claim
from pipelines.merge.corrections import Review, site_template
from pipelines.merge.entries import Entry, SiteChanges, State
from pipelines.merge.expiry import expires_at, regions_of
from pipelines.merge.records import merge_records
from pipelines.store.corrections import apply_corrections, joined_ids
from pipelines.store.queries import among, chunks, upsert
from pipelines.store.schema import AnyRow, corrections, entries, pages, positions, records

# Those that format 0001 did not have.
LATER_FIELDS = (
    *("latitude", "longitude", "hours", "brand", "website", "apply_url"),
    *("end_time", "price", "organizer", "online", "recurrence"),
)
_MOST_FORMER_VALUES = 100


def site_entries(connection: Connection, site: str) -> list[Entry]:
    return _load_entries(connection, entries.c.site == site)


def apply_changes(
    connection: Connection,
    site: str,
    changes: SiteChanges,
    now: float,
    began: float,
    min_confidence: float = MIN_CONFIDENCE,
) -> None:
    """Store a site's entries, and merge again the records that they belong to. `began` is when the run did."""
    affected = _affected_entries(connection, site, changes)
    earlier = _load_records(connection, {entry.record_id for entry in affected if entry.record_id})
    ages = {record_id: (row.withheld_at == 0, row.created_at) for record_id, row in earlier.items()}
    merged = merge_records(affected, site, ages, lambda ids: _load_records(connection, ids))

    reviews, joined = apply_corrections(connection, merged, min_confidence)
    rejoined = [entry for entry in affected if entry.same_as != joined.get(entry.record_id or "")]
    for entry in rejoined:
        entry.same_as = joined.get(entry.record_id or "")

    stored = dict.fromkeys([*changes.changed, *changes.confirmed, *merged.reassigned, *rejoined])
    upsert(connection, entries, map(_entry_row, stored))
    upgraded = {entry.record_id for entry in changes.upgraded}
    rows = (
        _record_row(id_, claim, reviews[id_], earlier.get(id_), now, is_upgraded=id_ in upgraded)
        for id_, claim in merged.current.items()
    )
    upsert(connection, records, rows)
    _end_records(connection, among(records.c.id, [*merged.gone, *merged.absorbed]), now)
    for lost, survivor in merged.absorbed.items():
        leads_there = (records.c.id == lost) | (records.c.merged_into == lost)
        connection.execute(records.update().where(leads_there).values(merged_into=survivor))
        was_never_shown = (records.c.created_at >= began) | (records.c.withheld_at == 0)
        connection.execute(records.delete().where(records.c.id == lost, was_never_shown, ~_is_needed()))
    connection.execute(entries.delete().where(among(entries.c.id, (entry.id for entry in merged.forgotten))))
    older = records.update().where(records.c.id == bindparam("record"), records.c.last_seen < bindparam("seen"))
    for seen in chunks({"record": entry.shown_as, "seen": entry.claim.last_seen} for entry in changes.confirmed):
        connection.execute(older.values(last_seen=bindparam("seen")), seen)


def merge_again(connection: Connection, record_ids: Collection[str], now: float, min_confidence: float) -> None:
    """For records whose corrections, or whose siblings' verdicts, have changed."""
    for ids in chunks(record_ids, 5000):
        changed = _load_entries(connection, among(entries.c.record_id, ids))
        apply_changes(connection, "", SiteChanges(changed), now, now, min_confidence)


def end_entries_without_pages(connection: Connection, site: str, now: float) -> None:
    """For a site that no run visits any more, or whose pages now belong to the site that it moved to."""
    urls = set(connection.scalars(select(pages.c.url).where(pages.c.site == site)))
    ended = [e for e in site_entries(connection, site) if e.state != State.GONE and urls.isdisjoint(e.claim.sources)]
    for entry in ended:
        entry.state = State.GONE
    apply_changes(connection, site, SiteChanges(ended), now, now)


def end_records_without_entries(connection: Connection, now: float) -> None:
    """Only a row deleted by hand leaves such a record."""
    _end_records(connection, ~exists().where(entries.c.record_id == records.c.id), now)


def count_new(connection: Connection, site: str, since: float, now: float) -> int:
    listed = records.c.id.in_(select(entries.c.record_id).where(entries.c.site == site))
    is_new = records.c.created_at > since, records.c.created_at <= now, records.c.withheld_at.is_(None)
    return connection.execute(select(func.count()).where(listed, *is_new)).scalar_one()


def prune_gone(connection: Connection, before: float) -> None:
    long_gone = connection.scalars(select(records.c.id).where(records.c.gone_at < before, ~_is_needed())).all()
    for column in (entries.c.record_id, positions.c.record_id, records.c.id):
        connection.execute(column.table.delete().where(among(column, long_gone)))


def _is_needed() -> ColumnElement[bool]:
    """A record stays until every reader has been told that it went, and for as long as it has a correction."""
    is_known_to_a_reader = exists().where(positions.c.record_id == records.c.id, positions.c.status != "gone")
    return is_known_to_a_reader | exists().where(corrections.c.id == records.c.id)


def _end_records(connection: Connection, condition: ColumnElement[bool], now: float) -> None:
    # With IS NULL, SQLite would go through every standing record by the index of `gone_at`.
    standing = records.update().where(func.coalesce(records.c.gone_at, 0) == 0, condition)
    connection.execute(standing.values(gone_at=now, changed_at=now, sequence=records.c.sequence + 1))


def _affected_entries(connection: Connection, site: str, changes: SiteChanges) -> list[Entry]:
    has_no_record = ~exists().where(records.c.id == entries.c.record_id)  # it was deleted by hand
    bereft = set(connection.scalars(select(entries.c.id).where(entries.c.site == site, has_no_record)))
    changed = [*changes.changed, *(entry for entry in changes.confirmed if entry.id in bereft)]
    blocks = changes.former_blocks.union(entry.block for entry in changes.changed)
    # An upgrade may change how blocks are named, so a record's other entries are also looked for by its id.
    is_near = among(entries.c.block, blocks) | among(entries.c.record_id, {entry.shown_as for entry in changed})
    stored = {entry.id: entry for entry in _load_entries(connection, is_near)}
    joined = joined_ids(connection, {entry.record_id for entry in stored.values() if entry.record_id})
    stored |= {entry.id: entry for entry in _load_entries(connection, among(entries.c.record_id, joined))}
    own = [*changed, *(entry for entry in changes.confirmed if entry.id in stored)]
    return list((stored | {entry.id: entry for entry in own}).values())


def _load_entries(connection: Connection, condition: ColumnElement[bool]) -> list[Entry]:
    return [
        Entry(
            *(row.id, Claim.from_json(row.data), row.missed_since, State(row.state), row.held_by),
            record_id=row.own_id or row.record_id,
            same_as=row.own_id and row.record_id,
        )
        for row in connection.execute(select(entries).where(condition))
    ]


def _load_records(connection: Connection, record_ids: Collection[str]) -> Mapping[str, AnyRow]:
    dates = records.c["first_seen", "last_seen", "created_at", "changed_at", "gone_at", "withheld_at"]
    known = select(*records.c["id", "fields", "former", "method", "version", "sequence"], *dates)
    return {row.id: row for row in connection.execute(known.where(among(records.c.id, record_ids)))}


def _entry_row(entry: Entry) -> dict[str, Any]:
    return {
        "id": entry.id,
        "site": entry.claim.site,
        "block": entry.block,
        "record_id": entry.shown_as,
        "own_id": entry.same_as and entry.record_id,
        "state": str(entry.state),
        "held_by": entry.held_by,
        "missed_since": entry.missed_since,
        "data": entry.claim,
    }


def _record_row(
    record_id: str, claim: Claim, review: Review | None, earlier: AnyRow | None, now: float, *, is_upgraded: bool
) -> dict[str, Any]:
    regions = regions_of(claim)
    stated = ("kind", "fields", "url", "sources", "method", "confidence", "context", "last_seen")
    row = {
        "id": record_id,
        **{name: getattr(claim, name) for name in stated},
        "regions": f"|{'|'.join(regions)}|" if regions else None,
        "month": claim.fields.get("month"),
        "category": claim.fields.get("category"),
        "expires_at": expires_at(claim),
        "first_seen": claim.first_seen,
        "created_at": now,
        "changed_at": now,
        "version": claim.signature,
        "sequence": 0,
        "withheld_at": 0 if claim.is_doubtful else None,
        "gone_at": ((earlier and earlier.gone_at) or now) if review == Review.DROPPED else None,
        "merged_into": None,
        "template": site_template(claim),
        "review": review,
        "former": _former_values(claim, earlier) if earlier else None,
    }
    return row | _history(claim, earlier, row["gone_at"], now, is_upgraded=is_upgraded) if earlier else row


def _former_values(claim: Claim, earlier: AnyRow) -> dict[str, list[Any]] | None:
    """An export may be corrected weeks later, and what has changed since must not pass for the operator's edit."""
    former = dict(earlier.former or {})
    for name in earlier.fields.keys() | claim.fields.keys():
        if (value := earlier.fields.get(name)) != claim.fields.get(name):
            others = [each for each in former.get(name, ()) if each[0] != value]
            former[name] = [*others, (value, earlier.last_seen, earlier.method)][-_MOST_FORMER_VALUES:]
    return former or None


def _history(claim: Claim, earlier: AnyRow, gone_at: float | None, now: float, *, is_upgraded: bool) -> dict[str, Any]:
    """The columns that a record's past decides. A field that an upgrade fills for the first time is no change."""
    filled = set(LATER_FIELDS).difference(earlier.fields) if is_upgraded else ()
    has_same_fields = earlier.fields == {name: value for name, value in claim.fields.items() if name not in filled}
    was_doubtful = earlier.withheld_at is not None
    is_unchanged = has_same_fields and earlier.gone_at == gone_at and was_doubtful == claim.is_doubtful
    return {
        "first_seen": min(claim.first_seen, earlier.first_seen),
        "created_at": now if earlier.withheld_at == 0 and not claim.is_doubtful else earlier.created_at,
        "changed_at": earlier.changed_at if is_unchanged else now,
        "version": earlier.version if has_same_fields else claim.signature,
        "sequence": earlier.sequence + (not is_unchanged),
        "withheld_at": (earlier.withheld_at if was_doubtful else now) if claim.is_doubtful else None,
    }
