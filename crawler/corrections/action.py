"""`scrapy correct`, from the file to the last line that it prints."""

from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import Connection

from crawler.console.listing import counted, say
from crawler.corrections.edits import EditedFile
from pipelines.errors import TadoruError
from pipelines.harvest.correcting import store_edits, teach
from pipelines.items import name_field
from pipelines.store.database import Store
from pipelines.store.records import RecordFilter, count_records
from pipelines.store.review import count_waiting, reviewed_statuses


def correct(store: Store, path: Path, min_confidence: float, *, is_dry_run: bool) -> None:
    file = store.read(EditedFile, path)
    for problem in file.problems:
        say(str(problem).removesuffix("; skipped"))
    if bad := sum(not problem.is_warning for problem in file.problems):
        raise TadoruError(f"{path} has {counted(bad, 'bad row')}, so nothing was applied")
    if file.outdated:
        say(
            f"Left alone: {counted(file.outdated, 'cell')} with a value that the record had before. To go back to "
            "one, edit a new export or give the verdict reset."
        )
    if not file.edits:
        say(f"No corrections in {path}.")
        return
    for line in _describe(file):
        say(line)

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


def _describe(file: EditedFile) -> Iterator[str]:
    for id_, edit in file.edits.items():
        fields = file.records[id_].fields
        verdicts = filter(None, [edit.verdict, edit.same_as and f"same as {edit.same_as}"])
        pins = (
            f"{name}: {fields.get(name, '(none)')} -> {'(none)' if new is None else new}"
            for name, new in edit.pinned.items()
        )
        yield f"{id_} {fields.get(name_field(fields))}: {'; '.join([*verdicts, *pins])}"


def _counts(connection: Connection, min_confidence: float) -> tuple[int, int]:
    shown = RecordFilter(reviewed_statuses(connection), min_confidence=min_confidence)
    return count_records(connection, shown).total(), count_waiting(connection, min_confidence)
