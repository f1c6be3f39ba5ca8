import subprocess
import sys

import pytest

from pipelines.errors import TadoruError
from pipelines.sites import Ending, Seed, StopReason, group_into_sites
from pipelines.store import leases, runs, schema
from pipelines.store.leases import Worker
from pipelines.store.overview import summarize_run
from pipelines.store.sites import end_visit

SITES = group_into_sites(Seed(url) for url in ("http://a.example/", "http://b.example/", "http://a.example:81/"))


def begin(store, sites=SITES, name=None, **arguments):
    return store.write_alone(runs.begin_run, "focused", sites, arguments, name)


def finish(store, run, pages=1):
    for site in SITES:
        store.write(end_visit, run.id, site, Ending(StopReason.EXHAUSTED), {"pages": pages})
    return store.write(runs.leave_run, run.id)


def lease(store, worker, hosts=9):
    return [site.key for site in store.write(leases.lease_sites, worker, hosts)]


def test_a_crawl_joins_an_unfinished_run_of_the_same_sites_and_arguments(store):
    first = begin(store)
    assert begin(store).id == first.id
    assert first.id not in (begin(store, keep="job").id, begin(store, SITES[:1]).id)
    assert finish(store, first) == "finished"
    second = begin(store)
    assert second.id != first.id
    assert second.baseline > first.started_at


def test_an_old_run_is_joined_only_by_name(store):
    first = begin(store)
    store.write(lambda c: c.execute(schema.runs.update().values(started_at=first.started_at - 13 * 3600)))
    assert begin(store).id != first.id
    assert begin(store, name=first.id).joined
    with pytest.raises(TadoruError, match="other sites or arguments"):
        begin(store, SITES[:1], name=first.id)


def test_a_run_that_read_no_page_has_failed(store):
    assert finish(store, begin(store), pages=0) == "failed"


def test_a_host_has_one_worker_even_across_runs(store):
    one, other = Worker(begin(store).id), Worker(begin(store, keep="job").id)
    assert lease(store, one, hosts=1) == ["a.example", "a.example:81"]
    assert lease(store, other) == ["b.example"]


def test_a_worker_that_slept_through_its_lease_has_lost_it(store):
    run = begin(store)
    sleeper, other = Worker(run.id, lease_seconds=-1), Worker(run.id)
    assert lease(store, sleeper) == lease(store, other)
    assert store.write(leases.renew, sleeper) == set()
    assert store.write(leases.renew, other) == {"a.example", "b.example"}


def test_the_lease_of_a_dead_process_is_free_at_once_and_its_run_has_crashed(store):
    run = begin(store)
    lease(store, Worker(run.id))
    assert (store.read(summarize_run, run.id).outcome, lease(store, Worker(run.id))) == ("running", [])
    dead = subprocess.Popen([sys.executable, "-c", ""])
    dead.wait()
    store.write(lambda connection: connection.execute(schema.leases.update().values(pid=dead.pid)))
    assert store.read(summarize_run, run.id).outcome == "crashed"
    assert len(lease(store, Worker(run.id))) == 3
