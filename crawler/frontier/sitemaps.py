"""The URLs in a sitemap or a feed: XML, RSS, Atom or plain text, gzipped or not."""

import html
import re
import zlib
from contextlib import suppress
from gzip import GzipFile
from io import BytesIO

from w3lib.encoding import html_to_unicode

from pipelines.sources.formats import MAX_SITEMAP_SIZE

FEED_URL = re.compile(r"(?:\.(?:rss|rdf|atom)|(?:rss|atom|feed)\w{0,9}\.xml|[/=](?:feed|rss2?|atom)/?)$", re.IGNORECASE)
FEED_START = re.compile(rb"(?:[^<]*+<[?!][^>]*+>)*+[^<]*+<(?:rss|feed|rdf:RDF)[\s>]")

# Patterns read what an XML parser gives up on, such as a bare ampersand, and they expand no entity.
_TEXT = r"(?:\s[^<>]*+)?(?<!/)>\s*+(?:<!\[CDATA\[((?:[^\]<]|\](?!\]))*+)|([^<]*+))"
_LOCATION, _TITLE, _LINK = (
    re.compile(rf"<(?:(?!image:|video:)\w++:)?{tag}{_TEXT}") for tag in ("loc", "title", "link")
)
_ATOM_LINK = re.compile(r"""<link(?![^<>]*\srel=["'](?!alternate))[^<>]*\shref=["']([^"'<>]++)""")
_ENTRY = re.compile(r"<(?:item|entry)[\s>]")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_PLAIN_URL = re.compile(r"^[ \t]*+(https?://\S+)", re.MULTILINE)


def read_sitemap(body: bytes) -> tuple[dict[str, str], bool]:
    """Each href with its title, and whether they are sitemaps. A broken file gives those before its fault."""
    text = _COMMENT.sub("", html_to_unicode(None, _gunzip(body) if body.startswith(b"\x1f\x8b") else body)[1])
    if "<" not in text:
        return dict.fromkeys(_PLAIN_URL.findall(text), ""), False
    labels = {_content(found): "" for found in _LOCATION.finditer(text)}
    for entry in _ENTRY.split(text)[1:]:
        href = html.unescape(atom[1]) if (atom := _ATOM_LINK.search(entry)) else _content(_LINK.search(entry))
        labels[href] = _content(_TITLE.search(entry))
    labels.pop("", None)
    return labels, "sitemapindex" in text.partition("loc>")[0]


def _content(element: re.Match[str] | None) -> str:
    if not element:
        return ""
    # `html.unescape` alone would take the `&copy` of `?a=1&copy=2` for an entity.
    return (element[1] or re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), element[2] or "")).strip()


def _gunzip(body: bytes) -> bytes:
    unpacked = bytearray()
    with suppress(OSError, EOFError, zlib.error), GzipFile(fileobj=BytesIO(body)) as file:
        while len(unpacked) < MAX_SITEMAP_SIZE and (chunk := file.read1()):
            unpacked += chunk
    return bytes(unpacked)
