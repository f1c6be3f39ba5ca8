"""The deployed egg on real Scrapyd nodes, which share one PostgreSQL and have only the dependencies installed."""

import os
import signal
import sys
from pathlib import Path

import pytest

from tests.support.chains import serve_chains, turns, without_bookkeeping
from tests.support.environments import copy_checkout, dependencies_only, run
from tests.support.operator import NO_WAITING, Operator, read_rows
from tests.support.postgres import Postgres
from tests.support.scrapyd import Node, wait_for

DEPLOY = Path(sys.executable).with_name("scrapyd-deploy")


@pytest.fixture(scope="module")
def database(postgres):
    """A server that may be restarted under no other test's feet."""
    server = Postgres()
    yield server
    server.close()


@pytest.fixture
def operator(tmp_path, database):
    return Operator(tmp_path, database.new_database())


@pytest.fixture
def deploy(tmp_path, operator):
    """Start nodes, and deploy to them from a checkout."""
    nodes = []

    def start(count):
        python = dependencies_only(tmp_path / "venv") / "python"
        nodes.extend(Node(tmp_path / f"node{number}", python, operator.database_url) for number in range(count))
        checkout = copy_checkout(tmp_path / "checkout")
        with (checkout / "scrapy.cfg").open("a") as targets:
            targets.writelines(f"\n[deploy:{node.folder.name}]\nurl = {node.url}\n" for node in nodes)
        for node in nodes:
            wait_for(node.is_up)
            assert '"spiders": 2' in run(DEPLOY, node.folder.name, cwd=checkout).stdout
        return nodes

    yield start
    for node in nodes:
        node.close()


def import_sites(operator, sites):
    (operator.folder / "list.csv").write_text("\n".join(["url", *(site.url for site in sites)]))
    operator.run("seeds", "import", "list.csv")


def hits(sites, worker=None):
    return sum(worker in (None, hit.headers["user-agent"]) for site in sites for hit in site.hits)


def test_a_killed_worker_and_a_database_restart_change_no_record(deploy, operator, database, serve, tmp_path):
    sites = serve_chains(serve, 30, delay=0.15)
    import_sites(operator, sites)
    first, second = deploy(2)
    workers = {"doomed": first, "neighbour": first, "remote": second}
    jobs = {
        name: node.schedule("focused", NO_WAITING | {"USER_AGENT": name, "OPEN_SITES": 2}, run="nightly")
        for name, node in workers.items()
    }

    def all_are_working():
        for name, node in workers.items():
            assert not node.has_finished(jobs[name]), node.log(jobs[name])
        return all(hits(sites, name) for name in workers)

    wait_for(all_are_working)
    doomed = first.pid(jobs["doomed"])
    wait_for(lambda: any(0 < hits([site], "doomed") < 4 for site in sites))  # in the middle of a site
    os.kill(doomed, signal.SIGKILL)
    so_far = hits(sites)
    wait_for(lambda: hits(sites) > so_far + 20)
    database.restart()
    assert not all(site.hits for site in sites), "the restart came too late to disturb anything"
    wait_for(lambda: all(node.has_finished(jobs[name]) for name, node in workers.items()))

    served = turns(sites)
    assert all(len(names) == len(set(names)) for names in served.values()), served
    assert any(names[0] == "doomed" and len(names) > 1 for names in served.values()), served
    for name in ("neighbour", "remote"):
        assert "Traceback" not in workers[name].log(jobs[name])
    assert "finished. Sites ended: 30 of 30" in operator.run("seeds", "status").stdout

    (tmp_path / "alone").mkdir()
    alone = Operator(tmp_path / "alone")
    assert len(alone.crawl(*sites)) > 300
    assert without_bookkeeping(operator.export()) == without_bookkeeping(alone.export())


def test_a_cancelled_job_resumes_and_the_saved_spider_replays_it(deploy, operator, serve):
    sites = serve_chains(serve, 4, delay=0.2)
    import_sites(operator, sites)
    (node,) = deploy(1)
    settings = NO_WAITING | {"OPEN_SITES": 1}

    def finish(job):
        wait_for(lambda: node.has_finished(job))
        assert "Traceback" not in node.log(job)
        return node.log(job)

    job = node.schedule("focused", settings)
    wait_for(lambda: hits(sites) >= 3 or node.has_finished(job))
    node.cancel(job)
    assert "sites were left undone" in finish(job)
    assert "was interrupted" in operator.run("seeds", "status").stdout

    assert "left undone" not in finish(node.schedule("focused", NO_WAITING))
    crawled = operator.export()
    assert {row["kind"] for row in crawled} == {"place", "job", "event"}

    finish(node.schedule("saved", {"FEEDS": '{"replay.jsonl": {"format": "jsonlines"}}'}, source="store"))
    assert {row["id"] for row in read_rows(node.folder / "replay.jsonl")} == {row["id"] for row in crawled}
