"""A Scrapy user's own pipelines, middlewares and settings."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.environments import copy_checkout, dependencies_only, run, variables
from tests.support.listings import announcement, index, posting, shop, shop_list
from tests.support.operator import NO_WAITING, PROJECT, read_rows
from tests.support.scrapyd import Node, wait_for
from tests.support.web import Reply

EXAMPLE = PROJECT / "docs/examples/mine.py"
COMPONENTS = """
import json
from scrapy import Request
from pipelines.stages.stage import Stage

class Journal:
    def open_spider(self):
        self.file = open("journal.jsonl", "a")
        print('"opened"', file=self.file)

    def process_item(self, item, spider):
        print(json.dumps([type(item).__name__, item.name]), file=self.file)
        return item

    def close_spider(self):
        self.file.close()

class LookUp:
    @classmethod
    def from_crawler(cls, crawler):
        pipeline = cls()
        pipeline.crawler = crawler
        return pipeline

    async def process_item(self, item):
        if item.name.endswith("3店"):
            raise ValueError("a bug of the user's")
        response = await self.crawler.engine.download_async(Request(item.url + "?look-up"))
        return item | {"looked_up": response.text}

class Header:
    def process_request(self, request):
        request.headers["X-Mine"] = request.headers["User-Agent"]

class Sieve:
    async def process_spider_output(self, response, result):
        async for output in result:
            if "broken" in response.url:
                raise ValueError("a bug of the user's")
            if "unwanted" not in response.url:
                yield output

class Titles(Stage):
    def process_page(self, reading, visit):
        self.stats.inc_value("mine/" + reading.kept_types[0])
"""
NO_PHONE = (*shop(2)[:2], "")


@pytest.fixture(autouse=True)
def modules(operator):
    shutil.copy(EXAMPLE, operator.folder)
    (operator.folder / "components.py").write_text(COMPONENTS, "utf-8")


def stats_of(log):
    return {name: int(count) for name, count in re.findall(r"'([\w/]+)': (\d+)[,}]", log)}


def test_the_manual_shows_the_example_whole():
    assert EXAMPLE.read_text() in (PROJECT / "docs/extending.md").read_text()


@pytest.mark.parametrize("command", [("crawl", "focused"), ("fleet", "-j", "2")], ids=["crawl", "fleet"])
def test_pipelines_see_each_record_once_and_before_the_feed(operator, serve, command):
    sites = [serve({"/": shop_list([shop(1), NO_PHONE, shop(3)])}), serve({"/": shop_list(map(shop, (4, 5, 6)))})]
    pipelines = json.dumps({"mine.KeepReachable": 1, "components.Journal": 300})
    words = operator.crawl_words(*sites, settings={"ITEM_PIPELINES": pipelines})
    stats = stats_of(operator.run(*command, *words[2:], "-L", "INFO").stderr)

    kept = [shop(number) for number in (1, 3, 4, 5, 6)]
    feed = read_rows(operator.folder / "feed.jsonl")
    assert sorted((row["name"], row["call"]) for row in feed) == [(name, f"tel:{phone}") for name, _, phone in kept]
    assert read_rows(operator.folder / "journal.jsonl") == ["opened", *(["Place", row["name"]] for row in feed)]
    assert (stats["item_scraped_count"], stats["item_dropped_count"]) == (5, 1)
    assert len(operator.export()) == 6


def test_a_scrapyd_job_takes_a_pipeline_from_the_egg(operator, serve, tmp_path):
    site, checkout = serve({"/": shop_list([shop(1), NO_PHONE, shop(3)])}), copy_checkout(tmp_path / "checkout")
    shutil.copy(EXAMPLE, checkout / "pipelines")
    own = {"ITEM_PIPELINES": '{"pipelines.mine.KeepReachable": 500}', "FEEDS": '{"feed.jsonl": {"format": "jsonl"}}'}
    with closing(
        Node(tmp_path / "node", dependencies_only(tmp_path / "venv") / "python", operator.database_url)
    ) as node:
        with (checkout / "scrapy.cfg").open("a") as targets:
            targets.write(f"\n[deploy:node]\nurl = {node.url}\n")
        wait_for(node.is_up)
        run(Path(sys.executable).with_name("scrapyd-deploy"), "node", cwd=checkout)
        job = node.schedule("focused", NO_WAITING | own | {"JOBDIR": "job"}, sites=site.url)
        wait_for(lambda: node.has_finished(job))
    assert "JOBDIR has no effect" in node.log(job)
    assert sorted(row["call"] for row in read_rows(node.folder / "feed.jsonl")) == [f"tel:{shop(n)[2]}" for n in (1, 3)]


def test_a_crawl_that_is_stopped_still_sends_the_records_of_its_ended_sites(operator, serve):
    ended = serve({"/": shop_list([shop(1), NO_PHONE, shop(3)])})
    endless = serve({"*": lambda hit: Reply(index(f"/{len(endless.hits)}"), delay=0.2)})
    words = operator.crawl_words(ended, endless, settings={"ITEM_PIPELINES": '{"mine.KeepReachable": 1}'})
    with operator.start(*words) as process:
        for line in process.stderr:
            if f"{ended.key}: exhausted" in line:
                process.terminate()
                break
        assert "Traceback" not in process.stderr.read()
    assert [bool(row["call"]) for row in read_rows(operator.folder / "feed.jsonl")] == [True, True]


def test_a_settings_module_adds_components_of_every_sort(operator, serve):
    lists = {"/shops": range(1, 4), "/unwanted": range(4, 7), "/broken": range(7, 10)}
    pages = {path: shop_list(map(shop, numbers)) for path, numbers in lists.items()}
    robots = Reply("User-agent: *\nDisallow: /private")
    site = serve(pages | {"/": index(*lists, "/private"), "/robots.txt": robots, "/shops?look-up": "found"})
    (operator.folder / "own_settings.py").write_text(
        "DOWNLOADER_MIDDLEWARES = {'components.Header': 543}\n"
        "SPIDER_MIDDLEWARES = {'components.Sieve': 543}\n"
        "ITEM_PIPELINES = {'components.LookUp': 1, 'components.Titles': 350}\n"
        "CLOSESPIDER_PAGECOUNT_NO_ITEM = 1\n"
        "SCHEDULER = 'scrapy.core.scheduler.Scheduler'\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "crawler", *operator.crawl_words(site), "-L", "INFO"],
        cwd=operator.folder,
        env=variables(SCRAPY_SETTINGS_MODULE="own_settings", PYTHONPATH=str(PROJECT)),
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert "CLOSESPIDER_PAGECOUNT_NO_ITEM has no effect" in done.stderr
    assert "SCHEDULER has no effect" in done.stderr
    assert "/private" not in site.fetched
    assert site.fetched.count("/robots.txt") == 2
    assert all(hit.headers["x-mine"].startswith("Tadoru") for hit in site.hits)
    feed = read_rows(operator.folder / "feed.jsonl")
    assert sorted((row["name"], row["looked_up"]) for row in feed) == [(shop(n)[0], "found") for n in (1, 2)]
    assert stats_of(done.stderr)["mine/places"] == 1
    assert done.stderr.count("Traceback") == done.stderr.count("\nValueError: a bug of the user's") == 2


def test_only_pages_of_a_kept_type_reach_the_stages(operator, serve):
    pages = {"/recruit": posting(), "/shops": shop_list(map(shop, (1, 2, 3))), "/event": announcement()}
    site = serve(pages | {"/": index(*pages)})
    stats = stats_of(operator.run(*operator.crawl_words(site, keep="job"), "-L", "INFO").stderr)
    assert (stats["page_type/kept"], stats["page_type/not_kept"]) == (1, 3)
    assert [stats[f"stage/{name}"] for name in ("BuildPaths", "Extract", "Classify")] == [1, 1, 1]
    assert stats["anchors/accepted/job"] == 1
    assert len([page for page in operator.export("pages") if page["status"] == 200]) == 4


def test_the_http_cache_works_outside_a_project(operator, serve):
    site, cached = serve({"/": shop_list(map(shop, (1, 2, 3)))}, etags=True), {"HTTPCACHE_ENABLED": 1}
    operator.crawl(site, settings=cached)
    site.hits.clear()
    assert len(operator.crawl(site, settings=cached | {"DATABASE_URL": "sqlite:///other.db"})) == 3
    assert site.hits == []
