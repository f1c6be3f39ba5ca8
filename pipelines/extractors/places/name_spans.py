"""Addresses as anchors whose paths end at names: trimmed of what is not the name, and never at what cannot be one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from pipelines.extractors.places.wording import wording_for
from pipelines.page.addresses import PageAddress
from pipelines.page.labelled import Labels, labels_of
from pipelines.page.lines import Line, Run, Span
from pipelines.paths.anchors import Anchors
from pipelines.paths.layout import layout_of
from pipelines.paths.parts import trimmed
from pipelines.paths.path import Path
from pipelines.text import key

if TYPE_CHECKING:
    from pipelines.reading.contract import Scene

HEAD, TAIL, QUOTED, JOINED = "head", "tail", "quoted", "two lines"
GAP = "⋯"  # in a part that a known pair taught, between the texts that stand around the name


class AddressAnchors(Anchors):
    """A line has more parts: `head` and `tail` around a separator, what is `quoted`, and `two lines` joined."""

    def __init__(self, scene: Scene, sightings: Sequence[PageAddress]) -> None:
        self.sightings = {sighting.span: sighting for sighting in sightings}
        super().__init__(layout_of(scene.page), self.sightings)
        self._scene = scene
        self.page_labels = labels_of(scene.page)
        self.wording = wording_for(scene.page.locale)
        self._address_lines = {piece.line for sighting in sightings for piece in sighting.pieces}
        self._names: dict[Line, dict[str, Span]] = {}

    @cached_property
    def labels(self) -> Labels:
        return labels_of(self._scene.page)

    def parts(self, anchor: Span, line: Line) -> dict[str, Span]:
        if line is not anchor.line:
            return self.names_on(line)
        parts, previous = super().parts(anchor, line), self.neighbours(anchor)[0]
        if previous and previous.line is line and "before" in parts:
            parts["before"] = self.wording.last_item(parts["before"])
        return self._trimmed(parts)

    def names_on(self, line: Line) -> dict[str, Span]:
        """The names that a line offers to the anchors of other lines."""
        if line not in self._names:
            parts = {} if line in self._address_lines else self._trimmed(self.layout.parts(line))
            if "" in parts and (joined := self._joined(line)):
                parts[JOINED] = joined
            self._names[line] = parts
        return self._names[line]

    def walk(self, anchor: Span, path: Path) -> Span | None:
        if GAP not in path.part:
            return super().walk(anchor, path)
        line = self.layout.follow(anchor.line, path)
        if line is None or line in self._address_lines:
            return None
        before, _, after = path.part.partition(GAP)
        start = line.folded.find(before)
        end = line.folded.find(after, start + len(before) + 1) if after else len(line.text)
        span = trimmed(line, start + len(before), end) if min(start, end) >= 0 else None
        return span if span and self.wording.name_in(span) else None  # uncut: the pair showed what belongs to it

    def label_of(self, name: Span) -> str:
        """The key of the label that a name is the value of."""
        value = self.labels.at(name.line, name.start)
        return key(value.label.text) if value and value.spans[0].line.index == name.line.index else ""

    def _trimmed(self, parts: dict[str, Span]) -> dict[str, Span]:
        names = {}
        for part, span in parts.items():
            if name := self.wording.name_in(self._without_label(span)):
                names[part] = name
                sides = self.wording.sides_of(name) if part in ("", "before") or span.line.index < 0 else ()
                for side, piece in zip((HEAD, TAIL), sides, strict=False):
                    names |= {f"{part} {side}".lstrip(): piece} if piece else {}
                if not part and (quoted := self.wording.quoted_in(span)):
                    names[QUOTED] = quoted
        return names

    def _without_label(self, span: Span) -> Span:
        value = self.labels.at(span.line, span.end - 1)
        if value and value.label.line is span.line:
            return Span(span.line, max(span.start, value.spans[0].start), span.end)
        return span

    def _joined(self, line: Line) -> Span | None:
        block = line.block
        box = block.parent if block.parent and block.stop - block.first == 1 else block
        if box.first != line.index or box.stop != line.index + 2 or box.tag == "tr":
            return None
        second = self.layout.lines[line.index + 1]
        if second.is_image or line.is_image or "" not in self.names_on(second):
            return None
        shift = len(line.text) + 1
        runs = [*line.runs, *(Run(run.start + shift, run.end + shift, run.node) for run in second.runs)]
        both = Line(line.index, f"{line.text} {second.text}", f"{line.folded} {second.folded}", block, runs)
        return self.wording.name_in(both.span())
