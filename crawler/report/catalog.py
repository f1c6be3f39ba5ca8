"""The data files that the browser loads. They are scripts, not JSON, because a page opened from disk may not fetch.

`index-N` holds what lists are filtered, counted and sorted by, and `records-N` what is shown and searched. Both are in
one order, so a record is known by its position.
"""

import sqlite3
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import orjson

from crawler.report.entries import Entry
from pipelines.locales import Locale, locale_of
from pipelines.locales.ja.addresses.spelling import VARIANTS
from pipelines.locales.regions import all_regions

RECORDS_PER_FILE = 250
RECORDS_PER_INDEX_FILE = 20_000


class Catalog:
    """Counts what it writes, so that the overview needs no index."""

    def __init__(self, folder: Path, *, lists_gone: bool) -> None:
        self.folder, self.lists_gone = folder, lists_gone
        self.size = self.in_japanese = 0
        self.kinds: Counter[str] = Counter()
        self.regions: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by kind
        self.changes: Counter[str] = Counter()
        self.sites: set[str] = set()
        self.has_deadlines = False
        folder.mkdir()

    def write(self, name: str, data: object) -> None:
        (self.folder / f"{name}.js").write_bytes(b'receive("%b",%b)' % (name.encode(), orjson.dumps(data)))

    def write_entries(self, entries: Iterable[Entry]) -> None:
        with closing(sqlite3.connect("")) as spool:  # a temporary file, to sort more than fits in memory
            spool.execute("CREATE TABLE entries (place, record, columns)")
            spool.executemany("INSERT INTO entries VALUES (?, ?, ?)", map(self._admit, entries))
            rows = spool.execute("SELECT record FROM entries ORDER BY place, rowid")
            for number, batch in enumerate(iter(lambda: rows.fetchmany(RECORDS_PER_FILE), [])):
                self.write(f"records-{number}", [orjson.Fragment(record) for (record,) in batch])
            rows = spool.execute("SELECT columns FROM entries ORDER BY place, rowid")
            for number, batch in enumerate(iter(lambda: rows.fetchmany(RECORDS_PER_INDEX_FILE), [])):
                table = [orjson.loads(columns) for (columns,) in batch]
                self.write(f"index-{number}", {name: _column([row[name] for row in table]) for name in table[0]})

    def summary(self) -> dict[str, Any]:
        layout = {"size": self.size, "perFile": RECORDS_PER_FILE, "perIndexFile": RECORDS_PER_INDEX_FILE}
        counts = {"kinds": self.kinds, "byRegion": self.regions, "changes": self.changes, "sites": len(self.sites)}
        regions = {code: (name, Locale(tag).addresses.timezone(code)) for code, name, tag in all_regions().values()}
        about = {"listsGone": self.lists_gone, "hasDeadlines": self.has_deadlines, "written": time.time()}
        return {**layout, **counts, **about, "regions": regions, "variants": VARIANTS}

    def _admit(self, entry: Entry) -> tuple[str, bytes, bytes]:
        columns, record = entry.columns, orjson.dumps(entry.record)
        self.size += 1
        self.in_japanese += locale_of(record.decode()).language == "ja"
        self.changes[columns["change"] or "unchanged"] += 1
        if self.lists_gone or columns["status"] != "gone":
            self.kinds[columns["kind"]] += 1
            self.regions[columns["kind"]].update({region for region, _ in columns["areas"]} or {"none"})
            self.sites.update(columns["sites"])
            self.has_deadlines |= bool(columns["deadline"])
        return entry.order, record, orjson.dumps(columns)


def _column(values: Sequence[object]) -> dict[str, list[Any]]:
    """Each distinct value once, and for each record the number of its value."""
    numbers: dict[bytes, int] = {}
    codes = [numbers.setdefault(orjson.dumps(value), len(numbers)) for value in values]
    return {"values": [orjson.Fragment(value) for value in numbers], "codes": codes}
