"""A response as a page item."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from html import escape

from scrapy.http import Response

from crawler.frontier.controls import next_hrefs
from crawler.frontier.link import Link, Role
from crawler.frontier.soft_errors import doubt_about, is_cut_short, notice_on
from crawler.frontier.words import phrases
from crawler.render.policy import NO_BROWSER
from crawler.render.shell import is_shell
from pipelines.errors import UnreadablePageError
from pipelines.harvest.visit import KnownPage, Visit
from pipelines.page.links import robot_rules
from pipelines.page.page import FILE_MARK, Page
from pipelines.page_item import PageItem
from pipelines.paths.cache import PathCache
from pipelines.sources.formats import NOT_A_PAGE, format_of, format_of_url
from pipelines.sources.read import read_page
from pipelines.store.pages import load_bodies, unpack
from pipelines.text import digest

WHOLE = (200, 203)
GONE = (404, 410)
SHRUNK = 0.8  # of its stored text: a page that has kept more may only have gained a notice

_TITLE_BREAK = re.compile(r" ?[|｜] ?| [-–—:/]+ ")
_CONVERTER = ThreadPoolExecutor(1)  # one file at a time bounds the memory, and leaves the store its threads


@dataclass(slots=True, repr=False, kw_only=True)
class Fetched(PageItem):
    """A link's page, with what its crawl needs once it has been read."""

    link: Link
    as_served: Page | None = None  # for its links; there is no `page` where it must not be indexed
    subject: str = ""  # its title, without the name of its site
    rules: set[str] = field(default_factory=set)  # such as noindex and nofollow
    loaded: list[str] = field(default_factory=list)  # the URLs of the JSON that it loaded in the browser
    has_more: bool = False  # the browser had to stop while it was still growing


class ResponseReader:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._seed_texts: set[int] = set()
        self._site_names: set[str] = set()

    async def read(self, item: Fetched, response: Response) -> None:
        known: KnownPage | None = response.meta["known"]
        capture = item.capture
        capture.url, capture.status, capture.rendered = response.url, response.status, "rendered" in response.flags
        capture.etag, capture.last_modified = _header(response, b"Etag"), _header(response, b"Last-Modified")
        item.loaded, item.has_more = response.meta.get("loaded_json", []), "has more" in response.flags
        if response.status in WHOLE:
            item.page = await self._page(item, response, known)
        elif known and response.status == 304 and (page := self._stored(response.url)):
            capture.status, capture.rendered = known.status, known.rendered
            item.page, item.unchanged = page, True
        elif response.status not in GONE:
            item.skipped = f"answered {response.status}"
        if item.page:
            self._screen(item, item.page, known, response)

    async def _page(self, item: Fetched, response: Response, known: KnownPage | None) -> Page:
        link, capture, url = item.link, item.capture, response.url
        content_type = _header(response, b"Content-Type") or ""
        capture.body, kind = response.body, format_of(url, content_type, response.body)
        item.unchanged = bool(known and known.content_digest == digest(response.body)) and kind != "calendar"
        if kind == "html":
            page = read_page(url, content_type, response.body, capture.captured)
            page.encoding = response.meta.get("document_encoding", page.encoding)
            return page
        if kind in ("calendar", "script"):  # a series' next day moves on, and a script's URLs are not stored
            capture.etag = capture.last_modified = None
        if item.unchanged and (stored := self._stored(url)):
            return stored
        is_unasked = link.role is Role.PAGE and kind == "pdf" and not format_of_url(url)
        if is_unasked and not phrases("lists").covered(f"{link.label} {link.nearby}".lower()):
            raise UnreadablePageError(NOT_A_PAGE)
        reading = _CONVERTER.submit(read_page, url, content_type, response.body, capture.captured, link.label)
        page = await asyncio.wrap_future(reading)
        if kind == "json" and (hrefs := next_hrefs(response.body.decode(errors="replace"))):
            paging = f'<link rel="next" href="{escape(hrefs[0])}">'
            return Page(url, page.html.replace(FILE_MARK, FILE_MARK + paging, 1), page.captured)
        return page

    def _screen(self, item: Fetched, page: Page, known: KnownPage | None, response: Response) -> None:
        """Keep soft errors, and pages that ask for it, from being read."""
        item.as_served, item.rules = page, set(page.links.robots)
        for value in response.headers.getlist(b"X-Robots-Tag"):
            item.rules |= robot_rules(value.decode("latin-1"))
            item.capture.etag = item.capture.last_modified = None  # a 304 might not repeat the header
        if refresh := _header(response, b"Refresh"):
            page.links.note_refresh(refresh)
            item.capture.etag = item.capture.last_modified = None
        if not item.unchanged:
            item.skipped = self._soft_error(page, known, is_rendered=item.capture.rendered)
        titles = _TITLE_BREAK.split(page.title)
        item.subject = " ".join([part for part in titles if part not in self._site_names] or titles[:1])
        if item.link.role is Role.SEED:
            self._seed_texts.add(hash(page.text))
            self._site_names.update(titles[-1:])
        if item.skipped or "noindex" in item.rules:
            item.page, item.unchanged = None, False

    def _soft_error(self, page: Page, known: KnownPage | None, *, is_rendered: bool) -> str | None:
        """Where records are at stake, the stored page shows what the real one is like."""
        if not (known and known.records and (stored := self._stored(page.url))):
            return notice_on(page)
        if known.rendered and not is_rendered and is_shell(page):
            return NO_BROWSER
        if hash(page.text) in self._seed_texts and page.title != stored.title:
            return "front page"
        if is_cut_short(page, stored):
            return "page cut short"
        notice = notice_on(page, stored)
        if notice and len(page.text) < SHRUNK * len(stored.text):  # which may read as an event
            return notice
        doubt = notice or doubt_about(page, stored)
        return doubt if doubt and not self._holds_records(page) else None

    def _holds_records(self, page: Page) -> bool:
        """Read apart, so that a soft error teaches the site nothing."""
        reading = self._visit.reader.complete(self._visit.score_types(page), PathCache())
        return any(found.confidence >= self._visit.plan.min_confidence for found in reading.observations)

    def _stored(self, url: str) -> Page | None:
        return next(map(unpack, self._visit.store.read(load_bodies, [url])), None)


def _header(response: Response, name: bytes) -> str | None:
    value = response.headers.get(name)
    return value.decode("latin-1") if value else None
