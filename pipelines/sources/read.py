"""The one way from a response or a saved file to a page."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
from datetime import datetime
from urllib.parse import unquote, urlsplit

from pipelines.errors import UnreadablePageError
from pipelines.page.page import FILE_MARK, PART_BREAK, Page
from pipelines.sources import convert
from pipelines.sources.decoding import decode
from pipelines.sources.formats import DAMAGED, NOT_A_PAGE, TOO_LARGE_UNPACKED, format_of
from pipelines.sources.objects import object_sheets
from pipelines.sources.scripts import may_hold_data, script_data
from pipelines.sources.tables import documents

_SMALL_TEXT = 256 * 1024


def read_page(url: str, content_type: str, body: bytes, captured: datetime, title: str = "") -> Page:
    """Raises `UnreadablePageError`. `title` is what led to a file, such as the text of a link. It may take a minute."""
    format_ = format_of(url, content_type, body)
    if not format_:
        raise UnreadablePageError(NOT_A_PAGE)
    if format_ == "html":
        encoding, html = decode(body, content_type)
        return html_page(url, html, captured, encoding)
    context = title or unquote(urlsplit(url).path.rpartition("/")[2])
    if format_ in ("csv", "json", "script") and len(body) < _SMALL_TEXT:
        html = convert.convert(format_, content_type, context, captured, body)
    else:
        html = _convert_apart(json.dumps([format_, content_type, context, captured.isoformat()]), body)
    return Page(url, FILE_MARK + html, captured)


def html_page(url: str, html: str, captured: datetime, encoding: str = "utf-8") -> Page:
    """The tables that its scripts hold become further parts of the page."""
    page = Page(url, html, captured, encoding)
    if scripts := [script for script in page.scripts if may_hold_data(script)]:
        sheets = object_sheets(script_data(scripts), takes_lone=False)
        page.html = PART_BREAK.join([html, *documents(sheets, page.title)])
    return page


def _convert_apart(request: str, body: bytes) -> str:
    """In a process of its own, since a small file can make a parser crash, or take gigabytes or hours."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", convert.__name__],
        input=f"{request}\n".encode() + body,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # under Scrapyd, the project is in an egg
        check=False,
    )
    if done.returncode == convert.REFUSED:
        raise UnreadablePageError(done.stdout.decode())
    if done.returncode:
        is_slow = -done.returncode in (signal.SIGKILL, signal.SIGXCPU)
        raise UnreadablePageError(
            "too slow to read" if is_slow else TOO_LARGE_UNPACKED if b"memory" in done.stderr else DAMAGED
        )
    return done.stdout.decode()
