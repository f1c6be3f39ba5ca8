"""What `scrapy export` can write, as columns and streamed rows."""

from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Connection

from crawler.seeds.status import SiteStatus, site_statuses
from pipelines.items import COMMON_FIELDS, KIND_FIELDS
from pipelines.store import schema
from pipelines.store.corrections import EXPORTED, export_corrections
from pipelines.store.merging import LATER_FIELDS
from pipelines.store.overview import stored_fields
from pipelines.store.pages import export_pages
from pipelines.store.records import Record, RecordFilter, select_records
from pipelines.store.sites import export_paths

_PAGE_COLUMNS = ("url", "site", "status", "types", "records", "position", "language", "rendered", "skipped", "copy_of")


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
    if name == "pages":
        return _PAGE_COLUMNS, export_pages(connection, wanted.sites)
    if name == "paths":
        return schema.paths.columns.keys(), export_paths(connection, wanted.sites)
    if name == "corrections":
        return EXPORTED, export_corrections(connection, wanted.sites)
    if name == "sites":
        return SiteStatus._fields, (status._asdict() for status in site_statuses(connection, wanted.sites))
    columns = record_columns(connection, wanted.kinds, with_change=wanted.since is not None)
    return columns, select_records(connection, wanted)
