"""A store of format 0001 opens whole, and its next feed has no false change.

`format_0001/` holds the dump of one that the first release wrote in two nights, that release's export of it, and the
pages as they stood on the second night.
"""

import json
import sqlite3
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
from scrapy.http import HtmlResponse
from sqlalchemy import MetaData, create_engine, event, inspect, select, text

from pipelines.errors import TadoruError
from pipelines.store.database import Store
from pipelines.store.pages import unpack_values
from tests.support.nights import DAY, Nights
from tests.support.operator import read_rows

FOLDER = Path(__file__).parent / "format_0001"
BEFORE = {row["id"]: row for row in read_rows(FOLDER / "records.jsonl")}
KEPT_AS_THEY_WERE = (
    "records",
    "entries",
    "pages",
    "bodies",
    "paths",
    "imports",
    "imported_pairs",
    "harvested",
    "visits",
)


class SavedSites:
    """Answers every request from the working folder's pages.json."""

    def process_request(self, request):
        html = json.loads(Path("pages.json").read_bytes()).get(request.url)
        headers = {"Content-Type": "text/html; charset=utf-8"}
        return HtmlResponse(request.url, status=200 if html else 404, headers=headers, body=(html or "").encode())


def engine_of(url):
    return create_engine(url.replace("postgresql:", "postgresql+psycopg:"))


def contents(url):
    engine, tables = engine_of(url), MetaData()
    with engine.connect() as connection:
        tables.reflect(connection)
        rows = {
            name: list(map(dict, connection.execute(select(table)).mappings())) for name, table in tables.tables.items()
        }
    engine.dispose()
    return rows


def copy_to_postgresql(source_url, url):
    source, engine, tables = engine_of(source_url), engine_of(url), MetaData()
    event.listen(tables, "column_reflect", lambda _, __, column: column.update(type=column["type"].as_generic()))
    tables.reflect(source)
    with engine.begin() as connection:
        tables.create_all(connection)
        for name, rows in contents(source_url).items():
            if rows:
                connection.execute(tables.tables[name].insert(), rows)
    source.dispose()
    engine.dispose()


def layout(url):
    engine = engine_of(url)
    database = inspect(engine)
    tables = {
        table: (
            {column["name"]: (str(column["type"]), column["default"]) for column in database.get_columns(table)},
            database.get_pk_constraint(table)["constrained_columns"],
            {index["name"]: index["column_names"] for index in database.get_indexes(table)},
        )
        for table in set(database.get_table_names()) - {"alembic_version"}
    }
    engine.dispose()
    return tables


@pytest.fixture
def upgraded(launcher, tmp_path, database_url):
    with closing(sqlite3.connect(tmp_path / "tadoru.db")) as file:
        file.executescript((FOLDER / "store.sql").read_text("utf-8"))
    if database_url.startswith("postgresql"):
        copy_to_postgresql(f"sqlite:///{tmp_path}/tadoru.db", database_url)
    (tmp_path / "pages.json").write_bytes((FOLDER / "pages.json").read_bytes())
    nights = Nights(launcher, tmp_path, database_url)
    written_at = max(datetime.fromisoformat(row["last_seen"]).timestamp() for row in BEFORE.values())
    nights.day = (written_at - time.time()) / DAY + 1
    return nights


def next_feed(nights, **settings):
    middlewares = json.dumps({f"{__name__}.SavedSites": 1})
    assert (
        nights.start("crawl", "focused", "-O", "feed.jsonl", DOWNLOADER_MIDDLEWARES=middlewares, **settings).wait() == 0
    ), nights.log
    return read_rows(nights.folder / "feed.jsonl")


def test_everything_is_intact_and_nothing_is_news(upgraded):
    before = contents(upgraded.database_url)
    exported = {row["id"]: row for row in upgraded.export("--all")}
    assert {id_: {name: row[name] for name in BEFORE[id_]} for id_, row in exported.items()} == BEFORE
    after = contents(upgraded.database_url)
    for table in KEPT_AS_THEY_WERE:
        columns = [name for name in before[table][0] if name not in ("checked_at", "found")]
        old, new = (sorted(repr([row[name] for name in columns]) for row in rows[table]) for rows in (before, after))
        assert old == new, table

    found = {page["id"]: json.loads(page["found"] or "[]") for page in before["pages"]}
    assert {page["id"]: list(unpack_values(page["observations"])) for page in after["pages"]} == found

    assert next_feed(upgraded, FEED_ONLY_CHANGES=1) == []
    current = {(row["id"], row["first_seen"], "unchanged") for row in BEFORE.values() if row["status"] == "current"}
    assert {(row["id"], row["first_seen"], row["change"]) for row in next_feed(upgraded)} == current


def test_a_true_change_on_the_night_of_the_upgrade_is_news(upgraded):
    pages = upgraded.folder / "pages.json"
    pages.write_text(pages.read_text("utf-8").replace("022-200-0003", "022-200-3333"), "utf-8")
    (row,) = next_feed(upgraded, FEED_ONLY_CHANGES=1)
    assert (BEFORE[row["id"]]["phone"], row["phone"], row["change"]) == ("022-200-0003", "022-200-3333", "changed")


def test_an_upgraded_store_has_the_views_and_takes_corrections(upgraded):
    place = next(row for row in upgraded.export() if row["kind"] == "place")
    (upgraded.folder / "edit.csv").write_text(f"id,phone\n{place['id']},03-1111-1111\n")
    assert upgraded.start("correct", "edit.csv").wait() == 0, upgraded.log
    with closing(Store(upgraded.database_url)) as store, store.reading() as connection:
        phones = dict(connection.exec_driver_sql("SELECT id, phone FROM places").all())
    assert phones[place["id"]] == "03-1111-1111"


def test_an_upgraded_store_has_the_tables_of_a_new_one(upgraded, request, tmp_path):
    is_sqlite = upgraded.database_url.startswith("sqlite")
    new_url = f"sqlite:///{tmp_path}/new.db" if is_sqlite else request.getfixturevalue("postgres").new_database()
    for url in (upgraded.database_url, new_url):
        Store(url).close()
    assert layout(upgraded.database_url) == layout(new_url)


def test_an_upgrade_leaves_the_operators_own_table_alone(upgraded):
    engine = engine_of(upgraded.database_url)
    with engine.begin() as connection:
        connection.execute(text("CREATE TABLE lists (mine TEXT)"))
    engine.dispose()
    before = layout(upgraded.database_url)
    with pytest.raises(TadoruError, match="another program's table 'lists'"):
        Store(upgraded.database_url)
    assert layout(upgraded.database_url) == before
