"""How a line looks, whatever its words."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from pipelines.page.lines import HEADINGS, Line, Node

EMPHASIS_TAGS = ("b", "strong", "u")
LABEL_TAGS = frozenset({"th", "dt", *HEADINGS})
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
    nodes = _own_nodes(line) if line.runs[0].node is line.runs[-1].node else ()
    return any(node.tag == "button" or node.get("href") or node.get("for") for node in nodes)


def is_menu_item(line: Line) -> bool:
    return is_control(line) and not any(node.tag in LABEL_TAGS for node in _own_nodes(line))


def stands_out(line: Line, lines: Sequence[Line]) -> bool:
    """Whether a line is set apart from the next as a label is from its value."""
    if line.index + 1 == len(lines) or line.block.tag in ("h1", "h2", "dd", "li") or is_menu_item(line):
        return False
    row = next((node for node in line.block.lineage() if node.stop > line.index + 1), line.block)
    if row.tag == "tr":
        return row.first == line.index
    is_styled = line.block.tag in LABEL_TAGS or line.block.get("class") or is_emphasised(line)
    return bool(is_styled or row.first == line.index) and look(line) != look(lines[line.index + 1])


def is_choice(block: Node) -> bool:
    """Whether a block stands by a form's field. A search form has labels too, but its values are choices."""
    if block.stop - block.first > _MAX_FIELD_LINES:
        return False
    inputs = sum(field.attributes.get("type") not in _NOT_FILLED_IN for field in block.element.css("input"))
    return 2 * inputs >= block.stop - block.first


def _own_nodes(line: Line) -> Iterator[Node]:
    """The elements that hold this line and no other."""
    return takewhile(lambda node: node.stop - node.first <= 1, line.runs[0].node.lineage())
