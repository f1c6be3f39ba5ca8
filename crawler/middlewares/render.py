"""Give the browser the pages whose requests ask for it. Nothing of Playwright is loaded until one does."""

from functools import cached_property
from typing import TYPE_CHECKING, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from crawler.network.notes import Refused
from crawler.planning import number
from crawler.render.policy import NO_BROWSER, RenderPolicy
from pipelines.sources.formats import format_of
from pipelines.sources.scripts import data_script

if TYPE_CHECKING:
    from crawler.render.browser import Browser


class RenderMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._max_size = crawler, number(crawler.settings, "DOWNLOAD_MAXSIZE")
        self._timeout = number(crawler.settings, "RENDER_TIMEOUT")
        self._tabs = max(1, int(number(crawler.settings, "RENDER_PAGES")))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        policy: RenderPolicy | None = request.meta.get("render")
        if policy is None or response.status != 200 or not isinstance(response, HtmlResponse):
            return response
        if format_of(response.url, "text/html", response.body) != "html":  # a file that is served as a page
            return response
        try:
            tab = await self._browser.render(request, response)
            if tab and 0 < self._max_size < len(tab.html):
                raise Refused("too large")
        except Refused:
            policy.failed(request.url)
            raise
        if tab is None:
            if policy.do_without_browser(request.url):
                return response
            raise Refused(NO_BROWSER)
        if not policy.trusts(request.url, is_complete=tab.relay.is_complete):
            raise Refused("its data did not load")
        # A browser writes the queries of a page's links in the encoding that the page came in.
        request.meta["document_encoding"] = response.encoding
        urls = [url for method, url in tab.relay.json if method == "GET"]
        # JSON that comes in pages is no source of its own, since the list may grow by another page.
        request.meta["loaded_json"] = urls if len({url.partition("?")[0] for url in urls}) == len(urls) else []
        # What it loaded is read like the data that it holds, though it may show only pins on a map.
        html, headers = tab.html + "".join(map(data_script, tab.relay.json.values())), response.headers.copy()
        headers["Content-Type"] = "text/html; charset=utf-8"
        for name in ("ETag", "Last-Modified"):  # a shell stays the same while its data changes
            headers.pop(name, None)
        flags = ["rendered", "has more"] if tab.has_more else ["rendered"]
        return HtmlResponse(response.url, headers=headers, body=html, encoding="utf-8", flags=flags)

    @cached_property
    def _browser(self) -> "Browser":
        from crawler.render.browser import Browser

        return Browser(self._crawler, self._timeout, self._tabs)
