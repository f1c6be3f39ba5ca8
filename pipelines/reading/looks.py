"""How a line looks and where it stands, whatever is sought. Each line is described once for all kinds."""

import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property
from itertools import islice

from pipelines.page.labelled.looks import is_emphasised
from pipelines.page.layout import Slot, heading_level, layout_of
from pipelines.page.lines import CELL_TAGS, Line, Node
from pipelines.page.page import Page, view
from pipelines.reading.table import Features
from pipelines.text import remembered

# The parts of a page, as its tags, classes and ids name them.
_PARTS = {
    "in_header": r"head(?:er)?\b|masthead|logo",
    "in_footer": "foot|copyright",
    "in_menu": "nav|menu|bread|path|pankuzu",
    "in_sidebar": "side|widget|related|recent",
    "in_main": "main|article|entry|content",
}
_PART = re.compile("|".join(f"(?P<{part}>{words})" for part, words in _PARTS.items()))
_NAMING = re.compile("tit|ttl|name|head|midashi|subject|summary", re.IGNORECASE)
_SIZE = re.compile(
    r"(?P<large><big|<font (?:\+|[4-7])|font-size: ?(?:1[1-9]\d%|(?:1\.[1-9]|[23])[\d.]*r?em|(?:1[89]|[2-4]\d)p"
    r"|[x-]*large)|bold|text-(?:lg|\d?xl))"
    r"|(?P<small><small|<font (?:-|[12];)|font-size: ?(?:[5-9]\d%|0?\.|x*-?small)|text-(?:xs|muted))"
)
_find_naming, _find_size = remembered(_NAMING.search), remembered(_SIZE.search)
_parts_named = remembered(lambda markup: frozenset(found.lastgroup for found in _PART.finditer(markup.lower())))
_HEADER_TAGS = ("th", "dt", "caption", "summary", "legend", "figcaption", "button", "label")
_MOST_COMPARED = 30
_MARKUP_LEVELS = 4
_MOST_IN_PASSAGE = 3
_MOST_OF_THE_PAGE = 0.7


class Looks:
    def __init__(self, page: Page) -> None:
        self._lines, self._layout, self._is_english = page.lines, layout_of(page), page.language == "en"
        self._looks: dict[int, Features] = {}
        self._parts: dict[Node | None, frozenset[str | None]] = {None: frozenset()}
        self._varieties: dict[Slot, float] = {}
        self._markup: dict[Node, str] = {}
        self._passages: dict[Line, range] = {}

    def of(self, line: Line) -> Features:
        if line.index not in self._looks:
            self._looks[line.index] = self._look(line)
        return self._looks[line.index]

    def is_footer(self, line: Line) -> bool:
        return "in_footer" in self._parts_around(line.block)

    def passage(self, line: Line) -> range:
        """A few adjacent lines that look the same, as those of a broken name do. Of more, each stands alone."""
        if line not in self._passages:
            start, stop, lines = line.index, line.index + 1, self._lines
            while start > 0 and stop - start <= _MOST_IN_PASSAGE and _look_alike(lines[start - 1], line):
                start -= 1
            while 0 < stop < len(lines) and stop - start <= _MOST_IN_PASSAGE and _look_alike(lines[stop], line):
                stop += 1
            is_short = stop - start <= _MOST_IN_PASSAGE
            self._passages[line] = range(start, stop) if is_short else range(line.index, line.index + 1)
        return self._passages[line]

    def markup(self, line: Line) -> str:
        """The tags, classes and ids of the nearest elements around a line's text."""
        node = max(line.runs, key=lambda run: run.end - run.start).node
        if node not in self._markup:
            levels = islice(node.lineage(), _MARKUP_LEVELS)
            self._markup[node] = " ".join(
                [f"<{each.tag} {each.get('class')[:30]} {each.get('id')[:20]}" for each in levels]
            )
        return self._markup[node]

    def _look(self, line: Line) -> Features:
        block, node, slot, own = line.block, line.runs[0].node, self._layout.slot(line), line.opened_nodes()
        level, is_bold, parts = heading_level(line), is_emphasised(line), self._parts_around(block)
        styles = [f"<{each.tag} {each.get('size')};{each.get('style')} {each.get('class')}" for each in own[:3]]
        size = found.lastgroup if (found := _find_size(" ".join(styles))) else None
        return {
            "prominence": 1 - level / 12 if level else 0.4 * is_bold + 0.4 * (size == "large"),
            "is_english": self._is_english,
            "is_heading": bool(level),
            "is_main_heading": level == 1,
            "is_small": size == "small",
            "is_title": line.index < 0,
            "is_emphasised": is_bold,
            "is_link": "a" in [each.tag for each in islice(node.lineage(), _MARKUP_LEVELS)],
            "is_image": line.is_image,
            "is_header": block.tag in _HEADER_TAGS or (block.parent or block).tag in _HEADER_TAGS,
            "is_cell": block.tag in ("td", "dd"),
            "is_item": block.tag == "li",
            "has_naming_class": any(_find_naming(each.get("class")) for each in (node, block, *own[1:3])),
            "row_in_block": slot.row,
            "lines_in_block": block.stop - block.first,
            "opens_lines": own[-1].stop - line.index if own else 0,  # in the largest element that starts with it
            "line_length": len(line.text),
            "runs": len(line.runs),
            "lines_alike": len(self._layout.by_slot.get(slot, ())),
            "variety_of_alike": self._variety(slot),
            "copies_on_page": self._copies[line.text],
            "share_down_page": line.index / len(self._lines),
            "headings_before": bisect_left(self._layout.headings, line.index),
            **{part: part in parts for part in _PARTS},
        }

    def _parts_around(self, block: Node) -> frozenset[str | None]:
        """A wrapper around most of the page is no part of it, whatever its class."""
        for node in block.lineage_below(self._parts):
            parts = self._parts[node.parent]
            is_part = node.stop - node.first < _MOST_OF_THE_PAGE * len(self._lines)
            named = is_part and _parts_named(f"{node.tag} {node.get('class')} {node.get('id')}")
            self._parts[node] = parts | named if named else parts
        return self._parts[block]

    def _variety(self, slot: Slot) -> float:
        if slot not in self._varieties:
            texts = [self._lines[index].text for index in self._layout.by_slot.get(slot, ())[:_MOST_COMPARED]]
            self._varieties[slot] = len(set(texts)) / len(texts) if texts else 1
        return self._varieties[slot]

    @cached_property
    def _copies(self) -> Counter[str]:
        return Counter([line.text for line in self._lines])


def _look_alike(one: Line, other: Line) -> bool:
    pairs = (one.runs[0].node, other.runs[0].node), (one.block, other.block)
    is_beside = one.block is other.block or (one.block.parent is other.block.parent and one.block.tag not in CELL_TAGS)
    return is_beside and all(node.tag == peer.tag and node.get("class") == peer.get("class") for node, peer in pairs)


looks_of = view(Looks)
