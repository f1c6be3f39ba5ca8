"""A saved page or file. One outside a WARC has the URL that it states, or else the one that its folders spell."""

import email
import os
import re
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from pipelines.page.urls import normalize
from pipelines.page_item import Capture
from pipelines.sources.decoding import decode
from pipelines.sources.formats import OPENING_SIZE, format_of, size_limit
from pipelines.sources.scripts import may_hold_data

NO_SITE = "file.invalid"

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
_CONTENT_TYPES = dict.fromkeys(_PAGE_SUFFIXES, "text/html") | {".js": "text/javascript", ".css": "text/css"}
_CONTENT_TYPES |= {
    ".csv": "text/csv",
    ".tsv": "text/csv",
    ".xls": "application/vnd.ms-excel",
    ".kmz": "application/kmz",
}
_HOST = re.compile(r"(?:[\w-]+\.)+(?:[a-z]{2,}|\d+)(?::\d+)?|localhost(?::\d+)?")
_STATED_WITHIN = 20_000  # bytes
_SAVED_FROM = re.compile(rb"(?:<!-- saved from url=\(\d+\)|saved with SingleFile\s+url: )(https?://\S+)")
_CANONICAL = re.compile(rb"""<(?:link|meta)(?=[^<>]*(?:canonical|og:url))[^<>]*?(https?://[^"'\s<>]+)""")
_MIRRORED_FROM = re.compile(rb"<!-- Mirrored from (?:https?://)?(\S+) by HTTrack")


class SavedPage(NamedTuple):
    capture: Capture
    fault: str | None = None
    is_revisit: bool = False  # it has no body, and says that an earlier capture still stood


def with_body(capture: Capture, read: Callable[[int], bytes], max_size: int) -> SavedPage | None:
    """None for an image, a script with no data, and the like."""
    opening = read(OPENING_SIZE)
    if not (format_ := format_of(capture.url, capture.content_type, opening)):
        return None
    limit = size_limit(format_, max_size)
    pieces, size = [opening], len(opening)
    while size <= limit and (piece := read(1 << 20)):
        pieces.append(piece)
        size += len(piece)
    capture.body = b"".join(pieces)
    if format_ == "script" and not may_hold_data(decode(capture.body)[1]):
        return None
    return SavedPage(capture, "too large" if size > limit else None)


def saved_file(file: Path, source: Path, max_size: int) -> SavedPage | None:
    """`source` is the folder that is being read, or the file itself. The page's date is the file's."""
    spelt = _spelt_url(file, source)
    capture = Capture(spelt, 200, datetime.fromtimestamp(file.stat().st_mtime, UTC))
    capture.content_type = _CONTENT_TYPES.get(file.suffix.lower(), "")
    with file.open("rb") as stream:
        if file.suffix.lower() in (".mhtml", ".mht"):
            parts = email.message_from_bytes(stream.read(min(size_limit(None, max_size), file.stat().st_size))).walk()
            if not (page := next((part for part in parts if part.get_content_type() == "text/html"), None)):
                return None
            capture.url = normalize(str(page.get("Content-Location"))) or spelt
            capture.content_type, body = str(page["Content-Type"]), page.get_payload(decode=True)
            return with_body(capture, BytesIO(body if isinstance(body, bytes) else b"").read, max_size)
        saved = with_body(capture, stream.read, max_size)
    start, host = capture.body[:_STATED_WITHIN], urlsplit(spelt).netloc
    has_host = host != NO_SITE and _HOST.fullmatch(host)
    if mirrored := _MIRRORED_FROM.search(start):
        capture.url = normalize("http://" + mirrored[1].decode(errors="replace")) or spelt
    # A site's own pages keep these from wherever their author copied them, so a folder named for a host outranks them.
    elif not has_host and (stated := _SAVED_FROM.search(start) or _CANONICAL.search(start)):
        capture.url = normalize(stated[1].decode(errors="replace")) or spelt
    return saved


def is_beside_a_page(folder: str, files: Collection[str]) -> bool:
    """Whether it is where a browser put a saved page's frames and images."""
    return folder.endswith(("_files", ".files")) and any(folder[:-6] + suffix in files for suffix in _PAGE_SUFFIXES)


def url_of(host: str, path: str) -> str | None:
    return normalize(f"http://{host}/{quote(os.fsencode(path), safe='/?&=%+,;:@~')}")


def _spelt_url(file: Path, source: Path) -> str:
    """The host is the file's outermost folder, as in wget's layout, or else the source if it is named like one."""
    outer, *inner = file.relative_to(source).parts or [file.name]
    is_host = _HOST.fullmatch(source.resolve().name) and file != source
    if inner and (_HOST.fullmatch(outer) or not is_host) and (url := url_of(outer, "/".join(inner))):
        return url
    return url_of(source.resolve().name if is_host else NO_SITE, "/".join([outer, *inner])) or f"http://{NO_SITE}/"
