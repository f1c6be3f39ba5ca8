"""Which format a response is in, and how much of each is read."""

import re
import sys
from functools import lru_cache
from typing import Literal

from pipelines.page.urls import extension

Format = Literal["html", "csv", "workbook", "pdf", "json", "script", "kml", "calendar"]

OPENING_SIZE = 2048  # bytes that `format_of` looks at
WORKBOOK_OPENINGS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # other Office files and KMZ begin so too
MAX_SITEMAP_SIZE = 50 * 1024 * 1024  # the protocol's own limit, unpacked
MAX_ROWS = 500_000
MAX_PDF_PAGES = 300
MAX_UNPACKED = 400 * 1024 * 1024
MAX_MEMORY = 1024 * 1024 * 1024  # for converting one file
MAX_SECONDS = 60  # of processor time, for the same

NOT_A_PAGE = "not a page"
DAMAGED = "damaged file"
SCANNED = "scanned PDF"
TOO_LARGE_UNPACKED = "too large when unpacked"

_FILES_ARE_LARGER = 4  # a town's list of 100,000 rows outweighs any page
# Each format's extensions, and the words that show it in a media type.
_NAMES: dict[Format, tuple[str, str]] = {
    "html": ("", "html"),
    "csv": ("csv tsv", "csv|separated-values"),
    "workbook": ("xlsx xlsm xls ods", "excel|spreadsheet"),
    "pdf": ("pdf", "pdf"),
    "json": ("json geojson", "json"),
    "script": ("", "javascript|ecmascript"),
    "kml": ("kml kmz", "kml|kmz"),
    "calendar": ("ics ical", "calendar"),
}
_EXTENSIONS = {each: name for name, (extensions, _) in _NAMES.items() for each in extensions.split()}
# Servers give files of any format these types.
_VAGUE_TYPE = re.compile(r"|text/plain|\w+/xml|.*(?:octet-stream|download|unknown|zip|binary|openxmlformats)")
_DOWNLOAD_TYPE = re.compile("octet-stream|download")
_PAGE_MARKUP = re.compile(rb"<(?:!doctype html|html|head|body|table)[\s>]", re.IGNORECASE)
_OTHER_FILES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"\x1f\x8b")
_OPENINGS: dict[Format, re.Pattern[bytes]] = {
    "pdf": re.compile(rb"\s*%PDF-"),
    "calendar": re.compile(rb"\s*BEGIN:VCALENDAR", re.IGNORECASE),
    "kml": re.compile(rb"(?:\s*<[?!][^>]*>)*\s*<(?:\w+:)?kml\b"),
    "json": re.compile(rb'\s*(?:\{\s*"|\[\s*[{\[])'),
}


def format_of_url(url: str) -> Format | None:
    return _EXTENSIONS.get(extension(url))


@lru_cache(maxsize=256)
def may_be_readable(content_type: str) -> bool:
    return bool(_declared(content_type) or _VAGUE_TYPE.fullmatch(_media_type(content_type)))


def format_of(url: str, content_type: str, opening: bytes) -> Format | None:
    """The first bytes are trusted most, then the name, and then the declared type. None is for any other file."""
    opening = opening[:OPENING_SIZE].removeprefix(b"\xef\xbb\xbf")
    if opening.startswith(_OTHER_FILES) or not may_be_readable(content_type):
        return None
    if shown := next((name for name, pattern in _OPENINGS.items() if pattern.match(opening)), None):
        return shown
    declared = _declared(content_type)
    claimed = format_of_url(url) or declared
    if opening.startswith(WORKBOOK_OPENINGS):
        is_workbook = claimed in ("workbook", "csv") or b"xl/" in opening
        return "kml" if claimed == "kml" else "workbook" if is_workbook else None
    if opening.lstrip().startswith(b"<") and (declared == "html" or _PAGE_MARKUP.search(opening)):
        return "html"  # such as an error page under a file's name
    if claimed == "workbook":
        return "csv"  # Windows servers give CSV the type of Excel
    if not claimed and _PAGE_MARKUP.search(opening):
        return "html"
    is_text_download = _DOWNLOAD_TYPE.search(content_type) and b"," in opening and b"\0" not in opening
    return claimed or ("csv" if is_text_download or "csv" in url.rpartition("/")[2].lower() else None)


def size_limit(format_: Format | None, max_size: int) -> int:
    """The most bytes that are read, where a page may have `max_size`, and 0 is no limit."""
    return max_size * (1 if format_ in ("html", "script") else _FILES_ARE_LARGER) or sys.maxsize


def _media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


@lru_cache(maxsize=256)
def _declared(content_type: str) -> Format | None:
    media_type = _media_type(content_type)
    return next((name for name, (_, words) in _NAMES.items() if re.search(words, media_type)), None)
