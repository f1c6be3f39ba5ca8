"""JSON Lines, JSON and CSV."""

import codecs
import csv

import orjson

from crawler.exports.base import Exporter, Row, TableExporter

# Japanese Excel also starts a formula at the full-width signs.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


class JsonLinesExporter(Exporter):
    can_append = True

    def export_item(self, item: Row) -> None:
        self.file.write(self.encode(item) + b"\n")

    def encode(self, row: Row) -> bytes:
        if self.fields_to_export:
            row = {header: row[name] for name, header in self.headers.items() if name in row}
        return orjson.dumps(row)


class JsonExporter(JsonLinesExporter):
    can_append = False

    def start_exporting(self) -> None:
        self.file.write(b"[")
        self._separator = b"\n"

    def export_item(self, item: Row) -> None:
        self.file.write(self._separator + self.encode(item))
        self._separator = b",\n"

    def finish_exporting(self) -> None:
        self.file.write(b"\n]\n")


class CsvExporter(TableExporter):
    """UTF-8 with a byte-order mark, without which Japanese Excel reads cp932."""

    can_append = True

    def start_exporting(self) -> None:
        self._writer = csv.writer(codecs.getwriter("utf-8")(self.file))
        is_continued = self.file.seekable() and self.file.tell() > 0
        if not is_continued:
            self.file.write(codecs.BOM_UTF8)
            self._writer.writerow(self.headers.values())

    def export_item(self, item: Row) -> None:
        self._writer.writerow(
            [
                f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
                for cell in self.cells(item)
            ]
        )
