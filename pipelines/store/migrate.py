"""Brings a database to this release's schema."""

import tempfile
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, select

from pipelines.errors import TadoruError
from pipelines.store.schema import REVISION, metadata
from pipelines.store.views import create_views

_versions = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


def migrate(connection: Connection) -> None:
    """The caller holds the store's lock, and another worker may have migrated while it waited."""
    revision = stored_revision(connection)
    if revision is None:
        _create(connection)
    elif revision != REVISION:
        upgrade(connection)
    if revision != REVISION:
        create_views(connection)


def upgrade(connection: Connection) -> None:
    from alembic import command, config, util

    # Alembic needs real files, and under Scrapyd ours are inside an egg.
    with tempfile.TemporaryDirectory() as folder:
        _copy(resources.files(__package__) / "migrations", Path(folder))
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", folder)
        try:
            command.upgrade(settings, "head")
        except util.CommandError as error:
            raise TadoruError("the store was written by a newer Tadoru, or by another program") from error


def stored_revision(connection: Connection) -> str | None:
    return connection.scalar(select(_versions)) if inspect(connection).has_table(_versions.name) else None


def _create(connection: Connection) -> None:
    """What the migrations would build (a test holds the two equal), without the time to import Alembic."""
    if taken := sorted(set(inspect(connection).get_table_names()) & set(metadata.tables)):
        raise TadoruError(f"the database has another program's table '{taken[0]}': give Tadoru one of its own")
    metadata.create_all(connection, checkfirst=False)
    _versions.create(connection, checkfirst=True)
    connection.execute(_versions.insert().values(version_num=REVISION))


def _copy(source: Traversable, target: Path) -> None:
    target.mkdir(exist_ok=True)
    for child in source.iterdir():
        if child.is_dir():
            _copy(child, target / child.name)
        elif child.name.endswith(".py") and child.name != "__init__.py":
            (target / child.name).write_bytes(child.read_bytes())
