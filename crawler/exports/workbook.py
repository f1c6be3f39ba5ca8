"""XLSX."""

from io import BytesIO
from tempfile import TemporaryDirectory
from typing import Any

from crawler.exports.base import TableExporter

MAX_ROWS = 1_048_576  # of one sheet, its header included
_WIDE_COLUMNS = {"name", "title", "address", "normalized_address", "venue", "employer", "url", "sources", "suggestion"}
_WIDE_COLUMNS |= {"reason", "context", "siblings"}


class XlsxExporter(TableExporter):
    """Text is written as text, so nothing becomes a formula or loses a leading zero. A full sheet starts another."""

    def start_exporting(self) -> None:
        from xlsxwriter import Workbook

        self._spool = TemporaryDirectory(prefix="tadoru-")
        # A zip file that meets a full disk complains again when it is collected, so it is packed in memory.
        self._packed = BytesIO()
        self._book = Workbook(self._packed, {"constant_memory": True, "use_zip64": True, "tmpdir": self._spool.name})
        self._text = self._book.add_format({"num_format": "@"})
        self._heading = self._book.add_format({"bold": True, "bottom": 1})

    def write_cells(self, cells: list[Any]) -> None:
        if self._row + 1 == MAX_ROWS:
            self._end_sheet()
            self.write_header()
        self._row += 1
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                self._sheet.write_string(self._row, column, cell, self._text)
            elif cell is not None:
                self._sheet.write(self._row, column, cell)

    def finish_exporting(self) -> None:
        from xlsxwriter.exceptions import FileCreateError

        super().finish_exporting()
        self._end_sheet()
        try:
            with self._spool:
                self._book.close()
        except FileCreateError as error:  # a full disk, wrapped
            raise error.args[0] from None
        self.file.write(self._packed.getbuffer())

    def write_header(self) -> None:
        self._sheet, self._row = self._book.add_worksheet(), 0
        self._sheet.freeze_panes(1, 0)
        for column, (name, header) in enumerate(self.headers.items()):
            self._sheet.set_column(column, column, 40 if name in _WIDE_COLUMNS else max(len(header) + 4, 12))
            self._sheet.write_string(0, column, header, self._heading)

    def _end_sheet(self) -> None:
        self._sheet.autofilter(0, 0, self._row, len(self.headers) - 1)
