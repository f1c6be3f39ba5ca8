"""Mends a response's head before aiohttp parses it: aiohttp refuses much that browsers and Scrapy's handler read."""

from __future__ import annotations

import re
from typing import Any

from aiohttp.client_proto import ResponseHandler

MAX_SIZE = 256 * 1024

_END = re.compile(rb"\n\r?\n")
_STATUS = re.compile(rb"HTTP/(1\.0)?\S*[ \t]+(\d{3})\b", re.IGNORECASE)
_FOLD = re.compile(rb"\r?\n[ \t]+")
_FIELD = re.compile(rb"\n([\w!#$%&'*+.^`|~-]+)[ \t]*:([^\r\n\0]*)")
_COMPRESSION = re.compile(rb"gzip|deflate|\bbr\b|zstd", re.IGNORECASE)


class LenientProtocol(ResponseHandler):
    _head: bytes | None = None  # what has come of the head that is awaited

    def set_response_params(self, **params: Any) -> None:
        self._head = b""
        super().set_response_params(**params)

    def data_received(self, data: bytes) -> None:
        while self._head is not None:
            received = (self._head + data).lstrip()
            end = _END.search(received)
            if not end and len(received) <= MAX_SIZE:
                self._head = received
                return
            size = end.end() if end else len(received)
            head, data = mended(received[:size]) if size <= MAX_SIZE else b"too large", received[size:]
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
