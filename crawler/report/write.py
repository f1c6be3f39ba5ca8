"""Writes the report from the store. The pages are drawn in the browser, by the scripts in `assets/`."""

import shlex
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from importlib import resources
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from crawler.console.listing import tracked
from crawler.report.catalog import Catalog
from crawler.report.entries import Entry, entry_of
from crawler.report.folder import drafting
from crawler.seeds.status import RECENT, site_statuses
from pipelines.locales import read_toml
from pipelines.sites import site_key
from pipelines.store import overview, schema
from pipelines.store.database import Store
from pipelines.store.queries import stream
from pipelines.store.records import STATED, RecordFilter, count_records, select_records
from pipelines.store.review import count_waiting

PATHS_PER_SITE = 10


class Report(NamedTuple):
    home_page: Path
    records: int
    left_out: int  # as expired or gone
    waiting: int  # for review


def write_report(
    store: Store, folder: Path, wanted: RecordFilter | None = None, *, public: bool = False, language: str | None = None
) -> Report:
    """By default, of every current record, in the language of most. A `public` report has no operator's page."""
    wanted = wanted or RecordFilter()
    with drafting(folder) as draft, store.reading() as connection:
        catalog = Catalog(draft / "data", lists_gone="gone" in wanted.statuses)
        catalog.write_entries(tracked(_entries(connection, wanted), "Writing the report"))
        left_out = count_records(connection, replace(wanted, statuses=())).total() - catalog.kinds.total()
        waiting = count_waiting(connection, wanted.min_confidence)
        report = Report(folder / "index.html", catalog.kinds.total(), left_out, waiting)
        about = {"since": wanted.since, "isPublic": public, "leftOut": left_out, "waiting": waiting}
        catalog.write("summary", catalog.summary() | about)
        if not public:
            catalog.write("sites", _operations(connection, wanted))
        _write_page(draft, language or ("ja" if 2 * catalog.in_japanese > catalog.size else "en"))
    return report


def _entries(connection: Connection, wanted: RecordFilter) -> Iterator[Entry]:
    """What went in the last run, and the wanted records. What is called off stays, marked, until its day is past."""
    since, today, went = wanted.since or overview.last_changes(connection), date.today(), set()
    other_sites = _other_sites(connection)
    if since:
        for record in select_records(connection, replace(wanted, statuses=["gone"], since=since, only_changes=True)):
            went.add(record["id"])
            yield entry_of(record, other_sites.get(record["id"], ()))
    statuses = ("current", *STATED) if wanted.statuses == RecordFilter.statuses else wanted.statuses  # unless chosen
    for record in select_records(connection, replace(wanted, statuses=statuses, since=since)):
        if record["status"] == "gone":  # in an earlier run
            record["change"] = None
        entry = entry_of(record, other_sites.get(record["id"], ()))
        if record["id"] not in went and (record["status"] in wanted.statuses or not entry.is_over(today)):
            yield entry


def _other_sites(connection: Connection) -> dict[str, list[str]]:
    """By record, the sites that gave it and that its URL does not name. A moved seed is crawled under its old name."""
    entries, records, sites = schema.entries.c, schema.records.c, defaultdict(list)
    query = select(records.id, records.url, entries.site).where(entries.record_id == records.id)
    for row in stream(connection, query):
        if row["site"] != site_key(row["url"]):
            sites[row["id"]].append(row["site"])
    return sites


def _operations(connection: Connection, wanted: RecordFilter) -> dict[str, Any]:
    visits, paths = overview.recent_visits(connection, RECENT), overview.busiest_paths(connection, PATHS_PER_SITE)
    sites = [
        {
            **status._asdict(),
            "explain": status.page and f"scrapy explain {shlex.quote(status.page)}",
            "visits": [(visit.ended_at, visit.records or 0) for visit in visits.get(status.site, ())],
            "paths": paths[status.site],
        }
        for status in site_statuses(connection, wanted.sites)
    ]
    runs = [run._asdict() for run in overview.recent_runs(connection, RECENT)]
    return {"sites": sites, "runs": runs, "advice": read_toml("crawler.seeds", "advice")}


def _write_page(draft: Path, language: str) -> None:
    package = resources.files(__package__)
    (draft / "assets").mkdir()
    for asset in (package / "assets").iterdir():
        (draft / "assets" / asset.name).write_bytes(asset.read_bytes())
    # The edition is in every file's URL, so that a browser never mixes cached files of two reports.
    page = Template((package / "index.html").read_text("utf-8")).substitute(language=language, edition=time.time_ns())
    (draft / "index.html").write_text(page, "utf-8")
