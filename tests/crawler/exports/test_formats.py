import csv
import json
from datetime import UTC, date, datetime

import pytest
from icalendar import Calendar
from openpyxl import load_workbook

from crawler.exports import workbook
from crawler.exports.formats import Target, write_rows
from pipelines.errors import TadoruError

FORMULAS = ["=1+1", "+81 22", "-2", "@A1", "＝1+1", "{=1+1}", "<r><t>x</t></r>"]


def written(file, rows, columns=("name",)):
    write_rows(Target.parse(str(file)), rows, columns)
    return file


def csv_rows(file):
    with file.open(encoding="utf-8-sig", newline="") as text:
        return list(csv.reader(text))


def test_csv_for_excel(tmp_path):
    rows = [{"name": '髙橋, "本店"', "sources": ["http://a/", "http://b/"], "pay": -5}, {"name": None}]
    file = written(tmp_path / "a.CSV", rows, ("name", "sources", "pay"))
    assert file.read_bytes().decode() == '\ufeffname,sources,pay\r\n"髙橋, ""本店""",http://a/ http://b/,-5\r\n,,\r\n'


def test_formulas_stay_text(tmp_path):
    rows = [{"name": text} for text in FORMULAS]
    assert [name for (name,) in csv_rows(written(tmp_path / "a.csv", rows))[1:6]] == [
        f"'{text}" for text in FORMULAS[:5]
    ]
    cells = load_workbook(written(tmp_path / "a.xlsx", rows)).active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in FORMULAS]
    assert json.loads(written(tmp_path / "a.json", rows).read_bytes()) == rows


def test_xlsx_keeps_zeros_and_numbers(tmp_path):
    row = {"postal_code": "02134", "phone": "0222000001", "salary_min": 250000, "end": None}
    assert list(load_workbook(written(tmp_path / "a.xlsx", [row], list(row))).active.values) == [
        tuple(row),
        tuple(row.values()),
    ]


def test_a_full_sheet_starts_another(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 3)
    book = load_workbook(written(tmp_path / "a.xlsx", [{"name": name} for name in "abcde"]))
    assert [[cell.value for cell in sheet["A"]] for sheet in book] == [
        ["name", "a", "b"],
        ["name", "c", "d"],
        ["name", "e"],
    ]


def test_an_overlong_cell_is_cut_and_counted(tmp_path, caplog):
    text = load_workbook(written(tmp_path / "a.xlsx", [{"name": "𠮷" * 20_000}])).active["A2"].value
    assert text == "𠮷" * 16_382 + "…"
    assert "limit (JSON holds them whole): 1" in caplog.text


@pytest.mark.parametrize(("name", "content"), [("a.json", "[\n]\n"), ("a.jsonl", ""), ("a.csv", "\ufeffname\n")])
def test_no_rows_is_still_a_valid_file(tmp_path, name, content):
    assert written(tmp_path / name, []).read_text("utf-8") == content


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.json"])
def test_a_failed_export_leaves_the_old_file(tmp_path, name):
    def rows():
        yield {"name": "a"}
        raise TadoruError("lost the store")

    (tmp_path / name).write_text("old")
    with pytest.raises(TadoruError):
        written(tmp_path / name, rows())
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "old")]


def test_a_link_and_its_permissions_survive(tmp_path):
    real, link = tmp_path / "real.jsonl", tmp_path / "link.jsonl"
    real.touch(0o600)
    link.symlink_to(real)
    written(link, [{"name": "a"}])
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, '{"name":"a"}\n', 0o600)


def event(**fields):
    blank = dict.fromkeys(("end", "start_time", "venue", "address", "region"))
    common = {"id": "r1", "kind": "event", "url": "http://a/", "sources": ["http://a/"], "status": "current"}
    return (
        blank
        | common
        | {"name": "星空観察会", "start": "2027-07-01", "last_seen": "2027-01-01T00:00:00+00:00"}
        | fields
    )


@pytest.mark.parametrize(
    ("fields", "start", "end"),
    [
        ({}, date(2027, 7, 1), date(2027, 7, 2)),
        ({"end": "2027-07-31", "start_time": "10:00"}, date(2027, 7, 1), date(2027, 8, 1)),
        ({"start_time": "19:00", "region": "宮城県"}, datetime(2027, 7, 1, 10, tzinfo=UTC), None),
        ({"start_time": "19:00", "region": "IL"}, datetime(2027, 7, 2, 0, tzinfo=UTC), None),
        ({"start_time": "25:30"}, datetime(2027, 7, 2, 1, 30), None),
    ],
)
def test_calendar_times(tmp_path, fields, start, end):
    [entry] = Calendar.from_ical(written(tmp_path / "a.ics", [event(**fields)]).read_bytes()).walk("VEVENT")
    assert (entry.decoded("dtstart"), entry.decoded("dtend", None)) == (start, end)


def test_a_calendar_holds_dated_events_and_their_text_as_text(tmp_path, caplog):
    name = "祭り; a,b\nEND:VEVENT\nBEGIN:VEVENT " + "長" * 60
    rows = [event(name=name, status="gone"), event(start=None), {"kind": "place"}]
    assert write_rows(Target(str(tmp_path / "a.ics"), "ics"), rows, ()) == 1
    [entry] = Calendar.from_ical((tmp_path / "a.ics").read_bytes()).walk("VEVENT")
    assert (entry["summary"], entry["uid"], entry["status"]) == (name, "r1@tadoru", "CANCELLED")
    assert "left out: 2" in caplog.text


def calendar_entry(file, **fields):
    [entry] = Calendar.from_ical(written(file, [event(**fields)]).read_bytes()).walk("VEVENT")
    return entry


def test_a_calendar_has_the_end_the_point_and_the_state(tmp_path):
    fields = {"start_time": "23:00", "end_time": "01:30", "region": "宮城県", "latitude": 38.26, "longitude": 140.87}
    entry = calendar_entry(tmp_path / "a.ics", status="cancelled", **fields)
    assert entry.decoded("dtend") == datetime(2027, 7, 1, 16, 30, tzinfo=UTC)
    assert (entry["geo"].to_ical(), entry["status"]) == ("38.26;140.87", "CANCELLED")


@pytest.mark.parametrize(
    ("fields", "start", "until"),
    [
        ({"start_time": "08:00", "region": "宮城県"}, "DTSTART;TZID=Asia/Tokyo:20270701T080000", "20270728T230000Z"),
        ({"start_time": "08:00"}, "DTSTART:20270701T080000", "20270729T080000"),
        ({"start_time": "25:30", "region": "宮城県"}, "DTSTART;VALUE=DATE:20270701", "20270729"),
    ],
)
def test_a_rule_keeps_its_weekday_and_ends_as_it_starts(tmp_path, fields, start, until):
    calendar_entry(file := tmp_path / "a.ics", recurrence="FREQ=WEEKLY;BYDAY=TH;UNTIL=20270729", **fields)
    lines = file.read_text("utf-8").splitlines()
    assert {start, f"RRULE:FREQ=WEEKLY;UNTIL={until};BYDAY=TH"} <= set(lines)
    assert ("BEGIN:VTIMEZONE" in lines) == ("TZID" in start)


def test_geojson_puts_the_longitude_first(tmp_path):
    rows = [{"id": "r1", "latitude": 38.26, "longitude": 140.87}, {"id": "r2", "latitude": None, "longitude": None}]
    collection = json.loads(written(tmp_path / "a.geojson", rows).read_bytes())
    assert collection["type"] == "FeatureCollection"
    assert [(each["id"], each["geometry"], each["properties"]) for each in collection["features"]] == [
        ("r1", {"type": "Point", "coordinates": [140.87, 38.26]}, rows[0]),
        ("r2", None, rows[1]),
    ]


def test_scrapys_feed_options(tmp_path):
    rows = [{"name": "髙橋𠮷", "sources": ["a", "b"]}]
    write_rows(Target(str(tmp_path / "a"), "csv"), rows, (), encoding="cp932", delimiter=";", join_multivalued="|")
    assert (tmp_path / "a").read_bytes().decode("cp932") == "name;sources\r\n髙橋\\U00020bb7;a|b\r\n"
    write_rows(Target(str(tmp_path / "a"), "json"), rows, (), encoding="cp932", indent=2)
    assert json.loads(text := (tmp_path / "a").read_text("cp932")) == rows
    assert '\n  "name"' in text
