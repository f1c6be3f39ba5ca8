"""Answer one page's requests through Scrapy's downloader, so that the address rule, robots.txt and delays hold."""

import asyncio
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

from playwright.async_api import Error, Page, Route
from playwright.async_api import Request as BrowserRequest
from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.http import Response

from crawler.network.notes import Refused
from crawler.network.subrequests import download_for
from pipelines.sites import StopReason
from pipelines.sources.formats import format_of


class Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


ScriptCache = dict[tuple[str, str], Reply]  # by site and URL: each download costs a turn at the host

_CACHED_SCRIPTS, _MAX_CACHED_SIZE = 100, 2**21
_MAX_DOWNLOADS = 150
_MAX_JSON = 2**25  # characters that are kept with one page
_DOWNLOADED = ("script", "xhr", "fetch")
_NO_STYLE = Reply(200, {"content-type": "text/css"}, b"")  # some applications give up if a stylesheet fails
_STAY = Reply(204, {}, b"")
# These describe a transfer, or us, and the downloader has its own.
_OWN_REQUEST_HEADERS = ("host", "connection", "content-length", "accept-encoding", "accept-language", "user-agent")
_OWN_RESPONSE_HEADERS = ("connection", "content-length", "content-encoding", "transfer-encoding", "content-disposition")


class Relay:
    def __init__(self, engine: ExecutionEngine, scripts: ScriptCache, request: Request, document: Response) -> None:
        self.destinations: list[str] = []  # where the page's scripts tried to take the browser
        self.is_complete = True  # no download failed for a cause that may pass
        self.methods = ["GET", "HEAD", "POST"]
        self.json: dict[tuple[str, str], str] = {}  # what the page loaded, by method and URL
        self._engine = engine
        self._scripts = scripts
        self._request = request
        self._document: Reply | None = _reply_from(document)
        self._notes = request.meta["notes"]
        self._downloads = 0
        self._is_closed = False
        self._pending: dict[asyncio.Task[Reply | None], bool] = {}  # True unless it looks like polling
        self._answered_paths: set[str] = set()
        self._bodies: set[int] = set()
        self._last_news = monotonic()

    @property
    def is_waiting(self) -> bool:
        return bool(self._pending)

    @property
    def has_room(self) -> bool:
        return self._downloads <= _MAX_DOWNLOADS

    @property
    def last_news(self) -> float:
        """When the page last waited for something new, or got it."""
        return monotonic() if any(self._pending.values()) else self._last_news

    def close(self) -> None:
        self._is_closed = True
        for task in self._pending:
            task.cancel()

    async def answer(self, page: Page, route: Route) -> None:
        with suppress(Error):  # the page has been closed
            answer = await self._answer_to(page, route.request)
            if answer is None:
                await route.abort()
            else:
                await route.fulfill(status=answer.status, headers=answer.headers, body=answer.body)

    async def _answer_to(self, page: Page, asked: BrowserRequest) -> Reply | None:
        if asked.is_navigation_request():
            # A frame or a destination is a link, which the frontier follows if it is within the site.
            return self._navigation(asked) if asked.frame is page.main_frame else _STAY
        if asked.resource_type == "stylesheet":
            return _NO_STYLE
        if self._is_closed or asked.resource_type not in _DOWNLOADED or asked.method not in self.methods:
            return None
        if asked.resource_type != "script":
            return await self._download(asked)
        key = (self._notes.site.key, asked.url)
        answer = self._scripts.get(key) or await self._download(asked)
        if answer and answer.status == 200 and len(answer.body) <= _MAX_CACHED_SIZE:
            self._scripts[key] = answer
        if len(self._scripts) > _CACHED_SCRIPTS:
            del self._scripts[next(iter(self._scripts))]
        return answer

    def _navigation(self, asked: BrowserRequest) -> Reply:
        document, self._document = self._document, None
        if document is None and asked.method == "GET":
            self.destinations.append(asked.url)
        return document or _STAY

    async def _download(self, asked: BrowserRequest) -> Reply | None:
        path = asked.url.partition("?")[0]
        task = asyncio.ensure_future(self._fetch(asked))
        self._pending[task] = path not in self._answered_paths
        await asyncio.wait([task])
        was_awaited = self._pending.pop(task)
        self._answered_paths.add(path)
        answer = None if task.cancelled() else task.result()
        if was_awaited or (answer and hash(answer.body) not in self._bodies):
            self._last_news = monotonic()
        if answer:
            self._bodies.add(hash(answer.body))
        return answer

    async def _fetch(self, asked: BrowserRequest) -> Reply | None:
        try:
            self._downloads += 1
            if not self.has_room:
                raise Refused("too many")
            headers = {name: value for name, value in asked.headers.items() if name not in _OWN_REQUEST_HEADERS}
            request = Request(
                asked.url, method=asked.method, headers=headers, body=asked.post_data_buffer, meta={"resource": True}
            )
            request.meta["dont_retry"] = asked.method == "POST"
            response = await download_for(self._engine, request, self._request)
        except Refused as refusal:
            self._count(refusal.reason, may_pass=refusal.verdict is StopReason.UNREACHABLE)
            return None
        except Exception:
            self._count("failed", may_pass=True)
            return None
        if response.status >= 500 or response.status == 429:
            self._count("failed", may_pass=True)
        has_room = sum(map(len, (response.body, *self.json.values()))) <= _MAX_JSON
        if response.status == 200 and has_room and format_of(asked.url, "", response.body) == "json":
            self.json[asked.method, asked.url] = response.body.decode("utf-8-sig", "replace")
        # The browser would follow a redirect by itself, past the relay.
        return None if 300 <= response.status < 400 else _reply_from(response)

    def _count(self, reason: str, *, may_pass: bool) -> None:
        self._notes.counts[f"browser request: {reason}"] += 1
        self.is_complete &= not may_pass


def _reply_from(response: Response) -> Reply:
    headers: dict[str, str] = {}
    for name, value in response.headers.to_tuple_list():
        if (name := name.lower()) not in _OWN_RESPONSE_HEADERS:
            headers[name] = f"{headers[name]}\n{value}" if name == "set-cookie" and name in headers else value
    return Reply(response.status, headers, response.body)
