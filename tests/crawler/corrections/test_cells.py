"""What spreadsheets make of our cells, and what operators type into them."""

import pytest

from crawler.corrections.cells import Cells

REWRITTEN = {
    "2027-04-01": ["2027/4/1", "4/1/2027", "01/04/2027", "01.04.2027", "4/1/27", "1-Apr-27", "2027年4月1日", "46478"],
    "2027-04-02": ["2027-04-02 00:00:00", "2027/4/2 0:00", "Friday, April 2, 2027"],
    "2027-04": ["Apr-27", "2027/4/1", "4/1/2027", "01/04/2027", "2027年4月", "2027-04-01", "46478"],
    "09:00": ["9:00", "9:00:00", "09:00:00 AM", "0.375"],
    "19:30": ["7:30 PM", "19:30:00"],
    "25:00": ["25:00:00", "1 day, 1:00:00", "1900/1/1 1:00"],
    "0222000001": ["222000001"],
    "02134": ["2134"],
    "+81222000001": ["'+81222000001", "81222000001", "8.1222E+10"],
    "-特別展-": ["'-特別展-", "#NAME?"],
    "1,500": ["1500"],
    "$10": ["$10.00", "10"],
    "￥1000": ["¥1,000"],
    "1-2-3": ["2001/2/3", "1/2/2003"],
    "10-17": ["17-Oct", "10月17日", "2027/10/17"],
    "ガス": ["カ\u3099ス"],
    "true": ["TRUE"],
    200000.0: ["200000", "200,000", "2E+05"],
    38.2682153912: ["38.26821539", "38,2682153912"],
    34.259674114122646: ["34.2596741141227"],
    135.472: ["135472"],
    True: ["TRUE", "1"],
}
EDITED = {
    "2027-04-01": ["2027/4/2", "4/2/2027", "2028-04-01", "2027-01-04", ""],
    "09:00": ["9:30", "9:00 PM"],
    "2134": ["02134"],
    "1000": ["¥1,000", "1001"],
    "980-0811": ["880-0811"],
    "1-2-3": ["1-3-2", "1-2-3-4"],
    "ＡＢＣ": ["ABC", "???"],
    38.26821: ["38.27", "38.26822"],
    True: ["FALSE"],
    None: ["0"],
}


@pytest.mark.parametrize(("values", "are_same"), [(REWRITTEN, True), (EDITED, False)])
def test_a_rewritten_cell_is_told_from_an_edited_one(values, are_same):
    pairs = [(value, cell) for value, cells in values.items() for cell in cells]
    assert [(value, cell) for value, cell in pairs if Cells().is_same(cell, value) != are_same] == []


def test_letters_that_the_encoding_lacks_are_no_edit():
    cells, name = Cells("cp932"), "𠮷田 Café 10時〜"
    assert cells.is_same("??田 Caf? 10時～", name)
    assert cells.is_same("?田 Cafe 10時?", name)
    assert not cells.is_same("??川 Caf? 10時～", name)
    assert cells.is_same("'@LIVE ～夏～", "'@LIVE 〜夏〜")


def test_the_order_of_day_and_month_is_that_of_the_other_cells():
    cells = Cells()
    with pytest.raises(ValueError, match="'4/5/2027' is not one day"):
        cells.value("start", "4/5/2027")
    cells.note_day("25/12/2027", "2027-12-25")
    assert cells.value("start", "4/5/2027") == "2027-05-04"
    assert not cells.is_same("4/5/2027", "2027-04-05")


@pytest.mark.parametrize(
    ("field", "cell", "value"),
    [
        ("start_time", "7:05 PM", "19:05"),
        ("salary_min", "250,000", 250000),
        ("latitude", "38,268", 38.268),
        ("online", "FALSE", False),
        ("regions", "宮城 東京都", ["宮城県", "東京都"]),
        ("name", "'=equals", "=equals"),
        ("phone", "", None),
    ],
)
def test_an_edit_gets_the_type_of_its_field(field, cell, value):
    assert Cells().value(field, cell) == value
