"""The page to explain: a file, a stored copy, or a download."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request, Spider
from scrapy.core.engine import ExecutionEngine
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response
from scrapy.settings import Settings

from crawler import planning
from crawler.archives.files import saved_file, url_of
from crawler.console.checks import is_on_command_line
from crawler.frontier.crawl import login_for
from crawler.network.notes import SiteNotes
from crawler.network.subrequests import download_for
from crawler.render.policy import MODES, RenderPolicy
from crawler.seeds.urls import login_of, names_a_file, web_address
from pipelines.errors import TadoruError, UnreadablePageError
from pipelines.page.links import robot_rules
from pipelines.page.page import Page
from pipelines.page_item import Capture, PageItem
from pipelines.sites import Seed, Site, site_key
from pipelines.sources.read import read_page
from pipelines.store.database import Store
from pipelines.store.pages import load_bodies, site_pages, unpack
from pipelines.store.sites import load_lessons, stored_sites, with_last_seeds

_PAGE_SUFFIXES = "[smx]?html?|php|aspx?|jsp|txt|[ct]sv|xlsx?|pdf|(?:geo)?json|km[lz]|ics"
# These parts of a crawl would open the store or write a feed.
_LEFT_OUT = ("ITEM_PIPELINES", "SPIDER_MIDDLEWARES", "EXTENSIONS", "FEEDS")


@dataclass(frozen=True)
class Subject:
    page: Page
    origin: str  # where it came from, in words
    is_rendered: bool = False
    is_indexable: bool = True  # False where a live crawl would obey its noindex


def find_subject(target: str, settings: Settings, store: Store | None, *, stored: bool, url: str | None) -> Subject:
    if names_a_file(target, _PAGE_SUFFIXES):
        if stored:
            raise TadoruError(f"--stored takes a URL, and {target} is a file's name")
        return _from_file(Path(target).expanduser(), url, store, planning.number(settings, "DOWNLOAD_MAXSIZE"))
    if url:
        raise TadoruError(f"--url says where a file was saved from, and {target} is no file")
    return _from_store(web_address(target), store) if stored else _fetch(target, settings, store)


def _from_file(file: Path, url: str | None, store: Store | None, max_size: float) -> Subject:
    """As in a `saved` crawl, the page's date is the file's."""
    if not file.exists() or file.is_dir():
        raise TadoruError(f"there is no file at {file}" + (": name one page in that folder" if file.is_dir() else ""))
    if not (saved := saved_file(file, file, int(max_size))):
        raise TadoruError(f"{file} is not a web page; for one in an archive, run `crawl saved`, then explain --stored")
    if saved.fault:
        raise TadoruError(f"{file} is larger than DOWNLOAD_MAXSIZE, so a crawl would skip it")
    capture = saved.capture
    address = web_address(url) if url else _url_in_a_site(file.resolve(), store) or capture.url
    try:
        return Subject(read_page(address, capture.content_type, capture.body, capture.captured), f"the file {file}")
    except UnreadablePageError as error:
        raise TadoruError(f"a crawl would skip {file}: {error}") from None


def _from_store(url: str, store: Store | None) -> Subject:
    if not store:
        raise TadoruError("there is no store yet: leave out --stored to fetch the page, or set DATABASE_URL")
    fetched = store.read(site_pages, site_key(url), "url", "status", "skipped", "rendered")
    known = next((row for row in fetched if row.url == url), None)
    if not known:
        raise TadoruError(f"no crawl has fetched {url}: leave out --stored, or see `scrapy export pages`")
    bodies = store.read(load_bodies, [url])
    if not bodies:
        cause = known.skipped or ("it was not to be indexed" if known.status == 200 else f"it answered {known.status}")
        raise TadoruError(f"the crawl kept no copy of {url}: {cause}")
    return Subject(unpack(bodies[0]), "the stored copy" + ", rendered in the browser" * known.rendered, known.rendered)


def _url_in_a_site(file: Path, store: Store | None) -> str | None:
    """A file below a folder that is named for a stored site is a page of that site."""
    sites = {site.key for site in store.read(stored_sites)} if store else set()
    for folder in file.parents:
        url = url_of(folder.name, file.relative_to(folder).as_posix())
        if url and site_key(url) in sites:
            return url
    return None


def _fetch(target: str, settings: Settings, store: Store | None) -> Subject:
    """The site's stored seeds lend their login, and their way of rendering unless -s names one."""
    url, mode = web_address(target), planning.one_of(settings, "RENDER", MODES)
    seeds = store.read(with_last_seeds, site_key(url)).seeds if store else ()
    if not is_on_command_line(settings, "RENDER"):
        mode = next((seed.render for seed in seeds if seed.render), mode)
    logins = (seed.login for seed in seeds if urlsplit(seed.url)[:2] == urlsplit(url)[:2])
    seed = Seed(url, render=mode, login=login_of(target) or next(filter(None, logins), None))
    lessons = store.read(load_lessons, site_key(url)) if store else {}
    results: list[Subject | BaseException] = []

    class OnePage(Spider):
        name = "explain"

        async def start(self) -> AsyncIterator[Any]:
            results.extend(await asyncio.gather(_download(self.crawler.engine, seed, lessons), return_exceptions=True))
            return
            yield

    alone = settings.copy()
    for name in _LEFT_OUT:
        alone.delete(name, "cmdline")
        alone.set(name, {})
    alone.set("SCHEDULER", "scrapy.core.scheduler.Scheduler", "cmdline")
    process = AsyncCrawlerProcess(alone)
    crawl = process.crawl(OnePage)
    process.start()
    if crawl.done() and not crawl.cancelled():
        crawl.result()  # raises a bad setting's error
    if not results or isinstance(results[0], asyncio.CancelledError):
        raise KeyboardInterrupt
    if isinstance(results[0], BaseException):
        raise TadoruError(f"cannot read {url}: {str(results[0]) or type(results[0]).__name__}")
    return results[0]


async def _download(engine: ExecutionEngine, seed: Seed, lessons: dict[str, Any]) -> Subject:
    """Through the crawler's own downloader, so robots.txt, the address rule and the limits all hold."""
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
