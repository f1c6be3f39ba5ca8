"""Lists in files, through the commands."""

from tests.support.files import calendar_of, csv_of, drawn_table, json_of, pdf_of, xlsx_of
from tests.support.listings import document, shop, shop_list
from tests.support.web import Reply

SHOPS = [shop(number) for number in range(1, 7)]
TABLE = [("店舗名", "所在地", "電話番号"), *SHOPS]
FILES = {
    "list.csv": csv_of([("店舗一覧",), *TABLE], "cp932"),
    "list.xlsx": xlsx_of({"店舗": TABLE}),
    "list.pdf": pdf_of(drawn_table(TABLE[:4]), drawn_table(TABLE[4:])),
    "list.json": json_of(("shop_name", "addr", "tel"), SHOPS),
}


def places(rows):
    return sorted((row["name"], row["address"], row["phone"]) for row in rows)


def test_one_list_in_five_formats_gives_each_place_once_and_a_bad_file_costs_only_itself(operator, serve):
    files = FILES | {"broken.xlsx": FILES["list.xlsx"][:500]}
    links = "".join(f"<p><a href='/{name}'>店舗一覧</a></p>" for name in ("list.html", *files))
    pages = {
        f"/{name}": Reply(body, headers={"Content-Type": "application/octet-stream"}) for name, body in files.items()
    }
    site = serve(pages | {"/": document("あおば書房", links), "/list.html": shop_list(SHOPS)}, etags=True)
    for _ in range(2):  # on the second night, nothing has changed
        rows = operator.crawl(site)
        assert places(rows) == SHOPS
        assert {len(row["sources"]) for row in rows} == {5}
    assert [page["skipped"] for page in operator.export("pages") if page["skipped"]] == ["damaged file"]


def test_a_file_is_a_seed_a_saved_source_and_a_page_to_explain(operator, serve):
    site = serve({"/list.csv": Reply(FILES["list.csv"], headers={"Content-Type": "text/csv"})})
    assert places(operator.crawl(f"{site.url}list.csv")) == SHOPS
    assert SHOPS[5][0] in operator.run("explain", f"{site.url}list.csv").stdout
    (operator.folder / "list.xlsx").write_bytes(FILES["list.xlsx"])
    assert places(operator.crawl(spider="saved", source="list.xlsx")) == SHOPS
    assert SHOPS[5][0] in operator.run("explain", "list.xlsx").stdout


def test_every_part_of_a_long_file_and_a_calendar_are_read(operator):
    (folder := operator.folder / "saved" / "town.example").mkdir(parents=True)
    rows = [(*shop(number)[:2], 38.25, 140.875) for number in range(1, 301)]
    (folder / "a.csv").write_bytes(csv_of([("名称", "住所", "緯度", "経度"), *rows]))
    series = "SUMMARY:朝の朗読会\nDTSTART:20200104T100000\nRRULE:FREQ=WEEKLY;BYDAY=SA\nLOCATION:あおば図書館"
    (folder / "a.ics").write_bytes(calendar_of(series, "SUMMARY:絵本まつり\nDTSTART:20990101\nSTATUS:CANCELLED"))
    records = {row["name"]: row for row in operator.crawl(spider="saved", source="saved")}
    assert len(records) == 302
    assert (records[shop(300)[0]]["latitude"], records[shop(300)[0]]["longitude"]) == (38.25, 140.875)
    assert records["朝の朗読会"]["recurrence"] == "FREQ=WEEKLY;BYDAY=SA"
    assert records["絵本まつり"]["status"] == "cancelled"
