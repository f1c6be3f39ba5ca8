"""The paper's method: known pairs, the choice among their paths, sharing, and the check of every reuse."""

import pytest

from pipelines.locales import parse_address
from pipelines.locales.names import name_key
from pipelines.paths.cache import PathCache
from pipelines.paths.learned import learned_paths
from pipelines.reading.contract import KnownPlace, PathOptions
from tests.support.pages import read_site, records_of

PAPER = PathOptions(induction=False)
HOTELS = [
    ("杜の宿", "宮城県仙台市青葉区本町1-2-3"),
    ("うみねこ", "宮城県石巻市中央2-7-8"),
    ("松風", "宮城県名取市増田3-9-1"),
]
INNS = [("かじか", "宮城県仙台市太白区長町4-5-6"), ("やませみ", "宮城県多賀城市中央2-1-1")]


def known(name, text, harvested=False):
    address = parse_address(text)
    return KnownPlace(name, text, name_key(name), address.keys.local, address.region, address.municipality, harvested)


def table(places, row="<tr><td>{0}<td>{1}", head=""):
    return f"<title>おすすめの宿</title><table>{head}{''.join(row.format(*place) for place in places)}</table>"


def pairs(pages, *places, options=PAPER):
    records = records_of(pages, "place", known=[known(*place) for place in places], options=options)
    return [(record["name"], record["address"]) for record in records]


def test_with_induction_off_a_page_needs_a_known_pair():
    assert pairs(table(HOTELS)) == []
    assert pairs(table(HOTELS), HOTELS[1]) == HOTELS


@pytest.mark.parametrize(
    ("name", "address"),
    [
        ("ﾎﾃﾙ髙松ＡＢＣ", "宮城県仙台市青葉区本町１－２－３"),
        ("ホテル 高松 abc", "仙台市青葉区本町1丁目2番3号"),
        ("株式会社ホテル高松ABC", "〒980-0014 宮城県 仙台市 青葉区 本町一丁目2‐3 高松ビル"),
        ("ホテル高松ABC（有）", "宮城県仙台市青葉区本町1ー2ー3"),
    ],
)
def test_a_pair_matches_however_it_is_spelt(name, address):
    places = [("ホテル高松ABC", HOTELS[0][1]), *INNS]
    assert pairs(table(places), (name, address)) == places


def test_the_same_town_and_number_in_another_city_is_no_match():
    assert pairs(table(HOTELS), ("杜の宿", "大阪府豊中市本町1-2-3")) == []


@pytest.mark.parametrize("entry", ["{0}<br>{1}<br>", "<p>{0}　{1}</p>", "{1}<br>{0}<br>", "<p>・{0}（{1}）</p>"])
def test_a_path_runs_between_br_runs_and_within_one(entry):
    assert pairs("".join(entry.format(*place) for place in HOTELS) + "<p>のんびりどうぞ。</p>", HOTELS[1]) == HOTELS


@pytest.mark.parametrize("options", [PAPER, PathOptions()])
def test_a_path_ends_inside_a_heading_that_says_more(options):
    pages = {f"/inn/{name}": f"<h1>東北の名宿 {name}でくつろぐ</h1><p>住所：{address}</p>" for name, address in HOTELS}
    assert pairs(pages, HOTELS[0], options=options) == HOTELS


@pytest.mark.parametrize(
    ("entry", "name"),
    [("<h3>{0}（ヤド）</h3><p>{1}</p>", "{0}（ヤド）"), ("<div><p>お宿</p><p>{0}</p></div><p>{1}</p>", "お宿 {0}")],
    ids=["brackets", "two blocks"],
)
def test_a_pair_shows_what_belongs_to_a_name(entry, name):
    places = [(name.format(own), address) for own, address in HOTELS]
    assert pairs("".join(entry.format(*place) for place in HOTELS), places[0], options=PathOptions()) == places


TWO_NAMES = [("ビジネスホテル杜", HOTELS[0][1]), *HOTELS, *INNS]
ONE_BUILDING = [("東北書店", f"{HOTELS[0][1]} 杜ビル1F"), ("佐藤食堂", f"{HOTELS[0][1]} 杜ビル2F"), *INNS]


@pytest.mark.parametrize(("places", "pair"), [(TWO_NAMES, HOTELS[0]), (ONE_BUILDING, ("佐藤食堂", HOTELS[0][1]))])
def test_the_shortest_path_avoids_both_causes_of_wrong_paths(places, pair):
    assert pairs(table(places), pair) == places
    every = pairs(table(places), pair, options=PathOptions("all", induction=False))
    assert set(every) > set(places)
    assert (INNS[1][0], INNS[0][1]) in every


def test_the_most_frequent_path_is_the_one_that_most_pairs_built():
    rows = [(name, address, "姉妹店") for name, address in HOTELS]
    rows[0] = (*HOTELS[0], HOTELS[0][0])
    page = table(rows, "<tr><td><p>{0}<td>{2}<td>{1}")
    assert pairs(page, *HOTELS[:2], options=PathOptions("frequent", induction=False)) == HOTELS
    assert pairs(page, *HOTELS[:2])[2] == ("姉妹店", HOTELS[2][1])


def test_a_path_that_ends_nowhere_gives_no_record():
    assert pairs(table([*HOTELS, ("", INNS[0][1]), ("地図", INNS[1][1])]), HOTELS[0]) == HOTELS


def test_a_pairs_name_is_not_given_to_the_next_address():
    page = "<div><h2>{}</h2><p>{}</p><h3>{}</h3><p>{}</p></div>".format(*HOTELS[0], *HOTELS[1])
    assert pairs(page, HOTELS[0]) == HOTELS[:1]


def test_a_known_pair_overrules_induction():
    places = [(name, address, f"{name}観光株式会社") for name, address in HOTELS]
    page = table(places, "<tr><th>{2}<td>{0}<td>{1}")
    assert pairs(page, options=PathOptions()) == [(owner, address) for _, address, owner in places]
    assert pairs(page, HOTELS[0], options=PathOptions()) == HOTELS


@pytest.mark.parametrize(
    ("taught", "other", "is_shared"),
    [
        ("/inn/a.html", "/inn/b.html", True),
        ("/inn/123/", "/inn/456/", True),
        ("/2025/list.html", "/2026/list.html", True),
        ("/inn/a.html", "/news/b.html", False),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_paths_are_shared_within_a_hierarchy_in_any_order(taught, other, is_shared, order):
    pages = dict([(taught, table(HOTELS)), (other, table(INNS))][::order])
    assert sorted(pairs(pages, HOTELS[0])) == sorted(HOTELS + INNS * is_shared)


def test_with_induction_a_pairs_path_also_serves_its_template_elsewhere_on_the_site():
    pages = {
        f"/{folder}/": f"<title>{name}の女将日記</title><h1>{name}の女将日記</h1><p>{name}</p><p>住所：{address}</p>"
        for folder, (name, address) in zip("abc", HOTELS, strict=True)
    }
    assert pairs(pages, HOTELS[0]) == HOTELS[:1]
    assert pairs(pages, HOTELS[0], options=PathOptions()) == HOTELS


def test_a_name_in_the_sites_menu_teaches_no_path():
    menu = "".join(f"<li><a href=/{name}>{name}</a>" for name, _ in HOTELS)
    pages = {f"/{name}": f"<title>{name}</title><nav>{menu}</nav><p>{address}</p>" for name, address in HOTELS}
    assert pairs(pages, HOTELS[1]) == HOTELS


def test_sharing_can_be_turned_off():
    pages = {"/a.html": table(HOTELS), "/b.html": table(INNS)}
    assert pairs(pages, HOTELS[0], options=PathOptions(sharing=False, induction=False)) == HOTELS


def test_the_cache_holds_each_template_of_a_hierarchy_with_its_hits_and_misses():
    pages = {
        "/inn/1/": table([*HOTELS, ("", INNS[1][1])]),
        "/inn/3/": table(HOTELS[1:]),
        "/inn/2/": "".join(f"<h3>{name}</h3><p>{address}</p>" for name, address in INNS),
    }
    readings = read_site(pages, known=[known(*HOTELS[0]), known(*INNS[0])], options=PAPER)
    path_cache = PathCache()
    for path, reading in readings.items():
        path_cache.learn(path, reading.facts)
    assert [row[:7] for row in learned_paths(path_cache.tallies("places"))] == [
        ("/inn/*/", "body/p", "p↑ body↑ h3↓ match-1", "pair", 2, 0, 1),
        ("/inn/*/", "body/table/tbody/tr/td", "td↑ tr↑ td↓ column-1", "pair", 3, 1, 2),
    ]


@pytest.mark.parametrize(
    "redesigned",
    [
        table(INNS, "<tr><td>{0}<td>佐藤 {0}子<td>{1}", "<tr><th>名称<th>代表者<th>住所"),
        table(INNS, "<tr><td>{0}<td>022-111-2222<td>{1}"),
        table(INNS, "<tr><td>{0}<td>おすすめ<td>{1}"),
        "".join(f"<div><h3>{name}</h3><p>{address}</p></div>" for name, address in INNS),
    ],
    ids=["another label", "a phone", "a badge", "another template"],
)
def test_after_a_redesign_the_old_path_gives_nothing_and_a_new_one_is_learned(redesigned):
    pages = {"/old.html": table(HOTELS), "/new.html": redesigned}
    assert pairs(pages, HOTELS[0]) == HOTELS
    assert pairs(pages, HOTELS[0], INNS[0]) == HOTELS + INNS
    assert pairs(pages, HOTELS[0], options=PathOptions()) == HOTELS + INNS


def test_each_record_says_how_it_was_found():
    pages = {
        "/a.html": table(HOTELS),
        "/b.html": table(INNS),
        "/c/": f"<div>{table(INNS, head='<tr><th>名称<th>住所')}",
    }
    readings = read_site({**pages, "/d/": table(INNS, "<tr><td>{0}<td><p>{1}")}, known=[known(*HOTELS[0])])
    found = [reading.observations[-1] for reading in readings.values()]
    assert [each.method for each in found] == ["pair", "shared path", "label", "repetition"]
    assert found[0].confidence > found[-1].confidence > 0.5


def test_a_harvested_pair_teaches_a_path_but_its_records_teach_nothing():
    found = read_site({"/": table(HOTELS)}, known=[known(*HOTELS[0], harvested=True)], options=PAPER)["/"].observations
    assert [(each.fields["name"], each.method, each.teaches) for each in found] == [
        (name, "harvested pair", False) for name, _ in HOTELS
    ]


def test_a_wrong_harvested_pair_neither_wins_nor_confirms_itself():
    page = table(HOTELS, "<tr><td>{0}<td>{0}の主人<td>{1}", "<tr><th>名称<th>ひとこと<th>住所")
    found = read_site({"/": page}, known=[known("杜の宿の主人", HOTELS[0][1], harvested=True)])["/"].observations
    assert [(each.fields["name"], each.method, each.teaches) for each in found] == [
        (name, "label", True) for name, _ in HOTELS
    ]


def test_a_known_pair_teaches_pages_in_a_language_with_no_locale():
    shops = [
        ("Bäckerei Morgenrot", "Lindenstraße 12, 10969 Berlin"),
        ("Zum Kornspeicher", "Am Markt 3, 20095 Hamburg"),
        ("Brot und Zeit", "Gartenweg 45, 80331 München"),
    ]

    def page(places):
        entries = "".join(f"<li><b>{name}</b><br>{address}<br>Geöffnet ab 7 Uhr" for name, address in places)
        return f"<html lang=de><p>Wir sind für Sie da und freuen uns auf Ihren Besuch.</p><ul>{entries}</ul>"

    pages = {"/laden/1.html": page(shops[:2]), "/laden/2.html": page(shops[2:])}
    assert pairs(pages, options=PathOptions()) == []
    assert pairs(pages, shops[0], options=PathOptions()) == shops
