"""What a run did, read back from the store, so that one summary serves one worker or many."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from pipelines.merge import MIN_CONFIDENCE
from pipelines.store.records import STATUSES, RecordFilter, count_records
from pipelines.store.review import count_waiting
from pipelines.store.runs import load_run, true_outcome
from pipelines.store.schema import AnyRow, paths, runs, visits


@dataclass(frozen=True)
class RunSummary:
    outcome: str  # running, finished, failed (no page was read), interrupted or crashed
    visits: list[AnyRow]  # `ended_at` is None for a site left undone
    records: Counter[tuple[str, str, str | None]]  # by kind, status and change
    waiting: int  # for review
    paths_learned: int
    paths_shared: int  # those that serve more than one page

    @property
    def pages(self) -> int:
        return sum(visit.pages or 0 for visit in self.visits)

    @property
    def counts(self) -> Counter[str]:
        """Drops and fallbacks, by reason."""
        return sum((Counter(visit.counts or {}) for visit in self.visits), Counter())


def summarize_run(connection: Connection, run_id: str, min_confidence: float = MIN_CONFIDENCE) -> RunSummary:
    run = load_run(connection, run_id)
    standing = [name for name in STATUSES if name != "gone"]
    listed = RecordFilter(standing, min_confidence=min_confidence, since=run.baseline, list_id=run.list_id)
    in_run = visits.c.run_id == run_id
    counted = select(func.count(), func.count().filter(paths.c.pages > 1))
    learned, shared = connection.execute(counted.where(paths.c.site.in_(select(visits.c.site).where(in_run)))).one()
    return RunSummary(
        true_outcome(connection, connection.execute(select(runs).where(runs.c.id == run_id)).one()),
        list(connection.execute(select(visits).where(in_run).order_by(visits.c.ordinal, visits.c.site))),
        count_records(connection, listed),
        count_waiting(connection, min_confidence, run.list_id),
        learned,
        shared,
    )
