"""A long table of places in a file is judged once, by one part, and its other parts are read by their columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pipelines import loaders
from pipelines.page.page import Page
from pipelines.page_types.definition import PageType
from pipelines.reading.contract import Observation


@dataclass(frozen=True)
class LongTable:
    judged: Page
    header: list[str]
    columns: dict[str, int]  # by field
    typical: Observation

    @classmethod
    def judged_by(cls, part: Page, kind: PageType, found: Sequence[Observation]) -> LongTable | None:
        """None unless every row of the part gave a place, under the name in its column of names."""
        if kind.kind != "place" or not found or len(rows := _rows(part)) != len(found) + 1:
            return None
        header = rows[0]
        read = {name: field.labels.get(part.language, ()) for name, field in kind.fields.items() if field.output}
        columns = {name: header.index(label) for name, labels in read.items() for label in labels if label in header}
        if not {"name", "address"} <= columns.keys() or any(field.is_added for field in kind.fields.values()):
            return None
        names = {row[columns["name"]] for row in rows[1:] if len(row) == len(header)}
        if names != {each.fields["name"] for each in found}:
            return None
        return cls(part, header, columns, sorted(found, key=lambda each: each.confidence)[len(found) // 2])

    def read(self, part: Page, site: loaders.SiteFacts) -> list[Observation] | None:
        """None for a part with anything unusual in it, which is to be read in full."""
        header, *rows = _rows(part) or [[]]
        if header != self.header or part.title != self.judged.title:
            return None
        found = []
        for row in rows:
            if len(row) != len(header):
                return None
            values = {name: row[at] for name, at in self.columns.items() if row[at]}
            values["status"] = " ".join(text for at, text in enumerate(row) if at not in self.columns.values()).strip()
            loaded = loaders.load("place", loaders.Entry(self.judged, values=values), site, {})
            if not loaded or not loaded[0].get("municipality") or not any(map(str.isdigit, loaded[0]["address"])):
                return None
            keys, context = loaded[0].pop("address_keys"), values["status"]  # the rest of the row is in its fields
            found.append(replace(self.typical, fields=loaded[0], address_keys=keys, context=context, teaches=False))
        return found


def _rows(part: Page) -> list[list[str]]:
    return [[cell.text() for cell in row.iter()] for row in part.dom.css("tr")]
