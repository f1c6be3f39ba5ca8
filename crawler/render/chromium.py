"""Finding and starting Chromium, cut off from the network."""

from __future__ import annotations

import shutil
from itertools import product

from playwright.async_api import Browser, Error
from scrapy_playwright.provider import PlaywrightBrowserProvider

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


class NoBrowserError(Exception):
    """No Chromium could be started."""


class Chromium(PlaywrightBrowserProvider):
    """scrapy-playwright's source of browsers."""

    async def launch_browser(self) -> Browser:
        assert self.browser_type is not None
        options = dict(self.config.launch_options)
        options["args"] = [*options.get("args", ()), *_FLAGS]
        chosen = options.pop("executable_path", None)
        cause = ""
        # The sandbox is not to be had as root, nor in many containers.
        for path, sandbox in product([chosen] if chosen else _installed(), (True, False)):
            try:
                return await self.browser_type.launch(**{"chromium_sandbox": sandbox, **options}, executable_path=path)
            except Error as error:
                if path:
                    cause = f"{path} does not start ({error.message.splitlines()[0]})"
        raise NoBrowserError(cause or "Chromium is not installed")

    def kill_driver(self) -> None:
        """Chromium leaves when its pipe to the driver closes. Playwright has no public way to the process."""
        client = self.playwright_context_manager and self.playwright_context_manager._client
        process = client and getattr(client._transport, "_proc", None)
        if process and process.returncode is None:
            process.kill()


def _installed() -> list[str | None]:
    """None stands for Playwright's own."""
    return [*dict.fromkeys(filter(None, map(shutil.which, _PROGRAMS))), None]
