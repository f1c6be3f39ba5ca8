"""A page's lines, indexed so that a path is built or walked without a search through the tree."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from pipelines.page.grids import CELL_TAGS, cell_columns
from pipelines.page.lines import Line, Node, Run, Span, common_ancestor
from pipelines.page.views import view
from pipelines.paths.parts import class_of, parts_of, parts_of_title
from pipelines.paths.path import FIRST, IN_TITLE, Path
from pipelines.text import fold

if TYPE_CHECKING:
    from lxml.etree import _Element

    from pipelines.page.page import Page

HEADINGS = {f"h{level}": level for level in range(1, 7)}
_GRID = ("tr", "tbody", "thead", "tfoot", "table")
_UNMARKED = (*HEADINGS, *CELL_TAGS, "dt")  # the tag or the column says enough, and classes there often alternate
_ANY_LINE = -1
_MAX_TITLE = 300

_Key = tuple[int, str, int, int]  # shape, class, column, line within the block


@view
def layout_of(page: Page) -> Layout:
    return Layout(page.lines, page.title)


class Layout:
    """A node's *shape* is a number that stands for its tags from the root."""

    def __init__(self, lines: list[Line], title: str = "") -> None:
        self.lines = lines
        self._title = title[:_MAX_TITLE]
        self._shapes: dict[tuple[int, str], int] = {}
        self._places: dict[Node, tuple[int, int]] = {}  # shape and column
        self._columns: dict[_Element, int] = {}
        self._keys: list[_Key] = []
        self._matches: dict[_Key, list[int]] = defaultdict(list)
        self._parts: dict[int, dict[str, Span]] = {}
        self._templates: dict[int, str] = {}
        self._index()

    @cached_property
    def title(self) -> Line | None:
        """The `<title>`, as a line before the first."""
        if not (self._title and self.lines):
            return None
        *_, body = self.lines[0].block.lineage()
        return Line(-1, self._title, fold(self._title), body, [Run(0, len(self._title), body)])

    def template(self, anchor: Span) -> str:
        """The tags from the root to the anchor's block. Anchors that agree in this are of one template."""
        block = anchor.line.block
        shape = self._place(block)[0]
        if shape not in self._templates:
            self._templates[shape] = "/".join(reversed([node.tag for node in block.lineage()]))
        return self._templates[shape]

    def slot(self, line: Line) -> _Key:
        """Equal for the lines that hold one field of a list's entries."""
        return self._keys[line.index]

    def column(self, line: Line) -> int:
        """The column of the innermost table cell around the line."""
        return self._keys[line.index][2]

    def parts(self, line: Line) -> dict[str, Span]:
        if line.index not in self._parts:
            self._parts[line.index] = parts_of_title(line) if line.index < 0 else parts_of(line)
        return self._parts[line.index]

    def headings_over(self, line: Line) -> list[Line]:
        """The headings in force at a line, nearest first: at most one of each level."""
        starts, outlines = self._outlines
        position = bisect_left(starts, line.index)
        return outlines[position - 1] if position else []

    def routes(self, origin: Line, target: Line) -> tuple[Path, ...]:
        """The ways to a line: counted from the anchor, and also as the first match if it is that."""
        if target.index < 0:
            return (Path(down=IN_TITLE),)
        if target is origin:
            return (Path(),)
        top = common_ancestor(origin.block, target.block)
        up, down = _tags_below(top, origin.block), _tags_below(top, target.block)[::-1]
        shape, mark, column, line = self._keys[target.index]
        if not down:
            mark, line = "", _ANY_LINE
        matches = self._matches[shape, mark, column, line] if down else self._matches[shape, "", 0, _ANY_LINE]
        position = bisect_left(matches, target.index)
        nth = position - bisect_left(matches, origin.index + (target.index > origin.index))
        column -= self._base_column(origin.block, top, down)
        path = Path(up, top.tag if up or down else "", down, mark, column, nth + (nth >= 0), max(line, 0))
        is_first = position == bisect_left(matches, top.first)
        if not is_first:
            return (path,)
        first = path._replace(top=top.tag, nth=FIRST)
        return (first, path) if up or down else (path, first)

    def follow(self, origin: Line, path: Path) -> Line | None:
        """The line at the end of a path, if the page has one there."""
        if path.down == IN_TITLE:
            return self.title
        if not (path.top or path.nth):
            return origin
        top = origin.block
        for tag in path.up:
            if top.tag != tag or not top.parent:
                return None
            top = top.parent
        shape = self._place(top)[0]
        for tag in path.down:
            shape = self._shapes.get((shape, tag), -1)
        column = self._base_column(origin.block, top, path.down) + path.column
        matches = self._matches.get(
            (shape, path.mark, column, path.line) if path.down else (shape, "", 0, _ANY_LINE), []
        )
        if path.nth == FIRST:
            position = bisect_left(matches, top.first)
        else:
            position = bisect_left(matches, origin.index + (path.nth > 0)) + path.nth - (path.nth > 0)
        if not 0 <= position < len(matches):
            return None
        line = self.lines[matches[position]]
        return line if top.holds(line) and line is not origin else None

    def _index(self) -> None:
        seen: dict[Node, int] = {}
        for line in self.lines:
            block = line.block
            shape, column = self._place(block)
            ordinal = seen[block] = seen.get(block, -1) + 1
            key = (shape, "" if block.tag in _UNMARKED else class_of(block), column, ordinal)
            self._keys.append(key)
            self._matches[key].append(line.index)
            self._matches[shape, "", 0, _ANY_LINE].append(line.index)

    def _place(self, node: Node) -> tuple[int, int]:
        unplaced = []
        step: Node | None = node
        while step and step not in self._places:
            unplaced.append(step)
            step = step.parent
        shape, column = self._places[step] if step else (0, 0)
        for step in reversed(unplaced):
            shape = self._shapes.setdefault((shape, step.tag), len(self._shapes) + 1)
            if step.tag == "table":
                self._columns.update(cell_columns(step.element))
            elif step.tag in CELL_TAGS:
                column = self._columns.get(step.element, 0)
            self._places[step] = (shape, column)
        return shape, column

    def _base_column(self, origin: Node, top: Node, down: tuple[str, ...]) -> int:
        """The column from which a path counts: the anchor's own, as long as it stays in the anchor's table."""
        cells = down.count("td") + down.count("th")
        if not cells:
            return self._places[top][1]
        if cells > 1 or top.tag not in _GRID:
            return 0
        column = 0
        while origin is not top and origin.parent:
            if origin.tag in CELL_TAGS:
                column = self._places[origin][1]
            origin = origin.parent
        return column

    @cached_property
    def _outlines(self) -> tuple[list[int], list[list[Line]]]:
        starts: list[int] = []
        outlines: list[list[Line]] = []
        for line in self.lines:
            if heading := heading_of(line):
                earlier = outlines[-1] if outlines else []
                kept = [over for over in earlier if (other := heading_of(over)) and other.tag < heading.tag]
                same = [over for over in earlier if heading_of(over) is heading][:2]
                starts.append(line.index)
                outlines.append([line, *same, *kept])
        return starts, outlines


def heading_of(line: Line) -> Node | None:
    """The `<h1>` to `<h6>` that a line is in."""
    block = line.block
    if block.tag in HEADINGS:
        return block
    parent = block.parent
    if parent and parent.tag == "a":
        parent = parent.parent
    return parent if parent and parent.tag in HEADINGS else None


def _tags_below(top: Node, node: Node) -> tuple[str, ...]:
    tags = []
    while node is not top and node.parent:
        tags.append(node.tag)
        node = node.parent
    return tuple(tags)
