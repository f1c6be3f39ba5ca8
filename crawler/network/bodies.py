"""Read a response's body within its limits. Sizes count decompressed bytes."""

from __future__ import annotations

import re

from aiohttp import ClientResponse, StreamReader

from crawler.network.notes import Refused

_PAGE_TYPES = ("text/html", "application/xhtml+xml", "application/vnd.wap.xhtml+xml")
# Servers give pages these too, so the body decides.
_VAGUE_TYPES = ("", "text/plain", "text/xml", "application/xml", "application/octet-stream")
_PAGE_MARKUP = re.compile(rb"<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_FILE_SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"\x1f\x8b")
_OPENING_SIZE = 2048


async def read_page(answer: ClientResponse, max_size: int) -> bytes:
    """A file that is not a page is given up at its headers, or at its first bytes."""
    media_type = answer.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    declared = media_type.startswith(_PAGE_TYPES)
    if not declared and media_type not in _VAGUE_TYPES:
        raise Refused("not a page")
    opening = await _read_past(answer.content, _OPENING_SIZE)
    if opening.startswith(_FILE_SIGNATURES) or not (declared or _PAGE_MARKUP.search(opening, 0, _OPENING_SIZE)):
        raise Refused("not a page")
    return await read_whole(answer, max_size, opening)


async def read_whole(answer: ClientResponse, max_size: int, opening: bytes = b"") -> bytes:
    announced = 0 if answer.content.is_eof() else answer.content_length or 0
    if announced > max_size:
        raise Refused("too large")
    body = opening + await _read_past(answer.content, max_size - len(opening))
    if len(body) > max_size:
        raise Refused("too large")
    return body


async def read_start(answer: ClientResponse, size: int) -> bytes:
    return (await _read_past(answer.content, size))[:size]


async def _read_past(stream: StreamReader, size: int) -> bytes:
    """Everything, or else little more than `size` bytes."""
    chunks = []
    while size >= 0 and (chunk := await stream.readany()):
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)
