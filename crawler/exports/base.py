"""What the formats have in common."""

import codecs
import logging
from collections.abc import Mapping, Sequence
from typing import IO, Any, ClassVar, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

from crawler.exports.tables import record_columns

logger = logging.getLogger(__name__)

Row = Mapping[str, Any]

MAX_CELL_LENGTH = 32_767  # Excel's limit, in UTF-16 units


class Exporter(BaseItemExporter):
    """Writes flat rows. `columns` are those that a table needs; `fields_to_export` is the operator's own choice."""

    can_append: ClassVar[bool] = False

    def __init__(self, file: IO[bytes], columns: Sequence[str] = (), **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self.file = file
        chosen = self.fields_to_export or columns
        self.headers = dict(chosen) if isinstance(chosen, Mapping) else {name: name for name in chosen}
        self.is_utf8 = codecs.lookup(self.encoding or "utf-8").name in ("utf-8", "utf-8-sig")
        self.left_out = 0  # rows that the format has no place for

    def export_item(self, item: Any) -> None:
        """A user's pipeline may give any of Scrapy's item types."""
        self.export_row(item if isinstance(item, dict) else ItemAdapter(item).asdict())

    def export_row(self, row: Row) -> None:
        raise NotImplementedError


class TableExporter(Exporter):
    """A format with one set of columns for every kind of record."""

    _cut_cells = 0
    _has_begun = False
    _separator = " "  # between the values of a list

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> Self:
        """Scrapy builds an exporter for a feed's first row, by when the store holds all of the run's records."""
        from pipelines.stages.stage import harvest_of  # which `export` has no need of

        return cls(file, harvest_of(crawler).store.read(record_columns, with_change=True), **options)

    def write_header(self) -> None:
        raise NotImplementedError

    def write_cells(self, cells: list[Any]) -> None:
        raise NotImplementedError

    def export_row(self, row: Row) -> None:
        if not self._has_begun:
            if not self.fields_to_export:  # as in Scrapy, the first row shows the fields that a pipeline adds
                self.headers |= {name: name for name in row}
            self.write_header()
            self._has_begun = True
        self.write_cells([None if value is None else self._cell(value) for value in map(row.get, self.headers)])

    def finish_exporting(self) -> None:
        if not self._has_begun:
            self.write_header()
        if self._cut_cells:
            logger.warning("Cells cut to a spreadsheet's limit (JSON holds them whole): %d", self._cut_cells)

    def _cell(self, value: Any) -> Any:
        """A number, or text that fits in a spreadsheet's cell."""
        if isinstance(value, list | tuple):
            value = self._separator.join(map(str, value))
        elif not isinstance(value, int | float):
            value = str(value)
        if isinstance(value, str) and len(value) > MAX_CELL_LENGTH // 2:
            units, room = value.encode("utf-16-le"), 2 * (MAX_CELL_LENGTH - 1)  # one is kept for an apostrophe
            if len(units) > room:
                self._cut_cells += 1
                return units[: room - 2].decode("utf-16-le", "ignore") + "…"
        return value
