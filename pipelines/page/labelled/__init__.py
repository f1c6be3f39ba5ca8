"""The one reader of labelled values, for every type and language."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from pipelines.page.grids import Grids, grids_of
from pipelines.page.labelled.flow import Flow
from pipelines.page.labelled.looks import is_choice
from pipelines.page.labelled.marks import find_marks
from pipelines.page.labelled.tables import read_columns, read_tables
from pipelines.page.labelled.value import Group, Labelled, Mark
from pipelines.page.labelled.vocabulary import vocabulary_for
from pipelines.page.lines import HEADINGS, Line, Span, common_ancestor
from pipelines.page.page import Page, view
from pipelines.text import key

__all__ = ["Group", "Labelled", "Labels", "labels_of"]

_STRETCH = 256  # characters; a line that holds thousands of values is not searched whole


class Labels:
    """A page's labelled values, in page order. A page in a language with no locale has none."""

    def __init__(self, page: Page) -> None:
        lines, has_inputs = page.lines, page.dom.css_first("input") is not None
        self._marks = find_marks(lines, vocabulary_for(page.locale, page.field_labels)) if page.locale else {}
        self._entries: list[Group] = []
        loose = [value for value in self._read(lines, grids_of(page)) if not self._is_section(value)]
        is_in_form = cache(is_choice)  # one block may hold many values
        kept = (value for value in loose if not (has_inputs and is_in_form(value.spans[0].line.block)))
        self._loose = sorted(kept, key=_position)
        self._rows = {value: entry for entry in self._entries for value in entry.values}
        self.values = sorted([*self._loose, *self._rows], key=_position)
        self._firsts = [value.first for value in self.values]
        self._last_on_line = {span.line.index: value for value in self.values for span in value.spans}
        self._alone = {index for index, marks in self._marks.items() if marks[0].is_alone and not marks[0].is_phrase}
        _nest(self.values)

    def of(self, field: str) -> list[Labelled]:
        """The values of a field, such as "event.venue"."""
        return [value for value in self.values if field in value.fields]

    def between(self, start: int, stop: int) -> list[Labelled]:
        """The values that start on these lines."""
        return self.values[bisect_left(self._firsts, start) : bisect_left(self._firsts, stop)]

    def at(self, line: Line, offset: int | None = None) -> Labelled | None:
        """The innermost value that covers an offset of a line; with no offset, the last on the line."""
        if offset is None:
            return self._last_on_line.get(line.index)
        for span, value in reversed(self._by_stretch.get((line.index, offset // _STRETCH), ())):
            if span.start <= offset < span.end:
                return value
        return None

    def is_label(self, line: Line) -> bool:
        """Whether a line is a known label and nothing else."""
        return line.index in self._alone

    def row_of(self, value: Labelled) -> Group | None:
        """The row of a header-row table, or the column of a transposed one, that a value is in."""
        return self._rows.get(value)

    def groups(self, type_name: str) -> list[Group]:
        """The values of a type's fields, one group for each thing that they describe, in page order."""
        prefix = f"{type_name}."
        own = {value: {field for field in value.fields if field.startswith(prefix)} for value in self.values}
        loose = [
            value
            for value in self._loose
            if own[value] and not any(own[value] <= own[above] or above.form == "column" for above in _parents(value))
        ]
        entries = [
            Group(values, True, entry.heading or (None if entry.values[0].fields else entry.values[0].spans[0]))
            for entry in self._entries
            if (values := [value for value in entry.values if own[value]])
        ]
        return sorted([*_group_values(loose), *entries], key=lambda group: group.first)

    @cached_property
    def _by_stretch(self) -> dict[tuple[int, int], list[tuple[Span, Labelled]]]:
        covering: dict[tuple[int, int], list[tuple[Span, Labelled]]] = {}
        for value in self.values:
            for span in value.spans:
                for stretch in range(span.start // _STRETCH, span.end // _STRETCH + 1):
                    covering.setdefault((span.line.index, stretch), []).append((span, value))
        return covering

    def _is_section(self, value: Labelled) -> bool:
        """A heading such as 給与・待遇 only introduces the labels 給与 and 待遇 below it."""
        if value.form != "block" or value.label.line.block.tag not in HEADINGS:
            return False
        heading = key(value.label.text)
        inner = (mark for span in value.spans for mark in self._marks.get(span.line.index, ()))
        return any(mark.fields and mark.fields <= value.fields and key(mark.label.text) in heading for mark in inner)

    def _read(self, lines: Sequence[Line], grids: Grids) -> Iterator[Labelled]:
        """Collect the entries of tables, and give the values that belong to none."""
        alone = {index: marks[0] for index, marks in self._marks.items() if marks[0].is_alone}
        used: set[Mark] = set()
        lists = []
        for table in read_tables(lines, alone.values(), grids):
            used |= table.used
            lists += table.lists
            yield from table.values
        for labels, entries in read_columns(lines, {index: mark for index, mark in alone.items() if mark not in used}):
            used.update(labels)
            lists.append(entries)
        for entries in lists:
            if len(entries) == 1:  # no list, but one thing's values laid out sideways
                yield from entries[0].values
            else:
                self._entries += entries
        yield from Flow(lines, self._marks).values(used)


labels_of = view(Labels)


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


def _group_values(values: Iterable[Labelled]) -> list[Group]:
    """Start a new group where a label repeats. Values in different tables stay together until one does."""
    groups = []
    current: list[Labelled] = []
    positions: dict[str, int] = {}
    for value in values:
        earlier = positions.setdefault(key(value.label.text), len(current))
        current.append(value)
        if earlier < len(current) - 1:
            cut = _widest_gap(current, earlier)
            groups.append(Group(current[:cut]))
            current = current[cut:]
            positions = {key(other.label.text): position for position, other in enumerate(current)}
    return [*groups, Group(current)] if current else groups


def _widest_gap(values: list[Labelled], after: int) -> int:
    """Where neighbours are furthest apart in the tree. The next entry may open with a label that the last lacks."""

    def closeness(position: int) -> tuple[int, int]:
        before, this = values[position - 1].spans[0].line.block, values[position].spans[0].line.block
        return common_ancestor(before, this).depth, -position

    return min(range(after + 1, len(values)), key=closeness)
