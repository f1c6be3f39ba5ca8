"""The tables. Times are Unix seconds. Long keys are digests, since PostgreSQL limits an index entry's size."""

from typing import Any

from sqlalchemy import JSON, Boolean, Column, Double, Index, Integer, LargeBinary, MetaData, Row, Select, Table, Text

REVISION = "0002"  # of the format

AnyRow = Row[*tuple[Any, ...]]
AnySelect = Select[*tuple[Any, ...]]

metadata = MetaData()


def _key(name: str) -> Column[str]:
    return Column(name, Text, primary_key=True)


def _place_columns() -> list[Column[Any]]:
    return [Column(name, Text) for name in ("name", "address", "name_key", "local_key", "region", "municipality")]


revisions = Table("alembic_version", metadata, _key("version_num"))  # where format 0001 has it

runs = Table(
    "runs",
    metadata,
    _key("id"),
    Column("spider", Text),
    Column("signature", Text, index=True),  # of its sites and arguments
    Column("arguments", JSON),
    Column("started_at", Double),
    Column("baseline", Double),  # when the run before it finished, for the summary
    Column("finished_at", Double),
    Column("outcome", Text),
    Column("counts", JSON),
    Column("number", Integer, server_default="0"),  # the order of runs, which no clock can upset
    Column("list_id", Text),
    Column("settings", JSON),  # with its arguments, all that is needed to read a page as it did
)

lists = Table(  # a sites file, some URLs or an archive, with the types that are kept of it
    "lists",
    metadata,
    _key("id"),
    Column("name", Text),
    Column("origin", Text),
    Column("used_at", Double),
    Column("passed_over_at", Double),  # when a run of another list first found it unused since then
)

# The entries that a list's feeds are made of.
listings = Table("listings", metadata, _key("site"), _key("list_id"), _key("entry_id"))

readers = Table(  # a list's changes feed, or its snapshot feed
    "readers",
    metadata,
    _key("id"),
    Column("list_id", Text),
    Column("only_changes", Boolean),
    Column("target", Text),  # a digest of where it was last written
    Column("finished_run", Text),  # the last one that it was told of
)

positions = Table(  # what a reader was last told of a record
    "positions",
    metadata,
    _key("record_id"),
    _key("reader_id"),
    *(Column(name, Text) for name in ("version", "status", "change", "run_id")),
)

visits = Table(  # one site in one run; the columns from `stop_reason` on are set at its end
    "visits",
    metadata,
    _key("run_id"),
    _key("site"),
    Column("host", Text),
    Column("ordinal", Integer),
    Column("seeds", JSON),
    Column("ended_at", Double),
    Column("stop_reason", Text),
    Column("detail", Text),
    Column("moved_to", Text),
    Column("language", Text),
    Column("pages", Integer),
    Column("records", Integer),
    Column("new", Integer),
    Column("gone", Integer),
    Column("held", Integer),  # missing, but not retired before a further run agrees
    Column("counts", JSON),
    Column("withheld", Integer),
    Column("warnings", JSON),
    Column("likeliest_page", Text),  # the one most worth explaining, when none gave a record
    Column("examples", JSON),
    Index("ix_visits_waiting", "run_id", "ended_at", "ordinal"),
    Index("ix_visits_site", "site", "ended_at"),
    Index("ix_visits_host", "host", "run_id"),
)

leases = Table(
    "leases",
    metadata,
    _key("host"),
    Column("run_id", Text),
    Column("worker", Text, index=True),
    Column("machine", Text),
    Column("pid", Integer),
    Column("expires_at", Double),
)

sites = Table("sites", metadata, _key("site"), Column("lessons", JSON))

pages = Table(
    "pages",
    metadata,
    _key("id"),
    Column("site", Text, index=True),
    Column("url", Text),
    Column("status", Integer),
    Column("position", Integer),
    Column("skipped", Text),  # why the latest response was not read
    Column("captured", Double),  # the page's date: when this body was first seen
    Column("seen", Double),  # when it was last known to be so
    Column("checked_in", Text),  # the run that last came to it
    Column("missed_since", Double),  # when a live visit first got no true answer for it
    Column("etag", Text),
    Column("last_modified", Text),
    Column("content_digest", Text),
    Column("encoding", Text),
    Column("rendered", Boolean),
    Column("outside_links", JSON),
    # The rest is the result of reading it.
    Column("language", Text),
    Column("types", JSON),
    Column("records", Integer),
    Column("observations", LargeBinary),  # lines of JSON arrays, Zstandard
    Column("rejected", JSON),
    Column("copy_key", Text, index=True),
    Column("facts", Text),  # JSON
    Column("basis", JSON),  # what the reading rested on
    Column("expires_at", Double),  # that of its last record
)

bodies = Table("bodies", metadata, _key("id"), Column("html", LargeBinary))  # UTF-8, Zstandard

entries = Table(  # one thing as one site states it
    "entries",
    metadata,
    _key("id"),
    Column("site", Text, index=True),
    Column("block", Text, index=True),  # shared by all entries that could be one record
    Column("record_id", Text, index=True),
    Column("state", Text),
    Column("held_by", Text),  # the run that first missed it
    Column("missed_since", Double),
    Column("data", JSON),
    Column("own_id", Text),  # the record that it makes by itself, if the operator joined that to another
)

records = Table(
    "records",
    metadata,
    _key("id"),
    Column("kind", Text),
    Column("fields", JSON),
    Column("regions", Text),  # "|宮城県|東京都|"; null when it has none
    Column("month", Text),
    Column("category", Text),
    Column("url", Text),
    Column("sources", JSON),
    Column("method", Text),
    Column("confidence", Double),
    Column("first_seen", Double),
    Column("last_seen", Double),
    Column("created_at", Double),
    Column("changed_at", Double),
    Column("expires_at", Double),
    Column("gone_at", Double, index=True),
    Column("version", Text, server_default="0001"),  # another one whenever its fields change
    Column("sequence", Integer, server_default="0"),  # how often it has changed, gone or returned
    Column("withheld_at", Double),  # when it became doubtful; 0 if it always was
    Column("merged_into", Text, index=True),
    Column("template", Text),  # shared with its siblings, on one site
    Column("context", Text),
    Column("review", Text),  # what verdicts mean for it
    Column("former", JSON),  # by field: the values that it had, each with the `last_seen` and `method` of that time
)

corrections = Table(  # as `pipelines.merge.corrections.Correction`
    "corrections",
    metadata,
    _key("id"),
    *(Column(name, Text, index=True) for name in ("same_as", "site", "template")),
    *(Column(name, Text) for name in ("verdict", "kind", "url")),
    *(Column(name, JSON) for name in ("pinned", "was", "stated")),
    *(Column(name, Double) for name in ("made_at", "confidence")),
)

paths = Table(
    "paths",
    metadata,
    Column("site", Text, index=True),
    *(Column(name, Text) for name in ("kind", "hierarchy", "template", "path", "method")),
    *(Column(name, Integer) for name in ("hits", "misses", "pages")),
    *(Column(name, Text) for name in ("field", "xpath")),
)

pair_lists = Table("pair_lists", metadata, _key("id"), Column("used_at", Double))

pairs = Table(
    "pairs",
    metadata,
    Column("list_id", Text),
    *_place_columns(),
    Index("ix_pairs_local", "list_id", "local_key"),
    Index("ix_pairs_name", "list_id", "name_key"),
)

harvested = Table(  # a run sees the rows that were valid when it began
    "harvested",
    metadata,
    _key("id"),
    Column("site", Text, index=True),
    *_place_columns(),
    Column("since", Double),
    Column("until", Double, index=True),
    Index("ix_harvested_local", "local_key"),
    Index("ix_harvested_name", "name_key"),
)

imports = Table("imports", metadata, _key("name"), Column("value", JSON))  # seeds, examples, the pairs' digest

imported_pairs = Table("imported_pairs", metadata, Column("name", Text), Column("address", Text))
