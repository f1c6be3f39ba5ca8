"""Tables that are not `<table>`s: a box of labels, then boxes that hold one value for each label."""

from collections.abc import Iterator, Mapping, Sequence

from pipelines.page.grids import MAX_COLUMNS, ancestor_at
from pipelines.page.labelled.value import MAX_VALUE_LINES, Group, Labelled, Mark
from pipelines.page.lines import Line, Node

_MIN_LABELS = 2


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
