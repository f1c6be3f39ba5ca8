"""A file's bytes as HTML. Run as a program, it converts its standard input within a cap on memory and time."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from datetime import datetime
from io import BytesIO, StringIO
from zipfile import ZipFile

from pipelines.errors import UnreadablePageError
from pipelines.page.page import PART_BREAK
from pipelines.sources.decoding import decode
from pipelines.sources.delimited import delimited_sheet
from pipelines.sources.formats import DAMAGED, MAX_MEMORY, MAX_SECONDS, MAX_UNPACKED, TOO_LARGE_UNPACKED
from pipelines.sources.objects import object_sheets
from pipelines.sources.scripts import script_data
from pipelines.sources.tables import documents
from pipelines.sources.workbook import workbook_sheets

REFUSED = 3  # the exit status when the output is a reason
_MOST_CHARACTERS = 60_000_000
_FOLD = re.compile(rb"\r?\n[ \t]")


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
    except MemoryError:
        raise UnreadablePageError(TOO_LARGE_UNPACKED) from None
    except Exception as error:  # each parser has errors of its own, and bad bytes reach many more
        raise UnreadablePageError(TOO_LARGE_UNPACKED if "Cell limit" in str(error) else DAMAGED) from error


def _documents(format_: str, content_type: str, context: str, captured: datetime, body: bytes) -> Iterator[str]:
    if (
        body.startswith(b"PK\x03\x04")
        and sum(file.file_size for file in ZipFile(BytesIO(body)).filelist) > MAX_UNPACKED
    ):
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

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS, MAX_SECONDS))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    format_, content_type, context, captured = json.loads(sys.stdin.buffer.readline())
    try:
        html = convert(format_, content_type, context, datetime.fromisoformat(captured), sys.stdin.buffer.read())
    except UnreadablePageError as error:
        print(error.reason, end="")
        sys.exit(REFUSED)
    sys.stdout.buffer.write(html.encode(errors="replace"))


if __name__ == "__main__":
    main()
