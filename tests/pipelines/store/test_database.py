from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text

from pipelines.errors import TadoruError
from pipelines.store.database import Store
from tests.support.claims import place, records, settle
from tests.support.postgres import free_port


def test_workers_that_start_together_create_the_store_once_and_leave_no_twins(database_url):
    def work(number):
        store, site = Store(database_url), f"site{number}.example"
        settle(store, site, [place(f"{site}/", f"第{n}書房") for n in range(20)][:: 1 if number % 2 else -1])
        return store

    with ThreadPoolExecutor(6) as pool:
        stores = list(pool.map(work, range(6)))
    assert [len(record["sources"]) for record in records(stores[0])] == [6] * 20
    for store in stores:
        store.close()


def test_a_store_from_a_newer_release_is_refused(store, database_url):
    store.write(lambda connection: connection.execute(text("UPDATE alembic_version SET version_num = '9999'")))
    with pytest.raises(TadoruError, match="newer Tadoru"):
        Store(database_url)


def test_work_goes_on_after_the_database_restarts(postgres):
    store = Store(postgres.new_database())
    postgres.restart()
    settle(store, "a.example", [place("a.example/", "あおば書房")])
    assert len(records(store)) == 1


@pytest.mark.parametrize(
    "url",
    [
        f"postgresql://me:hunter2@127.0.0.1:{free_port()}/db",
        f"postgresql://me@127.0.0.1:{free_port()}/db?password=hunter2",
        "postgresql://me:x@hunter2@127.0.0.1/db",
        "mysql://me:hunter2@127.0.0.1/db",
        "hunter2",
    ],
    ids=["unreachable", "password in the query", "@ in the password", "another database", "no URL"],
)
def test_an_unusable_database_gives_one_line_without_the_password(url):
    with pytest.raises(TadoruError) as raised:
        Store(url)
    assert "hunter2" not in str(raised.value)
    assert "\n" not in str(raised.value)


def test_a_file_that_is_no_store_is_left_alone(tmp_path):
    (file := tmp_path / "notes.db").write_text("my notes " * 100)
    with pytest.raises(TadoruError, match="not a database"):
        Store(f"sqlite:///{file}")
    assert file.read_text() == "my notes " * 100
