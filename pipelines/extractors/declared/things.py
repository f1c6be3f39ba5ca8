"""Which labelled values describe which thing, and the heading that each thing stands under."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator
from functools import reduce

from pipelines.page.labelled import Group, Labelled, labels_of
from pipelines.page.lines import Line, Node, Span, common_ancestor
from pipelines.paths.layout import layout_of
from pipelines.reading.contract import Scene
from pipelines.text import key


class Things:
    """`groups` has one group for each thing. `common` holds for them all, as one deadline does for several prizes."""

    def __init__(self, scene: Scene, type_name: str) -> None:
        self._labels = labels_of(scene.page)
        self._layout = layout_of(scene.page)
        self._lines = scene.page.lines
        self.groups = self._labels.groups(type_name)
        self.common = Group(self._common_values(type_name))
        for group in self.groups:
            group.values = [value for value in group.values if value not in self.common.values]
        self.groups = [group for group in self.groups if group.values]
        self._starts = sorted(group.first for group in self.groups)

    def heading(self, group: Group, skipped: Collection[str]) -> Span | None:
        """The nearest heading that is no label, else the start of the title."""
        if group.heading:
            return group.heading
        skipped_keys = set(map(key, skipped))
        for line in self._headings_over(group.first):
            if key(line.text) not in skipped_keys and self._reaches(line, group):
                return line.span()
        title = self._layout.title
        return next(iter(self._layout.parts(title).values()), None) if title else None

    def _reaches(self, heading: Line, group: Group) -> bool:
        """A heading in one thing's card says nothing of the next card."""
        following = self._lines[self._starts[bisect_left(self._starts, heading.index)]]
        return common_ancestor(heading.block, following.block).holds(self._lines[group.first])

    def _headings_over(self, index: int) -> Iterator[Line]:
        return (line for line in self._layout.headings_over(self._lines[index]) if not self._labels.is_label(line))

    def _common_values(self, type_name: str) -> list[Labelled]:
        """Those that the page states once, before or after the things, and in no part of it that is one thing's."""
        prefix = f"{type_name}."
        stated = Counter(name for group in self.groups for name in _fields(group) if name.startswith(prefix))
        repeated = {name for name, count in stated.items() if count > 1}
        cores = [values for group in self.groups if (values := [v for v in group.values if v.fields & repeated])]
        if len(cores) < 2:
            return []
        first, last = Group(cores[0]), Group(cores[-1])
        lone = (v for group in self.groups if not group.is_entry for v in group.values if not v.fields & repeated)
        return [
            value
            for value in lone
            if (value.stop <= first.first and not self._is_own(value, first, Group(cores[1])))
            or (value.first >= last.stop and not self._is_own(value, last, Group(cores[-2])))
        ]

    def _is_own(self, value: Labelled, thing: Group, neighbour: Group) -> bool:
        """Whether it shares a list, a box or a heading with the thing, rather than with its neighbour too."""
        line, box = self._lines[value.first], _box(thing)
        if box.holds(line) or not common_ancestor(box, line.block).holds(self._lines[neighbour.first]):
            return True
        mine, its, other = (next(self._headings_over(each.first), None) for each in (value, thing, neighbour))
        return mine is its and mine is not other


def _fields(group: Group) -> set[str]:
    return {name for value in group.values for name in value.fields}


def _box(group: Group) -> Node:
    return reduce(common_ancestor, (span.line.block for v in group.values for span in (v.label, v.spans[-1])))
