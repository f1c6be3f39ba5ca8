"""Reads saved pages: a WARC file, or a folder in wget's layout."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from pipelines.errors import TadoruError
from pipelines.items import Capture
from pipelines.page.urls import normalize

logger = logging.getLogger(__name__)

_PAGE_TYPES = ("text/html", "application/xhtml")
_SNIFFED_BYTES = 4096


class SavedPage(NamedTuple):
    capture: Capture
    fault: str | None = None


def read_archive(source: Path, max_size: int) -> Iterator[SavedPage]:
    """Its pages, and nothing of its images or other files."""
    return _read_folder(source, max_size) if source.is_dir() else _read_warc(source, max_size)


def _read_warc(source: Path, max_size: int) -> Iterator[SavedPage]:
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    records = 0
    with source.open("rb") as stream:
        try:
            for record in WARCIterator(stream):
                records += 1
                if page := _warc_page(record, max_size):
                    yield page
        except (ArchiveLoadFailed, EOFError, AttributeError) as error:  # the last: a record cut off in its header
            if not records:
                raise TadoruError(f"{source} is not a WARC file") from error
            logger.warning("%s is damaged after its record %d; the rest cannot be read", source, records)


def _warc_page(record: Any, max_size: int) -> SavedPage | None:
    headers, http = record.rec_headers, record.http_headers
    url = normalize(headers.get_header("WARC-Target-URI") or "")
    if not url or not (record.rec_type == "resource" or (record.rec_type == "response" and http)):
        return None
    content_type = (http or headers).get_header("Content-Type") or ""
    if (http and http.get_statuscode() != "200") or not (
        content_type.lower().startswith(_PAGE_TYPES) or not content_type
    ):
        return None
    capture = Capture(url, 200, datetime.fromtimestamp(0, UTC), content_type=content_type)
    try:
        captured = datetime.fromisoformat(headers.get_header("WARC-Date") or "")
        capture.captured = captured if captured.tzinfo else captured.replace(tzinfo=UTC)
    except ValueError:
        return SavedPage(capture, fault="no capture date")
    capture.body = record.content_stream().read(max_size + 1)
    if len(capture.body) > max_size:
        return SavedPage(capture, fault="too large")
    record.raw_stream.read()
    is_cut = headers.get_header("WARC-Truncated") or record.raw_stream.limit > 0  # warcio itself does not raise
    return SavedPage(capture, "truncated" if is_cut else None)


def _read_folder(source: Path, max_size: int) -> Iterator[SavedPage]:
    files = (Path(folder, name) for folder, _, names in sorted(os.walk(source)) for name in sorted(names))
    for file in files:
        with file.open("rb") as stream:
            body = stream.read(_SNIFFED_BYTES)
            if not _looks_like_a_page(file, body):
                continue
            body += stream.read(max_size)
        host, *path = file.relative_to(source).parts
        url = normalize(f"http://{host}/{quote(os.fsencode('/'.join(path)), safe='/?&=%+,;:@~')}") if path else None
        if not url:
            raise TadoruError(f"{file} is not in a folder named for its host: the layout must be {source}/HOST/path")
        capture = Capture(url, 200, datetime.fromtimestamp(file.stat().st_mtime, UTC), body)
        yield SavedPage(capture, fault="too large" if len(body) > max_size else None)


def _looks_like_a_page(file: Path, start: bytes) -> bool:
    """wget keeps a page's name as its URL had it, so the extension often says nothing."""
    if file.suffix.lower() in (".html", ".htm", ".xhtml", ".shtml"):
        return True
    is_asset = file.suffix.lower() in (".js", ".css", ".json", ".svg", ".xml", ".txt")
    return not is_asset and any(tag in start.lower() for tag in (b"<html", b"<!doctype html", b"<body"))
