"""Whatever stops a run, the same command finishes it with the records of an undisturbed one."""

import itertools
import random
import resource
import signal
import sys
import time

import pytest

from tests.support.listings import announcement, index, posting, shop, shop_list
from tests.support.operator import Operator, read_rows
from tests.support.web import Reply

KILLS = 20


@pytest.fixture
def sites(serve):
    """Chains of pages, so that a crawl is long. Neighbouring sites list some of the same shops."""

    def chain(number):
        pages = {"/": index("/0", "/job", "/event"), "/job": posting(f"第{number}営業部 営業職")}
        pages["/event"] = announcement(f"第{number}回 星空観察会")
        for step in range(8):
            first = number * 12 + step * 2 + 1
            listing = shop_list([shop(first), shop(first + 1)])
            pages[f"/{step}"] = Reply(listing + index(f"/{min(step + 1, 7)}"), delay=0.03)
        return serve(pages, etags=number % 2)

    return [chain(number) for number in range(8)]


def content(rows):
    return sorted(repr(row | dict.fromkeys(("first_seen", "last_seen"))) for row in rows)


@pytest.fixture
def undisturbed(sites, tmp_path_factory):
    rows = Operator(tmp_path_factory.mktemp("undisturbed")).crawl(*sites)
    assert len(rows) == 100 + 8 + 8
    return content(rows)


def requests(sites):
    return sum(len(site.hits) for site in sites)


def wait_for_requests(sites, count, process):
    target = requests(sites) + count
    while requests(sites) < target and process.poll() is None:
        time.sleep(0.002)


def test_kills_at_random_moments(sites, undisturbed, tmp_path, database_url):
    operator, moments, kills = Operator(tmp_path, database_url), random.Random(6), 0
    words = operator.crawl_words(*sites, settings={"OPEN_SITES": 2})

    def feed():
        # A run that ends before its kill is followed by a second one, to which nothing is new.
        return content(row | {"change": "new"} for row in read_rows(tmp_path / "feed.jsonl"))

    while kills < KILLS:
        with operator.start(*words) as process:
            # Some die while the store is being created, the rest among saves and merges.
            wait_for_requests(sites, moments.randrange(22) if kills > 2 else 0, process)
            time.sleep(moments.uniform(0, 0.1 if kills > 2 else 1.2))
            process.kill()
        if process.returncode == -signal.SIGKILL:
            kills += 1
        else:
            assert (process.returncode, feed()) == (0, undisturbed)
    operator.run(*words)
    assert feed() == undisturbed


def test_sigterm_saves_what_was_fetched(sites, undisturbed, operator):
    with operator.start(*operator.crawl_words(*sites)) as process:
        wait_for_requests(sites, 40, process)
        process.terminate()
        process.communicate(timeout=60)
    saved = [page["url"] for page in operator.export("pages")]
    assert saved
    for site in sites:
        site.hits.clear()
    assert content(operator.crawl(*sites)) == undisturbed
    assert not {site.url + path[1:] for site in sites for path in site.fetched} & set(saved)


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_full_disk_fails_the_run_and_loses_nothing(sites, undisturbed, operator):
    with operator.start(*operator.crawl_words(*sites, pairs="")) as process:
        wait_for_requests(sites, 10, process)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (4096, 4096))
        _, errors = process.communicate(timeout=120)
    assert process.returncode == 1
    assert "cannot use the store" in errors
    assert "Traceback" not in errors
    assert content(operator.crawl(*sites, pairs="")) == undisturbed


def test_runs_that_overlap_never_crawl_a_site_at_once(sites, tmp_path, database_url):
    operator = Operator(tmp_path, database_url)
    runs = [operator.crawl_words(*sites, run=name, settings={"USER_AGENT": name})[:-2] for name in ("one", "two")]
    for process in [operator.start(*words) for words in runs]:
        _, errors = process.communicate(timeout=200)
        assert process.returncode == 0, errors
    for site in sites:
        turns = [agent for agent, _ in itertools.groupby(hit.headers["user-agent"] for hit in site.hits)]
        assert len(turns) == len(set(turns))
    assert len(operator.export("records")) == 116
