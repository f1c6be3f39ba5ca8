"""Writes the report from the store."""

from __future__ import annotations

from dataclasses import replace
from datetime import date, timedelta
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from sqlalchemy import Connection

from crawler.console.listing import counted, tracked
from crawler.console.safety import one_line
from crawler.exports.filters import CATEGORIES
from crawler.report import views
from crawler.report.catalog import Catalog
from crawler.report.entries import NEAR_DAYS, NONE, entry_of
from crawler.report.folder import drafting
from crawler.seeds.status import RECENT, local_time, site_statuses
from pipelines.items import KIND_FIELDS
from pipelines.store import overview
from pipelines.store.database import Store
from pipelines.store.records import RecordFilter, count_records, select_records

PATHS_PER_SITE = 10


class Report(NamedTuple):
    home_page: Path
    records: int
    left_out: int  # as expired or gone


def write_report(store: Store, folder: Path, wanted: RecordFilter | None = None, *, public: bool = False) -> Report:
    """By default, of every current record. A `public` report has no operator's page."""
    wanted, today, catalog = wanted or RecordFilter(), date.today(), Catalog()
    with drafting(folder) as draft, store.reading() as connection:
        records = tracked(select_records(connection, wanted), "Writing the report")
        catalog.write((entry_of(record, today) for record in records), draft / "data", views.label)
        everything = count_records(connection, replace(wanted, statuses=()))
        left_out = sum(count for (_, status, _), count in everything.items() if status not in wanted.statuses)
        operations = None if public else _operations(connection, wanted)
        _write_pages(draft, catalog, today, left_out, operations)
        (draft / "assets").mkdir()
        for asset in (resources.files(__package__) / "assets").iterdir():
            (draft / "assets" / asset.name).write_bytes(asset.read_bytes())
    return Report(folder / "index.html", sum(counts.total for counts in catalog.counts.values()), left_out)


def _operations(connection: Connection, wanted: RecordFilter) -> dict[str, Any]:
    return {
        "runs": overview.recent_runs(connection, RECENT),
        "statuses": site_statuses(connection, wanted.sites),
        "visits": overview.recent_visits(connection, RECENT),
        "paths": overview.busiest_paths(connection, PATHS_PER_SITE),
    }


def _write_pages(draft: Path, catalog: Catalog, today: date, left_out: int, operations: dict[str, Any] | None) -> None:
    kinds = {kind: catalog.counts[kind] for kind in [*KIND_FIELDS, *sorted(catalog.counts)] if kind in catalog.counts}
    pages: dict[str, tuple[str, str | None, dict[str, Any]]] = {  # by file: template, name in the menu, values
        "index.html": ("index.html", "Overview", {"left_out": left_out}),
        **{views.kind_page(kind): ("kind.html", views.label("kind", kind), {"kind": kind}) for kind in kinds},
        "deadlines.html": (
            "deadlines.html",
            "Deadlines",
            {"near_days": [today + timedelta(n) for n in range(NEAR_DAYS)]},
        ),
        **({"sites.html": ("sites.html", "Sites", operations)} if operations else {}),
        "list.html": ("list.html", None, {}),
    }
    environment = _environment()
    environment.globals.update(
        kinds=kinds,
        today=today,
        edition=catalog.edition,
        due=views.deadlines(kinds),
        sources={site for counts in kinds.values() for site in counts.facet("site")},
        menu={file: name for file, (_, name, _) in pages.items() if name},
    )
    for file, (template, _, values) in pages.items():
        environment.get_template(template).stream({"page": file, "kind": None} | values).dump(
            str(draft / file), "utf-8"
        )


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number="{:,}".format, counted=counted, one_line=one_line, local_time=local_time)
    helpers = (views.areas, views.kind_page, views.label, views.legend, views.list_link, views.months_by_year)
    environment.globals.update({helper.__name__: helper for helper in (*helpers, views.period, views.shade)})
    environment.globals.update(NONE=NONE, CATEGORIES=CATEGORIES)
    return environment
