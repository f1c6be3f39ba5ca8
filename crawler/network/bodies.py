"""How much of a response's body is read."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import suppress

from aiohttp import ClientPayloadError
from scrapy import Request
from scrapy.core.downloader.handlers._aiohttp import _ClientResponse

from crawler.network.notes import Refused
from pipelines.sources import formats

_ERROR_BODY_SIZE = 64 * 1024  # read so that the connection can be used again
_SITEMAP_SIZE = 50 * 1024 * 1024  # the sitemap protocol's own limit


class Answer(_ClientResponse):
    """A request is for a page or a data file, unless its meta has `sitemap`, `resource` or `first_bytes`."""

    format: formats.Format | None = None
    cut_at: int | None = None  # no more than about this many bytes are wanted
    _opening = b""

    async def size_limit(self, request: Request, max_size: int) -> int:
        """A file that cannot be read is given up here: at its headers, or at its first bytes."""
        if self.status >= 300 or "first_bytes" in request.meta:
            self.cut_at = max(_ERROR_BODY_SIZE, request.meta.get("first_bytes", 0))
            return max_size and max(max_size, 4 * self.cut_at)
        if request.meta.get("sitemap"):
            return _SITEMAP_SIZE
        if request.meta.get("resource"):
            return max_size
        content_type, is_packed = self.headers.get("Content-Type", ""), "Content-Encoding" in self.headers
        if not formats.may_be_readable(content_type):
            raise Refused(formats.NOT_A_PAGE)
        with suppress(ClientPayloadError):  # `chunks` meets it again
            while len(self._opening) < formats.OPENING_SIZE and (chunk := await self.content.readany()):
                self._opening += chunk
        self.format = formats.format_of(request.url, content_type, b"" if is_packed else self._opening)
        if not (self.format or is_packed):
            raise Refused(formats.NOT_A_PAGE)
        return formats.size_limit(self.format or "html", max_size)

    async def chunks(self) -> AsyncIterator[bytes]:
        size = 0
        try:
            chunk = self._opening or await self.content.readany()
            while chunk:
                yield chunk[: self.cut_at and self.cut_at - size]
                size += len(chunk)
                chunk = b"" if self.cut_at and size >= self.cut_at else await self.content.readany()
        except ClientPayloadError:
            if self.status >= 300:  # its status is all that counts
                return
            yield self.content._read_nowait(-1)  # aiohttp withholds what came just before the break
            raise
