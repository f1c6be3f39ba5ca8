"""What `scrapy export` can write, as columns and streamed rows."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from sqlalchemy import Connection, func, select

from crawler.seeds.status import SiteStatus, site_statuses
from pipelines.items import COMMON_FIELDS, KIND_FIELDS
from pipelines.store.merging import LATER_FIELDS
from pipelines.store.overview import stored_fields
from pipelines.store.queries import stream
from pipelines.store.records import Record, RecordFilter, iso_time, select_records
from pipelines.store.schema import AnySelect, corrections, pages, paths

_CORRECTION_COLUMNS = ("id", "kind", "field", "value", "page_value", "url", "made_at")


def record_columns(connection: Connection, kinds: Collection[str] = (), *, with_change: bool = False) -> list[str]:
    """The columns that hold the fields of these kinds, or of all. Later ones go last, so that no column moves."""
    stored = stored_fields(connection, kinds)
    own = [name for kind, names in KIND_FIELDS.items() if kind in kinds or not kinds for name in names]
    declared = [name for kind, name in stored if kind not in KIND_FIELDS]
    known = ["id", "kind", *own, *declared, *COMMON_FIELDS, *["change"] * with_change]
    first = [name for name in known if name not in (*LATER_FIELDS, "merged_into") or name in declared]
    columns = [*first, *known, *(name for _, name in stored)]
    return list(dict.fromkeys(columns))


def read_table(connection: Connection, name: str, wanted: RecordFilter) -> tuple[Sequence[str], Iterable[Record]]:
    """Of the filter, only `sites` bears on tables other than the records."""
    if name == "records":
        columns = record_columns(connection, wanted.kinds, with_change=wanted.since is not None)
        return columns, select_records(connection, wanted)
    if name == "sites":
        return SiteStatus._fields, (status._asdict() for status in site_statuses(connection, wanted.sites))
    query = _query_of(name)
    rows = stream(connection, query.where(query.selected_columns.site.in_(wanted.sites)) if wanted.sites else query)
    return (_CORRECTION_COLUMNS, _by_field(rows)) if name == "corrections" else (query.selected_columns.keys(), rows)


def _query_of(table: str) -> AnySelect:
    if table == "paths":
        return select(paths).order_by(*paths.c)
    if table == "corrections":
        return select(corrections).order_by(corrections.c.made_at, corrections.c.id)
    # Of several copies, the page with the lowest URL counts as the original.
    original = func.min(pages.c.url).over(partition_by=func.coalesce(pages.c.copy_key, pages.c.id))
    shown = pages.c["url", "site", "status", "types", "records", "position", "language", "rendered", "skipped"]
    every = select(*shown, func.nullif(original, pages.c.url).label("copy_of")).subquery()
    return select(every).order_by(every.c.site, every.c.position)


def _by_field(corrected: Iterable[Record]) -> Iterator[Record]:
    """A row for each pinned field, and one for a verdict."""
    for row in corrected:
        verdict = f"same as {row['same_as']}" if row["same_as"] else row["verdict"]
        for name, value in (({"verdict": verdict} if verdict else {}) | row["pinned"]).items():
            values = row["id"], row["kind"], name, value, row["stated"].get(name), row["url"], iso_time(row["made_at"])
            yield dict(zip(_CORRECTION_COLUMNS, values, strict=True))
