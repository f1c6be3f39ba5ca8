"""One page through the crawler's own downloader, so robots.txt, the address rule and the limits all hold."""

import asyncio
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Any

from scrapy import Request, Spider
from scrapy.core.engine import ExecutionEngine
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response
from scrapy.settings import Settings

from crawler.explain.subject import Subject
from crawler.frontier.crawl import login_for
from crawler.network.notes import SiteNotes
from crawler.network.subrequests import download_for
from crawler.render.policy import RenderPolicy
from pipelines.errors import TadoruError
from pipelines.page.links import robot_rules
from pipelines.page_item import Capture, PageItem
from pipelines.sites import Seed, Site, site_key
from pipelines.sources.read import read_page

# These parts of a crawl would open the store or write a feed.
_LEFT_OUT = ("ITEM_PIPELINES", "SPIDER_MIDDLEWARES", "EXTENSIONS", "FEEDS")


class _OnePage(Spider):
    name = "explain"
    seed: Seed
    lessons: dict[str, Any]
    results: list[Subject | BaseException]

    async def start(self) -> AsyncIterator[Any]:
        download = _download(self.crawler.engine, self.seed, self.lessons)
        self.results += await asyncio.gather(download, return_exceptions=True)
        return
        yield


def fetch(seed: Seed, lessons: dict[str, Any], settings: Settings) -> Subject:
    alone = settings.copy()
    for name in _LEFT_OUT:
        alone.delete(name, "cmdline")
        alone.set(name, {})
    alone.set("SCHEDULER", "scrapy.core.scheduler.Scheduler", "cmdline")
    results: list[Subject | BaseException] = []
    process = AsyncCrawlerProcess(alone)
    crawl = process.crawl(_OnePage, seed=seed, lessons=lessons, results=results)
    process.start()
    if crawl.done() and not crawl.cancelled():
        crawl.result()  # raises a bad setting's error
    if not results or isinstance(results[0], asyncio.CancelledError):
        raise KeyboardInterrupt
    if isinstance(results[0], BaseException):
        raise TadoruError(f"cannot read {seed.url}: {str(results[0]) or type(results[0]).__name__}")
    return results[0]


async def _download(engine: ExecutionEngine, seed: Seed, lessons: dict[str, Any]) -> Subject:
    notes = SiteNotes(Site(site_key(seed.url), (seed,)), lessons)
    policy = RenderPolicy(notes, seed.render or "auto")
    sender = Request(seed.url, meta={"notes": notes})
    if login := login_for(notes.site, seed.url):
        sender.headers["Authorization"] = login

    async def get(address: str, *, render: bool) -> Subject:
        request = Request(address, meta={"render": policy if render else None})
        return _subject(await download_for(engine, request, sender), seed.url)

    subject = await get(seed.url, render=policy.renders_first(seed.url))
    page = subject.page
    item = PageItem(notes.site, Capture(page.url, 200, page.captured), 1, page)
    if not subject.is_rendered and policy.wants_second_look(item, promising=False):
        return await get(page.url, render=True)
    return subject


def _subject(response: Response, wanted_url: str) -> Subject:
    if response.status >= 300:
        raise TadoruError(f"the server answered {response.status}")
    content_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
    page = read_page(response.url, content_type, response.body, datetime.now(UTC))
    header = b",".join(response.headers.getlist("X-Robots-Tag")).decode("latin-1")
    is_rendered = "rendered" in response.flags
    origin = "fetched now, and rendered in the browser" if is_rendered else "fetched now"
    origin += f", by a redirect from {wanted_url}" if response.url != wanted_url else ""
    return Subject(page, origin, is_rendered, "noindex" not in page.links.robots | robot_rules(header))
