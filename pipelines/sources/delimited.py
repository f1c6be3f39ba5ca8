"""CSV and its like, as a spreadsheet or a text editor saved it."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from pipelines.sources.tables import HEADER_WITHIN, Sheet

DELIMITERS = ",\t;|，"

_MAX_LINES_IN_ROW = 100
_LINE = re.compile(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")


def delimited_sheet(text: str) -> Sheet:
    """The delimiter is the one that cuts the most rows to one width."""

    def evenness(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(cells) for _, cells in islice(split_rows(text, delimiter), HEADER_WITHIN))
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

    return Sheet("", (cells for _, cells in split_rows(text, max(DELIMITERS, key=evenness))))


def split_rows(
    text: str, delimiter: str, on_open_quote: Callable[[int], object] = lambda line: None
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is no comment, with the number of its line. A stray quotation mark costs only its own line."""
    position = line = 0
    while match := _LINE.match(text, position):
        start, position, line = line + 1, match.end(), line + 1
        if match[0].startswith(("# ", "#\t")):
            continue
        if '"' not in match[0]:
            yield start, match[0].rstrip("\r\n").split(delimiter)
        elif quoted := _quoted_row(text, match, delimiter):
            cells, lines = quoted
            position, line = match.start() + sum(map(len, lines)), start + len(lines) - 1
            yield start, cells
        else:
            on_open_quote(start)


def _quoted_row(text: str, first_line: re.Match[str], delimiter: str) -> tuple[list[str], list[str]] | None:
    """A row's cells and the lines that it takes up."""
    lines: list[str] = []

    def feed() -> Iterator[str]:
        for match in islice(_LINE.finditer(text, first_line.start()), _MAX_LINES_IN_ROW):
            lines.append(match[0])
            yield match[0].rstrip() + "\n"

    is_closed = first_line[0].count('"') % 2 == 0
    try:
        return next(csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=not is_closed)), lines
    except csv.Error:
        return None
