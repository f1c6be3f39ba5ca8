"""Building a path between two lines, walking it from another line, and writing it as an XPath."""

import re
from bisect import bisect_left
from itertools import takewhile

from pipelines.page.layout import Layout, Slot
from pipelines.page.lines import CELL_TAGS, Line, Node, Span, common_ancestor
from pipelines.paths.path import FIRST, IN_TITLE, Path

_GRID = ("tr", "tbody", "thead", "tfoot", "table")
_MOST_TABS = 20
_PLAIN_CLASS = re.compile(r"(?:[^\W\d]|-)+")  # a number differs from entry to entry


def paths_between(layout: Layout, origin: Line, target: Line) -> tuple[Path, ...]:
    """The ways to a line: counted from the anchor, and also as the first match or in step, where it is that."""
    if target.index < 0:
        return (Path(down=IN_TITLE),)
    if target is origin:
        return (Path(),)
    top, slot = common_ancestor(origin.block, target.block), layout.slot(target)
    up = tuple(node.tag for node in _below(top, origin.block))
    down = tuple(node.tag for node in _below(top, target.block))[::-1]
    column = slot.column - _base_column(layout, origin.block, top, down)
    path = Path(up, top.tag, down, slot.mark, column, FIRST, slot.row) if down else Path(up, top.tag)
    matches = _matches(layout, origin, top, path)
    position = bisect_left(matches, target.index)
    nth = position - bisect_left(matches, origin.index + (target.index > origin.index))
    counted = path._replace(top=top.tag if up or down else "", nth=nth + (nth >= 0))
    skipped = position - bisect_left(matches, top.first)
    ways = (counted,) if skipped else (path, counted) if up or down else (counted, path)
    return (*ways, path._replace(in_step=True)) if down and position == _in_step(origin, top, matches) else ways


def follow(layout: Layout, origin: Line, path: Path) -> Line | None:
    """The line at the end of a path, if the page has one there."""
    if path.down == IN_TITLE:
        return layout.title
    if not (path.top or path.nth):
        return origin
    top = origin.block
    for tag in path.up:
        if top.tag != tag or not top.parent:
            return None
        top = top.parent
    matches = _matches(layout, origin, top, path)
    if path.nth == FIRST:
        position = _in_step(origin, top, matches) if path.in_step else bisect_left(matches, top.first)
    else:
        position = bisect_left(matches, origin.index + (path.nth > 0)) + path.nth - (path.nth > 0)
    line = layout.lines[matches[position]] if 0 <= position < len(matches) else None
    return line if line and top.holds(line) and line is not origin else None


def xpath_of(origin: Line, target: Span, *, is_in_entry: bool) -> str:
    """Selects the target's element in every entry. Inside an entry, positions tell its parts apart."""
    if target.line.index < 0:
        return "/html/head/title"
    inner = _below(common_ancestor(origin.block, target.line.block), target.node)
    steps = [_step(node, node in inner, is_in_entry) for node in target.node.lineage()]
    return "/html/" + "/".join(reversed(steps))


def _step(node: Node, is_told_apart: bool, by_position: bool) -> str:
    if node.tag == "tbody":  # a browser adds it, and parsel does not
        return ""
    tag, classes = node.tag if node.tag.isalnum() else "*", node.get("class").split()
    if is_told_apart and classes and _PLAIN_CLASS.fullmatch(classes[0]):
        return f'{tag}[contains(concat(" ", normalize-space(@class), " "), " {classes[0]} ")]'
    return f"{tag}[{_peers(node, tag).index(node.element.mem_id) + 1}]" if is_told_apart and by_position else tag


def _in_step(origin: Line, top: Node, matches: list[int]) -> int:
    """The position among the matches of the one that a panel has for its tab, or -1."""
    first = bisect_left(matches, top.first)
    count = bisect_left(matches, origin.index) - first
    is_bar = 1 < count <= _MOST_TABS and first + count == bisect_left(matches, top.stop)
    for node in reversed(_below(top, origin.block)) if is_bar else ():
        if len(peers := _peers(node, node.tag)) == count:
            return first + peers.index(node.element.mem_id)
    return -1


def _peers(node: Node, tag: str) -> list[int]:
    children = node.parent.element.iter() if node.parent else ()
    return [child.mem_id for child in children if child.is_element_node and tag in (child.tag, "*")]


def _matches(layout: Layout, origin: Line, top: Node, path: Path) -> list[int]:
    tags = "/".join((layout.position(top)[0], *path.down))
    if not path.down:
        return layout.by_tags.get(tags, [])
    column = _base_column(layout, origin.block, top, path.down) + path.column
    return layout.by_slot.get(Slot(tags, path.mark, column, path.line), [])


def _base_column(layout: Layout, origin: Node, top: Node, down: tuple[str, ...]) -> int:
    """The column from which a path counts: the anchor's own, as long as it stays in the anchor's table."""
    cells = sum(tag in CELL_TAGS for tag in down)
    if not cells:
        return layout.position(top)[1]
    own = [node for node in _below(top, origin) if node.tag in CELL_TAGS]
    return layout.position(own[-1])[1] if own and cells == 1 and top.tag in _GRID else 0


def _below(top: Node, node: Node) -> list[Node]:
    return list(takewhile(lambda each: each is not top, node.lineage()))
