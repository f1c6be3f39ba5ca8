"""The download handler for http and https. Every byte of a crawl, the browser's too, comes through it.

It is Scrapy's aiohttp handler with the address rule, cookies for each visit, and errors in an operator's words.
"""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cached_property, partial
from typing import Any, NoReturn

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers._aiohttp import AiohttpDownloadHandler, _TCPConnector
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, DownloadFailedError, DownloadTimeoutError
from scrapy.http import Headers, HtmlResponse, Response
from scrapy.utils._download_handlers import get_proxy_headers
from scrapy.utils._ssl import _make_ssl_context
from scrapy.utils.python import to_unicode
from scrapy.utils.request import _to_verbose_cookies
from yarl import URL

from crawler.network.addresses import PrivateAddress, Resolver, is_plainly_private, private_hosts_of
from crawler.network.notes import Refused, SiteNotes
from crawler.network.reading import MAX_HEAD_SIZE, Answer, LenientProtocol
from pipelines.sites import Site, StopReason

_DNS_CACHE_SECONDS = 600
_LEGACY_SERVER_CONNECT = 0x4  # servers without secure renegotiation; `ssl` names it from Python 3.12


def _with_cookies(headers: list[tuple[str, str]], url: URL, request: Request) -> list[tuple[str, str]]:
    """The request's own cookies, in its headers or its `cookies`, outrank those that the site has set."""
    jar = request.meta["notes"].cookies
    if jar is None and not request.cookies:  # most sites set none
        return headers
    cookies = {name: each.coded_value for name, each in jar.filter_cookies(url).items()} if jar else {}
    given = (pair for name, value in headers if name == "Cookie" for pair in value.split(";"))
    cookies.update(pair.strip().partition("=")[::2] for pair in given)
    cookies.update((to_unicode(each["name"]), str(each["value"])) for each in _to_verbose_cookies(request.cookies))
    line = "; ".join(f"{name}={value}" for name, value in cookies.items())
    return [header for header in headers if header[0] != "Cookie"] + [("Cookie", line)] * bool(line)


def _keep_cookies(answer: aiohttp.ClientResponse, notes: SiteNotes) -> None:
    notes.cookies = notes.cookies or aiohttp.CookieJar(unsafe=True, quote_cookie=False)  # "unsafe": from addresses too
    for cookie in answer.cookies.values():  # a value goes back as it came, with its quotes
        cookie.__setstate__({"key": cookie.key, "value": cookie.coded_value, "coded_value": cookie.coded_value})  # type: ignore[attr-defined]
    notes.cookies.update_cookies(answer.cookies, answer.url)


class HttpHandler(AiohttpDownloadHandler):
    experimental = False
    _DEFAULT_CONNECT_TIMEOUT = 0  # a request has no `download_timeout` when DOWNLOAD_TIMEOUT is 0
    _iter_body_chunks = staticmethod(Answer.chunks)  # type: ignore[assignment]

    def __init__(self, crawler: Crawler) -> None:
        super(AiohttpDownloadHandler, self).__init__(crawler)  # all but its session
        settings = crawler.settings
        self._keeps_cookies = settings.getbool("COOKIES_ENABLED")
        self._private_hosts = frozenset(host.strip().lower() for host in settings.getlist("PRIVATE_HOSTS"))
        self._public_resolver = Resolver(public_only=True)
        self._any_resolver = Resolver(public_only=False)
        # Two pools, so that a connection to a private address is never reused for a site that may not have it.
        self._public = self._open_session(self._public_resolver)
        self._trusted = self._open_session(self._any_resolver)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        context = _make_ssl_context(self.crawler.settings)
        context.options |= _LEGACY_SERVER_CONNECT
        return context

    def _open_session(self, resolver: Resolver) -> aiohttp.ClientSession:
        settings = self.crawler.settings
        connector = _TCPConnector(
            resolver=resolver,
            use_dns_cache=settings.getbool("DNSCACHE_ENABLED"),
            dns_cache_max_size=settings.getint("DNSCACHE_SIZE"),
            ttl_dns_cache=_DNS_CACHE_SECONDS,
            local_addr=self._bind_address,
            limit=self._pool_size_total,
            keepalive_timeout=self._keepalive_timeout or None,
            force_close=not self._keepalive_timeout,
        )
        connector._factory = partial(LenientProtocol, loop=asyncio.get_running_loop())  # type: ignore[assignment]
        return aiohttp.ClientSession(
            connector=connector,
            response_class=Answer,
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            max_field_size=MAX_HEAD_SIZE,
            max_headers=MAX_HEAD_SIZE,
        )

    @asynccontextmanager
    async def _make_request(self, request: Request, timeout: float) -> AsyncIterator[Answer]:
        answer = None
        try:
            async with await self._send(request, timeout) as answer:
                if self._keeps_cookies and "Set-Cookie" in answer.headers:
                    _keep_cookies(answer, request.meta["notes"])
                yield answer  # type: ignore[misc]
        except TimeoutError as error:
            raise Refused("too slow") if answer else DownloadTimeoutError(f"no answer in {timeout:g} s") from error
        except aiohttp.ClientConnectorCertificateError as error:
            cause = getattr(error.certificate_error, "verify_message", "not trusted")
            raise Refused(f"TLS certificate: {cause}", StopReason.UNREACHABLE) from error
        except aiohttp.ClientSSLError as error:
            raise DownloadFailedError(f"no TLS connection to {error.host}:{error.port}") from error
        except aiohttp.ClientConnectorDNSError as error:
            raise CannotResolveHostError(f"no address found for {error.host}") from error
        except aiohttp.ClientConnectorError as error:
            raise DownloadFailedError(f"cannot connect to {error.host}:{error.port}") from error
        except aiohttp.ClientError as error:
            raise DownloadFailedError(f"broken answer ({type(error).__name__})") from error

    async def _send(self, request: Request, timeout: float) -> aiohttp.ClientResponse:
        url, (proxy, login) = URL(request.url, encoded=True), self._extract_proxy(request)
        session = await self._session_for((url.raw_host or "").lower(), request.meta["notes"].site, proxied=bool(proxy))
        headers = [
            (name.decode(), value.decode(errors="replace"))
            for name, values in dict.items(request.headers)
            for value in values
            if name != b"Proxy-Authorization"
        ]
        headers = _with_cookies(headers, url, request)
        for_proxy = [*get_proxy_headers(request), *([("Proxy-Authorization", login)] if login else [])]
        is_https = url.scheme == "https"
        return await session.request(
            request.method,
            url,
            headers=headers if is_https or not proxy else headers + for_proxy,
            data=request.body or None,
            timeout=aiohttp.ClientTimeout(timeout or None),
            ssl=self._tls if is_https else True,
            allow_redirects=False,
            proxy=proxy,
            proxy_headers=for_proxy if is_https else None,
        )

    async def _session_for(self, host: str, site: Site, *, proxied: bool) -> aiohttp.ClientSession:
        if host in self._private_hosts or (is_plainly_private(host) and host in private_hosts_of(site)):
            return self._trusted
        if is_plainly_private(host):
            raise PrivateAddress
        if not proxied:
            return self._public
        # The proxy, which may well be private, looks the name up for itself. Behind some, only it can.
        with suppress(OSError):
            await self._public_resolver.resolve(host)
        return self._trusted

    async def _read_response(self, response: Any, request: Request) -> Response:
        if (limit := await response.size_limit(request, self._default_maxsize)) != self._default_maxsize:
            request.meta.setdefault("download_maxsize", limit)  # which also bounds it when it is decompressed
        made = await super()._read_response(response, request)
        is_mistyped_page = response.format == "html" and not isinstance(made, HtmlResponse)
        return made.replace(cls=HtmlResponse) if is_mistyped_page else made

    @staticmethod
    def _extract_headers(response: Any) -> Headers:
        headers = Headers(response.raw_headers)
        if response.cut_at:  # its whole length is no reason to refuse it
            headers.pop(b"Content-Length", None)
        return headers

    @staticmethod
    def _cancel_maxsize(size: int, limit: int, request: Request, *, expected: bool) -> NoReturn:
        raise Refused("too large")

    async def close(self) -> None:
        for part in (self._public, self._trusted, self._public_resolver, self._any_resolver):
            await part.close()
