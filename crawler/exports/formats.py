"""The formats by name, and the writing of one whole file."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple, Self

from crawler.exports.base import Exporter, Row
from crawler.exports.calendar import CalendarExporter
from crawler.exports.replacing import replacing
from crawler.exports.text import CsvExporter, GeoJsonExporter, JsonExporter, JsonLinesExporter
from crawler.exports.workbook import XlsxExporter
from pipelines.errors import TadoruError

STANDARD_OUTPUT = "-"
FORMATS: dict[str, type[Exporter]] = {
    "csv": CsvExporter,
    "xlsx": XlsxExporter,
    **dict.fromkeys(("jsonl", "jsonlines", "jl"), JsonLinesExporter),
    "json": JsonExporter,
    "geojson": GeoJsonExporter,
    "ics": CalendarExporter,
}


class Target(NamedTuple):
    file: str
    format: str

    @classmethod
    def parse(cls, text: str) -> Self:
        """`FILE`, whose extension gives the format, or `FILE:FORMAT`, as Scrapy's feeds are named."""
        file, _, name = text.rpartition(":")
        if not file or name.lower() not in FORMATS:
            file, name = text, "jsonl" if text == STANDARD_OUTPUT else Path(text).suffix[1:]
        if name.lower() not in FORMATS:
            endings = ".csv, .xlsx, .jsonl, .json, .geojson or .ics"
            raise TadoruError(f"cannot tell the format of {text}: end its name with {endings}")
        return cls(file, name.lower())


def write_rows(target: Target, rows: Iterable[Row], columns: Sequence[str], **options: Any) -> int:
    """Stream rows to a file, which is replaced only when complete. Gives their number."""
    is_piped = target.file == STANDARD_OUTPUT
    count = 0
    with nullcontext(sys.stdout.buffer) if is_piped else replacing(Path(target.file).expanduser()) as file:
        exporter = FORMATS[target.format](file, columns, **options)
        exporter.start_exporting()
        for row in rows:
            exporter.export_item(row)
            count += 1
        exporter.finish_exporting()
        file.flush()
    return count - exporter.left_out
