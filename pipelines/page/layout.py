"""Where each line stands: its slot among the lines that look alike, and the headings over it."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from pipelines.errors import UnreadablePageError
from pipelines.page.grids import grids_of
from pipelines.page.lines import CELL_TAGS, HEADINGS, Line, Node, Run, common_ancestor
from pipelines.page.nesting import TOO_DEEP
from pipelines.page.page import Page, view
from pipelines.text import fold, key, remembered

_UNMARKED = (*HEADINGS, *CELL_TAGS, "dt")  # the tag or the column says enough, and classes there often alternate
_MAX_TITLE = 300
_MOST_HEADINGS = 60
_MOST_SUBJECTS = 3
_MOST_IN_PATHS = 50_000_000  # characters, which grow with the square of the depth
_first_class = remembered(lambda names: re.sub(r"\d+", "", "".join(names.split()[:1])))


class Slot(NamedTuple):
    """Equal for the lines that hold one field of a list's entries."""

    tags: str  # from the root to the line's block
    mark: str = ""  # the block's class
    column: int = 0  # of the innermost table cell
    row: int = 0  # among the block's own lines


TITLE_SLOT = Slot("head/title")


class Layout:
    def __init__(self, page: Page) -> None:
        self.lines, self._grids, self._title = page.lines, grids_of(page), page.title[:_MAX_TITLE]
        self.by_slot: dict[Slot, list[int]] = {}
        self._tags: dict[Node | None, str] = {None: "html"}
        self._paths: dict[tuple[str, str], str] = {}
        self._length_of_paths = 0
        self._slots: list[Slot] = []
        rows: dict[Node, int] = {}
        for line in self.lines:
            block = line.block
            tags, column = self.position(block)
            row = rows[block] = rows.get(block, -1) + 1
            slot = Slot(tags, "" if block.tag in _UNMARKED else class_of(block), column, row)
            alike = self.by_slot.setdefault(slot, [])
            self._slots.append(self._slots[alike[0]] if alike else slot)
            alike.append(line.index)

    @cached_property
    def title(self) -> Line | None:
        """The `<title>`, as a line before the first."""
        if not (self._title and self.lines):
            return None
        *_, body = self.lines[0].block.lineage()
        return Line(-1, self._title, fold(self._title), body, [Run(0, len(self._title), body)])

    @cached_property
    def joints(self) -> list[int]:
        """For each line, the depth of the innermost element that also holds the next."""
        return [common_ancestor(line.block, following.block).depth for line, following in pairwise(self.lines)]

    @cached_property
    def headings(self) -> list[int]:
        """The indexes of the lines that are in a heading."""
        return [line.index for line in self.lines if heading_of(line)]

    @cached_property
    def subjects(self) -> list[Line]:
        """What may name the page's subject: its main headings, those that the title repeats, and the title."""
        headings, title = [self.lines[index] for index in self.headings[:_MOST_HEADINGS]], key(self._title)
        main = [line for line in headings if heading_level(line) == 1][:_MOST_SUBJECTS]
        echoes = [line for line in headings if len(line.text) > 3 and key(line.text) in title][:_MOST_SUBJECTS]
        return [*main, *echoes, *([self.title] if self.title else [])]

    @cached_property
    def by_tags(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, slot in enumerate(self._slots):
            found[slot.tags].append(index)
        return found

    def slot(self, line: Line) -> Slot:
        return self._slots[line.index] if line.index >= 0 else TITLE_SLOT

    def column(self, line: Line) -> int:
        return self.slot(line).column

    def headings_over(self, line: Line) -> list[Line]:
        """The headings in force at a line, nearest first: at most one of each level."""
        position = bisect_left(self.headings, line.index)
        return self._outlines[position - 1] if position else []

    def position(self, node: Node) -> tuple[str, int]:
        """A node's tags from the root, and the column of the innermost table cell around it."""
        for step in node.lineage_below(self._tags):
            above = self._tags[step.parent]
            self._tags[step] = self._paths.get((above, step.tag)) or self._new_path(above, step.tag)
        place = self._grids.get(node.cell)
        return self._tags[node], place[1].column if place else 0

    def _new_path(self, tags: str, tag: str) -> str:
        path = self._paths[tags, tag] = f"{tags}/{tag}"
        self._length_of_paths += len(path)
        if self._length_of_paths > _MOST_IN_PATHS:
            raise UnreadablePageError(TOO_DEEP)
        return path

    @cached_property
    def _outlines(self) -> list[list[Line]]:
        outlines: list[list[Line]] = []
        for line in map(self.lines.__getitem__, self.headings):
            heading, level, earlier = heading_of(line), heading_level(line), outlines[-1] if outlines else []
            same = [over for over in earlier if heading_of(over) is heading][:2]
            outlines.append([line, *same, *(over for over in earlier if heading_level(over) < level)])
        return outlines


layout_of = view(Layout)


def heading_of(line: Line) -> Node | None:
    """The `<h1>` to `<h6>` that a line is in."""
    block = line.block
    if block.tag in HEADINGS:
        return block
    parent = block.parent
    if parent and parent.tag == "a":
        parent = parent.parent
    return parent if parent and parent.tag in HEADINGS else None


def heading_level(line: Line) -> int:
    """0 for a line that is in no heading."""
    heading = heading_of(line)
    return HEADINGS[heading.tag] if heading else 0


def class_of(node: Node) -> str:
    """The element's first class, less any numbers, which differ from entry to entry."""
    return _first_class(node.get("class"))
