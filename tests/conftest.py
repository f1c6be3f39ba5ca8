import os
from contextlib import closing

import pytest

from pipelines.store.database import Store
from tests.support.nights import Launcher, Nights
from tests.support.operator import Operator
from tests.support.postgres import Postgres, find_binaries
from tests.support.web import Website


@pytest.fixture
def serve():
    """Start a Website on a loopback address of its own."""
    sites = []

    def start(pages, **choices):
        sites.append(Website(pages, **choices))
        return sites[-1]

    yield start
    for site in sites:
        site.close()


@pytest.fixture(scope="session")
def postgres():
    if not find_binaries() and not os.environ.get("CI"):
        pytest.skip("PostgreSQL's server programs are not installed")
    server = Postgres()
    yield server
    server.close()


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/tadoru.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def operator(tmp_path):
    return Operator(tmp_path)


@pytest.fixture
def store(database_url):
    opened = Store(database_url)
    yield opened
    opened.close()


@pytest.fixture(scope="session")
def launcher():
    with closing(Launcher()) as started:
        yield started


@pytest.fixture
def nights(launcher, tmp_path):
    return Nights(launcher, tmp_path)
