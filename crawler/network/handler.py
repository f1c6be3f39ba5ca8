"""The download handler for http and https, on aiohttp. Every byte of a crawl, the browser's too, comes through it."""

from __future__ import annotations

import asyncio
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any
from weakref import WeakKeyDictionary

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, DownloadFailedError, DownloadTimeoutError
from scrapy.http import HtmlResponse, Response
from yarl import URL

from crawler.network import bodies
from crawler.network.addresses import PrivateAddress, Resolver, is_plainly_private, private_hosts_of
from crawler.network.cookies import Cookies
from crawler.network.notes import Refused, SiteNotes
from pipelines.sites import StopReason

_ERROR_BODY_SIZE = 64 * 1024  # read only so that the connection can be used again
_SITEMAP_SIZE = 50 * 1024 * 1024  # the sitemap protocol's own limit
_HEADER_SIZE = 64 * 1024
_HEADER_COUNT = 256
_DNS_CACHE_SECONDS = 600


@dataclass(slots=True)
class _Client:
    """What one visit's requests have in common."""

    private_hosts: frozenset[str]
    cookies: Cookies = field(default_factory=Cookies)


class HttpHandler(BaseDownloadHandler):
    """A request is for a page unless its meta has `sitemap`, `resource` (any file) or `first_bytes` (a number)."""

    lazy = True  # a session needs the running event loop

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._max_size = settings.getint("DOWNLOAD_MAXSIZE") or sys.maxsize
        self._timeout = settings.getfloat("DOWNLOAD_TIMEOUT")
        self._keeps_cookies = settings.getbool("COOKIES_ENABLED")
        self._private_hosts = frozenset(host.strip().lower() for host in settings.getlist("PRIVATE_HOSTS"))
        self._clients: WeakKeyDictionary[SiteNotes, _Client] = WeakKeyDictionary()
        self._public_resolver = Resolver(public_only=True)
        self._any_resolver = Resolver(public_only=False)
        # Two pools, so that a connection to a private address is never reused for a site that may not have it.
        self._public = self._open_session(self._public_resolver)
        self._trusted = self._open_session(self._any_resolver)

    def _open_session(self, resolver: Resolver) -> aiohttp.ClientSession:
        settings = self.crawler.settings
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                resolver=resolver,
                ttl_dns_cache=_DNS_CACHE_SECONDS,
                ssl=settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"),
                limit=0,
            ),
            headers={"User-Agent": settings["USER_AGENT"], **settings.getdict("DEFAULT_REQUEST_HEADERS")},
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            max_line_size=_HEADER_SIZE,
            max_field_size=_HEADER_SIZE,
            max_headers=_HEADER_COUNT,
        )

    async def download_request(self, request: Request) -> Response:
        try:
            return await self._transfer(request)
        except TimeoutError as error:
            raise DownloadTimeoutError(f"no answer in {self._timeout:g} s") from error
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

    async def _transfer(self, request: Request) -> Response:
        meta, url, started = request.meta, URL(request.url, encoded=True), monotonic()
        client = self._client_for(meta["notes"])
        async with asyncio.timeout(self._timeout):
            answer = await self._send(request, url, client)
        meta["download_latency"] = latency = monotonic() - started
        try:
            async with asyncio.timeout(self._timeout - latency):
                kind, body = await self._read(answer, meta)
        except TimeoutError:
            raise Refused("too slow") from None
        finally:
            answer.release()  # closes the connection if the body was not read to its end
        if self._keeps_cookies:
            client.cookies.take_from(answer)
        return kind(request.url, status=answer.status, headers=answer.raw_headers, body=body)

    def _client_for(self, notes: SiteNotes) -> _Client:
        client = self._clients.get(notes)
        if client is None:
            client = self._clients[notes] = _Client(private_hosts_of(notes.site) | self._private_hosts)
        return client

    async def _send(self, request: Request, url: URL, client: _Client) -> aiohttp.ClientResponse:
        proxy = request.meta.get("proxy")
        session = await self._session_for(url.raw_host or "", client, proxied=bool(proxy))
        headers = dict(request.headers.to_tuple_list())
        if cookies := client.cookies.header_for(url):
            headers.setdefault("Cookie", cookies)
        for_tunnel = None
        if url.scheme == "https" and "Proxy-Authorization" in headers:
            for_tunnel = {"Proxy-Authorization": headers.pop("Proxy-Authorization")}
        return await session.request(
            request.method,
            url,
            headers=headers,
            data=request.body or None,
            allow_redirects=False,
            proxy=proxy,
            proxy_headers=for_tunnel,
        )

    async def _session_for(self, host: str, client: _Client, *, proxied: bool) -> aiohttp.ClientSession:
        if host.lower() in client.private_hosts:
            return self._trusted
        if is_plainly_private(host.lower()):
            raise PrivateAddress
        if not proxied:
            return self._public
        # The proxy, which may well be private, looks the name up for itself. Behind some, only it can.
        with suppress(OSError):
            await self._public_resolver.resolve(host)
        return self._trusted

    async def _read(self, answer: aiohttp.ClientResponse, meta: dict[str, Any]) -> tuple[type[Response], bytes]:
        if answer.status >= 300:
            return Response, await bodies.read_start(answer, _ERROR_BODY_SIZE)
        if "first_bytes" in meta:
            return Response, await bodies.read_start(answer, meta["first_bytes"])
        if meta.get("sitemap"):
            return Response, await bodies.read_whole(answer, _SITEMAP_SIZE)
        if meta.get("resource"):
            return Response, await bodies.read_whole(answer, self._max_size)
        return HtmlResponse, await bodies.read_page(answer, self._max_size)

    async def close(self) -> None:
        for part in (self._public, self._trusted, self._public_resolver, self._any_resolver):
            await part.close()
