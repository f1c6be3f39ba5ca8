"""Examples: records that the operator vouches for, each with the page that shows it."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from crawler.corrections.cells import DAYS, Cells
from crawler.seeds.table import Report, Table
from crawler.seeds.urls import parse_url
from pipelines.errors import TadoruError
from pipelines.items import KIND_FIELDS
from pipelines.page_types.definition import PageType
from pipelines.reading.contract import Example
from pipelines.text import key


def read_examples(file: Path, types: Mapping[str, PageType], report: Report) -> Iterator[Example]:
    """A pair is the example of a place with no `url`, so a file of pairs needs no `kind` either."""
    kinds = {each.kind: [*KIND_FIELDS.get(each.kind, ()), *each.fields] for each in types.values() if each.fields}
    fields = [name for names in kinds.values() for name in names]
    table = Table(file, "examples", ("kind",), report, fields)
    if not table.columns:
        table = Table(file, "examples", ("name", "address"), report, fields)
    if not table.columns and table.sample(table.delimiter):
        raise TadoruError(f"{file} needs a header row with the columns kind, url and the fields that you vouch for")
    for line, cells in table.rows():
        try:
            if values := table.named(line, cells):
                yield _example(values if "kind" in table.columns else values | {"kind": "place"}, kinds)
        except ValueError as fault:
            table.report(line, str(fault))


def _example(values: dict[str, str], kinds: Mapping[str, list[str]]) -> Example:
    written, url = values.pop("kind", ""), values.pop("url", "")
    if not (kind := next((name for name in kinds if key(written) in (key(name), key(f"{name}s"))), None)):
        raise ValueError(f"the kind '{written}' is not one of {', '.join(kinds)}")
    if foreign := [name for name in values if name not in kinds[kind]]:
        raise ValueError(f"the kind {kind} has no field '{foreign[0]}'")
    if not url and not (kind == "place" and values.keys() >= {"name", "address"}):
        raise ValueError("no url, which only a place with its name and address can do without")
    if not values:
        raise ValueError("no field")
    days = {name: Cells().value(name, values[name]) for name in DAYS if name in values}
    return Example(kind, url and parse_url(url), values | days)
