"""How each site is doing: the rows of `seeds status`, `export sites` and the report's operator page."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection

from crawler.seeds.advice import Visit, advise, wording
from pipelines.sites import site_key
from pipelines.store.imports import imported_seeds
from pipelines.store.overview import RunState, recent_visits
from pipelines.store.review import waiting_by_site

RECENT = 10  # visits, or runs

_OUTCOMES = {
    "failed": "failed: no page could be read",
    "interrupted": "was interrupted: the same command resumes it",
    "crashed": "crashed: the same command resumes it",
    "running": "is still running",
}


class SiteStatus(NamedTuple):
    site: str
    url: str | None = None
    pages: int = 0
    records: int = 0
    new: int = 0
    gone: int = 0
    records_per_100_pages: float = 0
    stop_reason: str | None = None
    detail: str | None = None
    language: str | None = None
    last_visit: str | None = None
    suggestion: str = wording("not_crawled")
    waiting: int = 0  # for review
    warnings: Sequence[str] = ()
    page: str | None = None  # the one most worth `scrapy explain`


def site_statuses(connection: Connection, only: Collection[str] = ()) -> list[SiteStatus]:
    """Every site that a run had or that was imported, the most fruitful first."""
    histories = recent_visits(connection, RECENT)
    for seed in imported_seeds(connection):
        histories.setdefault(site_key(seed.url), [])
    waiting = waiting_by_site(connection)
    statuses = [
        _status(site, visits, waiting.get(site, 0)) for site, visits in histories.items() if site in only or not only
    ]
    return sorted(statuses, key=lambda status: (-status.records, status.site))


def _status(site: str, visits: Sequence[Visit], waiting: int) -> SiteStatus:
    if not visits:
        return SiteStatus(site)
    # A replay of saved pages updates the figures, but says nothing of how the live site answers.
    crawls, last = [visit for visit in visits if visit.spider != "saved"], visits[-1]
    crawl = crawls[-1] if crawls else last
    pages, records = last.pages or 0, last.records or 0
    url = crawl.seeds[0]["url"] if crawl.seeds else None
    return SiteStatus(
        site,
        url=url,
        pages=pages,
        records=records,
        new=last.new or 0,
        gone=last.gone or 0,
        records_per_100_pages=round(100 * records / pages, 1) if pages else 0,
        stop_reason=crawl.stop_reason,
        detail=crawl.detail or None,
        language=last.language,
        last_visit=datetime.fromtimestamp(int(last.ended_at), UTC).isoformat(),
        suggestion=advise(crawls, last),
        waiting=waiting,
        warnings=crawl.warnings or (),
        page=last.likeliest_page or url,
    )


def local_time(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment):%Y-%m-%d %H:%M}"


def describe_run(run: RunState) -> str:
    return (
        f"The last run, {run.id} ({run.spider}, begun {local_time(run.started_at)}), "
        f"{_OUTCOMES.get(run.outcome, run.outcome)}. Sites ended: {run.sites_ended:,} of {run.sites:,}."
    )
