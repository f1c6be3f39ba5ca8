"""A page as the lines that a reader sees, each tied to its place in the tree."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from pipelines.errors import UnreadablePageError
from pipelines.page.nesting import MAX_DEPTH, TOO_DEEP
from pipelines.text import fold, tidy

if TYPE_CHECKING:
    from collections.abc import Iterator

    from selectolax.lexbor import LexborNode

INLINE_TAGS = frozenset(
    "a abbr acronym b bdi bdo big blink cite code data del dfn em font i img ins kbd label mark nobr picture "
    "q rb ruby s samp small source span strike strong sub sup time tt u var wbr".split()
)
_RAW_MARKUP_TAGS = ("iframe", "noframes")


class Node:
    """An element. `first` and `stop` bound the indexes of the lines that have text inside it."""

    __slots__ = ("_attributes", "depth", "element", "first", "parent", "stop", "tag")

    def __init__(self, element: LexborNode, parent: Node | None) -> None:
        self.element = element
        self.tag = element.tag or ""
        self._attributes: dict[str, str | None] | None = None
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.first = self.stop = 0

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
        touched = [run.node for run in runs if run.start < self.end and run.end > self.start]
        return common_ancestor(touched[0], touched[-1]) if touched else self.line.block


def common_ancestor(one: Node, other: Node) -> Node:
    while one is not other:
        if one.depth < other.depth:
            one, other = other, one
        assert one.parent
        one = one.parent
    return one


def read_lines(root: LexborNode) -> list[Line]:
    """Walk the tree once. Nodes point only upward, so a page is freed without the cycle collector."""
    writer = _LineWriter(root)
    element = root.first_child
    while writer.blocks:
        if element is None:
            element = writer.node.element.next
            writer.leave()
        elif element.is_element_node:
            writer.enter(element)
            element = element.first_child
        else:
            if text := element.text_content:
                writer.write(text)
            element = element.next
    return writer.lines


class _LineWriter:
    def __init__(self, root: LexborNode) -> None:
        self.lines: list[Line] = []
        self.node = Node(root, None)
        self.blocks = [self.node]
        self.pieces: list[str] = []
        self.runs: list[Run] = []
        self.length = 0
        self.space_is_due = False
        self.image: Node | None = None

    def enter(self, element: LexborNode) -> None:
        node = self.node = Node(element, self.node)
        if node.depth > MAX_DEPTH:
            raise UnreadablePageError(TOO_DEEP)
        if node.tag not in INLINE_TAGS:
            self.end_line()
            self.blocks.append(node)
        elif node.tag == "img" and not self.image and node.get("alt").strip():
            self.image = node
        node.first = node.stop = len(self.lines)

    def leave(self) -> None:
        node = self.node
        if node is self.blocks[-1]:
            self.end_line()
            self.blocks.pop()
        node.stop = len(self.lines) + bool(self.runs or self.image)
        self.node = node.parent or node

    def write(self, text: str) -> None:
        if text.isspace() and self.blocks[-1].tag != "pre":
            self.space_is_due = True
            return
        if self.node.tag in _RAW_MARKUP_TAGS:
            return
        if self.blocks[-1].tag == "pre" and "\n" in text:
            *rows, text = text.split("\n")
            for row in rows:
                self.add_run(row, self.node)
                self.end_line()
        self.add_run(text, self.node)

    def add_run(self, text: str, node: Node) -> None:
        words = tidy(text)
        if words:
            if self.runs and (self.space_is_due or text[0].isspace()):
                self.pieces.append(" ")
                self.length += 1
            self.pieces.append(words)
            self.runs.append(Run(self.length, self.length + len(words), node))
            self.length += len(words)
        if text:
            self.space_is_due = text[-1].isspace()

    def end_line(self) -> None:
        if self.image:
            if not self.runs:
                self.add_run(self.image.get("alt"), self.image)
            self.image = None
        if self.runs:
            text = "".join(self.pieces)
            self.lines.append(Line(len(self.lines), text, fold(text), self.blocks[-1], self.runs))
            self.pieces, self.runs, self.length = [], [], 0
