"""How a line looks, whatever its words."""

import re
from collections.abc import Iterator
from itertools import takewhile

from pipelines.page.lines import HEADINGS, Line, Node

EMPHASIS_TAGS = ("b", "strong", "u")
OPENING, CLOSING = r"【\[〔<〈《≪〖", r"】\]〕>〉》≫〗"
BULLET = rf"[^\w{OPENING}(「『\"$¥]{{0,4}}"

_BULLET_AT_START = re.compile(BULLET)
_MAX_FIELD_LINES = 60
_NOT_FILLED_IN = ("hidden", "submit", "button", "image")


def bullet(line: Line) -> str:
    """The symbols or the bracket that a line starts with."""
    symbols = _BULLET_AT_START.match(line.folded)
    return (symbols and symbols[0].strip()) or ("" if line.folded[0].isalnum() else line.folded[0])


def look(line: Line) -> tuple[str, ...]:
    """Equal for lines that are styled alike."""
    node = line.runs[0].node
    return line.block.tag, line.block.get("class"), node.tag, node.get("class"), bullet(line)


def is_emphasised(line: Line) -> bool:
    """Whether a line is a heading, or all in bold."""
    return line.block.tag in HEADINGS or all(
        node.tag in EMPHASIS_TAGS or (node.parent or node).tag in EMPHASIS_TAGS for _, _, node in line.runs
    )


def is_control(line: Line) -> bool:
    """Whether a line is a link, a button or the caption of a form's field."""
    nodes = own_nodes(line) if line.runs[0].node is line.runs[-1].node else ()
    return any(node.tag == "button" or node.get("href") or node.get("for") for node in nodes)


def is_choice(block: Node) -> bool:
    """Whether a block stands by a form's field. A search form has labels too, but its values are choices."""
    if block.stop - block.first > _MAX_FIELD_LINES:
        return False
    inputs = sum(field.attributes.get("type") not in _NOT_FILLED_IN for field in block.element.css("input"))
    return 2 * inputs >= block.stop - block.first


def own_nodes(line: Line) -> Iterator[Node]:
    """The elements that hold this line and no other."""
    return takewhile(lambda node: node.stop - node.first <= 1, line.runs[0].node.lineage())
