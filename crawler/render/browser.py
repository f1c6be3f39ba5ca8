"""Runs a downloaded page's scripts in a Chromium that is cut off from the network, within a hard time limit."""

import asyncio
import logging
import shutil
from collections.abc import Awaitable
from contextlib import suppress
from itertools import count, product
from typing import Any

from playwright.async_api import Error, Page
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.provider import PlaywrightBrowserProvider

from crawler.network.notes import Refused
from crawler.render.relay import Relay, ScriptCache
from crawler.render.tab import Tab

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_FLAGS = (
    # No name or address resolves, so what the relay does not answer (a WebSocket, a popup, a prefetch) goes nowhere.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--blink-settings=imagesEnabled=false",
)

logger = logging.getLogger(__name__)

_LAUNCH_SECONDS = 60
_CLOSE_SECONDS = 5
_SETTLE_SHARE = 0.8  # of the time limit; a page that is still changing then is taken as it is
_ATTEMPTS = 2
_INSTALL = "install the chromium package or run `playwright install chromium`, or set CHROMIUM_PATH"


class Chromium(PlaywrightBrowserProvider):
    """scrapy-playwright's source of browsers."""

    async def launch_browser(self) -> Any:
        assert self.browser_type is not None
        options = dict(self.config.launch_options)
        options["args"] = [*options.get("args", ()), *_FLAGS]
        chosen = options.pop("executable_path", None)
        cause = ""
        installed = [*dict.fromkeys(filter(None, map(shutil.which, _PROGRAMS))), None]  # None is Playwright's own
        # The sandbox is not to be had as root, nor in many containers.
        for path, sandbox in product([chosen] if chosen else installed, (True, False)):
            try:
                return await self.browser_type.launch(**{"chromium_sandbox": sandbox, **options}, executable_path=path)
            except Error as error:
                if path:
                    cause = f"{path} does not start ({error.message.splitlines()[0]})"
        raise RuntimeError(cause or "Chromium is not installed")

    def kill_driver(self) -> None:
        """Chromium leaves when its pipe to the driver closes. Playwright has no public way to the process."""
        client = self.playwright_context_manager and self.playwright_context_manager._client
        process = client and getattr(client._transport, "_proc", None)
        if process and process.returncode is None:
            process.kill()


class _Driver(ScrapyPlaywrightDownloadHandler):
    """One driver process and its browser.

    It is not registered as a download handler: a handler holds its host's turn, which the page's scripts need.
    """

    browser_provider: Chromium

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.browser_provider_cls = Chromium
        self.config.target_closed_max_retries = 0
        self.config.navigation_timeout_ms = 0  # the one time limit is ours
        if path := crawler.settings["CHROMIUM_PATH"]:
            self.config.launch_options["executable_path"] = path

    async def start(self) -> None:
        await self._launch()
        await self._maybe_launch_browser()

    async def _apply_page_methods(self, page: Page, request: Request, spider: Spider) -> None:
        """The stock one goes on to wait for `load`, which never comes to a page that tried to leave."""
        await request.meta["tab"].settle(page)

    async def release(self, context: str) -> bool:
        """Close a page's context. False if the browser or the driver is dead, or no longer answers."""
        wrapper = self.context_wrappers.get(context)
        is_closed = wrapper is not None and await _succeeds(wrapper.context.close())
        return is_closed and hasattr(self, "browser") and self.browser.is_connected()

    async def stop(self) -> None:
        if not await _succeeds(self.close()):
            self.browser_provider.kill_driver()
            await _succeeds(self.browser_provider.close())


async def _succeeds(step: Awaitable[object]) -> bool:
    with suppress(Exception):
        await asyncio.wait_for(step, _CLOSE_SECONDS)
        return True
    return False


class Browser:
    def __init__(self, crawler: Crawler, timeout: float, tabs: int) -> None:
        self._crawler = crawler
        self._timeout = timeout
        self._tabs = asyncio.Semaphore(tabs)
        self._scripts: ScriptCache = {}
        self._contexts = map(str, count())
        self._starting = asyncio.Lock()
        self._driver: _Driver | None = None
        self._is_missing = False
        crawler.signals.connect(self.close, signals.spider_closed)
        # It logs a traceback for every page that fails; we count those with their reasons.
        logging.getLogger("scrapy-playwright").setLevel(logging.ERROR)

    async def render(self, request: Request, document: Response) -> Tab | None:
        """The page once its scripts have run, or None if there is no browser."""
        async with self._tabs:
            for _ in range(_ATTEMPTS):  # again only if the browser died
                driver = await self._running_driver()
                if driver is None:
                    return None
                try:
                    return await self._render_with(driver, request, document)
                except TimeoutError:
                    raise Refused("too slow to render") from None
                except Exception as error:  # a dead driver raises a bare one
                    logger.debug("Rendering %s failed: %s", request.url, error)
                    if self._driver is driver:
                        break
        raise Refused("render failed")

    async def _render_with(self, driver: _Driver, request: Request, document: Response) -> Tab:
        relay = Relay(self._crawler.engine, self._scripts, request, document)
        tab, context = Tab(relay, self._timeout * _SETTLE_SHARE), next(self._contexts)
        meta = {
            "playwright": True,
            "playwright_context": context,
            "playwright_context_kwargs": {
                "user_agent": self._crawler.settings["USER_AGENT"],
                "service_workers": "block",
                "accept_downloads": False,
            },
            "playwright_page_init_callback": tab.prepare,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "tab": tab,
        }
        try:
            async with asyncio.timeout(self._timeout):
                tab.html = (await driver.download_request(Request(request.url, meta=meta))).text
            return tab
        finally:
            relay.close()
            if not await driver.release(context) and self._driver is driver:
                await self.close()

    async def _running_driver(self) -> _Driver | None:
        async with self._starting:
            if self._driver is None and not self._is_missing:
                self._driver = _Driver(self._crawler)
                try:
                    await asyncio.wait_for(self._driver.start(), _LAUNCH_SECONDS)
                except Exception as error:
                    cause = str(error) or "Chromium does not start"
                    logger.warning("%s, so pages that scripts build are not rendered: %s", cause, _INSTALL)
                    self._is_missing = True
                    await self.close()
            return self._driver

    async def close(self) -> None:
        driver, self._driver = self._driver, None
        if driver is not None:
            await driver.stop()
