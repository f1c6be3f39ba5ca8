"""A table that an operator made: a workbook, or text in any encoding and delimiter, with a header near the top."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.resources.abc import Traversable
from itertools import islice

from pipelines.errors import TadoruError
from pipelines.locales import read_toml
from pipelines.sources.decoding import decode
from pipelines.sources.delimited import DELIMITERS, split_rows
from pipelines.sources.formats import WORKBOOK_OPENINGS
from pipelines.sources.tables import HEADER_WITHIN
from pipelines.sources.workbook import workbook_sheets
from pipelines.text import key, tidy

_STARTS_WITH_URL = re.compile(r"https?://|[\w-]+(?:\.[\w-]+)+(?:[:/]|$)", re.ASCII)  # so it is a seed, not a title
_NOTE = re.compile(r"[(（\[【][^(（\[【]*$")

Cells = list[list[str]]
Row = tuple[int, list[str]]  # line number, cells


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong in a list. The row is left out unless `is_warning`."""

    source: str
    line: int | None
    cause: str
    is_warning: bool = False
    site: str = ""  # of a seed whose URL is good

    def __str__(self) -> str:
        where = f"{self.source}, line {self.line}" if self.line else self.source
        return f"{where}: {self.cause}" + ("" if self.is_warning else "; skipped")


Report = Callable[[Problem], object]


class Table:
    """`columns` maps names to positions, and is empty when there is no header."""

    def __init__(
        self, file: Traversable, subject: str, required: tuple[str, ...], report: Report, fields: Iterable[str] = ()
    ) -> None:
        """`fields` are further columns, each under its own name."""
        self.source = str(file)
        self._report, self._required = report, set(required)
        headers = {name: [name] for name in fields} | read_toml(__package__, "columns")[subject]
        self._headers = {name: list(map(key, words)) for name, words in headers.items()}
        self.encoding, content = _read(file, subject)
        self._content = self._first_list(content)
        self.columns: dict[str, int] = {}
        self._header: Row = (0, [])
        self.delimiter = max(DELIMITERS, key=lambda mark: sum(len(cells) > 1 for _, cells in self.sample(mark)))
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
        return list(islice(self._split(delimiter, lambda line: None), HEADER_WITHIN))

    def rows(self) -> Iterator[Row]:
        """The rows below the header, without trailing empty cells."""
        header_line, header = self._header
        rows = self._split(self.delimiter, lambda line: self.report(line, "a quotation mark is not closed"))
        return ((line, cells) for line, cells in rows if line > header_line and cells != header)

    def named(self, line: int, cells: list[str]) -> dict[str, str] | None:
        """The row's values by column, or None when they do not fit under the header."""
        if len(cells) > self.width and isinstance(self._content, str):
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

    def _first_list(self, content: str | list[Cells]) -> str | Cells:
        """Of a workbook, the first sheet with a header, followed by those that go on under the same one."""
        if isinstance(content, str):
            return content
        headers = [next(filter(self._match, rows[:HEADER_WITHIN]), None) for rows in content]
        if not (header := next(filter(None, headers), None)):
            return next(filter(None, content), [])
        first = headers.index(header)
        for rows, other in zip(content[first + 1 :], headers[first + 1 :], strict=True):
            if other == header:
                content[first] += rows[rows.index(header) :]
            elif other:
                self.report(None, "a further sheet has other columns, and is not read", is_warning=True)
        return content[first]

    def _split(self, delimiter: str, on_open_quote: Callable[[int], object]) -> Iterator[Row]:
        """The rows that are not empty, without their trailing empty cells."""
        content = self._content
        rows = split_rows(content, delimiter, on_open_quote) if isinstance(content, str) else enumerate(content, 1)
        for line, raw in rows:
            cells = list(map(tidy, raw))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells

    def _find_header(self) -> None:
        """The delimiter is the one that shows the most columns, and the header is the first that it shows."""
        headers = {mark: [row for row in self.sample(mark) if self._match(row[1])] for mark in DELIMITERS}
        fits = [(len(self._match(cells)), len(cells), mark) for mark, rows in headers.items() for _, cells in rows]
        if fits:
            self.delimiter = max(fits, key=lambda fit: fit[:2])[2]
            header = headers[self.delimiter][0]
            above = (cells for line, cells in self.sample(self.delimiter) if line < header[0])
            if not any(_STARTS_WITH_URL.match(cells[0]) for cells in above) or self._required != {"url"}:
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


def _read(file: Traversable, subject: str) -> tuple[str, str | list[Cells]]:
    """The encoding, with a text or the rows of each sheet of a workbook."""
    try:
        body = file.read_bytes()
    except OSError as error:
        raise TadoruError(f"Cannot read the {subject} file {file}: {error.strerror}") from None
    if body.startswith(WORKBOOK_OPENINGS):
        from python_calamine import CalamineError

        with suppress(CalamineError):
            return "utf-8", [list(sheet.rows) for sheet in workbook_sheets(body)]
    elif "\x00" not in (decoded := decode(body))[1][:10] and not body.startswith(b"%PDF"):
        return decoded
    raise TadoruError(f"The {subject} file {file} is not a text file or a sound workbook: save it as CSV or XLSX")
