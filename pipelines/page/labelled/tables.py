"""Values in tables, and in boxes laid out as one: beside their labels, under a header row, or one entry to a column."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from pipelines.page.grids import MAX_COLUMNS, Cell, Grid, Grids, ancestor_at
from pipelines.page.labelled.value import MAX_VALUE_LINES, Form, Group, Labelled, Mark
from pipelines.page.lines import Line, Node, Span

_MAX_SHORT_CELL = 20
_NAMING_FIELDS = (".name", ".title")

_MIN_LABELS = 2


def read_tables(lines: Sequence[Line], marks: Iterable[Mark], grids: Grids) -> list[Table]:
    """Each table that has a cell with nothing in it but a label."""
    labels: dict[Grid, dict[Cell, Mark]] = defaultdict(dict)
    for mark in marks:
        line = mark.label.line
        node = line.block.cell
        if node and (node.first, node.stop) == (line.index, mark.stop) and (place := grids.get(node)):
            labels[place[0]][place[1]] = mark
    return [Table(lines, grid, found) for grid, found in labels.items()]


class Table:
    """`values` stand by themselves, and each of `lists` has an entry for each row or column."""

    def __init__(self, lines: Sequence[Line], grid: Grid, labels: dict[Cell, Mark]) -> None:
        self._lines = lines
        self._grid = grid
        self._labels = labels
        self.values: list[Labelled] = []
        self.lists: list[list[Group]] = []
        self.used: set[Mark] = set()  # the labels whose values are settled here
        headers = [row for row in sorted({cell.row for cell in labels}) if self._is_header_row(row)]
        for header, stop in zip(headers, [*headers[1:], len(grid.rows)], strict=False):
            self._read_rows(header, stop)
        beside = [cell for cell, mark in labels.items() if mark not in self.used]
        if not self._read_columns(beside):
            self.values = self._all_labelled({cell: self._cells_beside(cell) for cell in beside}, "row")

    def _is_header_row(self, row: int) -> bool:
        cells = self._grid.row(row)
        labels = [cell for cell in cells if cell in self._labels]
        if len(cells) < 2 or row + 1 == len(self._grid.rows) or any(cell.row < row for cell in cells):
            return False
        under = self._grid.at(row + labels[0].height, labels[0].column)
        if all(cell.is_header for cell in cells):
            return len(labels) > 1 or not (under in self._labels or (under and under.is_header and len(cells) == 2))
        if any(cell.is_header for cell in cells) or under in self._labels or not all(map(self._is_short, cells)):
            return False
        return len(labels) >= 2 and cells[1::2] != [cell for cell in cells if cell not in self._labels]

    def _is_short(self, cell: Cell) -> bool:
        return cell in self._labels or (
            cell.stop - cell.first <= 2 and len(self._lines[cell.first].text) <= _MAX_SHORT_CELL
        )

    def _read_rows(self, header: int, stop: int) -> None:
        labels = [cell for cell in self._grid.row(header, 0, MAX_COLUMNS) if cell in self._labels]
        self.used.update(self._labels[cell] for cell in labels)
        entries = []
        for row in range(header + max((cell.height for cell in labels), default=1), stop):
            cells = self._grid.row(row)
            if len(cells) == 1 and cells[0].width > 1:
                continue  # a subheading across the table
            under = {label: self._grid.row(row, label.column, label.right) for label in labels}
            if values := self._all_labelled(under, "column"):
                heads = self._grid.row_headers(cells[-1])
                unlabelled = (cell for cell in heads if self._grid.at(header, cell.column) not in self._labels)
                entries.append(Group(values, True, self._heading(unlabelled)))
        self.lists.append(entries)

    def _read_columns(self, labels: list[Cell]) -> bool:
        """Read a transposed table, if it is one."""
        if len(labels) < 2:
            return False
        edge = labels[0].right
        labels = [cell for cell in labels if cell.right == edge]
        above = self._grid.row(labels[0].row - 1, edge, MAX_COLUMNS) if labels[0].row else []
        top = above if len(above) > 1 else self._grid.row(labels[0].row, edge, MAX_COLUMNS)
        if not self._heads_columns(top, labels, edge):
            return False
        self.lists.append(entries := [])
        for head in top:
            beside = {label: self._cells_beside(label, head.column, head.right) for label in labels}
            if values := self._all_labelled(beside, "row"):
                headers = [*self._grid.column_headers(head), head] if top is above else []
                entries.append(Group(values, True, self._heading(cell for cell in headers if cell.column >= edge)))
        return True

    def _heads_columns(self, top: list[Cell], labels: list[Cell], edge: int) -> bool:
        """Whether the top row names entries. In 給与|大卒|22万円 the second cell is only a finer label."""
        if len(top) < 2 or any(cell in self._labels or not self._has_words(cell) for cell in top):
            return False
        split = [
            label for label in labels if label.row > top[0].row and len(self._grid.row(label.row, edge)) == len(top)
        ]
        corner = self._labels[labels[0]].fields or ()
        if labels[0].row > top[0].row or top[-1].is_header or any(field.endswith(_NAMING_FIELDS) for field in corner):
            return bool(split)
        return 2 * len(split) >= len(labels) and not any(cell.is_header for cell in top[:-1])

    def _cells_beside(self, label: Cell, start: int = 0, stop: int | None = None) -> list[Cell]:
        """The cells to its right, in its own rows and in those below that leave its column empty."""
        edge, bottom = label.right, label.row + label.height
        while bottom < label.row + MAX_VALUE_LINES and self._is_blank(bottom, label):
            bottom += 1
        cells: dict[Cell, None] = {}
        for row in range(label.row, min(bottom, label.row + MAX_VALUE_LINES)):
            beside = self._grid.row(row, max(start, edge), stop or edge + MAX_COLUMNS)
            for position, cell in enumerate(beside):
                if position and cell is not beside[-1] and (cell in self._labels or cell.is_header):
                    break
                cells[cell] = None
        return list(cells)

    def _is_blank(self, row: int, label: Cell) -> bool:
        cell = self._grid.at(row, label.column)
        return bool(cell and not cell.node and cell.width == label.width)

    def _all_labelled(self, cells: dict[Cell, list[Cell]], form: Form) -> list[Labelled]:
        return [value for label in cells if (value := self._labelled(label, cells[label], form)).spans]

    def _labelled(self, label: Cell, cells: list[Cell], form: Form) -> Labelled:
        mark = self._labels[label]
        spans = [
            line.span(len(line.text) - len(line.folded.lstrip(": ")) if line.index == cells[0].first else 0)
            for cell in cells
            if self._has_words(cell)
            for line in self._lines[cell.first : min(cell.stop, cell.first + MAX_VALUE_LINES)]
            if line.folded != ":"
        ]
        is_last = len(self._grid.rows[label.row]) <= label.right
        # In 賃金形態|月給 the last cell is a value, and the lines below are none of its.
        if not is_last or (label.column and self._grid.at(label.row, label.column - 1) in self._labels):
            self.used.add(mark)
        return Labelled(mark.label, mark.fields or frozenset(), spans[:MAX_VALUE_LINES], form)

    def _has_words(self, cell: Cell) -> bool:
        return cell.stop - cell.first > 1 or any(map(str.isalnum, self._lines[cell.first].text))

    def _heading(self, headers: Iterable[Cell]) -> Span | None:
        return next((self._lines[cell.first].span() for cell in headers), None)


def read_columns(lines: Sequence[Line], marks: Mapping[int, Mark]) -> Iterator[tuple[list[Mark], list[Group]]]:
    """The labels and entries of each such table. `marks` are the labels that have a line to themselves."""
    for index, mark in marks.items():
        if index - 1 in marks or index + 1 not in marks:
            continue
        header = next(node for node in mark.label.line.block.lineage() if node.stop > index + 1)
        while header.parent and (header.parent.first, header.parent.stop) == (header.first, header.stop):
            header = header.parent
        if header.stop - header.first > MAX_COLUMNS or header.tag in ("tr", "thead"):
            continue
        heads = [marks.get(cell[0].index) if len(cell) == 1 else None for cell in _cells(lines, header)]
        labels = [head for head in heads if head]
        is_header = len(labels) >= _MIN_LABELS and 3 * len(labels) >= 2 * len(heads)
        if is_header and (entries := [_entry(heads, row) for row in _rows(lines, header, len(heads), marks)]):
            yield labels, entries


def _rows(lines: Sequence[Line], header: Node, width: int, marks: Mapping[int, Mark]) -> Iterator[list[Sequence[Line]]]:
    index, around = header.stop, header.parent
    while around and index < around.stop:
        cells = next((cells for cells in _divisions(lines, index, around) if len(cells) == width), None)
        if not cells or cells[0][0].index in marks:
            return
        yield cells
        index = cells[-1][-1].index + 1


def _divisions(lines: Sequence[Line], index: int, around: Node) -> Iterator[list[Sequence[Line]]]:
    """The cells of each box that starts at a line, from the smallest box up."""
    for node in lines[index].block.lineage():
        if node is around or node.first < index or node.stop - index > MAX_VALUE_LINES:
            return
        yield _cells(lines, node)


def _cells(lines: Sequence[Line], box: Node) -> list[Sequence[Line]]:
    """The lines of each child of a box, or each line that it holds directly."""
    cells, index = [], box.first
    while index < box.stop:
        child = ancestor_at(lines[index].block, box.depth + 1)
        if child is not box and (child.first, child.stop) == (box.first, box.stop):
            box = child
            continue
        stop = index + 1 if child.depth <= box.depth else child.stop
        cells.append(lines[index:stop])
        index = stop
    return cells


def _entry(heads: list[Mark | None], cells: list[Sequence[Line]]) -> Group:
    values = [
        Labelled(head.label, head.fields or frozenset(), [line.span() for line in cell], "column")
        for head, cell in zip(heads, cells, strict=True)
        if head
    ]
    return Group(values, True, None if heads[0] else cells[0][0].span())
