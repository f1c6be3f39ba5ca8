"""Tables as grids, in which a cell fills every slot that its rowspan and colspan cover."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborNode

from pipelines.page.lines import CELL_TAGS, Node
from pipelines.page.page import Page, view

MAX_COLUMNS = 64  # spans count only this far, so a grid is never much larger than its markup

_MAX_HEADER_ROWS = 4
_CELL_DEPTH = 3  # below its table: section, row, cell


@dataclass(eq=False)
class Cell:
    """`row` and `column` are its top left slot. `first` and `stop` bound its lines; an empty cell has no node."""

    row: int
    column: int
    height: int
    width: int
    is_header: bool
    node: Node | None

    def __post_init__(self) -> None:
        self.right = self.column + self.width
        self.first, self.stop = (self.node.first, self.node.stop) if self.node else (0, 0)


@dataclass(eq=False)
class Grid:
    """One table. A table inside one of its cells is another grid."""

    rows: list[list[Cell | None]]

    def at(self, row: int, column: int) -> Cell | None:
        slots = self.rows[row] if 0 <= row < len(self.rows) else []
        return slots[column] if 0 <= column < len(slots) else None

    def row(self, row: int, start: int = 0, stop: int | None = None) -> list[Cell]:
        """The cells with text in a row, each once, with those that reach down into it."""
        return _with_text(self.rows[row][start:stop])

    def column_headers(self, cell: Cell) -> list[Cell]:
        """The cells over this one in the leading rows of `<th>`, or else in the first row. Outermost first."""
        return _with_text(self.at(row, cell.column) for row in range(min(self._header_rows, cell.row)))

    def row_headers(self, cell: Cell) -> list[Cell]:
        """The `<th>` cells to its left, or else the row's first cell. Outermost first."""
        before = self.row(cell.row, 0, min(cell.column, MAX_COLUMNS))
        return [other for other in before if other.is_header] or before[:1]

    @cached_property
    def _header_rows(self) -> int:
        limit = min(len(self.rows), _MAX_HEADER_ROWS)
        plain = (row for row in range(limit) if not all(cell.is_header for cell in self.row(row)))
        return max(next(plain, limit), 1)


Grids = dict[Node | None, tuple[Grid, Cell]]


@view
def grids_of(page: Page) -> Grids:
    """The grid and the cell of each `<td>` and `<th>` that has text."""
    nodes: dict[int, Node] = {}
    for line in page.lines:
        node = line.block.cell
        while node and node.element.mem_id not in nodes:
            nodes[node.element.mem_id] = node
            node = node.parent and node.parent.cell
    placed: Grids = {}
    for table in {ancestor_at(node, node.depth - _CELL_DEPTH) for node in nodes.values()}:
        grid = Grid([])
        for section in _children(table.element, ("thead", "tbody", "tfoot")):
            grid.rows += _section_rows(section, len(grid.rows), nodes)
        placed.update((cell.node, (grid, cell)) for row in grid.rows for cell in row if cell and cell.node)
    return placed


def ancestor_at(node: Node, depth: int) -> Node:
    """The ancestor at a depth, or the node itself if it lies no deeper."""
    while node.parent and node.depth > depth:
        node = node.parent
    return node


def _section_rows(section: LexborNode, top: int, nodes: dict[int, Node]) -> list[list[Cell | None]]:
    markup = _children(section, ("tr",))
    rows: list[list[Cell | None]] = [[] for _ in markup]
    for row, tr in enumerate(markup):
        column = 0
        for element in _children(tr, CELL_TAGS):
            while column < len(rows[row]) and rows[row][column]:
                column += 1
            rows_left = len(rows) - row if column < MAX_COLUMNS else 1
            attributes = element.attributes
            height = min(_span(attributes.get("rowspan")) or rows_left, rows_left)  # 0 reaches to the section's end
            width = max(min(_span(attributes.get("colspan")), MAX_COLUMNS - column), 1)
            is_header = element.tag == "th" or section.tag == "thead"
            cell = Cell(top + row, column, height, width, is_header, nodes.get(element.mem_id))
            for slots in rows[row : row + height]:
                slots.extend([None] * (column + width - len(slots)))
                slots[column : column + width] = [cell] * width
            column += width
    return rows


def _children(element: LexborNode, tags: Sequence[str]) -> list[LexborNode]:
    return [child for child in element.iter() if child.tag in tags]


def _span(written: str | None) -> int:
    value = written.strip()[:6] if written else ""
    return int(value) if value.isdecimal() else 1


def _with_text(slots: Iterable[Cell | None]) -> list[Cell]:
    return [cell for cell in dict.fromkeys(slots) if cell and cell.node]
