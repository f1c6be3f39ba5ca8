"""`scrapy correct`: compares a review or an export with the store, and applies what the operator changed in it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, select

from crawler.console.listing import counted, say
from crawler.corrections.cells import DAYS, Cells
from crawler.seeds.table import Problem, Table
from pipelines.errors import TadoruError
from pipelines.harvest.correcting import RESET, Edit, store_edits, teach
from pipelines.items import KIND_FIELDS, name_field
from pipelines.merge.corrections import DROP, DROP_ALL, OK
from pipelines.store.corrections import load_corrections
from pipelines.store.database import Store
from pipelines.store.overview import stored_fields
from pipelines.store.queries import chunks
from pipelines.store.records import RecordFilter, count_records
from pipelines.store.review import count_waiting, reviewed_statuses
from pipelines.store.schema import AnyRow, records
from pipelines.text import fold

_VERDICT = re.compile(rf"({OK}|{DROP}|{DROP_ALL}|{RESET})|same[ _]?as:? ?(\S+)")
_DERIVED_STATUSES = ("", "expired", "gone")
_NOT_FIELDS = ("last_seen", "method", "url", "sources", "reason", "settles")  # known, so not taken for misspellings
_COLUMNS = records.c["id", "kind", "fields", "former", "method", "merged_into", "gone_at", "review"]


def correct(store: Store, path: Path, min_confidence: float, *, is_dry_run: bool) -> None:
    file = store.read(EditedFile, path)
    for problem in file.problems:
        say(str(problem).removesuffix("; skipped"))
    if bad := sum(not problem.is_warning for problem in file.problems):
        raise TadoruError(f"{path} has {counted(bad, 'bad row')}, so nothing was applied")
    if file.outdated:
        advice = "To go back to one, edit a new export or give the verdict reset."
        say(f"Left alone: {counted(file.outdated, 'cell')} with a value that the record had before. {advice}")
    if not file.edits:
        say(f"No corrections in {path}.")
        return
    for id_, edit in file.edits.items():
        say(f"{id_} {_describe(edit, file.records[id_].fields)}")

    def apply(connection: Connection) -> tuple[set[str], tuple[int, int]]:
        result = store_edits(connection, file.edits, min_confidence), _counts(connection, min_confidence)
        if is_dry_run:
            connection.rollback()
        return result

    before = store.read(_counts, min_confidence)
    sites, after = store.write_alone(apply)
    for site in sorted(sites):
        if is_dry_run or not teach(store, site):
            say(f"{site} {'would learn' if is_dry_run else 'will learn at its next crawl'} from the corrected names.")
        else:
            say(f"{site} was read again with the corrected names as examples.")
    after = after if is_dry_run else store.read(_counts, min_confidence)
    done = f"{'Would correct' if is_dry_run else 'Corrected'} {counted(len(file.edits), 'record')}."
    say(f"{done} Shown: {before[0]:,} -> {after[0]:,}. Waiting for review: {before[1]:,} -> {after[1]:,}.")


def _describe(edit: Edit, fields: dict[str, Any]) -> str:
    said = [edit.verdict, edit.same_as and f"same as {edit.same_as}"]
    for name, new in edit.pinned.items():
        said.append(f"{name}: {fields.get(name, '(none)')} -> {'(none)' if new is None else new}")
    return f"{fields.get(name_field(fields))}: {'; '.join(filter(None, said))}"


def _counts(connection: Connection, min_confidence: float) -> tuple[int, int]:
    shown = RecordFilter(reviewed_statuses(connection), min_confidence=min_confidence)
    return count_records(connection, shown).total(), count_waiting(connection, min_confidence)


class EditedFile:
    def __init__(self, connection: Connection, file: Path) -> None:
        self.edits: dict[str, Edit] = {}
        self.records: dict[str, AnyRow] = {}  # those that are edited
        self.problems: list[Problem] = []
        self.outdated = 0  # cells with a value that the record no longer has
        self._connection = connection
        self._fields = {kind: {*names, "latitude", "longitude", "status"} for kind, names in KIND_FIELDS.items()}
        for kind, name in stored_fields(connection):
            self._fields.setdefault(kind, {"latitude", "longitude", "status"}).add(name)
        known = {name for names in self._fields.values() for name in names}
        self._table = table = Table(file, "corrections", ("id",), self.problems.append, [*known, *_NOT_FIELDS])
        if not table.columns:
            raise TadoruError(f"{file} needs a header row with the column id, as a review or export in CSV or XLSX has")
        self._columns, self._cells = [name for name in table.columns if name in known], Cells(table.encoding)
        for rows in chunks(((line, row) for line, cells in table.rows() if (row := table.named(line, cells))), 2000):
            self._compare(rows)
        self._follow_same_as()

    def _compare(self, rows: list[tuple[int, dict[str, str]]]) -> None:
        stored = self._load([row.get("id", "").lower() for _, row in rows])
        found = [(line, row, stored.get(row.get("id", "").lower())) for line, row in rows]
        for _, row, record in found:
            fields = record.fields if record else {}
            for name in (name for name in DAYS if name in fields and name in row and row[name] != fields[name]):
                self._cells.note_day(row[name], fields[name])
        for line, row, record in found:
            try:
                if not record:
                    raise ValueError(f"no record has the id '{row['id']}'" if "id" in row else "no id")
                self._add(record, Edit(*self._verdict(row, record), dict(self._pinned(row, record))))
            except ValueError as fault:
                self._table.report(line, str(fault))

    def _verdict(self, row: dict[str, str], record: AnyRow) -> tuple[str | None, str | None]:
        if "verdict" not in row:
            return None, None
        if not (verdict := _VERDICT.fullmatch(fold(row["verdict"]).lower())):
            raise ValueError(f"the verdict '{row['verdict']}' is not ok, drop, drop all, same as ID or reset")
        if not verdict[2]:
            return verdict[1], None
        other = self._load([verdict[2]]).get(verdict[2])
        if not other or other.kind != record.kind or other.id == record.id:
            raise ValueError(f"no other {record.kind} has the id '{verdict[2]}'")
        return None, other.merged_into or other.id

    def _pinned(self, row: dict[str, str], record: AnyRow) -> Iterator[tuple[str, Any]]:
        for name in self._columns:
            cell, value = row.get(name, ""), record.fields.get(name)
            if cell == (value or "") and value != 0:
                continue
            if name == "status" and (cell in _DERIVED_STATUSES or (cell == "current" and not value)):
                continue
            if self._cells.is_same(cell, value):
                continue
            if self._was_exported("" if (name, cell) == ("status", "current") else cell, name, row, record):
                self.outdated += 1
            elif name not in self._fields[record.kind]:
                raise ValueError(f"the kind {record.kind} has no field '{name}'")
            elif not cell and name == name_field(record.fields):
                if "verdict" not in row:
                    raise ValueError(f"the {name} is empty; the verdict drop removes a record")
            else:
                try:
                    yield name, self._cells.value(name, cell, value)
                except ValueError as fault:
                    raise ValueError(f"{name}: {fault}") from None

    def _was_exported(self, cell: str, name: str, row: dict[str, str], record: AnyRow) -> bool:
        """A former value is an edit only where the row shows that it was exported after that value had gone."""
        seen = 0.0
        with suppress(KeyError, ValueError):
            seen = datetime.fromisoformat(row["last_seen"]).timestamp()
        return any(
            self._cells.is_same(cell, value) and seen <= until and not row.get("method") == record.method != method
            for value, until, method in (record.former or {}).get(name, ())
        )

    def _add(self, record: AnyRow, edit: Edit) -> None:
        """An id that was merged away since the export stands for the record that took its place."""
        if edit.verdict == RESET and load_corrections(self._connection, [record.id]):
            edit = Edit(RESET)
        elif record.merged_into and edit != Edit():
            record = self._load([record.merged_into]).get(record.merged_into, record)
            edit.same_as = None if edit.same_as == record.id else edit.same_as
        if edit != Edit():
            self.records[record.id] = record
            if self.edits.setdefault(record.id, edit) != edit:
                raise ValueError(f"an earlier row says something else of {record.id}")

    def _follow_same_as(self) -> None:
        """Lead every `same as` to the end of its chain. Two that name each other are one record."""
        for id_, edit in self.edits.items():
            passed: set[str | None] = {id_}
            while (other := self.edits.get(edit.same_as or "")) and other.same_as and edit.same_as not in passed:
                passed.add(edit.same_as)
                edit.same_as = other.same_as
            edit.same_as = None if edit.same_as == id_ else edit.same_as

    def _load(self, ids: list[str]) -> dict[str, AnyRow]:
        return {row.id: row for row in self._connection.execute(select(*_COLUMNS).where(records.c.id.in_(ids)))}
