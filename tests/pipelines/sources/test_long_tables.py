from pipelines.reading import long_tables
from pipelines.sources.read import read_page
from tests.support.files import csv_of
from tests.support.listings import shop
from tests.support.pages import CAPTURED, records_of


def test_the_rows_that_are_read_by_their_columns_give_what_a_full_reading_gives(monkeypatch):
    monkeypatch.setattr("pipelines.sources.tables.ROWS_IN_PART", 10)
    header = ("名称", "住所", "電話番号", "営業時間", "URL", "緯度", "経度", "廃業年月日")
    rows = [
        (*shop(n), "9:00~17:00", f"https://shop.example/{n}", 38.25, 140.875, "2026-03-31" * (n % 5 == 0))
        for n in range(1, 51)
    ]
    rows[33] = ("移動販売", "市内一円", *rows[33][2:])
    html = read_page("http://site.example/a.csv", "", csv_of([header, *rows]), CAPTURED).html
    read, by_columns = long_tables.LongTable.read, []
    monkeypatch.setattr(long_tables.LongTable, "read", lambda *args: by_columns.append(read(*args)) or by_columns[-1])
    records = records_of(html, "place")
    assert any(by_columns)
    assert (records[-1]["status"], records[-1]["latitude"]) == ("closed", 38.25)

    monkeypatch.setattr(long_tables.LongTable, "read", lambda *_: None)
    assert records == records_of(html, "place")
