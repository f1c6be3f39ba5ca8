"""How each site is doing: the rows of `seeds status`, `export sites` and the report's operator page."""

import sys
from collections.abc import Collection, Sequence
from datetime import datetime
from shutil import get_terminal_size
from typing import Any, NamedTuple

from sqlalchemy import Connection

from crawler.console.listing import print_table, say
from crawler.seeds.advice import advise, wording
from pipelines.sites import site_key
from pipelines.store.database import Store
from pipelines.store.imports import imported_seeds
from pipelines.store.overview import recent_runs, recent_visits
from pipelines.store.records import iso_time
from pipelines.store.review import waiting_by_site
from pipelines.store.schema import AnyRow

RECENT = 10  # visits, or runs
_WIDE_TERMINAL = 120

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
    statuses = [_status(site, histories[site], waiting.get(site, 0)) for site in histories if site in only or not only]
    return sorted(statuses, key=lambda status: (-status.records, status.site))


def print_status(store: Store) -> None:
    with store.reading() as connection:
        run, sites = next(recent_runs(connection, 1), None), site_statuses(connection)
    if run:
        begun = f"{run.spider}, begun {datetime.fromtimestamp(run.started_at):%Y-%m-%d %H:%M}"
        outcome = _OUTCOMES.get(run.outcome, run.outcome)
        say(f"The last run, {run.id} ({begun}), {outcome}. Sites ended: {run.sites_ended:,} of {run.sites:,}.")
    else:
        say(f"No crawl has used {store.name} yet: run `scrapy crawl focused`.")
    # On a narrow terminal the words get a table of their own, or they would wrap to a few letters a line.
    is_narrow = sys.stdout.isatty() and get_terminal_size().columns < _WIDE_TERMINAL
    headers = ("Site", "Pages", "Records", "New", "Gone", "To review", "Per 100", "Stopped", "Suggestion")
    table = [headers, *map(_cells, sites)]
    parts = [[row[:-2] for row in table], [(row[0], *row[-2:]) for row in table]] if is_narrow else [table]
    for header, *rows in parts if sites else ():
        print()
        print_table(header, rows)
    for warning in (warning for site in sites for warning in site.warnings):
        say(f"warning: {warning}")


def _cells(site: SiteStatus) -> tuple[Any, ...]:
    figures = site.pages, site.records, site.new, site.gone, site.waiting, float(site.records_per_100_pages)
    return site.site, *figures, ": ".join(filter(None, [site.stop_reason, site.detail])), site.suggestion


def _status(site: str, visits: Sequence[AnyRow], waiting: int) -> SiteStatus:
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
        last_visit=iso_time(last.ended_at),
        suggestion=advise(crawl, crawls, last),
        waiting=waiting,
        warnings=crawl.warnings or (),
        page=last.likeliest_page or url,
    )
