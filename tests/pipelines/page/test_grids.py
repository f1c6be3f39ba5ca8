from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.page.grids import MAX_COLUMNS, grids_of
from tests.support.pages import make_page


def locate(html, text):
    page = make_page(html)
    lines, grids = page.lines, grids_of(page)
    grid, cell = grids[next(line for line in lines if line.text == text).block.cell]
    return grids, grid, cell, lambda cells: [lines[each.first].text for each in cells]


SPANNED = """<table>
<tr><th rowspan=2>area</th><th colspan=2>shop</th></tr><tr><th>name</th><th>street</th></tr>
<tr><th rowspan=2>north</th><td>Elm</td><td>1 Elm St</td></tr><tr><td></td><td>2 Oak St</td></tr></table>"""


def test_a_cell_below_spans_is_in_its_true_column():
    _, grid, cell, texts = locate(SPANNED, "2 Oak St")
    assert (cell.row, cell.column) == (3, 2)
    assert texts(grid.row(3)) == ["north", "2 Oak St"]
    assert texts(grid.column_headers(cell)) == ["shop", "street"]
    assert texts(grid.row_headers(cell)) == ["north"]
    assert [each.column for each in grid.row(1)] == [0, 1, 2]


def test_a_nested_table_is_a_grid_of_its_own():
    html = "<table><tr><td>outer</td><td><table><tr><td>left</td><td>right</td></tr></table></td></tr></table>"
    grids, inner, cell, texts = locate(html, "right")
    outer, holder = grids[cell.node.parent.cell]
    assert texts(inner.row_headers(cell)) == ["left"]
    assert texts(outer.row_headers(holder)) == ["outer"]
    assert holder.node.parent.cell is None


def test_a_rowspan_stops_at_the_end_of_its_section():
    html = "<table><thead><tr><td rowspan=0>head</td></tr></thead><tbody><tr><td>body</td></tr></tbody></table>"
    assert locate(html, "body")[2].column == 0


SPANS = st.sampled_from(["1", "2", "3", "0", "-1", "", "x", "²", "65535", "9" * 40])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.lists(st.tuples(SPANS, SPANS), min_size=1, max_size=5), min_size=1, max_size=5))
def test_any_spans_give_a_bounded_grid_with_every_cell(rows):
    cells = ("".join(f"<td rowspan='{down}' colspan='{across}'>a</td>" for down, across in row) for row in rows)
    _, grid, _, _ = locate("<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>", "a")
    assert len(grid.rows) == len(rows)
    assert all(len(slots) <= MAX_COLUMNS + 5 for slots in grid.rows)
    assert len({cell for slots in grid.rows for cell in slots if cell}) == sum(map(len, rows))
