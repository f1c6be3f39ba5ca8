"""Every entry, counted for the indexes and written as the data files that the list page loads.

The entries are sorted on disk and cut into shards. An index says which shards hold each tag, so the browser loads
only those, in order, and shows the first matches while it counts the rest. The files are scripts, not JSON, because a
page opened from disk may not fetch.
"""

from __future__ import annotations

import hashlib
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import orjson

from crawler.report.entries import Entry, Tag

SHARD_SIZE = 1000


@dataclass
class Counts:
    """Of one kind of record. An entry in two regions counts once in `total` and in `tags`."""

    total: int = 0
    regions: Counter[str] = field(default_factory=Counter)
    tags: Counter[Tag] = field(default_factory=Counter)
    crossed: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # by region

    def add(self, entry: Entry) -> None:
        self.total += 1
        for region in entry.regions:
            self.regions[region] += 1
        for tag in entry.tags:
            self.tags[tag] += 1
            if tag[0] in ("municipality", "category"):
                for region in entry.regions:
                    self.crossed[region][tag[1]] += 1

    @property
    def fullest_cell(self) -> int:
        return max((count for cells in self.crossed.values() for count in cells.values()), default=0)

    def most(self, regions: Iterable[str]) -> int:
        return max((self.regions[region] for region in regions), default=0)

    def facet(self, name: str) -> dict[str, int]:
        return {value: count for (facet, value), count in sorted(self.tags.items()) if facet == name}


class Catalog:
    def __init__(self) -> None:
        self.counts: defaultdict[str, Counts] = defaultdict(Counts)  # by kind
        self._numbers: dict[Tag, int] = {}
        self._digest = hashlib.sha1(usedforsecurity=False)

    @property
    def edition(self) -> str:
        """Changes with the data, so that a browser never mixes cached files of two reports."""
        return self._digest.hexdigest()[:10]

    def write(self, entries: Iterable[Entry], folder: Path, label: Callable[[str, str], str]) -> None:
        folder.mkdir()
        shards: defaultdict[int, int] = defaultdict(int)  # by tag number, one bit for each shard
        with closing(sqlite3.connect("")) as spool:  # a temporary file
            spool.execute("CREATE TABLE entries (place, tags, line)")
            spool.executemany("INSERT INTO entries VALUES (?, ?, ?)", map(self._admit, entries))
            rows = spool.execute("SELECT tags, line FROM entries ORDER BY place")
            count = 0
            while batch := rows.fetchmany(SHARD_SIZE):
                # As one string, which a search can rule out without parsing it.
                text = orjson.dumps(f"[{b','.join(line for _, line in batch).decode()}]")
                self._write_script(folder / f"{count}.js", b"tadoru.shard(%d,%b)", count, text)
                for number in {number for tags, _ in batch for number in orjson.loads(tags)}:
                    shards[number] |= 1 << count
                count += 1
        tags = [[*tag, label(*tag), hex(shards[number])] for tag, number in self._numbers.items()]
        self._write_script(folder / "index.js", b"tadoru.start(%d,%b)", count, orjson.dumps(tags))

    def _admit(self, entry: Entry) -> tuple[str, bytes, bytes]:
        self.counts[entry.kind].add(entry)
        tags = [("kind", entry.kind), *(("region", region) for region in entry.regions), *entry.tags]
        numbers = [self._numbers.setdefault(tag, len(self._numbers)) for tag in tags]
        line = orjson.dumps([numbers, entry.title, entry.area, entry.details, entry.sources, entry.status])
        return f"{entry.kind}\t{entry.order}", orjson.dumps(numbers), line

    def _write_script(self, file: Path, call: bytes, *arguments: int | bytes) -> None:
        script = call % arguments
        self._digest.update(script)
        file.write_bytes(script)
