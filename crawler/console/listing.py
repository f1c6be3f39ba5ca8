"""Tables and progress on the terminal. Every cell is plain text, never markup or a control code."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO, TypeVar

from crawler.console.safety import one_line

T = TypeVar("T")

_UNLIMITED_WIDTH = 10_000  # in a pipe or a file, a row stays on its line


def print_table(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for header, cell in zip(headers, rows[0], strict=True):
        is_number = isinstance(cell, int | float)
        table.add_column(header, justify="right" if is_number else "left", overflow="fold", no_wrap=is_number)
    for row in rows:
        table.add_row(*(Text(f"{cell:,}" if isinstance(cell, int | float) else one_line(cell or "")) for cell in row))
    Console(width=None if sys.stdout.isatty() else _UNLIMITED_WIDTH).print(table)


def tracked(rows: Iterable[T], doing: str) -> Iterator[T]:
    """The rows, with a running count on a terminal."""
    if not sys.stderr.isatty():
        yield from rows
        return
    from rich.console import Console

    with Console(stderr=True).status(doing) as status:
        for count, row in enumerate(rows):
            if count % 1000 == 0:
                status.update(f"{doing}: {count:,}")
            yield row


def say(text: object, stream: TextIO | None = None) -> None:
    print(one_line(text), file=stream)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
