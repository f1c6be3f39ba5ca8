"""WARC files, plain or packed with gzip or zstd, and those in a WACZ."""

import gzip
import logging
import sys
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import brotli
from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed

from crawler.archives.files import SavedPage, with_body
from pipelines.errors import TadoruError
from pipelines.page.urls import normalize
from pipelines.page_item import Capture
from pipelines.sources.formats import may_be_readable, size_limit

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

logger = logging.getLogger(__name__)

SUFFIXES = (".warc", ".warc.gz", ".warc.zst", ".wacz")

_GZIP, _ZSTD, _ZSTD_DICTIONARY = b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\x5d\x2a\x4d\x18"
# An AttributeError is warcio's for a record that is cut off in its header.
_DAMAGE = (ArchiveLoadFailed, AttributeError, BadZipFile, EOFError, gzip.BadGzipFile, zlib.error, zstd.ZstdError)


def read_warc(file: Path, max_size: int, wants: Callable[[str], bool]) -> Iterator[SavedPage]:
    """A revisit record repeats an earlier one, so a second pass gives each the body of that one."""
    revisits: defaultdict[str, list[Capture]] = defaultdict(list)  # by the digest of their payload, or else by URL
    for record, capture in _captures(file, wants, warns=True):
        if not capture.captured.timestamp():
            yield SavedPage(capture, fault="no capture date")
        elif record.rec_type == "revisit":
            revisits[record.rec_headers.get_header("WARC-Payload-Digest", capture.url)].append(capture)
        elif saved := _saved(record, capture, max_size):
            yield saved
    for record, capture in _captures(file, bool, warns=False) if revisits else ():
        keys = (record.rec_headers.get_header("WARC-Payload-Digest"), capture.url)
        repeats = [repeat for key in keys if record.rec_type != "revisit" for repeat in revisits.pop(key, ())]
        if repeats and (saved := _saved(record, capture, max_size)):
            yield from (saved._replace(capture=replace(capture, url=it.url, captured=it.captured)) for it in repeats)
    yield from (SavedPage(capture, is_revisit=True) for captures in revisits.values() for capture in captures)


def _captures(file: Path, wants: Callable[[str], bool], *, warns: bool) -> Iterator[tuple[Any, Capture]]:
    records = 0
    try:
        for stream in _streams(file):
            for record in WARCIterator(stream):
                records += 1
                if (capture := _capture(record)) and wants(capture.url):
                    yield record, capture
    except _DAMAGE:
        if records and warns:
            logger.warning("%s is damaged after its record %d; the rest cannot be read", file, records)
    if not records:
        raise TadoruError(f"{file} is not a WARC file, nor a page or a file that can be read")


def _streams(file: Path) -> Iterator[Any]:
    with file.open("rb") as stream:
        if stream.peek(2).startswith(b"PK"):
            package = ZipFile(stream)
            yield from (_unpacked(package.open(name)) for name in sorted(package.namelist()) if name.endswith(SUFFIXES))
        else:
            yield _unpacked(stream)


def _unpacked(stream: Any) -> Any:
    opening = stream.peek(4)
    if opening.startswith(_ZSTD_DICTIONARY):  # the WARC standard keeps it in a first frame, which may be packed itself
        dictionary = stream.read(int.from_bytes(stream.read(8)[4:], "little"))
        dictionary = zstd.decompress(dictionary) if dictionary.startswith(_ZSTD) else dictionary
        stream = zstd.ZstdFile(stream, zstd_dict=zstd.ZstdDict(dictionary))
    elif opening.startswith((_ZSTD, _GZIP)):
        stream = zstd.ZstdFile(stream) if opening.startswith(_ZSTD) else gzip.GzipFile(fileobj=stream)
    return SimpleNamespace(read=stream.read1, tell=stream.tell)  # `read` would lose the records just before any damage


def _capture(record: Any) -> Capture | None:
    """Its date is 1970 where the record states none."""
    headers, http = record.rec_headers, record.http_headers
    if record.rec_type not in ("resource", "revisit") and not (record.rec_type == "response" and http):
        return None
    content_type = "" if record.rec_type == "revisit" and not http else (http or headers).get_header("Content-Type", "")
    status = http.get_statuscode() if http else "200"
    url = normalize(headers.get_header("WARC-Target-URI", "").strip("<>"))
    is_whole = status == "200" or (status, record.rec_type) == ("304", "revisit")
    if not (url and is_whole and may_be_readable(content_type)):
        return None
    captured = datetime.fromtimestamp(0, UTC)
    with suppress(ValueError):
        captured = datetime.fromisoformat(headers.get_header("WARC-Date", ""))
    return Capture(url, 200, captured if captured.tzinfo else captured.replace(tzinfo=UTC), content_type=content_type)


def _saved(record: Any, capture: Capture, max_size: int) -> SavedPage | None:
    try:
        saved = with_body(capture, _payload(record, min(size_limit(None, max_size) + 1, 1 << 30)).read, max_size)
        if not saved or saved.fault:
            return saved
        record.raw_stream.read()
    except _DAMAGE:
        return SavedPage(capture, "truncated")
    is_cut = record.rec_headers.get_header("WARC-Truncated") or record.raw_stream.limit > 0  # warcio does not raise
    return SavedPage(capture, "truncated" if is_cut else None)


def _payload(record: Any, most: int) -> IO[bytes]:
    """warcio undoes only gzip and deflate. Some recorders undo the rest themselves, and yet leave its header."""
    stream: IO[bytes] = record.content_stream()
    method = record.http_headers and record.http_headers.get_header("Content-Encoding", "").lower()
    if method not in ("br", "zstd"):
        return stream
    body = stream.read(most)
    with suppress(brotli.error, zstd.ZstdError, EOFError):
        if method == "br":
            return BytesIO(brotli.Decompressor().process(body, output_buffer_limit=most) or body)
        return BytesIO(zstd.ZstdFile(BytesIO(body)).read(most))
    return BytesIO(body)
