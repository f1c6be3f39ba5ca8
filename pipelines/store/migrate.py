"""Brings a database to this release's format. `schema.py` says what to add, so an upgrade only converts the data."""

from sqlalchemy import Connection, inspect, select, text
from sqlalchemy.schema import CreateColumn

from pipelines.errors import TadoruError
from pipelines.store.pages import pack
from pipelines.store.schema import REVISION, metadata, pages, revisions
from pipelines.store.views import create_views

_SINCE_0001 = {"lists", "listings", "readers", "positions", "corrections"}  # tables

# One list and one reader, both named 0001, stand for all that ran before. The reader knows each record as it was
# when the last finished run to visit one of its sites ended, and the first feed of every list starts from there.
_FROM_0001 = """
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
UPDATE runs SET signature = NULL;
ALTER TABLE pages DROP COLUMN found;
ALTER TABLE pages DROP COLUMN checked_at;
ALTER TABLE entries DROP COLUMN checked_at
"""


def stored_revision(connection: Connection) -> str | None:
    return connection.scalar(select(revisions)) if inspect(connection).has_table(revisions.name) else None


def migrate(connection: Connection) -> None:
    """The caller holds the store's lock, and another worker may have migrated while it waited."""
    if (revision := stored_revision(connection)) == REVISION:
        return
    if revision not in (None, "0001"):
        raise TadoruError("the store was written by a newer Tadoru, or by another program")
    new_tables = _SINCE_0001 if revision else metadata.tables.keys() - {revisions.name}
    if taken := new_tables.intersection(inspect(connection).get_table_names()):
        raise TadoruError(f"the database has another program's table '{min(taken)}': give Tadoru one of its own")
    metadata.create_all(connection)
    if revision:
        _add_columns_and_indexes(connection)
        _convert_from_0001(connection)
    create_views(connection)
    connection.execute(revisions.delete())
    connection.execute(revisions.insert().values(version_num=REVISION))


def _add_columns_and_indexes(connection: Connection) -> None:
    for table in metadata.tables.values():
        present = {column["name"] for column in inspect(connection).get_columns(table.name)}
        for column in (column for column in table.columns if column.name not in present):
            connection.execute(text(f"ALTER TABLE {table} ADD COLUMN {CreateColumn(column).compile(connection)}"))
        for index in table.indexes:
            index.create(connection, checkfirst=True)


def _convert_from_0001(connection: Connection) -> None:
    for id_ in connection.scalars(text("SELECT id FROM pages WHERE found IS NOT NULL")).all():
        found = connection.execute(text("SELECT found FROM pages WHERE id = :id"), {"id": id_}).scalar_one()
        connection.execute(pages.update().where(pages.c.id == id_).values(observations=pack(found)))
    for statement in _FROM_0001.split(";"):
        connection.execute(text(statement))
