"""The cookies of one visit. No other site sees them, so no public suffix list is needed."""

from __future__ import annotations

from aiohttp import ClientResponse, CookieJar
from yarl import URL


class Cookies:
    def __init__(self) -> None:
        self._jar: CookieJar | None = None  # most sites set none

    def header_for(self, url: URL) -> str:
        if self._jar is None:
            return ""
        return "; ".join(f"{name}={cookie.coded_value}" for name, cookie in self._jar.filter_cookies(url).items())

    def take_from(self, answer: ClientResponse) -> None:
        if "Set-Cookie" not in answer.headers:
            return
        if self._jar is None:
            self._jar = CookieJar(unsafe=True, quote_cookie=False)  # "unsafe": also from hosts named by address
        self._jar.update_cookies(answer.cookies, answer.url)
