"""The lines in and above an anchor's entry, and how each is related to the anchor."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from pipelines.page.layout import heading_level
from pipelines.page.lines import Line, common_ancestor
from pipelines.page_types.fields import Field
from pipelines.reading.anchors import Anchor, Anchors

_BEFORE, _AFTER = 14, 8  # lines that are no label's
_IN_LIST = 3  # anchors
_FURTHEST = 60
_MOST_FAR_LINES = 3
_TAB_TAGS = ("a", "button", "label", "li")
_TAB_ATTRIBUTES = ("href", "aria-controls", "data-target", "data-bs-target", "data-tab", "for")


class Relation(NamedTuple):
    lines_after: int
    lines_away: int
    is_just_before: bool
    is_just_after: bool
    is_on_anchors_line: bool
    free_lines_between: int
    levels_up: int
    levels_down: int
    nth_alike: int  # the nearest line of its slot before the anchor is -1, and after it 1
    nth_in_entry: int
    lines_in_common_element: int
    anchors_in_common_element: int
    entries_in_common_element: int
    anchors_between: int
    entries_between: int
    nearer_than_rival: int  # levels by which it is closer to this anchor than to the neighbour on its side
    headings_between: int
    in_force: float  # 1 for the nearest heading, 1/2 for the one above that
    is_beyond: bool  # a heading whose own section has ended
    columns_away: int
    alike_per_anchor: float
    has_same_ordinal: bool
    is_tab: bool
    in_anchors_value: bool
    in_group: bool
    heads_entry: bool
    is_label: bool
    anchors_alike: int


class Reach:
    def __init__(self, anchors: Anchors, field: Field) -> None:
        self._anchors, self._layout, self._labels, self._lines = (
            anchors,
            anchors.layout,
            anchors.labels,
            anchors.page.lines,
        )
        self._fields = {f"{anchors.kind.name}.{name}" for name in (field.name, *field.stand_ins)}

    def around(self, anchor: Anchor) -> dict[Line, Relation]:
        over, tabs = self._layout.headings_over(anchor.line), list(self._tabs(anchor))
        lines = dict.fromkeys([*self._labelled(anchor), *over, *tabs, *self._layout.subjects], _BEFORE)
        lines.update(self._near(anchor))
        return {line: self._relation(anchor, line, over, line in tabs, nth) for line, nth in lines.items()}

    def _near(self, anchor: Anchor) -> Iterator[tuple[Line, int]]:
        """Each with the number of lines that are no label's between it and the anchor."""
        at, (previous, following) = anchor.line.index, self._anchors.neighbours(anchor)
        is_listed = len(self._anchors.templates[anchor.template]) >= _IN_LIST
        start = previous.line.index if previous and is_listed else -1
        stop = following.line.index if following and is_listed else len(self._lines)
        yield anchor.line, 0
        if anchor.row and anchor.row.heading:
            yield anchor.row.heading.line, 0
        for indexes, most in (
            (range(at - 1, max(min(start, at - 4), at - _FURTHEST, -1), -1), _BEFORE),
            (range(at + 1, min(max(stop, at + 3), at + _FURTHEST, len(self._lines))), _AFTER),
        ):
            nth = 0
            for line in islice(filter(self._is_free, map(self._lines.__getitem__, indexes)), most):
                yield line, nth
                nth += not (self._labels.at(line) or self._labels.is_label(line) or line.is_image)

    def _is_free(self, line: Line) -> bool:
        """Whether a line is neither a label nor far down a cell that has one."""
        value = self._labels.at(line)
        is_deep = value and value.is_boxed and line.index > value.spans[0].line.index + 2
        return not is_deep and not (self._labels.is_label(line) and not heading_level(line))

    def _labelled(self, anchor: Anchor) -> Iterator[Line]:
        """The values nearest to the anchor that have the field's own label."""
        at = anchor.line.index
        group = anchor.group or anchor.row
        own = group.values if group else self._labels.between(at - _FURTHEST, at + _FURTHEST)
        values = sorted(
            (value for value in own if value.fields & self._fields), key=lambda value: abs(value.first - at)
        )
        return (span.line for value in values[:_MOST_FAR_LINES] for span in value.spans[:_MOST_FAR_LINES])

    def _tabs(self, anchor: Anchor) -> Iterator[Line]:
        """The lines that point to an element around the anchor, or stand in a row as long as its template."""
        for node in anchor.line.block.lineage():
            if (name := node.get("id")) and self._anchors.count(node.first, node.stop) < len(self._anchors.all):
                yield from self._pointers.get(name, ())[:1]
        alike = self._anchors.templates[anchor.template]
        first = alike[0].line.index
        for line in self._lines[max(first - _BEFORE - len(alike), 0) : first] if 1 < len(alike) <= _BEFORE else ():
            row = self._layout.by_slot[self._layout.slot(line)]
            if len(row) == len(alike) and row[-1] < first and row[anchor.ordinal] == line.index:
                yield line

    @cached_property
    def _pointers(self) -> dict[str, list[Line]]:
        pointers: dict[str, list[Line]] = {}
        for line in self._lines[: self._anchors.all[-1].line.index]:
            node = line.runs[0].node
            for name in filter(None, map(node.get, _TAB_ATTRIBUTES)) if node.tag in _TAB_TAGS else ():
                pointers.setdefault(name.lstrip("#"), []).append(line)
        return pointers

    def _relation(self, anchor: Anchor, line: Line, over: list[Line], is_tab: bool, nth_free: int) -> Relation:
        at, index, count = anchor.line.index, line.index, self._anchors.count
        top = common_ancestor(anchor.line.block, line.block)
        low, high = min(at, index), max(at, index)
        slot, alike = self._layout.slot(line), self._anchors.templates[anchor.template]
        peers, headings = self._layout.by_slot.get(slot, []), self._layout.headings
        nth, group = bisect_left(peers, index), anchor.group or anchor.row
        rival = self._anchors.neighbours(anchor)[index > at]
        in_force = 1 / (over.index(line) + 1) if line in over else 0
        return Relation(
            index - at,
            high - low,
            index == at - 1,
            index == anchor.stop,
            at <= index < anchor.stop and not anchor.group,
            nth_free,
            anchor.line.block.depth - top.depth,
            line.block.depth - top.depth,
            nth - bisect_left(peers, at + (index > at)) + (index > at),
            nth - bisect_left(peers, top.first),
            top.stop - top.first,
            count(top.first, top.stop),
            bisect_left(alike, top.stop, key=_index) - bisect_left(alike, top.first, key=_index),
            count(low + 1, high),
            bisect_left(alike, high, key=_index) - bisect_left(alike, min(low + 1, high), key=_index),
            top.depth - common_ancestor(rival.line.block, line.block).depth if rival else _BEFORE,
            bisect_left(headings, high) - bisect_left(headings, min(low + 1, high)),
            in_force,
            bool(in_force) and self._is_beyond(anchor, line),
            slot.column - self._layout.column(anchor.line),
            len(peers) / len(alike),
            len(peers) == len(alike) and nth == anchor.ordinal,
            is_tab,
            bool(anchor.label) and index >= 0 and self._labels.at(line) is anchor.label,
            bool(group and any(value.spans[0].line.index <= index < value.stop for value in group.values)),
            bool(anchor.row and anchor.row.heading and anchor.row.heading.line is line),
            index >= 0 and self._labels.is_label(line),
            len(alike),
        )

    def _is_beyond(self, anchor: Anchor, heading: Line) -> bool:
        """A heading in one entry's card says nothing of the next card."""
        first = self._anchors.all[self._anchors.count(0, heading.index)]
        return not common_ancestor(heading.block, first.line.block).holds(anchor.line)


def _index(anchor: Anchor) -> int:
    return anchor.line.index
