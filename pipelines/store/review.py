"""The records that wait for the operator, and the order in which a look at them is worth most."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from math import inf
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from pipelines.items import name_field
from pipelines.merge import MIN_CONFIDENCE
from pipelines.merge.corrections import OK, Review, Verdict
from pipelines.store.corrections import load_corrections
from pipelines.store.queries import chunks, stream
from pipelines.store.records import STANDING, Record, RecordFilter, flatten, records_query
from pipelines.store.schema import AnyRow, AnySelect, entries, records, runs

_SURE = 0.9  # a record that is shown, but less sure than this, is worth a look too
_MOST_SIBLINGS = 5


class _Look(NamedTuple):
    worth: float
    id: str
    settles: int
    siblings: list[str]


def reviewed_statuses(connection: Connection) -> tuple[str, ...]:
    """Those of a feed: a store that holds only archives is history."""
    is_live = connection.scalar(select(runs.c.id).where(runs.c.spider == "focused").limit(1))
    return ("current",) if is_live else STANDING


def count_waiting(connection: Connection, min_confidence: float = MIN_CONFIDENCE, list_id: str | None = None) -> int:
    waiting = _waiting(connection, records.c.confidence < min_confidence, list_id)
    return connection.execute(waiting.with_only_columns(func.count())).scalar_one()


def waiting_by_site(connection: Connection) -> dict[str, int]:
    """As the last crawl of each site judged them."""
    waiting = _waiting(connection, records.c.withheld_at.is_not(None))
    counted = waiting.with_only_columns(entries.c.site, func.count(records.c.id.distinct())).group_by(entries.c.site)
    return dict(connection.execute(counted.where(entries.c.record_id == records.c.id, entries.c.state != "gone")).all())


def review_rows(connection: Connection, wanted: RecordFilter) -> Iterator[Record]:
    """Flat records, with why each is listed, how many records a verdict on it settles, and some of their names."""
    query = records_query(replace(wanted, min_confidence=0)).add_columns(records.c.review, records.c.context)
    unsettled = query.where(records.c.review.is_distinct_from(Review.SETTLED))
    templates = defaultdict(list)
    for row in connection.execute(unsettled.with_only_columns(*records.c["confidence", "id", "review", "template"])):
        templates[row.template or row.id].append(row)
    looks = [look for siblings in templates.values() for look in _looks(sorted(siblings), wanted.min_confidence)]
    for some in chunks(sorted(looks, key=lambda look: (-look.worth, look.id))):
        ids = {id_ for look in some for id_ in (look.id, *look.siblings)}
        rows = {row["id"]: row for row in stream(connection, query.where(records.c.id.in_(ids)))}
        corrected = load_corrections(connection, ids)
        for look in (look for look in some if look.id in rows):  # a crawl may be running
            own, others = rows[look.id], (rows[id_]["fields"] for id_ in look.siblings if id_ in rows)
            reason = own["review"] or ("withheld" if own["confidence"] < wanted.min_confidence else "shown, but unsure")
            if correction := corrected.get(look.id):
                reason += "".join(f"; its {name} is now {correction.stated.get(name)}" for name in correction.changed)
            siblings = " | ".join(str(fields.get(name_field(fields))) for fields in others)
            advice = {"reason": reason, "settles": look.settles, "context": own["context"], "siblings": siblings}
            yield flatten(own) | {"verdict": None} | advice


def _waiting(connection: Connection, is_doubtful: ColumnElement[bool], list_id: str | None = None) -> AnySelect:
    review, every = records.c.review, RecordFilter(reviewed_statuses(connection), min_confidence=0, list_id=list_id)
    is_asked_again = review.in_((Review.SIBLING_DROPPED, Review.PAGE_CHANGED))
    return records_query(every).where(is_asked_again | (review.is_(None) & is_doubtful))


def _looks(template: list[AnyRow], min_confidence: float) -> Iterator[_Look]:
    """The middle one of the withheld stands for them all, or else the least sure. `template` is sorted that way.

    A look is worth the withheld records, and the wrong ones to be expected among the rest.
    """
    sample = [row.id for row in template[:: -max(len(template) // _MOST_SIBLINGS, 1)][: _MOST_SIBLINGS + 1]]

    def look(worth: float, row: AnyRow, settles: int) -> _Look:
        return _Look(worth, row.id, settles, [id_ for id_ in sample if id_ != row.id])

    for count, row in enumerate((row for row in template if row.review), 1):
        yield look(inf if row.review == Review.PAGE_CHANGED else len(template) / count**2, row, 1)
    open_ = [row for row in template if not row.review]
    withheld = [row for row in open_ if row.confidence < min_confidence]
    if doubted := withheld or [row for row in open_ if row.confidence < _SURE]:
        row = doubted[len(withheld) // 2]
        settles = sum(Verdict(OK, row.confidence).vote_on(each.confidence) for each in doubted)
        yield look(len(withheld) + sum(1 - each.confidence for each in open_[len(withheld) :]), row, settles)
