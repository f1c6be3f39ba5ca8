"""The records that wait for the operator, and the order in which a look at them is worth most."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from pipelines.merge import MIN_CONFIDENCE
from pipelines.merge.corrections import REACH, Review
from pipelines.store.corrections import load_corrections
from pipelines.store.database import chunks, stream
from pipelines.store.records import STATED, Record, RecordFilter, flatten, records_query
from pipelines.store.schema import entries, records, runs

_SURE = 0.9  # a record that is shown, but less sure than this, is worth a look too


class _Look(NamedTuple):
    worth: float
    id: str
    settles: int


def reviewed_statuses(connection: Connection) -> tuple[str, ...]:
    """Those of a feed: a store that holds only archives is history."""
    is_live = connection.scalar(select(runs.c.id).where(runs.c.spider == "focused").limit(1))
    return ("current",) if is_live else ("current", "expired", *STATED)


def count_waiting(connection: Connection, min_confidence: float = MIN_CONFIDENCE, list_id: str | None = None) -> int:
    waiting = records_query(RecordFilter(reviewed_statuses(connection), min_confidence=0, list_id=list_id))
    return connection.execute(waiting.where(_waits(min_confidence)).with_only_columns(func.count())).scalar_one()


def waiting_by_site(connection: Connection) -> dict[str, int]:
    """As the last crawl of each site judged them."""
    waiting = records_query(RecordFilter(reviewed_statuses(connection), min_confidence=0)).where(_waits(None))
    counted = waiting.with_only_columns(entries.c.site, func.count(records.c.id.distinct()))
    counted = counted.join_from(records, entries, entries.c.record_id == records.c.id).where(entries.c.state != "gone")
    return dict(connection.execute(counted.group_by(entries.c.site)).all())


def review_rows(connection: Connection, wanted: RecordFilter) -> Iterator[Record]:
    """Flat records, with why each is listed and how many records a verdict on it settles."""
    query = records_query(replace(wanted, min_confidence=0))
    open_ = query.where(_waits(max(wanted.min_confidence, _SURE)))
    templates, looks = defaultdict(list), []
    columns = records.c["id", "template", "confidence", "review"]
    for id_, template, confidence, review in connection.execute(open_.with_only_columns(*columns)):
        if review:
            looks.append(_Look(float("inf") if review == Review.PAGE_CHANGED else 1, id_, 1))
        else:
            templates[template or id_].append((confidence, id_))
    looks += (_best_look(sorted(siblings), wanted.min_confidence) for siblings in templates.values())
    for some in chunks(sorted(looks, key=lambda look: (-look.worth, look.id))):
        ids = [look.id for look in some]
        rows = {row["id"]: row for row in stream(connection, query.where(records.c.id.in_(ids)))}
        corrected = load_corrections(connection, ids)
        for look in (look for look in some if look.id in rows):  # a crawl may be running
            row = rows[look.id]
            reason = row["review"] or ("withheld" if row["confidence"] < wanted.min_confidence else "shown, but unsure")
            if correction := corrected.get(look.id):
                reason += "".join(f"; its {name} is now {correction.stated.get(name)}" for name in correction.changed)
            yield flatten(row) | {"verdict": None, "reason": reason, "settles": look.settles, "context": row["context"]}


def _waits(min_confidence: float | None) -> ColumnElement[bool]:
    is_doubtful = (
        records.c.withheld_at.is_not(None) if min_confidence is None else records.c.confidence < min_confidence
    )
    return records.c.review.in_((Review.SIBLING_DROPPED, Review.PAGE_CHANGED)) | (
        records.c.review.is_(None) & is_doubtful
    )


def _best_look(siblings: list[tuple[float, str]], min_confidence: float) -> _Look:
    """The middle one of a template's withheld records stands for them all."""
    withheld = [each for each in siblings if each[0] < min_confidence]
    if not withheld:
        return _Look(1 - siblings[0][0], siblings[0][1], 1)
    confidence, id_ = withheld[len(withheld) // 2]
    chances = [each for each, _ in withheld]
    near = bisect_right(chances, confidence + REACH) - bisect_left(chances, confidence - REACH)
    return _Look(near, id_, near)
