"""How a response is read: its head is mended, and no more of its body is taken than can be used."""

import re
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from aiohttp import ClientPayloadError
from aiohttp.client_proto import ResponseHandler
from scrapy import Request
from scrapy.core.downloader.handlers._aiohttp import _ClientResponse

from crawler.network.notes import Refused
from pipelines.sources import formats

MAX_HEAD_SIZE = 256 * 1024

_END = re.compile(rb"\n\r?\n")
_STATUS = re.compile(rb"HTTP/(1\.0)?\S*[ \t]+(\d{3})\b", re.IGNORECASE)
_FOLD = re.compile(rb"\r?\n[ \t]+")
_FIELD = re.compile(rb"\n([\w!#$%&'*+.^`|~-]+)[ \t]*:([^\r\n\0]*)")
_COMPRESSION = re.compile(rb"gzip|deflate|\bbr\b|zstd", re.IGNORECASE)

_ERROR_BODY_SIZE = 64 * 1024  # read so that the connection can be used again


class LenientProtocol(ResponseHandler):
    """aiohttp refuses many heads that browsers and Scrapy's own handler read."""

    _head: bytes | None = None  # what has come of the head that is awaited

    def set_response_params(self, **params: Any) -> None:
        self._head = b""
        super().set_response_params(**params)

    def data_received(self, data: bytes) -> None:
        while self._head is not None:
            received = (self._head + data).lstrip()
            end = _END.search(received)
            if not end and len(received) <= MAX_HEAD_SIZE:
                self._head = received
                return
            size = end.end() if end else len(received)
            head, data = mended(received[:size]) if size <= MAX_HEAD_SIZE else b"too large", received[size:]
            self._head = b"" if head.startswith(b"1", len(b"HTTP/1.1 ")) else None  # a 1xx is followed by another
            # Parsed apart from the body, the head stands even if stray bytes follow the body.
            super().data_received(head)
        super().data_received(data)


def mended(head: bytes) -> bytes:
    """Lines that are no header go, and so does whatever misstates how the body is sent."""
    status = _STATUS.match(head)
    if not status:
        return head
    lines, is_chunked = [b"HTTP/%b %b -" % (status[1] or b"1.1", status[2])], False
    lengths: set[bytes] = set()
    for name, value in _FIELD.findall(_FOLD.sub(b" ", head)):
        match name.lower():
            case b"content-length":
                lengths.update(part.strip() for part in value.split(b",") if part.strip().isdigit())
            case b"transfer-encoding":
                is_chunked |= b"chunked" in value.lower()
            case b"content-encoding" if not _COMPRESSION.search(value):
                pass  # such as UTF-8, or none
            case _:
                lines.append(b"%b:%b" % (name, value))
    lines += [b"Transfer-Encoding: chunked"] if is_chunked else [b"Content-Length: " + length for length in lengths]
    return b"\r\n".join([*lines, b"", b""])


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
            return formats.MAX_SITEMAP_SIZE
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
