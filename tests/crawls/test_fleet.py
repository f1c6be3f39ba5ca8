import os
import signal
import sys
from pathlib import Path

import pytest

from tests.support.chains import serve_chains, without_bookkeeping
from tests.support.files import warc_record
from tests.support.listings import shop, shop_list
from tests.support.operator import Operator, read_rows
from tests.support.scrapyd import wait_for

RECORDS_OF_EIGHT = 8 * 14 + 1

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")


def fleet_words(operator, sites, size=2):
    return ["fleet", "-j", size, *operator.crawl_words(*sites, settings={"OPEN_SITES": 1})[2:]]


def other_workers(process):
    return [int(pid) for pid in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()]


def wait_until_both_work(sites):
    """Each worker has one site open, so two sites that are begun and unfinished mean two workers."""
    wait_for(lambda: sum(1 < len(site.hits) < 6 for site in sites) >= 2)


def test_a_fleet_gives_one_summary_and_the_feed_of_one_process(tmp_path, database_url, serve):
    operator, sites = Operator(tmp_path, database_url), serve_chains(serve, 8, delay=0.05)
    words = fleet_words(operator, sites, size=3)
    with (tmp_path / "sites.csv").open("a") as listed:
        listed.write("\nftp://not-a-site/")
    log = operator.run(*words).stderr
    assert [log.count(text) for text in ("Pages: 56 ", "line 10", ": exhausted")] == [1, 1, 8], log
    assert all(len(site.fetched) == len(set(site.fetched)) for site in sites)

    (tmp_path / "alone").mkdir()
    expected = Operator(tmp_path / "alone").crawl(*sites)
    assert len(expected) == RECORDS_OF_EIGHT
    assert without_bookkeeping(read_rows(tmp_path / "feed.jsonl")) == without_bookkeeping(expected)


@on_linux
def test_the_others_finish_a_killed_workers_sites(operator, serve):
    sites = serve_chains(serve, 8, delay=0.15)
    with operator.start(*fleet_words(operator, sites)) as process:
        wait_until_both_work(sites)
        os.kill(other_workers(process)[0], signal.SIGKILL)
        _, log = process.communicate(timeout=80)  # sooner than the lease runs out
    assert process.returncode == 0, log
    assert "died (exit -9)" in log
    assert len(read_rows(operator.folder / "feed.jsonl")) == RECORDS_OF_EIGHT


@on_linux
@pytest.mark.parametrize("stop", ["Ctrl-C", "kill", "kill -9"])
def test_a_stopped_fleet_leaves_no_worker_and_resumes(operator, serve, stop):
    sites = serve_chains(serve, 8, delay=0.15)
    words = fleet_words(operator, sites)
    with operator.start(*words) as process:
        wait_until_both_work(sites)
        for pid in other_workers(process) if stop == "Ctrl-C" else []:  # a terminal signals them all
            os.kill(pid, signal.SIGINT)
        process.send_signal({"Ctrl-C": signal.SIGINT, "kill": signal.SIGTERM, "kill -9": signal.SIGKILL}[stop])
        _, log = process.communicate(timeout=120)  # the pipes close only when every worker has gone
    assert not all(site.hits for site in sites)
    assert "Traceback" not in log
    if stop != "kill -9":
        assert process.returncode == 1
        assert log.endswith("sites were left undone: run the same command again to go on\n")

    assert "joining" in operator.run(*words, "-s", "OPEN_SITES=8").stderr
    assert len(read_rows(operator.folder / "feed.jsonl")) == RECORDS_OF_EIGHT


def write_archive(operator, sites, pages):
    listings = (shop_list([shop(2 * page + 1), shop(2 * page + 2)]) + " " * 200 for page in range(sites * pages))
    records = (warc_record(f"http://shop{page // pages}.example/{page}", html) for page, html in enumerate(listings))
    (operator.folder / "pages.warc").write_bytes(b"".join(records))
    return operator.crawl_words(spider="saved", source="pages.warc")


def test_the_workers_share_an_archive_and_sum_their_stats(tmp_path, database_url):
    operator = Operator(tmp_path, database_url)
    log = operator.run("fleet", "-j", 2, *write_archive(operator, 12, 10)[1:], "-L", "INFO").stderr
    assert "'page_type/kept': 120," in log
    assert len(read_rows(tmp_path / "feed.jsonl")) == 240


@on_linux
@pytest.mark.skipif(os.cpu_count() < 2, reason="needs two cores")
def test_a_large_archive_is_shared_unasked_and_a_kill_leaves_no_worker(operator):
    with operator.start(*write_archive(operator, 2, 3000)) as process:
        wait_for(lambda: other_workers(process))
        process.kill()
        process.communicate(timeout=60)  # the pipes close only when every worker has gone
    assert len(operator.export("pages")) < 6000


@on_linux
@pytest.mark.skipif(os.cpu_count() < 2, reason="needs two cores")
def test_a_record_pipeline_gets_every_record_of_a_shared_archive(operator):
    (operator.folder / "mine.py").write_text(
        "import os\nclass Sign:\n    def process_item(self, item):\n        return item | {'hours': str(os.getpid())}"
    )
    words = write_archive(operator, 4, 2)
    with (operator.folder / "pages.warc").open("ab") as archive:
        archive.write(warc_record("http://large.example/", " " * 1_000_000))
    with operator.start(*words, "-s", 'ITEM_PIPELINES={"mine.Sign": 1}') as process:
        wait_for(lambda: other_workers(process))
        process.communicate(timeout=60)
    assert [row["hours"] for row in read_rows(operator.folder / "feed.jsonl")] == [str(process.pid)] * 16


def test_a_mistake_is_one_line_however_many_workers(operator):
    done = operator.run("fleet", "-j", 3, "-a", "sites=missing.csv", check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
