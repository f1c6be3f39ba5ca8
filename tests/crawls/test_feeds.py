import csv
import json

from icalendar import Calendar
from openpyxl import load_workbook

from tests.support.listings import announcement, index, shop, shop_list
from tests.support.web import Reply

SHOPS = [(f"@{name}", address, phone) for name, address, phone in map(shop, (1, 2, 3))]
PAGES = {"/": index("/shops", "/event"), "/shops": shop_list(SHOPS), "/event": announcement()}


def table(file):
    with file.open(encoding="utf-8-sig", newline="") as text:
        return list(csv.reader(text))


def test_feeds_are_written_as_exports_are(serve, operator):
    folder = operator.folder
    feeds = [word for name in ("csv", "xlsx", "json", "ics") for word in ("-O", f"feed.{name}")]
    operator.run(*operator.crawl_words(serve(PAGES)), *feeds)
    for name in ("csv", "ics"):
        operator.run("export", "records", "-o", f"export.{name}")

    feed = table(folder / "feed.csv")
    at = feed[0].index("change")
    assert feed[0][at - 1 : at + 2] == ["status", "change", "hours"]
    assert [row[:at] + row[at + 1 :] for row in feed] == table(folder / "export.csv")
    assert [row[at] for row in feed] == ["change", *["new"] * 4]
    assert f"'{SHOPS[0][0]}" in {row[2] for row in feed}
    assert SHOPS[0][0] in {cell.value for cell in load_workbook(folder / "feed.xlsx").active["C"]}
    assert json.loads((folder / "feed.json").read_bytes()) == [row | {"change": "new"} for row in operator.export()]
    assert (folder / "feed.ics").read_bytes() == (folder / "export.ics").read_bytes()
    assert len(Calendar.from_ical((folder / "feed.ics").read_bytes()).walk("VEVENT")) == 1


def test_appending(serve, operator):
    words = operator.crawl_words(serve(PAGES))[:-2]
    for _ in range(2):
        operator.run(*words, "-o", "feed.csv")
    header, *rows = table(operator.folder / "feed.csv")
    assert [row[header.index("change")] for row in rows] == [*["new"] * 4, *["unchanged"] * 4]

    (operator.folder / "feed.json").write_text("[]")
    refused = operator.run(*words, "-o", "feed.json", check=False)
    assert refused.returncode == 1
    assert "use -O" in refused.stderr
    assert "Traceback" not in refused.stderr


def test_a_failed_run_leaves_the_last_feed(serve, operator):
    (operator.folder / "feed.jsonl").write_text("last night")
    assert operator.run(*operator.crawl_words(serve({"*": Reply(status=403)})), check=False).returncode == 1
    assert (operator.folder / "feed.jsonl").read_text() == "last night"
    assert not list(operator.folder.glob(".tadoru*"))
