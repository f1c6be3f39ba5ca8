"""JSON Lines, JSON, GeoJSON and CSV."""

import codecs
import csv
import io
import json
import logging
from typing import Any

import orjson
from scrapy.utils.serialize import ScrapyJSONEncoder

from crawler.exports.base import Exporter, Row, TableExporter

logger = logging.getLogger(__name__)

# Japanese Excel also starts a formula at the full-width signs.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
_AS_JSON = ScrapyJSONEncoder().default


class JsonLinesExporter(Exporter):
    can_append = True

    def export_row(self, row: Row) -> None:
        self.file.write(self.encode(self.chosen(row)) + b"\n")

    def chosen(self, row: Row) -> Row:
        if self.fields_to_export:
            return {header: row[name] for name, header in self.headers.items() if name in row}
        return row

    def encode(self, value: object, indent: int | None = None) -> bytes:
        """For any encoding but UTF-8 it is ASCII with escapes, so that no letter is lost."""
        if self.is_utf8 and not indent:
            return orjson.dumps(value, default=_AS_JSON)
        return json.dumps(value, default=_AS_JSON, ensure_ascii=not self.is_utf8, indent=indent or None).encode()


class JsonExporter(JsonLinesExporter):
    can_append = False
    opening, closing = b"[", b"]"

    def start_exporting(self) -> None:
        self.file.write(self.opening)
        self._separator = b"\n"

    def export_row(self, row: Row) -> None:
        self.file.write(self._separator + self.encode(self.chosen(row), self.indent))
        self._separator = b",\n"

    def finish_exporting(self) -> None:
        self.file.write(b"\n" + self.closing + b"\n")


class GeoJsonExporter(JsonExporter):
    opening, closing = b'{"type":"FeatureCollection","features":[', b"]}"

    def chosen(self, row: Row) -> Row:
        point = [row.get("longitude"), row.get("latitude")]
        geometry = None if None in point else {"type": "Point", "coordinates": point}
        identity = {"id": row["id"]} if "id" in row else {}
        return {"type": "Feature", **identity, "geometry": geometry, "properties": super().chosen(row)}


class CsvExporter(TableExporter):
    """UTF-8 has a byte-order mark, without which Japanese Excel reads cp932. It takes the options of Scrapy's."""

    can_append = True

    def start_exporting(self) -> None:
        self._has_header = self._kwargs.pop("include_headers_line", True)
        self._separator = self._kwargs.pop("join_multivalued", self._separator)
        self._is_continued = self.file.seekable() and self.file.tell() > 0
        self._encoding = "utf-8-sig" if self.is_utf8 else str(self.encoding)
        self._encoder = codecs.getincrementalencoder(self._encoding)(self._kwargs.pop("errors", "backslashreplace"))
        if self._is_continued:
            self._encoder.encode("")  # spends the byte-order mark
        self._writer = csv.writer(self, **self._kwargs)

    def write(self, text: str) -> None:
        self.file.write(self._encoder.encode(text))

    def write_header(self) -> None:
        if self._has_header and not self._is_continued:
            self._writer.writerow(self.headers.values())
        elif self._has_header and not self.fields_to_export:
            self._follow_earlier_header()

    def write_cells(self, cells: list[Any]) -> None:
        guarded = (f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell for cell in cells)
        self._writer.writerow(guarded)

    def _follow_earlier_header(self) -> None:
        """The file was begun when the store had other fields, or by an earlier release."""
        self.file.seek(0)
        earlier = next(csv.reader(io.StringIO(self.file.read().decode(self._encoding, "replace")), **self._kwargs))
        if "id" in earlier:
            if lacking := [name for name in self.headers if name not in earlier]:
                logger.warning("The CSV file has no column for %s: begin a new file to get them", ", ".join(lacking))
            self.headers = {name: name for name in earlier}
