"""What a resident and an operator do with a report."""

import csv
from datetime import UTC, date, datetime

import pytest
from icalendar import Calendar
from playwright.sync_api import expect

from tests.support.reports import CHANGED, DOUBTFUL, GONE, LONG_GONE, RUNS, UNCHANGED, report_of
from tests.support.stores import record, visit

MARKUP = "</script><img src=x onerror=alert(1)><b id=injected>\"'{{7*7}}`"
FORMULA = '=HYPERLINK("http://x")\r\nEND:VEVENT;a,b'
FRIDAY = datetime(2099, 4, 3, 12)


def known(kind, site="a.example", row=UNCHANGED, **fields):
    return record(kind, **{"sources": [f"https://{site}/"], "row": row} | fields)


def place(name, address, municipality, region="宮城県", **fields):
    return known("place", name=name, address=address, region=region, municipality=municipality, **fields)


def job(title, pay, period, deadline, **fields):
    terms = {"salary_min": pay, "salary_period": period, "currency": "JPY", "deadline": deadline}
    return known("job", title=title, regions=["宮城県"], **terms, **fields)


def event(name, start, **fields):
    return known("event", name=name, start=start, region="宮城県", **fields)


RECORDS = [
    place("髙橋商店", "宮城県仙台市泉区旭ヶ丘1-2-3 4F", "仙台市泉区", postal_code="981-0904", phone="022-555-0142"),
    place("隣の店", "宮城県仙台市泉区旭ヶ丘1-2-34", "仙台市泉区", site="b.example", row={}),
    place("カフェ松島", "宮城郡松島町大字高城三丁目十二番地5", "宮城郡松島町", latitude=38.37, longitude=141.06),
    place("古書店", "石巻市中央9-9", "石巻市", status="closed", row=CHANGED, latitude=38.43, longitude=141.3),
    place("消えた店", "石巻市中央8-8", "石巻市", row=GONE),
    place("昔の店", "石巻市中央7-7", "石巻市", row=LONG_GONE),
    place("怪しい店", "石巻市中央6-6", "石巻市", row=DOUBTFUL),
    place("Café Corner", "12 N Main St, Springfield, IL", "Springfield", "IL", phone="(217) 555-0100"),
    place(MARKUP, MARKUP, MARKUP, MARKUP, website="javascript:alert(1)", sources=["javascript:alert(1)"]),
    job("経理", 250_000, "month", "2099-04-28", category="clerical", location="宮城県石巻市中央1-1"),
    job("配達", 1_200, "hour", "2099-04-04", category="other", apply_url="https://a.example/apply"),
    job("設計", 90_000, "month", "2099-04-03", category="technical"),
    job("営業", 1_000_000, "month", "2099-05-01", category="sales"),
    event("春の展示", "2099-03-20", end="2099-05-10"),
    event("花見", "2099-04-03", start_time="19:00", end_time="25:00", price="500円", organizer="町内会"),
    event("朝市", "2099-03-28", start_time="07:00", recurrence="FREQ=WEEKLY;BYDAY=SA;UNTIL=20990425"),
    event("春祭り", "2099-04-05", status="cancelled", online=True),
    event("去年の祭り", "2001-04-05", status="cancelled"),
    event(FORMULA, "2099-06-01", venue="あ" * 60),
    known("grant", name="まちづくり助成", upper_limit="50万円", start="随時", deadline="2099-04-20"),
]
VISITS = [
    visit(RUNS[1], "a.example", records=99),
    visit(RUNS[1], "b.example", records=1, pages=50),
    visit(RUNS[1], "down.example", "unreachable", detail="HTTP 503", seeds=[{"url": "https://down.example/?a&b"}]),
    visit(RUNS[1], "moved.example", "moved", moved_to=MARKUP, detail=MARKUP),
]
PATH = {"site": "a.example", "kind": "place", "hierarchy": MARKUP, "path": "td↑ tr↑ td↓", "method": "known"}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    paths = [PATH | {"hits": 3, "misses": 0, "pages": 1}]
    return report_of(tmp_path_factory.mktemp("report"), RECORDS, visits=VISITS, paths=paths, language="en")


@pytest.fixture
def reader(read, report):
    reader = read(report)
    reader.page.clock.set_fixed_time(FRIDAY)
    return reader


def test_a_prefecture_is_narrowed_and_widened_where_it_stands(reader):
    reader.open().follow("宮城県", within="[data-kind=place]")
    assert reader.texts("[data-facet=municipality] li") == ["仙台市 2", "仙台市泉区 2", "石巻市 1", "宮城郡松島町 1"]
    assert reader.follow("石巻市").titles == ["古書店"]
    assert sorted(reader.follow("Remove Places").titles) == ["古書店", "経理"]
    assert sorted(reader.follow("Add 仙台市泉区").titles) == ["古書店", "経理", "隣の店", "髙橋商店"]
    assert reader.follow("b.example", within=".filters").titles == ["隣の店"]
    reader.page.reload()
    assert reader.wait().titles == ["隣の店"]


def test_search_takes_text_as_people_type_it(reader):
    reader.open()
    for name, queries in {
        "髙橋商店": [
            *(
                "高橋",
                "仙台市泉区旭ケ丘1丁目2番3号",
                "旭が丘一丁目２番３号",
                "宮城県仙台市旭ヶ丘1の2の3号",
                "旭ケ丘 1ー2ー3号",
            ),
            *("〒981-0904", "9810904", "0225550142", "022(555)0142", "０２２－５５５－０１４２", "+81 22 555 0142"),
        ],
        "カフェ松島": ["かふぇ", "ｶﾌｪ", "宮城県松島町高城3-12-5", "高城3丁目12-5"],
        "Café Corner": ["CAFE illinois", "12 North Main Street", "main st., springfield", "217.555.0100"],
        "まちづくり助成": ["50万円"],
    }.items():
        for query in queries:
            assert reader.search(query).titles == [name], query
    for query in ("怪しい", "消えた", "去年", "旭ケ丘1丁目2番4号", "(.*"):
        assert reader.search(query).titles == [], query


def test_clearing_the_search_box_gives_the_full_list(reader):
    assert reader.open("kind=job").search("経理").titles == ["経理"]
    box = reader.page.locator("header input")
    box.click(position={"x": box.bounding_box()["width"] - 19, "y": 18})  # its ×
    expect(reader.page.locator(".records h2")).to_have_count(4)


def test_a_period_has_every_event_that_runs_in_it(reader):
    reader.open().follow("Events")
    assert reader.follow("April 2099").titles == ["花見", "春の展示", "朝市", "春祭り"]
    assert reader.follow("May 2099").titles == ["春の展示"]
    assert reader.follow("This weekend").titles == ["朝市", "春の展示", "春祭り"]
    assert reader.texts(".headline")[0] == "Sat, Apr 4, 2099 · 07:00 · Every week on Saturday, until Sat, Apr 25, 2099"
    assert reader.texts("[data-status=cancelled] .badge") == ["Cancelled", "Online"]
    reader.page.locator(".days a:has([datetime='2099-04-11'])").click()
    assert reader.wait().titles == ["朝市", "春の展示"]


def test_deadlines_count_from_the_day_of_reading(reader):
    assert reader.open().follow("Deadlines").follow("Due April 2099").titles == [
        "設計",
        "配達",
        "まちづくり助成",
        "経理",
    ]
    assert reader.follow("Due today").titles == ["設計"]
    reader.page.clock.set_fixed_time(FRIDAY.replace(day=4))
    reader.page.reload()
    assert reader.wait().titles == ["配達"]
    assert reader.texts("[aria-current=date] time") == ["4Today"]
    assert reader.open("q=設計").texts(".records .badge") == ["Expired"]


def test_postings_sort_by_pay_within_a_period_and_by_deadline(reader):
    reader.open("kind=job")
    for order, titles in {
        "Highest monthly pay": ["営業", "経理", "設計", "配達"],
        "Highest hourly pay": ["配達", "営業", "経理", "設計"],
        "By deadline": ["設計", "配達", "経理", "営業"],
    }.items():
        reader.page.get_by_label("Order").select_option(label=order)
        assert reader.wait().titles == titles


def test_every_field_is_shown(reader):
    assert reader.open("q=花見").texts(".headline, .records dl div") == [
        *("Fri, Apr 3, 2099 · 19:00 – 25:00", "Price 500円", "Organizer 町内会")
    ]
    assert reader.open().follow("Grants").texts(".records dt") == ["Upper limit", "Start", "Deadline"]
    expect(reader.open("q=配達").page.locator("dd a")).to_have_attribute("href", "https://a.example/apply")


def test_changes_since_the_run_before(reader):
    for change, title in {"New 1": "隣の店", "Changed 1": "古書店", "Gone 1": "消えた店"}.items():
        assert reader.open().follow(change).titles == [title]
    assert reader.open().texts(".note")[0] == "1 doubtful record waits for review, and is not shown. Run scrapy review."


def test_points_lie_in_their_regions(read, tmp_path):
    cities = {
        "宮城県": (38.58, 140.96),
        "沖縄県": (26.35, 127.8),
        "熊本県": (32.8, 130.8),
        "北海道": (43.77, 142.36),
        "IL": (39.8, -89.65),
        "WA": (47.0, -120.5),
        "FL": (28.5, -81.4),
        "AK": (64.8, -147.7),
        "HI": (19.6, -155.5),
    }
    shops = [record("place", name=code, region=code, latitude=y, longitude=x) for code, (y, x) in cities.items()]
    reader = read(report_of(tmp_path, shops))
    is_inside = """() => {
      const { e: x, f: y } = document.querySelector(".point g").transform.baseVal.consolidate().matrix;
      return document.querySelector("path.shade1").isPointInFill({ x, y });
    }"""
    for code in cities:
        assert reader.open(f"view=map&region={code}").page.evaluate(is_inside), code
    reader.page.locator(".point").click()
    assert reader.wait().titles == ["HI"]


def test_sites_that_gave_nothing_say_why(reader):
    reader.open().follow("Sites")
    assert reader.follow("Pages", within="thead").texts(".sites tbody th")[0] == "b.example"
    assert reader.follow("Gave nothing").texts(".sites tbody th") == ["down.example", "moved.example"]
    reader.page.get_by_role("searchbox", name="Find a site").fill("https://DOWN.example/page")
    (cause,) = reader.wait().texts(".sites .cause")
    assert "HTTP 503" in cause
    assert "drop it" not in cause
    assert reader.texts(".command") == ["scrapy explain 'https://down.example/?a&b'"]


def test_a_moved_site_counts_the_records_of_its_new_host(read, tmp_path):
    shop = known("place", site="new.example", name="Shop")
    entries, visits = [{"id": "e", "site": "old.example", "record_id": shop["id"]}], [visit(RUNS[1], "old.example")]
    reader = read(report_of(tmp_path, [shop], visits=visits, entries=entries))
    assert reader.open("page=sites").follow("1", within=".sites tbody").titles == ["Shop"]


@pytest.mark.parametrize(("served", "width"), [(False, 1200), (True, 360)])
def test_back_returns_to_the_same_place(read, tmp_path, served, width):
    shops = [record("place", name=f"Shop {n:02}") for n in range(80)]
    reader = read(report_of(tmp_path, shops), served=served, width=width).open("kind=place")
    page, card = reader.page, reader.page.locator(".records > li", has_text="Shop 45")
    page.get_by_role("button", name="Show more").click()
    card.scroll_into_view_if_needed()
    place = pytest.approx(card.bounding_box()["y"], abs=1)
    for link in (page.get_by_role("link", name="Overview"), page.get_by_role("link", name="Credits")):
        link.dispatch_event("click")
        expect(card).to_have_count(0)
        page.go_back()
        reader.wait()
        assert card.bounding_box()["y"] == place


def download(reader, name):
    with reader.page.expect_download() as started:
        reader.page.get_by_role("button", name=name).click()
    return started.value.path()


def test_the_list_downloads_as_csv(reader):
    with download(reader.open("kind=event"), "CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == ["花見", "春の展示", "朝市", "春祭り", f"'{FORMULA}"]
    assert (rows[0]["price"], rows[3]["status"], rows[0]["sources"]) == ("500円", "cancelled", "https://a.example/")


def test_events_download_as_icalendar(reader):
    content = download(reader.open("region=宮城県"), "iCalendar").read_bytes()
    assert max(len(line.decode().encode()) for line in content.split(b"\r\n")) <= 75
    events = {str(each["summary"]): each for each in Calendar.from_ical(content).events}
    assert events.keys() == {"花見", "春の展示", "朝市", "春祭り", FORMULA.replace("\r", "")}
    assert (events["花見"].start, events["花見"].end) == tuple(datetime(2099, 4, 3, h, tzinfo=UTC) for h in (10, 16))
    assert events["春の展示"].end == date(2099, 5, 11)
    assert events["朝市"]["rrule"].to_ical() == b"FREQ=WEEKLY;UNTIL=20990425T235959;BYDAY=SA"
    assert events["春祭り"]["status"] == "CANCELLED"


def test_crawled_text_stays_text(reader):
    assert reader.open().search(MARKUP).titles == [MARKUP]
    expect(reader.page.locator(".records a, #injected, img")).to_have_count(0)
    for state in ("view=map", "view=table", "page=sites", f"region={MARKUP}&when=x&at=y&sort=z&view=constructor"):
        expect(reader.open(state).page.locator("main")).to_contain_text(MARKUP)
        expect(reader.page.locator("#injected, img")).to_have_count(0)


def test_the_wording_follows_the_records(read, tmp_path):
    reader = read(report_of(tmp_path, RECORDS, visits=VISITS))
    page = reader.open("page=sites").page
    expect(page.locator(".sites .cause")).to_contain_text(["このまま続けて", "もう一度試して", "に移転しました"])
    reader.open("kind=place")
    expect(page.locator("h1:lang(ja)")).to_have_text("店舗・施設")
    expect(page.locator(".records h2 :lang(en)")).to_have_text(["Café Corner", MARKUP])
    page.get_by_role("link", name="English").click()
    expect(page.locator("h1:lang(en)")).to_have_text("Places")


def test_a_missing_file_is_named(browser, tmp_path):
    report = report_of(tmp_path, RECORDS, language="en")
    (report.parent / "data/records-0.js").unlink()
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{report.as_uri()}#kind=job")
        expect(page.get_by_role("alert")).to_contain_text("data/records-0.js is missing")
