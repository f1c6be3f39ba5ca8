"""A PDF's text as rows: those of its ruled tables, and its other lines cut at their wide gaps."""

import re
from collections.abc import Iterator
from io import BytesIO
from operator import itemgetter
from typing import Any, NamedTuple

import pdfplumber
from pdfplumber.page import Page
from pdfplumber.table import Table
from pdfplumber.utils.clustering import cluster_objects
from pdfplumber.utils.text import extract_text

from pipelines.errors import UnreadablePageError
from pipelines.sources.formats import MAX_PDF_PAGES, SCANNED
from pipelines.sources.tables import Row, Sheet

_GAP = 1.2  # between two cells, in the height of their text
_SAME_LINE = 3  # points
_CELL = 20  # the width of a narrow one, in points
_STAMP = 30  # characters, such as a page number, that may be printed over a scan
_WRAP_IN_A_WORD = re.compile(r"(?<![!-,.-~])\n|\n(?![!-,.-~])")  # only Latin words need a space between them

Text = dict[str, Any]  # a character or a word, with its box


class _Placed(NamedTuple):
    top: float
    cells: Row
    height: float = 0  # of its text; 0 in a ruled table


def pdf_sheets(body: bytes) -> list[Sheet]:
    """The title is the largest line at the start. A table goes on over the pages until one of another width begins."""
    rows: list[_Placed] = []
    stamps = 0
    with pdfplumber.open(BytesIO(body)) as pdf:
        if len(pdf.pages) > MAX_PDF_PAGES:
            raise UnreadablePageError("too many pages")
        for page in pdf.pages:
            tables = [table for table in page.find_tables(_open_sides(page)) if len(table.columns) > 1]
            rows += sorted([*_lines(page, tables), *(row for table in tables for row in _ruled_rows(page, table))])
            stamps += _STAMP * bool(page.images)
            page.close()
    if sum(len(cell) for row in rows for cell in row.cells if "(cid:" not in cell) <= stamps:  # a glyph with no letter
        raise UnreadablePageError(SCANNED)
    title = max(rows[:10], key=lambda row: round(row.height))
    runs: list[list[Row]] = [[]]
    width = 0
    for row in rows:
        if not row.height and len(row.cells) != width:
            runs += [[]] if width else []
            width = len(row.cells)
        runs[-1].append([" ".join(row.cells)] if width and row.height else row.cells)
    return [Sheet(title.cells[0] if len(title.cells) == 1 else "", run) for run in runs]


def _open_sides(page: Page) -> dict[str, Any]:
    """A table may have no rule down its sides, which would cost it its first and last columns."""
    ends = [edge[side] for edge in page.horizontal_edges for side in ("x0", "x1")]
    rules = [edge["x0"] for edge in page.vertical_edges]
    sides = (min(ends), max(ends)) if ends and rules else ()
    return {"explicit_vertical_lines": [x for x in sides if not min(rules) - _CELL < x < max(rules) + _CELL]}


def _ruled_rows(page: Page, table: Table) -> Iterator[_Placed]:
    """A cell that is merged over several rows is repeated in each."""
    above: dict[int, tuple[float, str]] = {}  # by column: where its last cell ends, and that cell's text
    for row in table.rows:
        near = [char for char in page.chars if row.bbox[1] <= (char["top"] + char["bottom"]) / 2 < row.bbox[3]]
        for column, box in enumerate(row.cells):
            if box:
                text = extract_text([char for char in near if _is_within(char, box)])
                above[column] = (box[3], _WRAP_IN_A_WORD.sub("", text))
            elif above.get(column, (0, ""))[0] <= row.bbox[1] + 1:
                above[column] = (0, "")
        yield _Placed(row.bbox[1], [above[column][1] for column in range(len(row.cells))])


def _lines(page: Page, tables: list[Table]) -> Iterator[_Placed]:
    """Cells take the columns of the widest line above, if they fit them, so that an empty one shifts nothing."""
    boxes = [table.bbox for table in tables]
    outside = page.filter(lambda text: not any(_is_within(text, box) for box in boxes))
    columns: list[Text] = []
    for words in cluster_objects(outside.extract_words(), "bottom", _SAME_LINE):
        cells: list[Text] = []
        for word in sorted(words, key=itemgetter("x0")):
            if cells and word["x0"] - cells[-1]["x1"] < _GAP * word["height"]:
                cells[-1] |= {"text": f"{cells[-1]['text']} {word['text']}", "x1": word["x1"]}
            else:
                cells.append(word)
        under = [[cell for cell in cells if cell["x0"] < over["x1"] and over["x0"] < cell["x1"]] for over in columns]
        if len(cells) > 1 and [cell for each in under for cell in each] == cells and len(cells) < len(columns):
            row = [" ".join(cell["text"] for cell in each) for each in under]
        else:
            row, columns = [cell["text"] for cell in cells], cells if len(cells) > 1 else columns
        yield _Placed(cells[0]["top"], row, cells[0]["height"])


def _is_within(text: Text, box: tuple[float, float, float, float]) -> bool:
    left, top, right, bottom = box
    return bool(left <= (text["x0"] + text["x1"]) / 2 < right and top <= (text["top"] + text["bottom"]) / 2 < bottom)
