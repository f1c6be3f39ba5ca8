"""The first schema."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, Integer, LargeBinary, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "runs",
        Column("id", Text, primary_key=True),
        Column("spider", Text),
        Column("signature", Text),
        Column("arguments", JSON),
        Column("started_at", Double),
        Column("baseline", Double),
        Column("finished_at", Double),
        Column("outcome", Text),
        Column("counts", JSON),
    )
    op.create_index("ix_runs_signature", "runs", ["signature"])
    op.create_table(
        "visits",
        Column("run_id", Text, primary_key=True),
        Column("site", Text, primary_key=True),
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
        Column("held", Integer),
        Column("counts", JSON),
    )
    op.create_index("ix_visits_host", "visits", ["host", "run_id"])
    op.create_index("ix_visits_site", "visits", ["site", "ended_at"])
    op.create_index("ix_visits_waiting", "visits", ["run_id", "ended_at", "ordinal"])
    op.create_table(
        "leases",
        Column("host", Text, primary_key=True),
        Column("run_id", Text),
        Column("worker", Text),
        Column("machine", Text),
        Column("pid", Integer),
        Column("expires_at", Double),
    )
    op.create_index("ix_leases_worker", "leases", ["worker"])
    op.create_table("sites", Column("site", Text, primary_key=True), Column("lessons", JSON))
    op.create_table(
        "pages",
        Column("id", Text, primary_key=True),
        Column("site", Text),
        Column("url", Text),
        Column("status", Integer),
        Column("position", Integer),
        Column("skipped", Text),
        Column("captured", Double),
        Column("seen", Double),
        Column("checked_at", Double),
        Column("etag", Text),
        Column("last_modified", Text),
        Column("content_digest", Text),
        Column("encoding", Text),
        Column("rendered", Boolean),
        Column("outside_links", JSON),
        Column("language", Text),
        Column("types", JSON),
        Column("records", Integer),
        Column("found", Text),
        Column("rejected", JSON),
        Column("copy_key", Text),
        Column("facts", Text),
        Column("basis", JSON),
    )
    op.create_index("ix_pages_copy_key", "pages", ["copy_key"])
    op.create_index("ix_pages_site", "pages", ["site"])
    op.create_table("bodies", Column("id", Text, primary_key=True), Column("html", LargeBinary))
    op.create_table(
        "entries",
        Column("id", Text, primary_key=True),
        Column("site", Text),
        Column("block", Text),
        Column("record_id", Text),
        Column("state", Text),
        Column("held_by", Text),
        Column("checked_at", Double),
        Column("data", JSON),
    )
    op.create_index("ix_entries_block", "entries", ["block"])
    op.create_index("ix_entries_record_id", "entries", ["record_id"])
    op.create_index("ix_entries_site", "entries", ["site"])
    op.create_table(
        "records",
        Column("id", Text, primary_key=True),
        Column("kind", Text),
        Column("fields", JSON),
        Column("regions", Text),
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
        Column("gone_at", Double),
    )
    op.create_index("ix_records_gone_at", "records", ["gone_at"])
    op.create_table(
        "paths",
        Column("site", Text),
        Column("kind", Text),
        Column("hierarchy", Text),
        Column("template", Text),
        Column("path", Text),
        Column("method", Text),
        Column("hits", Integer),
        Column("misses", Integer),
        Column("pages", Integer),
    )
    op.create_index("ix_paths_site", "paths", ["site"])
    op.create_table("pair_lists", Column("id", Text, primary_key=True), Column("used_at", Double))
    op.create_table(
        "pairs",
        Column("list_id", Text),
        Column("name", Text),
        Column("address", Text),
        Column("name_key", Text),
        Column("local_key", Text),
        Column("region", Text),
        Column("municipality", Text),
    )
    op.create_index("ix_pairs_local", "pairs", ["list_id", "local_key"])
    op.create_index("ix_pairs_name", "pairs", ["list_id", "name_key"])
    op.create_table(
        "harvested",
        Column("id", Text, primary_key=True),
        Column("site", Text),
        Column("name", Text),
        Column("address", Text),
        Column("name_key", Text),
        Column("local_key", Text),
        Column("region", Text),
        Column("municipality", Text),
        Column("since", Double),
        Column("until", Double),
    )
    op.create_index("ix_harvested_local", "harvested", ["local_key"])
    op.create_index("ix_harvested_name", "harvested", ["name_key"])
    op.create_index("ix_harvested_site", "harvested", ["site"])
    op.create_index("ix_harvested_until", "harvested", ["until"])
    op.create_table("imports", Column("name", Text, primary_key=True), Column("value", JSON))
    op.create_table("imported_pairs", Column("name", Text), Column("address", Text))
