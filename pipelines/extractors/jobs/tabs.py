"""Tabs: the titles stand together in a strip, and the n-th panel below belongs to the n-th of them."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from pipelines.page.grids import ancestor_at
from pipelines.paths.parts import class_of

if TYPE_CHECKING:
    from collections.abc import Sequence

    from pipelines.page.lines import Line, Node, Span

_TAB_TAGS = ("a", "button", "label", "li")
_MAX_TABS = 20
_MIN_PANEL_LINES = 4
_LEVELS = 10


class Tabs:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._names: dict[Node, dict[Node, Span]] = {}

    def name(self, line: Line) -> Span | None:
        """The tab of the panel that a line is in."""
        for node in islice(line.block.lineage(), _LEVELS):
            if node.parent and node.parent not in self._names:
                self._names[node.parent] = self._pair(node.parent, node)
            if node.parent and (name := self._names[node.parent].get(node)):
                return name
        return None

    def _pair(self, box: Node, panel: Node) -> dict[Node, Span]:
        panels: list[Node] = []
        index = box.first
        while index < box.stop and len(panels) <= _MAX_TABS:
            child = ancestor_at(self._lines[index].block, panel.depth)
            if child.depth == panel.depth and (child.tag, class_of(child)) == (panel.tag, class_of(panel)):
                panels.append(child)
            index = max(child.stop, index + 1) if child.depth == panel.depth else index + 1
        if not 1 < len(panels) <= _MAX_TABS or any(each.stop - each.first < _MIN_PANEL_LINES for each in panels):
            return {}
        above = self._lines[max(panels[0].first - len(panels) - 1, 0) : panels[0].first]
        tabs = [(line, run) for line in above for run in line.runs if _is_tab(run.node)]
        strip = [line.span(run.start, run.end) for line, run in tabs if _kind(run.node) == _kind(tabs[-1][1].node)]
        return dict(zip(panels, strip, strict=True)) if len(strip) == len(panels) else {}


def _kind(node: Node) -> tuple[str, int]:
    return node.tag, node.depth


def _is_tab(node: Node) -> bool:
    return any(each.tag in _TAB_TAGS or "tab" in class_of(each) for each in islice(node.lineage(), 2))
