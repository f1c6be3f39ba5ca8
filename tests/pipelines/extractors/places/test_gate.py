"""Which addresses are records: pages for one place each, schema.org data, and the decoys."""

import json

import pytest

from tests.support.pages import read_site, records_of

SHOPS = [
    ("やまびこ", "東京都渋谷区神南1-2-3"),
    ("鳥よし", "大阪府大阪市北区梅田2-4-9"),
    ("ひなた", "愛知県名古屋市中区栄3-5-1"),
    ("つばめ", "福岡県福岡市中央区天神2-7-1"),
]
OFFICE = "宮城県仙台市青葉区本町3-8-1"
DETAILS = "<table><tr><th>住所<td>{address}<tr><th>TEL<td>03-1111-2222</table>"


def page(title, body, end="footer"):
    return f"<title>{title}</title><h1>みどり協会</h1>{body}<{end}>みどり協会事務所<br>{OFFICE}</{end}>"


def site(title, body, shops=SHOPS):
    return {
        f"/shop/{number}/": page(title, body, end="div").format(name=name, address=address)
        for number, (name, address) in enumerate(shops)
    }


def pairs(pages):
    return [(record["name"], record["address"]) for record in records_of(pages, "place")]


def each(pattern):
    return "".join(pattern.format(name=name, address=address) for name, address in SHOPS)


def json_ld(*things):
    return "".join(f"<script type='application/ld+json'>{json.dumps(thing)}</script>" for thing in things)


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("みどり協会", f"<h2>加盟店のご紹介</h2><h3>{{name}}</h3><p>おいしいです。</p><h4>基本情報</h4>{DETAILS}"),
        ("{name} (ヨミ{name})", f"<h2><span>{{name}}</span><span>ヨミ{{name}}</span></h2>{DETAILS}"),
        ("{name}｜みどり協会", f"<h2>ようこそ</h2>{DETAILS}"),
        ("店舗情報｜{name}｜みどり協会", "<p>おいしいです。</p>" * 20 + DETAILS),
        ("{name}の口コミ・評判 - みどり協会", f"<h2>{{name}}の口コミ・評判</h2>{DETAILS}"),
        ("美容室なら{name}", "<h2>{name}</h2>" + "<h2>Menu</h2><p>カット</p>" * 8 + "<h2>Access</h2><p>{address}"),
        ("{name}", "<h2>{name}</h2><dl><dt>住所<dd>{address}<dt>駐車場<dd>東京都港区芝2-9-1</dl>"),
    ],
    ids=[
        "heading",
        "reading",
        "title",
        "second piece of the title",
        "wordy heading",
        "far heading",
        "a second address",
    ],
)
def test_on_pages_for_one_place_what_is_constant_is_the_frame(title, body):
    assert pairs(site(title, body)) == SHOPS


def test_the_shops_of_one_mall_share_an_address():
    shops = [(name, SHOPS[0][1]) for name, _ in SHOPS]
    assert pairs(site("{name}", "<table><tr><th>店名<td>{name}<tr><th>住所<td>{address}</table>", shops)) == shops


def test_the_same_list_on_two_pages_is_no_frame():
    html = page("ご案内", each("<h3>{name}</h3><p>{address}</p>"))
    assert pairs({"/access.html": html, "/company.html": html}) == SHOPS * 2


def test_a_list_under_many_queries_is_no_frame():
    html = page("ご案内", each("<h3>{name}</h3><p>{address}</p>"))
    assert pairs({f"/list?sort={order}": html for order in "abcde"}) == SHOPS * 5


def test_a_list_on_every_page_is_the_frame():
    html = page("お知らせ {name}", "<p>こんにちは。</p>" + each("<p><b>{name}</b><br>{address}</p>"))
    assert pairs({f"/{name}.html": html.format(name=name) for name in "abcde"}) == []


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (f"<h2>沿革</h2><table>{each('<tr><th>平成2年4月<td>{name}店（{address}）')}</table>", "history"),
        ("<h1>個人情報保護方針</h1>" + each("<p>{name}窓口<br>{address}</p>"), "in a legal notice"),
        (each("<p>{name}店を{address}に移転しました。</p>"), "in a sentence"),
        (each("<h3>{name}の夕べ</h3><p>11月7日(土) 18時から</p><p>{address}</p>"), "of a job or an event"),
        (
            each("<h3>{name}の販売</h3><dl><dt>勤務地<dd>{address}<dt>給与<dd>月給20万円<dt>応募資格<dd>不問</dl>"),
            "of a job",
        ),
        (f"<p>みどり商事<br>履歴書の送付先：{SHOPS[0][1]}</p>", "for letters"),
        (f"<h2>会社概要</h2><dl><dt>会社名<dd>株式会社みどり<dt>所在地<dd>{SHOPS[0][1]}</dl>", "site's own"),
    ],
)
def test_a_decoy_gives_no_record_and_is_counted(body, reason):
    reading = read_site({"/": f"<title>みどり</title>{body}"})["/"]
    assert "places" not in reading.types
    assert any(reason in counted for counted in reading.rejected), reading.rejected


def test_a_page_whose_only_address_is_in_its_footer_is_never_walked():
    html = f"<p>こんにちは。</p><footer><b>みどり商店</b><br>{OFFICE}</footer>"
    reading = read_site({"/": html})["/"]
    assert reading.types == []
    assert "lines" not in vars(reading.scene.page)


def test_signals_hold_the_papers_test():
    reading = read_site({"/": page("お店", each("<p>{name}<br>{address}</p>"))})["/"]
    assert reading.signals["places"] == {"records": 4, "addresses": 5, "addresses_at_one_path": 4}


def test_a_linked_name_gives_the_page_that_it_leads_to():
    reading = read_site({"/shop/": page("お店", each("<p><a href='1/#top'>{name}</a><br>{address}</p>"))})["/shop/"]
    assert {found.link for found in reading.observations} == {"http://site.example/shop/1/"}


def test_explain_gives_the_paths_that_won_and_lost_and_each_rejection():
    reading = read_site({"/": page("お店", each("<div><h3>{name}</h3><p>定食</p><p>{address}</p></div>"))})["/"]
    notes = list(reading.surveys["places"].explain(reading.advice["places"]))
    paths = [(note.subject, note.detail.split()[0]) for note in notes if note.section == "paths"]
    assert paths[0] == ("p↑ div↑ h3↓", "induced")
    assert ("p↑ div↑ p↓", "lost:") in paths
    assert [note.subject for note in notes if note.section == "rejected"] == [OFFICE]


CAFE = {
    "@type": "CafeOrCoffeeShop",
    "name": "ひなた",
    "telephone": "052-111-2222",
    "address": {
        "postalCode": "460-0008",
        "addressRegion": "愛知県",
        "addressLocality": "名古屋市中区",
        "streetAddress": "栄3-5-1",
    },
}


def test_json_ld_gives_a_place_that_the_text_lacks():
    [record] = records_of(
        f"<script type='application/ld+json'>{{broken</script>{json_ld(CAFE)}<p>ようこそ</p>", "place"
    )
    fields = ("name", "address", "postal_code", "phone", "municipality")
    assert tuple(map(record.get, fields)) == (*SHOPS[2], "460-0008", "052-111-2222", "名古屋市中区")


def test_json_ld_for_some_entries_teaches_the_path_to_all():
    body = each("<div><h3>{name}の味</h3><p>{name}</p><p>{address}</p></div>")
    declared = ({"@type": "Store", "name": name, "address": address} for name, address in SHOPS[:3])
    assert pairs(json_ld(*declared) + page("お店", body)) == SHOPS


def test_microdata_is_read_in_a_language_with_no_locale():
    html = """<html lang=fr><p>Nous vous accueillons tous les jours dans une ambiance chaleureuse.</p>
        <div itemscope itemtype="https://schema.org/Bakery"><h1 itemprop=name>Au Bon Épi</h1>
        <p itemprop=address itemscope itemtype="https://schema.org/PostalAddress">
        <span itemprop=streetAddress>12 rue des Lilas</span> <span itemprop=addressLocality>Lyon</span></p></div>"""
    assert pairs(html) == [("Au Bon Épi", "12 rue des Lilas, Lyon")]


@pytest.mark.parametrize(
    "thing",
    [
        {**CAFE, "@type": "Organization"},
        {"@type": "Article", "publisher": CAFE},
        {"@type": "MusicEvent", "location": CAFE},
        {"@type": "JobPosting", "jobLocation": CAFE},
    ],
)
def test_schema_org_data_about_something_else_is_no_place(thing):
    assert pairs(f"{json_ld(thing)}<p>ようこそ</p>") == []


def test_a_business_declared_on_every_page_is_the_frame():
    assert pairs({f"/{name}": f"{json_ld(CAFE)}<p>ようこそ</p>" for name in "abc"}) == []


@pytest.mark.parametrize(
    "heading",
    [
        "{name}の費用と空室状況",
        "{name}ってどう？利用者の本音レビュー",
        "{name}（駅前/焼き鳥）の口コミ",
        "{name}（和風）",
        "駅前でランチなら{name}",
        "{name}＠駅前",
        "駅前の焼き鳥「{name}」",
        "{name}／駅周辺のグルメ",
        "今日は「{name}」でランチを食べてきた",
    ],
)
def test_what_headings_wrap_around_a_name_is_cut_off(heading):
    assert pairs(site(f"{heading}｜みどり協会", f"<h2>{heading}</h2>{DETAILS}")) == SHOPS


def test_a_lead_in_is_cut_off_only_if_it_names_the_places_own_area():
    shops = [("渋谷区の歯科 あおば医院", SHOPS[0][1]), ("みどり村の診療所", SHOPS[1][1])]
    found = pairs(site("{name}", f"<h2>{{name}}</h2>{DETAILS}", shops))
    assert [name for name, _ in found] == ["あおば医院", "みどり村の診療所"]


@pytest.mark.parametrize("ending", ["の森", "の郷保育園", "（駅前店）"])
def test_a_chains_own_ending_stays(ending):
    shops = [(name + ending, address) for name, address in SHOPS]
    assert pairs(site("{name}｜みどり協会", f"<h2>{{name}}</h2>{DETAILS}", shops)) == shops


@pytest.mark.parametrize(
    ("title", "rows"),
    [
        ("{name}のアルバイト情報", "<tr><th>時給<td>1,200円"),
        ("{name}", "<tr><th>開催期間<td>2025年7月3日～20日<tr><th>会場<td>市民広場"),
        ("{name}", "<tr><th>仕事内容<td>接客<tr><th>給与<td>月給25万円<tr><th>応募資格<td>不問"),
        ("{name}", "<tr><th>開催日<td>2025年7月3日"),
        ("{name}", "<tr><th>賃料<td>8万円<tr><th>間取り<td>1LDK"),
        ("{name}", "<tr><th>内容量<td>200g<tr><th>賞味期限<td>30日"),
    ],
)
def test_pages_that_each_offer_something_at_an_address_are_no_directory(title, rows):
    assert pairs(site(title, f"<h2>{{name}}</h2><table>{rows}<tr><th>住所<td>{{address}}</table>")) == []


def test_a_shop_with_a_vacancy_or_a_coupon_is_still_a_place():
    hours = "<table><tr><th>住所<td>{address}<tr><th>営業時間<td>9時～18時<tr><th>期間<td>7月末まで</table>"
    vacancy = "<h3>スタッフ募集</h3><table><tr><th>仕事内容<td>接客<tr><th>時給<td>1,200円</table>"
    assert pairs(site("{name}｜みどり協会", f"<h2>{{name}}</h2>{hours}{vacancy}")) == SHOPS


def test_the_profile_under_a_press_release_is_no_place():
    body = "<h1>{name}、新製品を発売</h1><h3>会社概要</h3><p>会社名：株式会社{name}<br>所在地：{address}"
    assert pairs(site("{name}、新製品を発売", body)) == []
