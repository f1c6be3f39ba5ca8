"""The one reader of labelled values, for every type and language."""

from __future__ import annotations

from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING

from pipelines.page.grids import Grids, grids_of
from pipelines.page.labelled.flow import Flow
from pipelines.page.labelled.groups import group_values
from pipelines.page.labelled.marks import Mark, find_marks
from pipelines.page.labelled.tables import read_tables
from pipelines.page.labelled.value import MAX_VALUE_LINES, Group, Labelled
from pipelines.page.labelled.vocabulary import Vocabulary, vocabulary_for

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from pipelines.extractors.contract import Scene
    from pipelines.page.lines import Line, Span

__all__ = ["Group", "Labelled", "Labels", "labels_of"]

_NOT_FILLED_IN = ("hidden", "submit", "button", "image")


class Labels:
    """A page's labelled values, in page order."""

    def __init__(self, lines: Sequence[Line], vocabulary: Vocabulary | None, grids: Grids) -> None:
        self._marks = find_marks(lines, vocabulary) if vocabulary else {}
        tables = read_tables(lines, (marks[0] for marks in self._marks.values()), grids)
        self._entries = [entry for table in tables for entry in table.entries]
        loose = [value for table in tables for value in table.values]
        loose += self._read_flow(lines, {mark for table in tables for mark in table.used})
        self._loose = sorted((value for value in loose if not _is_form_field(value)), key=_position)
        self.values = sorted([*self._loose, *(v for entry in self._entries for v in entry.values)], key=_position)
        _nest(self.values)

    def of(self, field: str) -> list[Labelled]:
        """The values of a field, such as "event.venue"."""
        return [value for value in self.values if field in value.fields]

    def at(self, line: Line, offset: int | None = None) -> Labelled | None:
        """The innermost value that covers an offset of a line; with no offset, the last on the line."""
        covering = reversed(self._by_line.get(line.index, ()))
        return next((value for span, value in covering if offset is None or span.start <= offset < span.end), None)

    def is_label(self, line: Line) -> bool:
        """Whether a line is a known label and nothing else."""
        return line.index in self._marks and self._marks[line.index][0].is_alone

    def lead(self, value: Labelled) -> list[Span]:
        """A value up to the first line inside it that starts with a known label."""
        for position, span in enumerate(value.spans):
            mark = self._marks[span.line.index][0] if span.line.index in self._marks else None
            if mark and mark.fields is not None and mark.start == span.start:
                return value.spans[:position]
        return value.spans

    def groups(self, type_name: str) -> list[Group]:
        """The values of a type's fields, one group for each thing that they describe, in page order."""
        prefix = f"{type_name}."
        own = {value: {field for field in value.fields if field.startswith(prefix)} for value in self.values}
        outer = {field for value, fields in own.items() if not _is_in_cell(value) for field in fields}
        loose = [
            value
            for value in self._loose
            if own[value]
            and not any(own[value] <= own[above] or above.form == "column" for above in _parents(value))
            and not (_is_in_cell(value) and own[value] <= outer)
        ]
        entries = [
            Group(values, True, entry.heading)
            for entry in self._entries
            if (values := [value for value in entry.values if own[value]])
        ]
        return sorted([*group_values(loose), *entries], key=lambda group: group.first)

    @cached_property
    def _by_line(self) -> dict[int, list[tuple[Span, Labelled]]]:
        covering: dict[int, list[tuple[Span, Labelled]]] = {}
        for value in self.values:
            for span in value.spans:
                covering.setdefault(span.line.index, []).append((span, value))
        return covering

    def _read_flow(self, lines: Sequence[Line], used: set[Mark]) -> Iterator[Labelled]:
        flow = Flow(lines, self._marks)
        for marks in self._marks.values():
            for mark, following in zip_longest(marks, marks[1:]):
                if mark.fields is not None and mark not in used:
                    spans = [span for span in flow.value(mark, following) if span.start < span.end]
                    if spans:
                        yield Labelled(mark.label, mark.fields, spans, mark.form)


def labels_of(scene: Scene) -> Labels:
    """Read once for a page. A page in a language with no locale has none."""
    if Labels not in scene.shared:
        locale = scene.page.locale
        vocabulary = vocabulary_for(locale, tuple(scene.types.values())) if locale else None
        scene.shared[Labels] = Labels(scene.page.lines, vocabulary, grids_of(scene))
    labels: Labels = scene.shared[Labels]
    return labels


def _position(value: Labelled) -> tuple[int, int]:
    return value.first, -1 if value.form == "column" else value.label.start


def _nest(values: list[Labelled]) -> None:
    """Set each value's parent."""
    covering: dict[int, Labelled] = {}
    for value in values:
        if value.form != "column":
            value.parent = covering.get(value.first)
        covering.update((span.line.index, value) for span in value.spans if span.line is not value.label.line)


def _parents(value: Labelled) -> Iterator[Labelled]:
    while value.parent:
        value = value.parent
        yield value


def _is_in_cell(value: Labelled) -> bool:
    """Whether it is a detail inside the `<td>` or `<dd>` of another value."""
    return any(above.form == "row" or above.label.line.block.tag == "dt" for above in _parents(value))


def _is_form_field(value: Labelled) -> bool:
    """A search or entry form has labels too, but its values are choices."""
    block = value.spans[0].line.block
    if block.stop - block.first > MAX_VALUE_LINES:
        return False
    return any(field.get("type") not in _NOT_FILLED_IN for field in block.element.iter("input"))
