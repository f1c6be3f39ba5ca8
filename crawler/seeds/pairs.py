"""The known pairs: names with their addresses, from which paths are learned."""

import hashlib
from collections.abc import Iterator
from importlib import resources
from importlib.resources.abc import Traversable
from io import BufferedReader
from typing import cast

from crawler.seeds.table import Report, Table
from pipelines.errors import TadoruError

_COLUMNS = ("name", "address")


def starter_pairs() -> Traversable:
    """Used when a crawl names none. It is a copy of `seeds/pairs.csv`, since not every checkout has links."""
    return resources.files(__package__) / "pairs.csv"


def content_digest(file: Traversable) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(cast(BufferedReader, content), "sha1").hexdigest()


def read_pairs(file: Traversable, report: Report) -> Iterator[tuple[str, str]]:
    """Each `(name, address)`. Bad rows go to `report`; a file that cannot be used raises `TadoruError` at once."""
    return ((name, address) for _, name, address in numbered_pairs(file, report))


def numbered_pairs(file: Traversable, report: Report) -> Iterator[tuple[int, str, str]]:
    table = Table(file, "pairs", _COLUMNS, report)
    if not table.columns and (sample := table.sample(table.delimiter)):
        # Without a header, only the house numbers show that the second column is the address.
        if 2 * sum(len(cells) == 2 and any(map(str.isdigit, cells[1])) for _, cells in sample) <= len(sample):
            raise TadoruError(f"{file} needs a header row with the columns name and address (or 名称 and 住所)")
        table.assume(_COLUMNS)
    return _pairs(table)


def _pairs(table: Table) -> Iterator[tuple[int, str, str]]:
    for line, cells in table.rows():
        values = table.named(line, cells)
        if values and len(values) == len(_COLUMNS):
            yield line, values["name"], values["address"]
        elif values is not None:
            table.report(line, "no " + " or ".join(column for column in _COLUMNS if column not in values))
