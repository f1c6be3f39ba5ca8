"""The URLs in a sitemap: XML or plain text, gzipped or not."""

from __future__ import annotations

import html
import re
import zlib
from typing import NamedTuple

MAX_SITEMAP_SIZE = 50 * 2**20  # unpacked; the protocol's own limit
MAX_SITEMAPS = 25  # for each site

_LOCATION = re.compile(r"<(?:(?!image:|video:)\w++:)?loc>\s*+(?:<!\[CDATA\[\s*+([^\]<\s]++)|([^<\s]++))")
_PLAIN_URL = re.compile(r"^\ufeff?(https?://\S+)", re.MULTILINE)


class Sitemap(NamedTuple):
    urls: list[str]
    is_index: bool  # its URLs are sitemaps


def read_sitemap(body: bytes) -> Sitemap:
    """A broken file gives the URLs before its fault. No XML entity is ever expanded."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_SITEMAP_SIZE)
        except zlib.error:
            return Sitemap([], is_index=False)
    text = body.decode(errors="replace")
    if "<" not in text[:100]:
        return Sitemap(_PLAIN_URL.findall(text), is_index=False)
    urls = [verbatim or html.unescape(escaped) for verbatim, escaped in _LOCATION.findall(text)]
    return Sitemap(urls, is_index="sitemapindex" in text[:2000])
