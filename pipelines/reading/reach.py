"""The lines in and above an anchor's entry, and how each is related to the anchor."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from pipelines.page.layout import heading_level
from pipelines.page.lines import Line, common_ancestor
from pipelines.page_types.fields import Field
from pipelines.reading.anchors import Anchor, Anchors
from pipelines.reading.table import Features

_BEFORE, _AFTER = 14, 8  # lines that are no label's
_IN_LIST = 3  # anchors
_FURTHEST = 60
_MOST_FAR_LINES = 3
_TAB_TAGS = ("a", "button", "label", "li")
_TAB_ATTRIBUTES = ("href", "aria-controls", "data-target", "data-bs-target", "data-tab", "for")


class Reach:
    def __init__(self, anchors: Anchors, field: Field) -> None:
        self._anchors, self._layout, self._labels = anchors, anchors.layout, anchors.labels
        self._lines = anchors.page.lines
        self._lines_of_template: dict[str, list[int]] = {}
        self._fields = {f"{anchors.kind.name}.{name}" for name in (field.name, *field.stand_ins)}

    def around(self, anchor: Anchor) -> dict[Line, Features]:
        over, tabs = self._layout.headings_over(anchor.line), list(self._tabs(anchor))
        lines = dict.fromkeys([*self._labelled(anchor), *over, *tabs, *self._layout.subjects], _BEFORE)
        lines.update(self._near(anchor))
        return dict(zip(lines, self._relations(anchor, lines, over, tabs), strict=True))

    def _near(self, anchor: Anchor) -> Iterator[tuple[Line, int]]:
        """Each with the number of lines that are no label's between it and the anchor."""
        at, (previous, following) = anchor.line.index, self._anchors.neighbours(anchor)
        is_listed = len(self._anchors.templates[anchor.template]) >= _IN_LIST
        start = previous.line.index if previous and is_listed else -1
        stop = following.line.index if following and is_listed else len(self._lines)
        yield anchor.line, 0
        if anchor.label and anchor.label.form != "column":  # a label such as 本社 is often the name
            yield anchor.label.label.line, 0
        if anchor.row and anchor.row.heading:
            yield anchor.row.heading.line, 0
        for indexes, most in (
            (range(at - 1, max(min(start, at - 4), at - _FURTHEST, -1), -1), _BEFORE),
            (range(at + 1, min(max(stop, at + 3), at + _FURTHEST, len(self._lines))), _AFTER),
        ):
            nth = taken = 0
            for line in map(self._lines.__getitem__, indexes):
                value, is_label = self._labels.at(line), self._labels.is_label(line)
                is_other_cell = value and value.is_boxed and not value.first <= at < value.stop
                is_far_down_it = value and line.index > value.spans[0].line.index + 2
                if (is_other_cell and is_far_down_it) or (is_label and not heading_level(line)):
                    continue
                yield line, nth
                nth, taken = nth + (not (value or is_label or line.is_image)), taken + 1
                if taken == most:
                    break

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

    def _relations(
        self, anchor: Anchor, lines: dict[Line, int], over: list[Line], tabs: list[Line]
    ) -> Iterator[Features]:
        layout, labels, count = self._layout, self._labels, self._anchors.count
        at, block, column = anchor.line.index, anchor.line.block, layout.column(anchor.line)
        alike, headings = self._lines_alike(anchor), layout.headings
        rivals = [each and each.line.block for each in self._anchors.neighbours(anchor)]
        values = group.values if (group := anchor.group or anchor.row) else ()
        in_group = {index for value in values for index in range(value.spans[0].line.index, value.stop)}
        head = anchor.row and anchor.row.heading and anchor.row.heading.line
        for line, nth_free in lines.items():
            index, top, slot = line.index, common_ancestor(block, line.block), layout.slot(line)
            is_after, peers = index > at, layout.by_slot.get(slot, ())
            low, high = (at, index) if is_after else (index, at)
            nth, rival = bisect_left(peers, index), rivals[is_after]
            in_force = 1 / (over.index(line) + 1) if line in over else 0
            yield {
                "lines_after": index - at,
                "lines_away": high - low,
                "is_just_before": index == at - 1,
                "is_just_after": index == anchor.stop,
                "is_on_anchors_line": at <= index < anchor.stop and not anchor.group,
                "free_lines_between": nth_free,
                "levels_up": block.depth - top.depth,
                "levels_down": line.block.depth - top.depth,
                # The nearest line of its slot before the anchor is -1, and after it 1.
                "nth_alike": nth - bisect_left(peers, at + is_after) + is_after,
                "nth_in_entry": nth - bisect_left(peers, top.first),
                "lines_in_common_element": top.stop - top.first,
                "anchors_in_common_element": count(top.first, top.stop),
                "entries_in_common_element": bisect_left(alike, top.stop) - bisect_left(alike, top.first),
                "anchors_between": count(low + 1, high),
                "entries_between": bisect_left(alike, high) - bisect_left(alike, low + 1) if low < high else 0,
                # Levels by which it is closer to this anchor than to the neighbour on its side.
                "nearer_than_rival": top.depth - common_ancestor(rival, line.block).depth if rival else _BEFORE,
                "headings_between": bisect_left(headings, high) - bisect_left(headings, low + 1) if low < high else 0,
                "in_force": in_force,  # 1 for the nearest heading, 1/2 for the one above that
                "is_beyond": bool(in_force) and self._is_beyond(anchor, line),  # a heading whose own section has ended
                "columns_away": slot.column - column,
                "alike_per_anchor": len(peers) / len(alike),
                "has_same_ordinal": len(peers) == len(alike) and nth == anchor.ordinal,
                "is_tab": line in tabs,
                "in_anchors_value": anchor.label is not None and labels.at(line) is anchor.label,
                "in_group": index in in_group,
                "heads_entry": line is head,
                "is_label": labels.is_label(line),
                "anchors_alike": len(alike),
            }

    def _lines_alike(self, anchor: Anchor) -> list[int]:
        if (name := anchor.template) not in self._lines_of_template:
            self._lines_of_template[name] = [each.line.index for each in self._anchors.templates[name]]
        return self._lines_of_template[name]

    def _is_beyond(self, anchor: Anchor, heading: Line) -> bool:
        """A heading in one entry's card says nothing of the next card."""
        first = self._anchors.all[self._anchors.count(0, heading.index)]
        return not common_ancestor(heading.block, first.line.block).holds(anchor.line)
