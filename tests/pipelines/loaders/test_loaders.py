"""Each test hands a loader a whole small page as one entry, so no fitted choice is involved."""

from datetime import UTC, datetime

import pytest

from pipelines.loaders import Entry, SiteFacts, load, site_answers, site_facts, without_status
from pipelines.page.addresses import addresses_of
from pipelines.page.dates import dates_of
from tests.support.pages import make_page

CAPTURED = datetime(2026, 12, 20, tzinfo=UTC)
SHOP = "<p>宮城県名取市増田3-28-6</p>"


def loaded(kind, body, title="案内の案内の案内の", stated=None, site=None, readings=None, **values):
    page = make_page(f"<title>{title}</title>{body}", captured=CAPTURED)
    values = {"title" if kind == "job" else "name": page.lines[0].text} | values
    starts = {field: text.partition("\n")[0] for field, text in values.items()}
    spans = {
        field: line.span(line.text.index(text), line.text.index(text) + len(text))
        for field, text in starts.items()
        for line in reversed(page.lines)
        if text in line.text
    }
    address, date = (next(iter(found(page)), None) for found in (addresses_of, dates_of))
    entry = Entry(page, 0, len(page.lines), values, spans, address, date if kind == "event" else None, stated or {})
    return load(kind, entry, site or SiteFacts(site_facts(page)), readings)


def event(when, rest="", name="星空の観察会", **values):
    return loaded("event", f"<h1>{name}</h1><dl><dt>日時</dt><dd>{when}</dd></dl>{rest}", **values)


def english_event(when, rest="", name="Lantern Walk", **values):
    return loaded("event", f"<h1>{name}</h1><dl><dt>Date</dt><dd>{when}</dd></dl>{rest}", "Events", **values)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("【開催中止】春の茶会", "春の茶会"),
        ("春の茶会（延期）", "春の茶会"),
        ("≪完売≫春の茶会", "春の茶会"),
        ("春の茶会 ※中止", "春の茶会"),
        ("春の茶会 中止のお知らせ", "春の茶会"),
        ("こむぎ 泉店（2026年3月閉店）", "こむぎ 泉店"),
        ("POSTPONED - Spring Fair", "Spring Fair"),
        ("Spring Fair [Canceled]", "Spring Fair"),
        ("Spring Fair CANCELLED", "Spring Fair"),
        ("Mill Store - Permanently Closed", "Mill Store"),
        ("Closed Circuit Film Night", "Closed Circuit Film Night"),
        ("中止法の歴史を学ぶ会", "中止法の歴史を学ぶ会"),
        ("Why We Cancelled", "Why We Cancelled"),
    ],
)
def test_a_mark_is_taken_out_of_a_name(written, name):
    assert without_status(written) == name


@pytest.mark.parametrize(
    ("rest", "status"),
    [
        ("<p>台風接近のため、中止とさせていただきます。</p>", "cancelled"),
        ("<p><span>開催中止</span><span>講座</span></p>", "cancelled"),
        ("<p>諸般の事情により開催を見合わせます。</p>", "postponed"),
        ("<p>雨天のため中止となりました。</p>", "cancelled"),
        ("<p>延期（日程未定）</p>", "postponed"),
        ("<h2>中止・延期について</h2>", None),
        ("<p>雨天中止</p>", None),
        ("<p>荒天の場合は中止します。</p>", None),
        ("<p>昨年は中止となりました。</p>", None),
        ('<p><a href="/other">【中止】別の催し</a></p>', None),
    ],
)
def test_an_events_status(rest, status):
    assert event("2027年8月7日", rest)[0].get("status") == status


def test_a_struck_date_cancels_unless_another_replaces_it():
    assert event("<del>2027年8月7日</del>")[0]["status"] == "cancelled"
    assert "status" not in event("<del>2026年8月7日</del>")[0]
    (record,) = event("<del>2027年8月7日</del><br>8月21日", name="【延期】星空の観察会")
    assert (record["start"], record.get("status")) == ("2027-08-21", None)


def test_a_new_day_in_a_notice_replaces_the_labelled_one():
    (record,) = event("2027年8月7日", "<p>都合により、9月4日（土）に延期します。</p>")
    assert (record["start"], record.get("status")) == ("2027-09-04", None)


@pytest.mark.parametrize(
    ("when", "days"),
    [
        ("2027年4月5日、12日", [("04-05", None), ("04-12", None)]),
        ("2027年4月5日（月）<br>4月6日（火）", [("04-05", "04-06")]),
        ("2027年4月5日～<br>4月20日", [("04-05", "04-20")]),
        ("2027年4月3日～4日、10日～11日", [("04-03", "04-04"), ("04-10", "04-11")]),
        ("2027年4月5日 13:00～<br>4月20日 13:00～", [("04-05", None), ("04-20", None)]),
        ("2027年4月5日<br>予備日 4月12日", [("04-05", None)]),
        ("仙台：2027年4月5日<br>盛岡：2027年4月6日", [("04-05", None), ("04-06", None)]),
    ],
)
def test_separate_days_are_a_record_each(when, days):
    assert [(each["start"][5:], each.get("end", "")[5:] or None) for each in event(when)] == days


def test_only_the_marked_day_is_cancelled():
    records = event("2027年4月5日<br>2027年4月12日（中止）<br>2027年4月19日")
    assert [each.get("status") for each in records] == [None, "cancelled", None]


def test_a_rule_is_one_record_on_its_next_day():
    (record,) = event("毎月第2・第4土曜日 10:00～11:30")
    assert (record["start"], record["end_time"]) == ("2026-12-26", "11:30")
    assert record["recurrence"] == "FREQ=MONTHLY;BYDAY=2SA,4SA"
    (record,) = english_event("First Monday of every month, 6-7:30 pm")
    assert (record["start"], record["start_time"], record["end_time"]) == ("2027-01-04", "18:00", "19:30")


def test_the_page_wins_over_its_data_which_fills_gaps():
    stated = {"start": "2027-08-08", "start_time": "04:00", "organizer": "星の会", "venue": "別館"}
    (record,) = event("2027年8月7日 19:00", "<p>本館</p>", stated=stated, venue="本館")
    assert [record[name] for name in stated] == ["2027-08-07", "19:00", "星の会", "本館"]


def test_data_alone_makes_a_record_in_its_own_language():
    entry = Entry(make_page("<div></div>"), stated={"title": "整備士", "location": "宮城県名取市 / 山形県天童市"})
    (record,) = load("job", entry, SiteFacts({}))
    assert (record["regions"], record["category"]) == (["宮城県", "山形県"], "technical")


def test_an_online_event_is_at_no_address():
    footer = f"<footer>{SHOP}</footer>"
    (record,) = event("2027年8月7日", f"<p>オンライン（Zoom）</p>{footer}", venue="オンライン（Zoom）")
    assert (record["online"], record.get("region")) == (True, None)
    (record,) = event("2027年8月7日", f"<p>本社 会議室</p><p>地図</p>{footer}", venue="本社 会議室")
    assert (record.get("online"), record["region"]) == (None, "宮城県")


def test_a_site_records_what_was_asked_of_it():
    site = SiteFacts(tallies := {"at 青空会館": {"宮城県\t宮城県名取市増田3-28-6": 1}})
    assert event("2027年8月7日", "<p>青空会館</p>", site=site, venue="青空会館")[0]["region"] == "宮城県"
    assert site.answers == site_answers(site.answers, tallies) != site_answers(site.answers, {})


@pytest.mark.parametrize(
    ("rest", "phone"),
    [
        ("<p>FAX 022-555-0112 TEL 022-555-0111</p>", "022-555-0111"),
        ("<p>コールセンター 0570-055-018</p><p>022-555-0111</p>", "022-555-0111"),
        ("<p>お問い合わせは本部（022-555-0100）へ</p>", None),
        ('<p><i class="fa-fax"></i>022-555-0112<br><i class="fa-phone"></i>022-555-0111</p>', "022-555-0111"),
        ('<p><a href="tel:0227770111">電話する</a></p>', "022-777-0111"),
        ("<p>電話 555-0111</p>", "555-0111"),
    ],
)
def test_a_places_own_phone(rest, phone):
    assert loaded("place", f"<h3>こむぎ 名取店</h3>{SHOP}{rest}")[0].get("phone") == phone


@pytest.mark.parametrize(
    ("rest", "status"),
    [
        ("<p>2026年9月30日をもって閉店いたしました。</p>", "closed"),
        ("<p>2027年3月31日をもって閉店いたします。</p>", None),
        ("<p>改装のため一時閉店しております。</p>", None),
    ],
)
def test_a_places_status(rest, status):
    assert loaded("place", f"<h3>こむぎ 名取店</h3>{SHOP}{rest}")[0].get("status") == status


@pytest.mark.parametrize(
    ("name", "brand"), [("名取店", "こむぎ工房"), ("こむぎ工房 名取店", "こむぎ工房"), ("山田商店", None)]
)
def test_a_branch_has_its_sites_brand(name, brand):
    assert loaded("place", f"<h3>{name}</h3>{SHOP}", "店舗一覧｜こむぎ工房")[0].get("brand") == brand


@pytest.mark.parametrize(
    ("latitude", "longitude", "is_kept"),
    [("38.17", "140.89", True), ("140.89", "38.17", False), ("0.0", "0.0", False), ("35.68", "139.76", False)],
)
def test_a_point_must_lie_in_its_region(latitude, longitude, is_kept):
    (record,) = loaded("place", f"<h3>こむぎの名取店</h3>{SHOP}", latitude=latitude, longitude=longitude)
    assert record.get("latitude") == (38.17 if is_kept else None)


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="https://maps.google.com/?q=38.17,140.89">地図</a>',
        '<a href="https://www.google.com/maps/place/X/@38.2,140.8,15z/data=!3d38.17!4d140.89"><img src="m.png"></a>',
        '<a href="https://www.openstreetmap.org/?mlat=38.17&mlon=140.89#map=17/38.2/140.8">地図</a>',
        '<iframe src="https://www.google.com/maps/embed?pb=!1m3!1d3290.5!2d140.89!3d38.17!2m3"></iframe>',
        '<iframe src="//maps.example/?pb=!1d3290.5!2d140.8!3d38.2!2zMzjCsDEwJzEyLjAiTiAxNDDCsDUzJzI0LjAiRQ">',
        '<div data-latitude="38.17" data-longitude="140.89"></div>',
    ],
)
def test_a_map_gives_its_pin(markup):
    (record,) = loaded("place", f"<h3>こむぎの名取店</h3>{SHOP}{markup}")
    assert (record["latitude"], record["longitude"]) == (38.17, 140.89)


def test_a_job_takes_what_its_entry_leaves_unlabelled():
    body = '<h2>調理補助（パート）</h2><p>未経験の方も時給1,150円からです。</p><a href="/entry">応募する</a>'
    (record,) = loaded("job", body, "採用情報｜株式会社こはる", parking="あり")
    assert (record["salary_min"], record["salary_period"], record["employment_type"]) == (1150, "hour", "パート")
    assert (record["employer"], record["apply_url"]) == ("株式会社こはる", "http://site.example/entry")
    assert record["parking"] == "あり"


def test_an_operators_own_kind_is_read_as_its_file_says():
    readings = {"deadline": "last_date", "rules": "link"}
    values = {"deadline": "2027年1月5日～2月3日", "rules": "応募の規約"}
    records = loaded("giveaway", '<h1>冬の懸賞</h1><a href="/rules">応募の規約</a>', readings=readings, **values)
    assert records == [{"name": "冬の懸賞", "deadline": "2027-02-03", "rules": "http://site.example/rules"}]


@pytest.mark.parametrize(
    ("href", "text", "website"),
    [
        ("https://momiji.example/%E2%80%8B%E2%80%8B", "公式サイト", "https://momiji.example/"),
        ("https://momiji.example/shop\u200b", "公式サイト", "https://momiji.example/shop"),
        ("https://momiji.example/?utm_source=guide&id=3&fbclid=x1", "公式サイト", "https://momiji.example/?id=3"),
        ("https://ads.example/click?to=https%3A%2F%2Fmomiji.example%2F", "公式サイト", "https://momiji.example/"),
        ("https://track.partner.example/visit.php?a=77", "公式サイト", None),
        ("https://track.partner.example/visit.php?a=77", "https://momiji.example/", "https://momiji.example/"),
        ("https://track.example/", "公式サイト", "https://track.example/"),
    ],
)
def test_a_website_is_the_places_own_url(href, text, website):
    body = f'<h1>もみじ堂</h1>{SHOP}<p><a href="{href}">{text}</a></p>'
    assert loaded("place", body, website=text)[0].get("website") == website


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("こむぎ商店 代表 山田 太郎", "こむぎ商店"),
        ("株式会社こむぎ代表取締役社長山田太郎", "株式会社こむぎ"),
        ("あおば歯科（院長：佐藤はな子）", "あおば歯科"),
        ("宮城県：本社", "本社"),
        ("名取市｜増田倉庫", "増田倉庫"),
        ("こむぎ：増田店", "こむぎ：増田店"),
        ("宮城県立こむぎ園", "宮城県立こむぎ園"),
        ("日本代表 応援ショップ", "日本代表 応援ショップ"),
        ("居酒屋 社長 名取店", "居酒屋 社長 名取店"),
    ],
)
def test_a_place_is_named_without_its_area_or_its_representative(written, name):
    assert loaded("place", f"<h2>{written}</h2>{SHOP}")[0]["name"] == name


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("新卒採用｜営業", "営業"),
        ("2028年度 中途採用情報：経理事務", "経理事務"),
        ("採用担当／人事", "採用担当／人事"),
        ("採用情報｜こむぎ建築株式会社", "採用情報｜こむぎ建築株式会社"),
        ("Now Hiring: Sales Associate", "Sales Associate"),
    ],
)
def test_a_job_is_titled_without_the_words_that_recruit(written, title):
    assert loaded("job", f"<h2>{written}</h2>")[0]["title"] == title
