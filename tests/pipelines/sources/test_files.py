"""Each format as a page. Most are converted in this process, which is quicker than `read_page`'s own."""

import io
import json
import random
import zipfile
from datetime import UTC, datetime, time

import pytest

from pipelines.errors import UnreadablePageError
from pipelines.page.page import Page
from pipelines.sources import tables
from pipelines.sources.decoding import decode
from pipelines.sources.formats import format_of
from pipelines.sources.read import convert, html_page, read_page
from tests.support.files import calendar_of, csv_of, drawn_table, json_of, pdf_of, written, xlsx_of, zip_of

NOW = datetime(2026, 10, 15, tzinfo=UTC)  # a Thursday
NAME, ADDRESS = "㈱髙松屋 本町店", "宮城県仙台市青葉区本町1-2-3"
SHOPS = [[NAME, ADDRESS], ["みどり書房", "山形県山形市七日町2-7-9"]]
TABLE = [["名称", "住所"], *SHOPS]
OBJECTS = json_of(["shop_name", "addr"], SHOPS).decode()
KML = """<?xml version="1.0"?><kml xmlns="http://www.opengis.net/kml/2.2"><Document><Folder>
<Placemark><name>{}</name><description><![CDATA[住所：{}<br>TEL: 022-200-1000]]></description>
<Point><coordinates>140.87,38.26,0</coordinates></Point></Placemark>
<Placemark><name>{}</name><ExtendedData><Data name="住所"><value>{}</value></Data></ExtendedData></Placemark>
</Folder></Document></kml>""".format(*SHOPS[0], *SHOPS[1]).encode()


def page_of(format_, body):
    return Page("http://site.example/list", convert(format_, "", "一覧", NOW, body), NOW)


def rows_of(page):
    return [[cell.text() for cell in row.iter()] for part in page.parts() for row in part.dom.css("tr")]


def events_of(*events):
    graph = json.loads(page_of("calendar", calendar_of(*events)).json_ld[0])["@graph"]
    return [tuple(event.get(name) for name in ("startDate", "endDate", "recurrence", "eventStatus")) for event in graph]


@pytest.mark.parametrize(
    ("name", "content_type", "opening", "expected"),
    [
        ("a.csv", "application/vnd.ms-excel", b"a,b", "csv"),
        ("a.csv", "text/html", b"a,b", "csv"),
        ("a.csv", "text/html", b"<!DOCTYPE html><p>Not found", "html"),
        ("get.php?type=csv", "application/octet-stream", b"a,b", "csv"),
        ("get.php?id=1", "application/force-download", xlsx_of({"a": TABLE}), "workbook"),
        ("get.php?id=1", "application/octet-stream", b"a,b", "csv"),
        ("get.php?id=1", "application/octet-stream", b"a,\0", None),
        ("a.csv", "application/binary", b"a,b", "csv"),
        ("a.xls", "application/vnd.ms-excel", b"<table><tr><td>a", "html"),
        ("get.php?id=1", "text/html", b"%PDF-1.7", "pdf"),
        ("api", "text/html", b'\xef\xbb\xbf {"shops": []}', "json"),
        ("map", "text/xml", KML, "kml"),
        ("a.kmz", "application/zip", zip_of({"doc.kml": KML}), "kml"),
        ("a.docx", "application/octet-stream", zip_of({"word/document.xml": ""}), None),
        ("feed", "application/xml", b"<?xml version='1.0'?><rss>", None),
        ("a.txt", "text/plain", b"a,b", None),
        ("a.html", "text/html", b"\x89PNG", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_format_of_a_response(name, content_type, opening, expected):
    assert format_of(f"http://site.example/{name}", content_type, opening) == expected


@pytest.mark.parametrize("actual", ["utf-8", "cp932", "euc_jp", "iso2022_jp"])
@pytest.mark.parametrize("declared", ["utf-8", "Shift_JIS", "EUC-JP", "iso-8859-1", "unknown"])
def test_a_wrong_charset_is_mended(actual, declared):
    html = "<title>店舗のご案内</title><p>みどり書房は、山形県山形市七日町2-7-9にあります。</p>"
    assert decode(html.encode(actual), f"text/html; charset={declared}")[1] == html
    assert decode(f"<meta charset={declared}>{html}".encode(actual))[1].endswith(html)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("url,deny\na.jp,閉店", "cp932"), ("a.jp,東京", "cp932"), ("Joe’s,1 A St", "cp1252"), ("“Élan” café", "cp1252")],
)
def test_a_word_or_two_shows_the_encoding(text, encoding):
    assert decode(text.encode(encoding))[1] == text


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([["No.", "施設名（カナ）", "施設名", "所在地", "FAX"], [1, "ア", NAME, ADDRESS, 2]], [NAME, ADDRESS]),
        (
            [["店名", "都道府県", "市区町村", "住所"], [NAME, "宮城", "仙台市青葉区", "青葉区本町1-2-3"]],
            [NAME, ADDRESS],
        ),
        (
            [["店名", "市町村", "町名", "番地", "方書"], [NAME, "名取市", "増田", "1-2", "2階"]],
            [NAME, "名取市増田1-2 2階"],
        ),
        ([["市区町村名", "名称", "住所"], ["名取市", NAME, ADDRESS]], [NAME, ADDRESS]),
        ([["屋号", "営業者住所", "営業所所在地"], [NAME, "東京都港区芝1-1", ADDRESS]], [NAME, ADDRESS]),
        (
            [["名称", "〒", "住所", "TEL"], [NAME, 600001, ADDRESS, 222001000]],
            [NAME, f"〒060-0001 {ADDRESS}", "0222001000"],
        ),
        ([["名称", "住所", "廃業年月日"], [NAME, ADDRESS, "2026-03-31"]], [NAME, ADDRESS, "閉店しました"]),
        ([["名称", "所在地_連結表記", *"ABCDEFGHIJKL"], [NAME, ADDRESS, *"123456789012"]], [NAME, ADDRESS]),
        ([["名称", "住所", "", "電話"], [NAME, "名取市", "増田1-2", ""]], [NAME, "名取市増田1-2"]),
        ([["", "名称", "住所", "名称", "住所"], ["", *SHOPS[1], NAME, ADDRESS]], [NAME, ADDRESS]),
        ([["市区町村名", "名称", "住所"], ["名取市", NAME, ADDRESS[3:]]], [NAME, ADDRESS[3:]]),
        (
            [["店名", "市町村", "町名", "丁目", "番", "号"], [NAME, "名取市", "増田", 1, 1, 2]],
            [NAME, "名取市増田1-1-2"],
        ),
        ([["施設名（ふりがな）", "所在地・電話番号"], [NAME, ADDRESS]], [NAME, ADDRESS]),
        ([["開設者", "", "事業所", ""], ["名称", "住所"] * 2, [*SHOPS[1], NAME, ADDRESS]], [NAME, ADDRESS]),
        ([["営業者氏名", "屋号", "所在地"], ["青葉太郎", NAME, ADDRESS]], [NAME, ADDRESS]),
        ([["名称", "所在地"], ["name", "location"], SHOPS[1], SHOPS[0]], [NAME, ADDRESS]),
        (
            [["名称", "〒", "電話"], ["", "住所", "FAX"], [NAME, "980-0014", "022-200-1000"], ["", ADDRESS, ""]],
            [NAME, f"〒980-0014 {ADDRESS}", "022-200-1000"],
        ),
        ([["職種", "賃金下限", "賃金上限"], ["保育士", 1100, 1200], ["合計", 1, 2]], ["保育士", "1100～1200"]),
        ([["日", "曜", "行事名"], [3, "土", "秋祭り"], [4, "日", ""]], ["秋祭り", "3", "土"]),
        ([["行事名", *["開催期間"] * 3], ["秋祭り", "11/1", "～", "11/3"]], ["秋祭り", "11/1～11/3"]),
        ([["行事名", "開催日"], ["秋祭り", 46327], ["（例）", 46328]], ["秋祭り", "2026-11-01"]),
        (
            [["月日", "行事名", "会場"], [20261101, "秋祭り", "公園"], ["", "朝市", "駅前"]],
            ["朝市", "駅前", "2026-11-01"],
        ),
        ([["名称", "住所", "賃料"], [NAME, ADDRESS, "5万円"]], [NAME, ADDRESS, "5万円"]),
        ([["名称", "住所"], ["別館", ADDRESS], [NAME, "〃"]], [NAME, ADDRESS]),
        ([["名称", "住所"], ["別館", ADDRESS], [], ["所在地", "店名"], [ADDRESS, NAME]], [NAME, ADDRESS]),
        ([["名称", "住所"], ["<b>A&B</b>", ADDRESS]], ["<b>A&B</b>", ADDRESS]),
        (
            [["Name", "Street", "City", "State", "ZIP"], ["Elm", "1 A St", "Ayer", "MA", 1432]],
            ["Elm", "1 A St, Ayer, MA 01432"],
        ),
        (
            [
                ["イベント名", "開始日", "終了日", "開始時間", "場所名称"],
                ["秋祭り", "2026-11-01", "2026-11-03", "10:00", "公園"],
            ],
            ["秋祭り", "公園", "2026-11-01 ~ 2026-11-03 10:00"],
        ),
    ],
)
@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-8-sig", ","), ("cp932", ";"), ("utf-16", "\t")])
def test_columns_are_read_by_their_meaning(rows, expected, encoding, delimiter):
    assert rows_of(page_of("csv", csv_of([["一覧", ""], [], *rows], encoding, delimiter)))[-1] == expected


def test_kana_that_a_mac_took_apart_are_whole():
    assert rows_of(page_of("csv", csv_of([TABLE[0], ["みと\u3099り書房", SHOPS[1][1]]])))[-1] == SHOPS[1]


def test_a_title_beside_a_date_is_no_part_of_a_merged_header():
    rows = [["名取市の施設", "", "4月1日現在"], ["名称", "住所", "住所"], [NAME, "増田", "1-2"]]
    assert page_of("csv", csv_of(rows)).title.startswith("名取市の施設")


def test_a_long_table_comes_in_parts_that_each_have_its_title_and_header():
    rows = [[f"第{number}号店", ADDRESS] for number in range(600)]
    parts = list(page_of("csv", csv_of([["仙台市の店舗"], TABLE[0], *rows])).parts())
    assert [len(part.dom.css("tr")) for part in parts] == [251, 251, 101]
    assert {(part.dom.css_first("h1").text(), part.dom.css_first("th").text()) for part in parts} == {
        ("仙台市の店舗", "名称")
    }


def test_a_workbook_with_merged_cells_and_several_sheets():
    first = [
        ["避難所一覧"],
        ["施設名", "所在地", None, "開始時間"],
        [None, "市町村", "番地", None],
        ["東小学校", "名取市", "増田1-2", time(9)],
        ["西小学校", None, "増田3-4", None],
    ]
    page = page_of(
        "workbook", xlsx_of({"北": first, "南": TABLE, "空": [], "記入例": TABLE}, ["A1:D1", "A2:A3", "B2:C2", "B4:B5"])
    )
    head = ["名称", "住所", "営業時間"]
    assert rows_of(page) == [head, ["東小学校", "名取市増田1-2", "09:00"], ["西小学校", "名取市増田3-4", ""], *TABLE]
    assert page.title == "避難所一覧 北 | 一覧"


@pytest.mark.parametrize("repeats_header", [True, False])
def test_a_pdf_table_runs_over_pages(repeats_header):
    header = ["市町村", "施設名", "所在地"]
    first = written(200, 780, "施設一覧", 18) + drawn_table(
        [header, ["名取市", "東館", "増田\n1-2"], [None, "西館", "増田3-4"]]
    )
    second = drawn_table([header] * repeats_header + [["岩沼市", "南\n館", "桜1-6"]])
    page = page_of("pdf", pdf_of(first + written(290, 20, "- 1 -"), second))
    rows = [["東館", "名取市増田1-2"], ["西館", "名取市増田3-4"], ["南館", "岩沼市桜1-6"]]
    assert [row for row in rows_of(page) if len(row) > 1] == [TABLE[0], *rows]
    assert page.title == "施設一覧 | 一覧"


def test_a_pdf_table_without_rules():
    rows = [["名称", "電話番号", "住所"], ["東館", "022-200-1000", ADDRESS], ["西館", "", ADDRESS]]
    page = page_of("pdf", pdf_of(drawn_table(rows, ruled=False)))
    assert rows_of(page)[1:] == [["東館", ADDRESS, "022-200-1000"], ["西館", ADDRESS, ""]]


def test_a_pdf_table_with_open_sides():
    rules = "".join(f"20 {y} m 400 {y} l S\n" for y in (740, 712, 684, 656)) + "210 740 m 210 656 l S\n"
    wrapped = [TABLE[0], ["東館", "名取市\n増田1-2"], SHOPS[1]]
    assert rows_of(page_of("pdf", pdf_of(rules + drawn_table(wrapped, ruled=False))))[1] == ["東館", "名取市増田1-2"]


def test_a_form_keeps_its_labels_beside_their_values():
    rows = [["職種", "看護師"], ["勤務地", "仙台市"], ["給与", "月給25万円"]]
    page = page_of("pdf", pdf_of(drawn_table(rows)))
    assert rows_of(page) == rows
    assert not page.dom.css("th")


@pytest.mark.parametrize("body", [KML, zip_of({"doc.kml": KML})], ids=["kml", "kmz"])
def test_placemarks(body):
    assert rows_of(page_of("kml", body))[1:] == [
        [*SHOPS[0], "022-200-1000", "38.26", "140.87"],
        [*SHOPS[1], "", "", ""],
    ]


@pytest.mark.parametrize(
    "data",
    [
        {"meta": {"title": "x"}, "data": {"宮城": json.loads(OBJECTS)[:1], "山形": json.loads(OBJECTS)[1:]}},
        {str(number): {"name": name, "address": address} for number, (name, address) in enumerate(SHOPS)},
        [{"title": {"rendered": name}, "acf": {"address": f"<p>{address}</p>"}} for name, address in SHOPS],
        [{"name": name, "brand": {"name": "x"}, "address": {"street": address}} for name, address in SHOPS],
        {"features": [{"type": "Feature", "properties": dict(zip(TABLE[0], shop, strict=True))} for shop in SHOPS]},
        {"values": TABLE},
    ],
)
def test_json_in_its_many_shapes(data):
    assert rows_of(page_of("json", json.dumps(data).encode())) == TABLE


def test_a_json_event_has_its_venue_and_its_time_in_japan():
    event = {"title": "秋祭り", "startAt": "2026-10-31T23:00:00.000Z", "venue": {"name": "公園", "address": ADDRESS}}
    rows = rows_of(page_of("json", json.dumps([event]).encode()))
    assert rows == [["イベント名", "会場", "住所", "日時"], ["秋祭り", "公園", ADDRESS, "2026-11-01 08:00"]]


@pytest.mark.parametrize(
    "script",
    [
        "$(function () {{ // don't\n var s = [{{name: '{}', address: '{}', at: f(1, 2)}}, "
        "{{name: \"{}\", address: '{}',}}]; }})",
        "app({{id: 1, data() {{ return [{{name: '{}', addr: '{}'}}, {{name: '{}', addr: '{}'}}] }}, go() {{}} }})",
        "if (a) {{ add({{name: '{}', address: '{}'}}); add({{name: '{}', address: '{}'}}); }}",
        '[["ShallowReactive",1],{{"data":2}},[3,4],{{"name":5,"address":6}},{{"name":7,"address":8}},"{}","{}","{}","{}"]',
        f"window.state = JSON.parse({json.dumps(OBJECTS)})".replace("{", "{{").replace("}", "}}"),
        f"self.__next_f.push([1,{json.dumps('5:' + OBJECTS)}])".replace("{", "{{").replace("}", "}}"),
    ],
    ids=["literal", "methods", "calls", "nuxt", "string", "next"],
)
def test_data_in_a_script_is_a_further_part_of_its_page(script):
    page = html_page("http://site.example/", f"<p>地図<script>{script.format(*SHOPS[0], *SHOPS[1])}</script>", NOW)
    assert page.text == "地図"
    assert rows_of(Page(page.url, page.html, NOW)) == TABLE


@pytest.mark.parametrize(
    "script",
    [
        f"var site = {{name: '{NAME}', address: '{ADDRESS}'}}",
        "var news = [{title: '新商品', date: '2026-10-01'}, {title: 'お知らせ', date: '2026-10-02'}]",
        "var marks = [{name: shop.name, address: shop.address}]",
        "var users = [{name: 'ann', emailAddress: 'a@site.example'}]",
    ],
)
def test_other_data_is_left_in_its_script(script):
    assert len(list(html_page("http://site.example/", f"<script>{script}</script>", NOW).parts())) == 1


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("DTSTART;VALUE=DATE:20261101\nDTEND;VALUE=DATE:20261104", [("2026-11-01", "2026-11-03", None)]),
        ("DTSTART:20261031T230000Z\nDURATION:PT2H", [("2026-11-01T08:00", "2026-11-01T10:00", None)]),
        ("DTSTART:20261003T100000\nRRULE:FREQ=WEEKLY", [("2026-10-17T10:00", None, "FREQ=WEEKLY")]),
        (
            "DTSTART;TZID=Asia/Tokyo:20261003T100000\nRRULE:FREQ=WEEKLY;COUNT=5\nEXDATE:20261017T010000Z",
            [("2026-10-24T10:00", None, "FREQ=WEEKLY;UNTIL=20261031")],
        ),
        (
            "DTSTART;VALUE=DATE:20260901\nRRULE:FREQ=DAILY;UNTIL=20260903",
            [("2026-09-03", None, "FREQ=DAILY;UNTIL=20260903")],
        ),
        (
            "DTSTART;VALUE=DATE:20261101\nRDATE;VALUE=DATE:20261108",
            [("2026-11-01", None, None), ("2026-11-08", None, None)],
        ),
    ],
)
def test_the_days_of_a_calendar_event(lines, expected):
    assert [event[:3] for event in events_of(f"SUMMARY:朝市\n{lines}", "SUMMARY:壊れた予定\nDTSTART:x")] == expected


def test_a_cancelled_occurrence_leaves_its_series():
    series = "UID:1\nSUMMARY:朝市\nDTSTART:20261003T100000\nRRULE:FREQ=WEEKLY"
    cancelled = "UID:1\nSUMMARY:朝市\nDTSTART:20261017T100000\nRECURRENCE-ID:20261017T100000\nSTATUS:CANCELLED"
    assert events_of(series, cancelled, "SUMMARY:歯医者\nDTSTART:20261020T100000\nCLASS:PRIVATE") == [
        ("2026-10-24T10:00", None, "FREQ=WEEKLY", None),
        ("2026-10-17T10:00", None, None, "https://schema.org/EventCancelled"),
    ]


def corner_to_corner():
    """Two cells, which a reader takes for a sheet of 17 billion."""
    package = zipfile.ZipFile(io.BytesIO(xlsx_of({"a": [["x"], ["y"]]})))
    moved = lambda xml: xml.replace(b'"A2"', b'"XFD1048576"').replace(b'r="2"', b'r="1048576"')  # noqa: E731
    return zip_of({name: moved(package.read(name)) for name in package.namelist()})


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("a.pdf", lambda: pdf_of("0 0 9 9 re f"), "scanned PDF"),
        ("a.pdf", lambda: pdf_of("BI /W 1 /H 1 /BPC 8 /CS /G ID x EI\n" + written(9, 9, "- 1 -")), "scanned PDF"),
        ("a.pdf", lambda: pdf_of(*[""] * 301), "too many pages"),
        ("a.xlsx", lambda: xlsx_of({"a": TABLE})[:-200], "damaged file"),
        ("a.xlsx", corner_to_corner, "too large when unpacked"),
        ("a.kml", lambda: b'<!DOCTYPE kml [<!ENTITY a "b">]><kml>&a;</kml>', "declares XML entities"),
        ("a.json", lambda: b"[" * 100_000, "damaged file"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_reason(name, make, reason):
    with pytest.raises(UnreadablePageError, match=reason):
        read_page(f"http://site.example/{name}", "", make(), NOW)


def test_rows_are_counted_over_all_sheets(monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 5)
    with pytest.raises(UnreadablePageError, match="too many rows"):
        page_of("workbook", xlsx_of({"a": TABLE, "b": TABLE}))


def damaged(body, chance):
    body = bytearray(body)
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randrange(len(body) + 1), chance.randrange(len(body) + 1)
        body[at : at + chance.randint(0, 6)] = chance.choice([b"", chance.randbytes(1), body[other : other + 12]])
    return bytes(body)


@pytest.mark.parametrize(
    ("format_", "body", "rounds"),
    [
        (
            "csv",
            csv_of([["一覧"], ["店名", "市町村", "住所", "〒"], [NAME, "名取市", "増田,1", 1], ["〃", "", "", ""]]),
            300,
        ),
        ("json", OBJECTS.encode(), 300),
        ("kml", KML, 200),
        (
            "calendar",
            calendar_of("SUMMARY:朝市\nDTSTART:20261003T100000\nRRULE:FREQ=WEEKLY;COUNT=5\nLOCATION:a, 1"),
            200,
        ),
        ("pdf", pdf_of(written(9, 800, "一覧") + drawn_table(TABLE)), 40),
    ],
    ids=["csv", "json", "kml", "calendar", "pdf"],
)
def test_a_damaged_file_gives_a_page_or_a_refusal_by_its_parser(format_, body, rounds):
    chance, pages = random.Random(format_), 0
    for _ in range(rounds):
        try:
            pages += bool(list(page_of(format_, damaged(body, chance)).parts()))
        except UnreadablePageError as refusal:
            assert format_ != "csv", refusal.__cause__
    assert pages


def test_a_damaged_script_never_costs_its_page():
    chance = random.Random(1)
    script = (
        f"var a = {OBJECTS}, b = JSON.parse({json.dumps(OBJECTS)}), c = [['Reactive', 1], {{address: 1}}];".encode()
    )
    for _ in range(500):
        page = read_page("http://site.example/", "text/html", b"<html><p>map<script>" + damaged(script, chance), NOW)
        assert page.text.startswith("map")
