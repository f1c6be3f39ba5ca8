"""How a line looks and where it stands, whatever is sought. Each line is described once for all kinds."""

import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from pipelines.page.labelled.looks import is_emphasised
from pipelines.page.layout import Slot, heading_level, layout_of
from pipelines.page.lines import Line, Node
from pipelines.page.page import Page
from pipelines.page.views import view
from pipelines.text import remembered

# The parts of a page, as its tags, classes and ids name them.
_PARTS = (
    "head(?:er)?\\b|masthead|logo",
    "foot|copyright",
    "nav|menu|bread|path|pankuzu",
    "side|widget|related|recent",
    "main|article|entry|content",
)
_PART = re.compile("|".join(f"({words})" for words in _PARTS))
_FOOTER = 1
_NAMING = re.compile("tit|ttl|name|head|midashi|subject|summary", re.IGNORECASE)
_SIZE = re.compile(
    r"(<big|<font (?:\+|[4-7])|font-size: ?(?:1[1-9]\d%|(?:1\.[1-9]|[23])[\d.]*r?em|(?:1[89]|[2-4]\d)p|[x-]*large)"
    r"|bold|text-(?:lg|\d?xl))"
    r"|(<small|<font (?:-|[12];)|font-size: ?(?:[5-9]\d%|0?\.|x*-?small)|text-(?:xs|muted))"
)
_HEADER_TAGS = ("th", "dt", "caption", "summary", "legend", "figcaption", "button", "label")
_MOST_COMPARED = 30
_MARKUP_LEVELS = 4
_MOST_OF_THE_PAGE = 0.7


class Look(NamedTuple):
    prominence: float
    is_heading: bool
    is_main_heading: bool
    is_small: bool
    is_title: bool
    is_emphasised: bool
    is_link: bool
    is_image: bool
    is_header: bool
    is_cell: bool
    is_item: bool
    has_naming_class: bool
    row_in_block: int
    lines_in_block: int
    opens_lines: int  # the size of the largest element that starts with it
    line_length: int
    runs: int
    lines_alike: int
    variety_of_alike: float
    copies_on_page: int
    share_down_page: float
    headings_before: int
    in_header: bool
    in_footer: bool
    in_menu: bool
    in_sidebar: bool
    in_main: bool


class Looks:
    def __init__(self, page: Page) -> None:
        self._lines, self._layout = page.lines, layout_of(page)
        self._looks: dict[int, Look] = {}
        self._parts: dict[Node | None, int] = {None: 0}
        self._varieties: dict[Slot, float] = {}
        self._markup: dict[Line, str] = {}

    def of(self, line: Line) -> Look:
        if line.index not in self._looks:
            self._looks[line.index] = self._look(line)
        return self._looks[line.index]

    def is_footer(self, line: Line) -> bool:
        return bool(self._parts_around(line.block) >> _FOOTER & 1)

    def markup(self, line: Line) -> str:
        """The tags, classes and ids of the nearest elements around a line's text."""
        if line not in self._markup:
            levels = islice(max(line.runs, key=lambda run: run.end - run.start).node.lineage(), _MARKUP_LEVELS)
            self._markup[line] = " ".join(
                [f"<{each.tag} {each.get('class')[:30]} {each.get('id')[:20]}" for each in levels]
            )
        return self._markup[line]

    def _look(self, line: Line) -> Look:
        block, node, slot, own = line.block, line.runs[0].node, self._layout.slot(line), line.opened_nodes()
        level, is_bold, parts = heading_level(line), is_emphasised(line), self._parts_around(block)
        size = _size(
            " ".join([f"<{each.tag} {each.get('size')};{each.get('style')} {each.get('class')}" for each in own[:3]])
        )
        return Look(
            1 - level / 12 if level else 0.4 * is_bold + 0.4 * (size == 1),
            bool(level),
            level == 1,
            size == 2,
            line.index < 0,
            is_bold,
            "a" in [each.tag for each in islice(node.lineage(), _MARKUP_LEVELS)],
            line.is_image,
            block.tag in _HEADER_TAGS or (block.parent or block).tag in _HEADER_TAGS,
            block.tag in ("td", "dd"),
            block.tag == "li",
            _is_naming(" ".join([each.get("class") for each in (node, block, *own[1:3])])),
            slot.row,
            block.stop - block.first,
            own[-1].stop - line.index if own else 0,
            len(line.text),
            len(line.runs),
            len(self._layout.by_slot.get(slot, ())),
            self._variety(slot),
            self._copies[line.text],
            line.index / len(self._lines),
            bisect_left(self._layout.headings, line.index),
            *[bool(parts >> bit & 1) for bit in range(len(_PARTS))],
        )

    def _parts_around(self, block: Node) -> int:
        """A bit for each of _PARTS. A wrapper around most of the page is no part of it, whatever its class."""
        for node in block.lineage_below(self._parts):
            self._parts[node] = self._parts[node.parent]
            if node.stop - node.first < _MOST_OF_THE_PAGE * len(self._lines):
                self._parts[node] |= _parts_named(f"{node.tag} {node.get('class')} {node.get('id')}")
        return self._parts[block]

    def _variety(self, slot: Slot) -> float:
        if slot not in self._varieties:
            texts = [self._lines[index].text for index in self._layout.by_slot.get(slot, ())[:_MOST_COMPARED]]
            self._varieties[slot] = len(set(texts)) / len(texts) if texts else 1
        return self._varieties[slot]

    @cached_property
    def _copies(self) -> Counter[str]:
        return Counter([line.text for line in self._lines])


looks_of = view(Looks)


@remembered
def _size(styles: str) -> int | None:
    """1 for large, and 2 for small."""
    return found.lastindex if (found := _SIZE.search(styles)) else None


@remembered
def _is_naming(classes: str) -> bool:
    return _NAMING.search(classes) is not None


@remembered
def _parts_named(markup: str) -> int:
    return sum({1 << (found.lastindex or 0) - 1 for found in _PART.finditer(markup.lower())})
