"""The cookies of one visit. No other site sees them, so no public suffix list is needed."""

from aiohttp import ClientResponse, CookieJar
from scrapy import Request
from scrapy.utils.python import to_unicode
from scrapy.utils.request import _to_verbose_cookies
from yarl import URL


class Cookies:
    def __init__(self) -> None:
        self._jar: CookieJar | None = None  # most sites set none

    def added_to(self, headers: list[tuple[str, str]], url: URL, request: Request) -> list[tuple[str, str]]:
        """The request's own cookies, in its headers or its `cookies`, outrank those that the site has set."""
        if self._jar is None and not request.cookies:
            return headers
        cookies = {name: each.coded_value for name, each in self._jar.filter_cookies(url).items()} if self._jar else {}
        given = (pair for name, value in headers if name == "Cookie" for pair in value.split(";"))
        cookies.update(pair.strip().partition("=")[::2] for pair in given)
        cookies.update((to_unicode(each["name"]), str(each["value"])) for each in _to_verbose_cookies(request.cookies))
        line = "; ".join(f"{name}={value}" for name, value in cookies.items())
        return [header for header in headers if header[0] != "Cookie"] + [("Cookie", line)] * bool(line)

    def take_from(self, answer: ClientResponse) -> None:
        if "Set-Cookie" not in answer.headers:
            return
        if self._jar is None:
            self._jar = CookieJar(unsafe=True, quote_cookie=False)  # "unsafe": also from hosts named by address
        for cookie in answer.cookies.values():  # a value goes back as it came, with its quotes
            cookie.__setstate__({"key": cookie.key, "value": cookie.coded_value, "coded_value": cookie.coded_value})  # type: ignore[attr-defined]
        self._jar.update_cookies(answer.cookies, answer.url)
