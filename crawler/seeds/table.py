"""A table as a spreadsheet or a text editor saved it: any encoding, any delimiter, a header somewhere near the top."""

from __future__ import annotations

import csv
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from itertools import islice

from w3lib.encoding import html_to_unicode

from pipelines.errors import TadoruError
from pipelines.text import key, tidy

_DELIMITERS = ",\t;|，"
_HEADER_WITHIN = 30  # rows
_MAX_LINES_IN_ROW = 20
_LINE = re.compile(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")
_STARTS_WITH_URL = re.compile(r"https?://|[\w-]+(?:\.[\w-]+)+(?:[:/]|$)", re.ASCII)  # so it is a seed, not a title
_NOTE = re.compile(r"[(（\[【][^(（\[【]*$")

Row = tuple[int, list[str]]  # line number, cells


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong in a list. The row is left out unless `is_warning`."""

    source: str
    line: int | None
    cause: str
    is_warning: bool = False

    def __str__(self) -> str:
        where = f"{self.source}, line {self.line}" if self.line else self.source
        return f"{where}: {self.cause}" + ("" if self.is_warning else "; skipped")


Report = Callable[[Problem], object]


class Table:
    """One of the two lists. `columns` maps names to positions, and is empty when there is no header."""

    def __init__(self, file: Traversable, subject: str, required: tuple[str, ...], report: Report) -> None:
        self.source = str(file)
        self._report, self._required = report, set(required)
        self._text = _read_text(file, subject)
        self._headers = _known_headers()[subject]
        self.columns: dict[str, int] = {}
        self._header: Row = (0, [])
        self.delimiter = max(_DELIMITERS, key=lambda mark: sum(len(cells) > 1 for _, cells in self.sample(mark)))
        self._find_header()

    @property
    def width(self) -> int:
        return len(self._header[1])

    def report(self, line: int | None, cause: str, *, is_warning: bool = False) -> None:
        self._report(Problem(self.source, line, cause, is_warning))

    def assume(self, names: tuple[str, ...]) -> None:
        """Give a file with no header these columns."""
        self.columns = {name: index for index, name in enumerate(names)}
        self._header = (0, list(names))

    def sample(self, delimiter: str) -> list[Row]:
        return list(islice(_split_rows(self._text, delimiter, lambda line: None), _HEADER_WITHIN))

    def rows(self) -> Iterator[Row]:
        """The rows below the header, without trailing empty cells."""
        header_line, header = self._header
        rows = _split_rows(self._text, self.delimiter, lambda line: self.report(line, "a quotation mark is not closed"))
        return ((line, cells) for line, cells in rows if line > header_line and cells != header)

    def named(self, line: int, cells: list[str]) -> dict[str, str] | None:
        """The row's values by column, or None when they do not fit under the header."""
        if len(cells) > self.width:
            cause = f"{len(cells)} cells under {self.width} headers (put quotes round a value with {self.delimiter!r})"
            self.report(line, cause)
            return None
        return {name: cells[index] for name, index in self.columns.items() if index < len(cells) and cells[index]}

    def take_header(self, row: Row) -> bool:
        """Whether the row is a header. If so, it holds for the rows below, as when one list was added to another."""
        if not (columns := self._match(row[1])):
            return False
        self.columns, self._header = columns, row
        self._warn_of_near_misses()
        return True

    def _find_header(self) -> None:
        """The delimiter is the one that shows the most columns, and the header is the first that it shows."""
        headers = {mark: [row for row in self.sample(mark) if self._match(row[1])] for mark in _DELIMITERS}
        fits = [(len(self._match(cells)), len(cells), mark) for mark, rows in headers.items() for _, cells in rows]
        if fits:
            self.delimiter = max(fits, key=lambda fit: fit[:2])[2]
            header = headers[self.delimiter][0]
            above = (cells for line, cells in self.sample(self.delimiter) if line < header[0])
            if not any(_STARTS_WITH_URL.match(cells[0]) for cells in above) or "url" not in self._required:
                self.take_header(header)

    def _match(self, cells: list[str]) -> dict[str, int]:
        """The columns that a header names, or nothing for any other row."""
        keys = [key(_NOTE.sub("", cell)) for cell in cells]
        matches = {name: [keys.index(word) for word in words if word in keys] for name, words in self._headers.items()}
        columns = {name: indexes[0] for name, indexes in matches.items() if indexes}
        return columns if columns.keys() >= self._required else {}

    def _warn_of_near_misses(self) -> None:
        """Other columns are the operator's own notes, but a misspelt or repeated one would be lost in silence."""
        line, cells = self._header
        for index, cell in enumerate(cells):
            close = get_close_matches(cell.lower(), self._headers, n=1, cutoff=0.75)
            if close and index not in self.columns.values():
                cause = f"column {index + 1}, '{cell}', is not read; is it meant to be '{close[0]}'?"
                self.report(line, cause, is_warning=True)


@cache
def _known_headers() -> dict[str, dict[str, list[str]]]:
    lists = tomllib.loads((resources.files(__package__) / "columns.toml").read_text("utf-8"))
    return {
        subject: {name: [key(word) for word in words] for name, words in columns.items()}
        for subject, columns in lists.items()
    }


def _read_text(file: Traversable, subject: str) -> str:
    try:
        _, text = html_to_unicode(None, file.read_bytes())
    except OSError as error:
        raise TadoruError(f"Cannot read the {subject} file {file}: {error.strerror}") from None
    if "\x00" in text[:10]:  # as a workbook begins
        raise TadoruError(f"The {subject} file {file} is not a text file: save it as CSV (UTF-8)")
    return text


def _split_rows(text: str, delimiter: str, on_open_quote: Callable[[int], object]) -> Iterator[Row]:
    """The rows that are neither empty nor comments. A stray quotation mark costs only its own line."""
    position = line = 0
    while match := _LINE.match(text, position):
        start, position, line = line + 1, match.end(), line + 1
        if match[0].startswith(("# ", "#\t")):
            continue
        if '"' not in match[0]:
            cells = match[0].split(delimiter)
        elif quoted := _quoted_row(text, match.start(), delimiter):
            cells, lines = quoted
            position, line = match.start() + sum(map(len, lines)), start + len(lines) - 1
        else:
            on_open_quote(start)
            continue
        cells = [tidy(cell) for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield start, cells


def _quoted_row(text: str, start: int, delimiter: str) -> tuple[list[str], list[str]] | None:
    """A row's cells and the lines that it takes up."""
    lines: list[str] = []

    def feed() -> Iterator[str]:
        for match in islice(_LINE.finditer(text, start), _MAX_LINES_IN_ROW):
            lines.append(match[0])
            yield match[0].rstrip() + "\n"

    is_closed = next(_LINE.finditer(text, start))[0].count('"') % 2 == 0
    try:
        return next(csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=not is_closed)), lines
    except csv.Error:
        return None
