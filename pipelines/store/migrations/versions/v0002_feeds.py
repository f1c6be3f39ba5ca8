"""Lists, readers and their positions; withheld and merged records; corrections."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, Integer, LargeBinary, Text, text

from pipelines.store.pages import pack

revision = "0002"
down_revision = "0001"

_NEW_COLUMNS: dict[str, dict[str, type]] = {
    "runs": {"list_id": Text, "settings": JSON},
    "visits": {"withheld": Integer, "warnings": JSON, "likeliest_page": Text, "examples": JSON},
    "pages": {"checked_in": Text, "missed_since": Double, "expires_at": Double, "observations": LargeBinary},
    "entries": {"missed_since": Double, "own_id": Text},
    "records": {"withheld_at": Double, "former": JSON}
    | dict.fromkeys(("merged_into", "template", "context", "review"), Text),
    "paths": {"field": Text, "xpath": Text},
}

# One list and one reader, both named 0001, stand for all that ran before. The reader knows each record as it was
# when the last finished run to visit one of its sites ended, and the first feed of every list starts from there.
_CARRY_OVER = """
INSERT INTO lists (id, name, origin, used_at)
    SELECT '0001', '0001', 'urls', max(started_at) FROM runs HAVING count(*) > 0;
INSERT INTO readers (id, list_id) SELECT id, id FROM lists;
INSERT INTO listings (list_id, site, entry_id)
    SELECT '0001', site, id FROM entries WHERE site IN (SELECT site FROM visits WHERE ordinal IS NOT NULL);
INSERT INTO positions (reader_id, record_id, version, status)
    SELECT '0001', id, CASE WHEN changed_at <= told_at THEN version ELSE '' END,
        CASE WHEN gone_at <= told_at THEN 'gone' WHEN expires_at <= told_at THEN 'expired' ELSE 'current' END
    FROM records JOIN (
        SELECT record_id, max(finished_at) AS told_at FROM entries JOIN (
            SELECT site, max(finished_at) AS finished_at FROM visits JOIN runs ON runs.id = run_id
            WHERE outcome = 'finished' GROUP BY site
        ) AS finished USING (site) GROUP BY record_id
    ) AS told ON record_id = id WHERE created_at <= told_at;
UPDATE runs SET signature = NULL
"""


def upgrade() -> None:
    for table, columns in _NEW_COLUMNS.items():
        for name, type_ in columns.items():
            op.add_column(table, Column(name, type_))
    op.add_column("runs", Column("number", Integer, server_default="0"))
    op.add_column("records", Column("version", Text, server_default="0001"))
    op.add_column("records", Column("sequence", Integer, server_default="0"))
    _pack_observations()
    op.drop_column("pages", "found")
    op.drop_column("pages", "checked_at")
    op.drop_column("entries", "checked_at")
    op.create_index("ix_records_merged_into", "records", ["merged_into"])
    _create("lists", ["id"], name=Text, origin=Text, used_at=Double, passed_over_at=Double)
    _create("listings", ["site", "list_id", "entry_id"])
    _create("readers", ["id"], list_id=Text, only_changes=Boolean, target=Text, finished_run=Text)
    _create("positions", ["record_id", "reader_id"], version=Text, status=Text, change=Text, run_id=Text)
    texts: dict[str, type] = dict.fromkeys(("same_as", "site", "template", "verdict", "kind", "url"), Text)
    _create("corrections", ["id"], **texts, pinned=JSON, was=JSON, stated=JSON, made_at=Double, confidence=Double)
    for name in ("same_as", "site", "template"):
        op.create_index(f"ix_corrections_{name}", "corrections", [name])
    for statement in _CARRY_OVER.split(";"):
        op.execute(text(statement))


def _pack_observations() -> None:
    connection = op.get_bind()
    for id_ in connection.scalars(text("SELECT id FROM pages WHERE found IS NOT NULL")).all():
        found = connection.execute(text("SELECT found FROM pages WHERE id = :id"), {"id": id_}).scalar_one()
        packing = text("UPDATE pages SET observations = :packed, found = NULL WHERE id = :id")
        connection.execute(packing, {"id": id_, "packed": pack(found)})


def _create(table: str, keys: list[str], **types: type) -> None:
    op.create_table(table, *(Column(key, Text, primary_key=True) for key in keys), *map(Column, types, types.values()))
