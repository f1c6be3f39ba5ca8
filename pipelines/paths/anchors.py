"""A page's anchors of one kind, and the entry that belongs to each."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable

from pipelines.page.lines import Line, Node, Span
from pipelines.paths.layout import Layout
from pipelines.paths.parts import parts_beside
from pipelines.paths.path import Path


class Anchors:
    """The spans that records hang on, such as addresses or dates."""

    def __init__(self, layout: Layout, spans: Iterable[Span]) -> None:
        self.layout = layout
        self.spans = sorted(spans, key=lambda span: (span.line.index, span.start))
        self._positions = {span: position for position, span in enumerate(self.spans)}
        self._lines = [span.line.index for span in self.spans]
        self._lines_by_column: dict[int, list[int]] = {}
        for span in self.spans:
            self._lines_by_column.setdefault(layout.column(span.line), []).append(span.line.index)
        self._entries: dict[Span, Node | None] = {}

    def by_template(self) -> dict[str, list[Span]]:
        templates: dict[str, list[Span]] = {}
        for span in self.spans:
            templates.setdefault(self.layout.template(span), []).append(span)
        return templates

    def count(self, first: int, stop: int, column: int | None = None) -> int:
        """The anchors in a range of lines."""
        lines = self._lines if column is None else self._lines_by_column[column]
        return bisect_left(lines, stop) - bisect_left(lines, first)

    def stands_abreast(self, anchor: Span) -> bool:
        """Whether its table row has anchors in other cells too, as when each column is an entry."""
        entry = self.entry(anchor)
        return bool(entry and entry.parent and entry.parent.tag == "tr")

    def neighbours(self, anchor: Span) -> tuple[Span | None, Span | None]:
        position = self._positions[anchor]
        following = self.spans[position + 1] if position + 1 < len(self.spans) else None
        return self.spans[position - 1] if position else None, following

    def entry(self, anchor: Span) -> Node | None:
        """The largest element that holds this anchor and no other."""
        if anchor not in self._entries:
            entry = None
            for node in anchor.line.block.lineage():
                if self.count(node.first, node.stop) > 1:
                    break
                entry = node
            self._entries[anchor] = entry
        return self._entries[anchor]

    def parts(self, anchor: Span, line: Line) -> dict[str, Span]:
        """The parts of a line, as seen from an anchor."""
        if line is not anchor.line:
            return self.layout.parts(line)
        previous, following = self.neighbours(anchor)
        start = previous.end if previous and previous.line is line else 0
        return parts_beside(anchor, start, following.start if following and following.line is line else len(line.text))

    def walk(self, anchor: Span, path: Path) -> Span | None:
        """The text at the end of a path. A line that lacks the path's inline element counts whole."""
        line = self.layout.follow(anchor.line, path)
        if line is None:
            return None
        parts = self.parts(anchor, line)
        return parts.get(path.part) or parts.get(path.part.split(" ")[0] if line is anchor.line else "")
