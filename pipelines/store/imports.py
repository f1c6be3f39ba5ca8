"""The seed lists that `scrapy seeds import` stores, for nodes that have no files."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from sqlalchemy import Connection, select

from pipelines.reading.contract import Example
from pipelines.sites import Seed
from pipelines.store.queries import chunks, stream, upsert
from pipelines.store.schema import imported_pairs, imports
from pipelines.text import digest


def import_seeds(connection: Connection, seeds: Iterable[Seed]) -> None:
    upsert(connection, imports, [{"name": "sites", "value": list(seeds)}])


def imported_seeds(connection: Connection) -> list[Seed]:
    return [Seed.from_json(seed) for seed in _imported(connection, "sites") or ()]


def import_examples(connection: Connection, examples: Iterable[Example]) -> None:
    upsert(connection, imports, [{"name": "examples", "value": list(map(list, examples))}])


def imported_examples(connection: Connection) -> list[Example]:
    return [Example(*example) for example in _imported(connection, "examples") or ()]


def import_pairs(connection: Connection, read: Callable[[], Iterable[tuple[str, str]]]) -> int:
    """Replace the imported pairs, and give their number."""
    connection.execute(imported_pairs.delete())
    count, content = 0, digest("")
    for rows in chunks(read(), 5000):
        upsert(connection, imported_pairs, ({"name": name, "address": address} for name, address in rows))
        count, content = count + len(rows), digest(content, repr(rows))
    upsert(connection, imports, [{"name": "pairs", "value": content}])
    return count


def imported_pairs_digest(connection: Connection) -> str | None:
    """None when no list of pairs, not even an empty one, was imported."""
    return _imported(connection, "pairs") or None


def read_imported_pairs(connection: Connection) -> Iterator[tuple[str, str]]:
    return ((row["name"], row["address"]) for row in stream(connection, select(imported_pairs)))


def _imported(connection: Connection, name: str) -> Any:
    return connection.scalar(select(imports.c.value).where(imports.c.name == name))
