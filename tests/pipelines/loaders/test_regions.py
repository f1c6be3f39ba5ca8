import pytest

from pipelines.locales.names import name_key
from pipelines.reading.contract import KnownPlace
from tests.support.pages import records_of

SENDAI, YOKOHAMA = "宮城県仙台市青葉区一番町1-2-3", "神奈川県横浜市中区山下町4-5"
ACCESS = f"<title>アクセス</title><h1>交通のご案内</h1><dl><dt>所在地<dd>{SENDAI}</dl>"


def event_page(venue, name="秋の音楽会"):
    return f"<h1>{name}</h1><p>日時：2026年11月7日(土)</p>" + (f"<p>会場：{venue}</p>" if venue else "")


def located(venue, others=(), name="秋の音楽会", **choices):
    pages = {"/event.html": event_page(venue, name)} | {f"/{number}.html": html for number, html in enumerate(others)}
    event = records_of(pages, "event", **choices)[0]
    return event.get("region"), event.get("address")


def known(name, address, region):
    return KnownPlace(name, address, name_key(name), "", region, None, harvested=True)


@pytest.mark.parametrize(
    ("venue", "region"),
    [
        ("都留市つばめホール", "山梨県"),
        ("ひばりホール（大阪）", "大阪府"),
        ("名古屋つばめ会館", "愛知県"),
        ("CLUB ZERO 札幌", "北海道"),
        ("BAR LUNA Shibuya", "東京都"),
        ("心斎橋つばめ座", "大阪府"),
        ("みどり会館", None),
        ("中央公民館", None),
        ("国立つばめ劇場", None),
        ("オンライン", None),
    ],
)
def test_a_venue_names_its_own_region(venue, region):
    assert located(venue) == (region, None)


def test_a_known_place_gives_its_address_and_the_venue_stays_as_written():
    places = [known("ひばりホール", YOKOHAMA, "神奈川県")]
    (event,) = records_of(event_page("ひばりホール 2階"), "event", known=places)
    assert (event["venue"], event["region"], event["address"]) == ("ひばりホール 2階", "神奈川県", YOKOHAMA)


def test_known_places_that_disagree_or_that_every_town_has_settle_nothing():
    twins = [known("ひばりホール", YOKOHAMA, "神奈川県"), known("ひばりホール", SENDAI, "宮城県")]
    assert located("ひばりホール", known=twins) == (None, None)
    assert located("市民会館", known=[known("市民会館", SENDAI, "宮城県")]) == (None, None)


def test_the_text_overrules_a_known_place_elsewhere():
    assert located("ひばりホール（大阪市）", known=[known("ひばりホール", SENDAI, "宮城県")]) == ("大阪府", None)


def test_the_same_page_gives_the_address_further_down():
    html = f"{event_page('ひばりホール')}<h2>曲目</h2><p>秋の歌</p><h2>ひばりホール</h2><p>{YOKOHAMA}</p>"
    assert records_of(html, "event")[0]["address"] == YOKOHAMA


def test_another_page_of_the_site_gives_the_address():
    halls = f"<title>施設一覧</title><h2>つばめ館</h2><p>{SENDAI}</p><h2>ひばりホール</h2><p>住所：{YOKOHAMA}</p>"
    assert located("ひばりホール", [halls]) == ("神奈川県", YOKOHAMA)


@pytest.mark.parametrize("venue", ["当館 講堂", "3階 第2会議室", None])
def test_the_site_own_address_serves_for_its_rooms_and_an_omitted_venue(venue):
    assert located(venue, [ACCESS]) == ("宮城県", SENDAI)


@pytest.mark.parametrize("venue", ["ひばりホール", "オンライン"])
def test_another_venue_is_not_at_the_site_own_address(venue):
    assert located(venue, [ACCESS]) == (None, None)


def test_the_head_office_comes_before_a_footer():
    company = (
        f"<title>会社概要</title><table><tr><th>本社<td>{YOKOHAMA}</table><footer>わたしたちの店 {SENDAI}</footer>"
    )
    assert located("弊社 会議室", [company]) == ("神奈川県", YOKOHAMA)


def test_a_name_that_says_another_region_overrules_the_site_own_address():
    assert located(None, [ACCESS], name="【大阪】秋の音楽会") == ("大阪府", None)


def test_english_own_address():
    pages = {
        "/event.html": "<h1>Members' Meeting</h1><p>When: November 7, 2026</p><p>Where: Board Room</p>",
        "/contact.html": "<title>Contact</title><p>Come and see us.</p><p>12 Elm Street, Dayton, OH 45402</p>",
    }
    assert records_of(pages, "event")[0]["region"] == "OH"
