"""A page as the lines that a reader sees, each tied to its place in the tree."""

from __future__ import annotations

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from pipelines.errors import UnreadablePageError
from pipelines.page.nesting import MAX_DEPTH, TOO_DEEP
from pipelines.text import fold, tidy

CELL_TAGS = ("td", "th")
HEADINGS = {f"h{level}": level for level in range(1, 7)}

_INLINE_TAGS = frozenset(
    "a abbr acronym b bdi bdo big blink cite code data del dfn em font i img ins kbd label mark nobr picture "
    "q rb ruby s samp small source span strike strong sub sup time tt u var wbr".split()
)
_RAW_MARKUP_TAGS = ("iframe", "noframes")


class Node:
    """An element. `first` and `stop` bound the indexes of the lines that have text inside it."""

    __slots__ = ("_attributes", "_cell_above", "depth", "element", "first", "parent", "stop", "tag")

    def __init__(self, element: LexborNode, parent: Node | None) -> None:
        self.element = element
        self.tag = sys.intern(element.tag or "")
        self._attributes: dict[str, str | None] | None = None
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        if self.depth > MAX_DEPTH:
            raise UnreadablePageError(TOO_DEEP)
        self.first = self.stop = 0
        self._cell_above: Node | None = parent and (parent if parent.tag in CELL_TAGS else parent._cell_above)

    @property
    def cell(self) -> Node | None:
        """The innermost `<td>` or `<th>` that it is, or is in."""
        return self if self.tag in CELL_TAGS else self._cell_above

    def get(self, attribute: str) -> str:
        if self._attributes is None:
            self._attributes = self.element.attributes
        return self._attributes.get(attribute) or ""

    def lineage(self) -> Iterator[Node]:
        """This node, then each of its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def lineage_below(self, known: Container[Node | None]) -> list[Node]:
        """Its lineage up to the first node that is known, outermost first."""
        trail = []
        node: Node | None = self
        while node and node not in known:
            trail.append(node)
            node = node.parent
        return trail[::-1]

    def holds(self, line: Line) -> bool:
        return self.first <= line.index < self.stop


class Run(NamedTuple):
    """One text node: its offsets in the line, and the innermost element around it."""

    start: int
    end: int
    node: Node


@dataclass(slots=True, eq=False)
class Line:
    """Text between two block boundaries or `<br>`s. `folded` has the same offsets as `text`."""

    index: int
    text: str
    folded: str
    block: Node
    runs: list[Run]

    @property
    def is_image(self) -> bool:
        """True for the alt text of an image that stands on a line of its own."""
        return self.runs[0].node.tag == "img"

    def opened_nodes(self) -> list[Node]:
        """The elements that start with it, innermost first."""
        return list(takewhile(lambda node: node.first == self.index, self.runs[0].node.lineage()))

    def span(self, start: int = 0, end: int | None = None) -> Span:
        return Span(self, start, len(self.text) if end is None else end)


class Span(NamedTuple):
    """A stretch of one line."""

    line: Line
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.line.text[self.start : self.end]

    @property
    def folded(self) -> str:
        return self.line.folded[self.start : self.end]

    @property
    def node(self) -> Node:
        """The innermost element that holds the whole span."""
        runs = self.line.runs
        if len(runs) == 1:
            return runs[0].node
        first = bisect_right(runs, self.start, key=attrgetter("end"))
        last = bisect_left(runs, self.end, key=attrgetter("start")) - 1
        return common_ancestor(runs[first].node, runs[last].node) if first <= last else self.line.block


def common_ancestor(one: Node, other: Node) -> Node:
    while one is not other:
        if one.depth < other.depth:
            one, other = other, one
        assert one.parent
        one = one.parent
    return one


def read_lines(root: LexborNode) -> list[Line]:
    """Walk the tree once. Nodes point only upward, so a page is freed without the cycle collector."""
    node, element = Node(root, None), root.first_child
    writer = _LineWriter(node)
    lines, blocks = writer.lines, writer.blocks
    while blocks:
        if element is None:
            if node is blocks[-1]:
                writer.end_line()
                blocks.pop()
            node.stop = len(lines) + writer.is_open
            node, element = node.parent or node, node.element.next
        elif element.is_element_node:
            node, element = Node(element, node), element.first_child
            if node.tag not in _INLINE_TAGS:
                if writer.is_open:
                    writer.end_line()
                blocks.append(node)
            elif node.tag == "img" and not writer.is_open and node.get("alt").strip():
                writer.image, writer.is_open = node, True
            node.first = len(lines)
        else:
            text, element = element.text_content, element.next
            if text and text.isspace() and blocks[-1].tag != "pre":
                writer.space_is_due = True
            elif text and node.tag not in _RAW_MARKUP_TAGS:
                writer.write(text, node)
    return lines


class _LineWriter:
    def __init__(self, root: Node) -> None:
        self.lines: list[Line] = []
        self.blocks = [root]
        self.pieces: list[str] = []
        self.runs: list[Run] = []
        self.image: Node | None = None  # whose alt text is the line, if no other comes
        self.is_open = self.space_is_due = False

    def write(self, text: str, node: Node) -> None:
        if self.blocks[-1].tag == "pre":
            *rows, text = text.split("\n")
            for row in rows:
                self.add_run(row, node)
                self.end_line()
        self.add_run(text, node)

    def add_run(self, text: str, node: Node) -> None:
        if words := tidy(text):
            start = self.runs[-1].end if self.runs else 0
            if start and (self.space_is_due or text[0].isspace()):
                self.pieces.append(" ")
                start += 1
            self.pieces.append(words)
            self.runs.append(Run(start, start + len(words), node))
            self.is_open = True
        if text:
            self.space_is_due = text[-1].isspace()

    def end_line(self) -> None:
        if self.image and not self.runs:
            self.add_run(self.image.get("alt"), self.image)
        self.image, self.is_open = None, False
        if self.runs:
            text = "".join(self.pieces)
            self.lines.append(Line(len(self.lines), text, fold(text), self.blocks[-1], self.runs))
            self.pieces, self.runs = [], []
