"""The one query for records, which feeds, counts, exports and the report share."""

import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Text, case, cast, exists, func, null, or_, select

from pipelines.items import KIND_FIELDS
from pipelines.merge import MIN_CONFIDENCE
from pipelines.store.queries import stream
from pipelines.store.schema import AnySelect, entries, listings, records

Record = dict[str, Any]

STATED = ("cancelled", "postponed", "closed")  # by a page, as `fields["status"]`
STANDING = ("current", "expired", *STATED)
STATUSES = (*STANDING, "gone")
IN_ORDER = (records.c.kind, records.c.url, records.c.id)
FOR_FLATTEN = records.c[
    "id", "kind", "fields", "url", "sources", "method", "confidence", "first_seen", "last_seen", "merged_into"
]
_SQLITE_BOOLEANS = {"true": "1", "false": "0"}
_CLOCKS_DIFFER_SECONDS = 600  # between the machines of one store


@dataclass(frozen=True)
class RecordFilter:
    """Empty collections admit everything."""

    statuses: Collection[str] = ("current",)
    kinds: Collection[str] = ()
    regions: Collection[str] = ()
    months: Collection[str] = ()
    categories: Collection[str] = ()
    sites: Collection[str] = ()
    fields: Collection[tuple[str, str]] = ()  # a field, and text that it must hold
    min_confidence: float = MIN_CONFIDENCE
    since: float | None = None  # rows get `change`, relative to this time
    only_changes: bool = False
    merged: bool = False  # with the ids that were merged away
    list_id: str | None = None


def select_records(connection: Connection, wanted: RecordFilter) -> Iterator[Record]:
    """Flat rows, streamed by kind and page. Each has the fields of its own kind."""
    return map(flatten, stream(connection, records_query(wanted).order_by(*IN_ORDER)))


def records_query(wanted: RecordFilter) -> AnySelect:
    """Rows for `flatten`."""
    return select(*FOR_FLATTEN, *_labels(wanted)).where(*_conditions(wanted))


def count_records(connection: Connection, wanted: RecordFilter) -> Counter[tuple[str, str, str | None]]:
    """By kind, status and change."""
    rows = select(records.c.kind, *_labels(wanted)).where(*_conditions(wanted)).subquery()
    counted = connection.execute(select(rows, func.count()).group_by(*rows.c))
    return Counter({(kind, status, change): count for kind, status, change, count in counted})


def event_sequences(connection: Connection) -> dict[str, int]:
    """How often each event has changed, for those that have."""
    changed = select(records.c.id, records.c.sequence).where(records.c.kind == "event", records.c.sequence > 0)
    return {row.id: row.sequence for row in connection.execute(changed)}


def flatten(row: Mapping[str, Any]) -> Record:
    """`row` has the columns FOR_FLATTEN, a `status` and a `change`."""
    record: Record = dict.fromkeys(("id", "kind", *KIND_FIELDS.get(row["kind"], ()), "latitude", "longitude"))
    record |= row["fields"]
    for name in ("id", "kind", "url", "sources", "method", "confidence"):
        record[name] = row[name]
    record["first_seen"], record["last_seen"] = iso_time(row["first_seen"]), iso_time(row["last_seen"])
    record["status"], record["merged_into"] = row["status"], row["merged_into"]
    if row["change"]:
        record["change"] = row["change"]
    return record


@lru_cache  # a page's records share their times
def iso_time(moment: float) -> str:
    return datetime.fromtimestamp(int(moment), UTC).isoformat()


def status(is_shown: ColumnElement[bool]) -> ColumnElement[str]:
    """To those who may no longer see it, a record has gone."""
    stated = records.c.fields["status"].as_string()
    return case(
        (records.c.gone_at.is_not(None) | ~is_shown, "gone"),
        (stated.in_(STATED), stated),
        (records.c.expires_at <= time.time(), "expired"),
        else_="current",
    )


def is_in_list(list_id: str) -> ColumnElement[bool]:
    """Nested and not joined, or SQLite goes through the whole list for every record."""
    is_listed = exists().where(
        listings.c.list_id == list_id, listings.c.site == entries.c.site, listings.c.entry_id == entries.c.id
    )
    return exists().where(entries.c.record_id == records.c.id, is_listed)


def _labels(wanted: RecordFilter) -> tuple[ColumnElement[str], ColumnElement[Any]]:
    shown = status(records.c.confidence >= wanted.min_confidence)
    change: ColumnElement[Any] = null()
    if wanted.since is not None:
        is_new, has_changed = (_between(column, wanted.since) for column in records.c["created_at", "changed_at"])
        change = case((shown == "gone", "gone"), (is_new, "new"), (has_changed, "changed"), else_="unchanged")
    return shown.label("status"), change.label("change")


def _between(moment: ColumnElement[float], since: float) -> ColumnElement[bool]:
    """Up to now, since a run with its clock ahead leaves times that would stay recent for long."""
    return (moment > since) & (moment < time.time() + _CLOCKS_DIFFER_SECONDS)


def _conditions(wanted: RecordFilter) -> Iterator[ColumnElement[bool]]:
    is_sure = records.c.confidence >= wanted.min_confidence
    for column, values in (
        (status(is_sure), wanted.statuses),
        (records.c.kind, wanted.kinds),
        (records.c.month, wanted.months),
        (records.c.category, wanted.categories),
    ):
        if values:
            yield column.in_(values)
    if wanted.regions:
        yield or_(*(records.c.regions.contains(f"|{region}|", autoescape=True) for region in wanted.regions))
    for name, text in wanted.fields:
        value = cast(records.c.fields[name].as_string(), Text)
        yield value.icontains(text, autoescape=True) | (value == _SQLITE_BOOLEANS.get(text, text))
    if wanted.only_changes and wanted.since is not None:
        yield _between(records.c.changed_at, wanted.since)
        yield is_sure | (records.c.withheld_at > wanted.since)
    else:
        yield is_sure
    if not wanted.merged:
        yield records.c.merged_into.is_(None)
    if wanted.sites:
        of_sites = select(entries.c.record_id).where(entries.c.site.in_(wanted.sites))
        yield func.coalesce(records.c.merged_into, records.c.id).in_(of_sites)
    if wanted.list_id is not None:
        yield is_in_list(wanted.list_id)
