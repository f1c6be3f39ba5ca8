"""The one query for records, which feeds, counts, exports and the report share."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, case, func, null, or_, select

from pipelines.items import KIND_FIELDS
from pipelines.store.database import stream
from pipelines.store.runs import Run
from pipelines.store.schema import entries, records, visits

Record = dict[str, Any]


@dataclass(frozen=True)
class RecordFilter:
    """Empty collections admit everything."""

    statuses: Collection[str] = ("current",)
    kinds: Collection[str] = ()
    regions: Collection[str] = ()
    months: Collection[str] = ()
    categories: Collection[str] = ()
    sites: Collection[str] = ()
    min_confidence: float = 0
    since: float | None = None  # rows get `change`, relative to this time
    only_changes: bool = False
    run: Run | None = None  # only the records of this run's pages


def feed_filter(run: Run, *, only_changes: bool = False) -> RecordFilter:
    """An archive is history, so a `saved` run's feed keeps what has expired."""
    statuses = ["current", *(["expired"] * (run.spider == "saved")), *(["gone"] * only_changes)]
    return RecordFilter(statuses, since=run.baseline, only_changes=only_changes, run=run)


def select_records(connection: Connection, wanted: RecordFilter) -> Iterator[Record]:
    """Flat rows, streamed by kind and page. Each has the fields of its own kind."""
    query = select(records, _status().label("status"), _change(wanted.since).label("change"))
    query = query.where(*_conditions(wanted)).order_by(records.c.kind, records.c.url, records.c.id)
    for row in stream(connection, query):
        yield _flatten(row, KIND_FIELDS.get(row["kind"], ()))


def count_records(connection: Connection, wanted: RecordFilter) -> Counter[tuple[str, str, str | None]]:
    """By kind, status and change."""
    labelled = select(records.c.kind, _status().label("status"), _change(wanted.since).label("change"))
    rows = labelled.where(*_conditions(wanted)).subquery()
    counted = connection.execute(select(rows, func.count()).group_by(*rows.c))
    return Counter({(kind, status, change): count for kind, status, change, count in counted})


def _flatten(row: Mapping[str, Any], field_names: Sequence[str]) -> Record:
    record = {"id": row["id"], "kind": row["kind"], **dict.fromkeys(field_names), **row["fields"]}
    record |= {name: row[name] for name in ("url", "sources", "method", "confidence")}
    record |= {name: _iso(row[name]) for name in ("first_seen", "last_seen")}
    record["status"] = row["status"]
    if row["change"]:
        record["change"] = row["change"]
    return record


def _iso(moment: float) -> str:
    return datetime.fromtimestamp(int(moment), UTC).isoformat()


def _status() -> ColumnElement[str]:
    return case(
        (records.c.gone_at.is_not(None), "gone"), (records.c.expires_at <= time.time(), "expired"), else_="current"
    )


def _change(since: float | None) -> ColumnElement[Any]:
    if since is None:
        return null()
    return case(
        (records.c.gone_at.is_not(None), "gone"),
        (records.c.created_at > since, "new"),
        (records.c.changed_at > since, "changed"),
        else_="unchanged",
    )


def _conditions(wanted: RecordFilter) -> Iterator[ColumnElement[bool]]:
    for column, values in (
        (_status(), wanted.statuses),
        (records.c.kind, wanted.kinds),
        (records.c.month, wanted.months),
        (records.c.category, wanted.categories),
    ):
        if values:
            yield column.in_(values)
    if wanted.regions:
        yield or_(*(records.c.regions.contains(f"|{region}|", autoescape=True) for region in wanted.regions))
    if wanted.min_confidence:
        yield records.c.confidence >= wanted.min_confidence
    if wanted.only_changes:
        yield records.c.changed_at > wanted.since
    if wanted.sites:
        yield records.c.id.in_(select(entries.c.record_id).where(entries.c.site.in_(wanted.sites)))
    if run := wanted.run:
        visited = select(visits.c.site).where(visits.c.run_id == run.id)
        # A change made by an interrupted run is still news, even if this run did not reach its page.
        checked = entries.c.checked_at >= (run.baseline if wanted.only_changes else run.started_at)
        yield records.c.id.in_(select(entries.c.record_id).where(entries.c.site.in_(visited), checked))
