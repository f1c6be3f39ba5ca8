"""The one way from a response or a saved file to a page.

Run as a program, it converts its standard input within a cap on memory and time.
"""

import json
import os
import pickle
import re
import signal
import subprocess
import sys
from collections.abc import Iterator
from datetime import datetime
from io import BytesIO, StringIO
from urllib.parse import unquote, urlsplit
from zipfile import ZipFile

from pipelines.errors import UnreadablePageError
from pipelines.page.page import FILE_MARK, PART_BREAK, Page
from pipelines.sources import formats
from pipelines.sources.decoding import decode
from pipelines.sources.delimited import delimited_sheet
from pipelines.sources.objects import object_sheets
from pipelines.sources.scripts import may_hold_data, script_data
from pipelines.sources.tables import documents
from pipelines.sources.workbook import workbook_sheets

_SMALL_TEXT = 256 * 1024

REFUSED = 3  # the exit status when the output is a reason
_MOST_CHARACTERS = 60_000_000
_FOLD = re.compile(rb"\r?\n[ \t]")


def read_page(url: str, content_type: str, body: bytes, captured: datetime, title: str = "") -> Page:
    """Raises `UnreadablePageError`. `title` is what led to a file, such as the text of a link. It may take a minute."""
    format_ = formats.format_of(url, content_type, body)
    if not format_:
        raise UnreadablePageError(formats.NOT_A_PAGE)
    if format_ == "html":
        encoding, html = decode(body, content_type)
        return html_page(url, html, captured, encoding)
    context = title or unquote(urlsplit(url).path.rpartition("/")[2])
    is_safe = format_ in ("csv", "json", "script") and len(body) < _SMALL_TEXT
    html = (convert if is_safe else _convert_apart)(format_, content_type, context, captured, body)
    return Page(url, FILE_MARK + html, captured)


def html_page(url: str, html: str, captured: datetime, encoding: str = "utf-8") -> Page:
    """The tables that its scripts hold become further parts of the page."""
    page = Page(url, html, captured, encoding)
    if scripts := [script for script in page.scripts if may_hold_data(script)]:
        sheets = object_sheets(script_data(scripts), takes_lone=False)
        page.html = PART_BREAK.join([html, *documents(sheets, page.title)])
    return page


def _convert_apart(*arguments: object) -> str:
    """In a process of its own, since a small file can make a parser crash, or take gigabytes or hours."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps(arguments),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # under Scrapyd, the project is in an egg
        check=False,
    )
    if done.returncode == REFUSED:
        raise UnreadablePageError(done.stdout.decode())
    if -done.returncode in (signal.SIGKILL, signal.SIGXCPU):
        raise UnreadablePageError("too slow to read")
    if done.returncode:
        raise UnreadablePageError(formats.TOO_LARGE_UNPACKED if b"memory" in done.stderr else formats.DAMAGED)
    return done.stdout.decode()


def convert(format_: str, content_type: str, context: str, captured: datetime, body: bytes) -> str:
    html = StringIO()
    try:
        for document in _documents(format_, content_type, context, captured, body):
            html.write(PART_BREAK + document if html.tell() else document)
            if html.tell() > _MOST_CHARACTERS:
                raise MemoryError
        return html.getvalue()
    except UnreadablePageError:
        raise
    except Exception as error:  # each parser has errors of its own, and bad bytes reach many more
        is_too_large = isinstance(error, MemoryError) or "Cell limit" in str(error)
        raise UnreadablePageError(formats.TOO_LARGE_UNPACKED if is_too_large else formats.DAMAGED) from error


def _documents(format_: str, content_type: str, context: str, captured: datetime, body: bytes) -> Iterator[str]:
    packed = ZipFile(BytesIO(body)).filelist if body.startswith(b"PK\x03\x04") else []
    if sum(file.file_size for file in packed) > formats.MAX_UNPACKED:
        raise MemoryError
    match format_:
        case "workbook":
            return documents(workbook_sheets(body), context)
        case "pdf":
            from pipelines.sources.pdf import pdf_sheets

            return documents(pdf_sheets(body), context)
        case "kml":
            from pipelines.sources.kml import kml_sheet

            return documents([kml_sheet(body, content_type)], context)
        case "calendar":
            from pipelines.sources.calendar import calendar_documents

            # Unfolded first, since a line may be folded within a character.
            return calendar_documents(decode(_FOLD.sub(b"", body), content_type)[1], context, captured)
    text = decode(body, content_type)[1]
    if format_ == "csv":
        return documents([delimited_sheet(text)], context)
    try:
        data = [(context, json.loads(text, strict=False))]
    except ValueError:
        if not (data := list(script_data([text]))) and format_ == "json":
            raise
    return documents(object_sheets(data, takes_lone=format_ == "json"), context)


def main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (formats.MAX_MEMORY, formats.MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (formats.MAX_SECONDS, formats.MAX_SECONDS))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        html = convert(*pickle.load(sys.stdin.buffer))
    except UnreadablePageError as error:
        print(error, end="")
        sys.exit(REFUSED)
    sys.stdout.buffer.write(html.encode(errors="replace"))


if __name__ == "__main__":
    main()
