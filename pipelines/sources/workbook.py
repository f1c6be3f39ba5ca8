"""XLSX, XLS and ODS."""

import re
from collections.abc import Iterator
from datetime import datetime, time
from io import BytesIO

from pipelines.sources.tables import Sheet

_UNNAMED = re.compile(r"(?:sheet|シート|table) ?\d*", re.IGNORECASE)


def workbook_sheets(body: bytes) -> Iterator[Sheet]:
    """The visible sheets. Each cell of a merged range has the range's value."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(BytesIO(body))
    has_merges = b"opendocument" not in body[:100]  # calamine cannot read those of ODS
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
        rows = sheet.to_python(skip_empty_area=False)
        for (top, left), (bottom, right) in sheet.merged_cell_ranges if has_merges else ():
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = rows[top][left : left + 1] * len(row[left : right + 1])
        yield Sheet("" if _UNNAMED.fullmatch(about.name) else about.name, (list(map(_shown, row)) for row in rows))


def _shown(value: object) -> str:
    match value:
        case str():
            return value
        case float():
            return f"{value:.15g}"  # Excel's own precision
        case datetime():
            return f"{value:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
        case time():
            return f"{value:%H:%M}"
    return str(value)
