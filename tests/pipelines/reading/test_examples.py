"""One record that the operator vouches for teaches a path for each of its fields."""

import pytest
from parsel import Selector

from pipelines.paths.cache import PathCache
from pipelines.paths.learned import learned_paths
from pipelines.reading.contract import Example, PathOptions
from tests.support.layouts import LAYOUTS, LISTS, cards, one_per_page
from tests.support.pages import read_site, records_of

ALONE = PathOptions(induction=False)
BUILT_IN = [listed for listed in LISTS if listed.kind != "giveaway"]
CONCERTS = [
    ("あかね", "2026年11月3日", "北の蔵"),
    ("こはる", "2026年11月21日", "南の庭"),
    ("しぐれ", "2026年12月6日", "西の間"),
]
MOVED = {"name": "こはる", "start": "2026-10-31"}


def first_example(listed):
    return Example(listed.kind, "/list/0.html", dict(zip(listed.fields, listed.expected[0], strict=True)))


def concerts(rows, entry="<li><h3>秋の音楽会 第{3}回</h3><p>開催日：{1}<p>{0}<p>{2}"):
    return f"<h1>イベント情報</h1><ul>{''.join(entry.format(*row, number) for number, row in enumerate(rows, 1))}</ul>"


def events(pages, **fields):
    found = records_of(pages, "event", examples=[Example("event", next(iter(pages)), fields)])
    return [(record["name"], record.get("venue")) for record in found]


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
@pytest.mark.parametrize("listed", LISTS[::2], ids=lambda listed: listed.kind)
def test_one_example_names_the_rest_with_no_help_from_the_weights(layout, listed):
    records = records_of(listed.pages(layout), listed.kind, examples=[first_example(listed)], options=ALONE)
    assert [record[listed.fields[0]] for record in records] == [row[0] for row in listed.rows]


def test_an_example_overrules_the_weights_on_its_page_and_on_a_sibling():
    pages = {"/a.html": concerts(CONCERTS[:2]), "/b.html": concerts(CONCERTS[2:])}
    assert not {record["name"] for record in records_of(pages, "event")} & {name for name, *_ in CONCERTS}
    found = events(pages, name="あかね", start="2026-11-03", venue="北の蔵")
    assert found == [(name, venue) for name, _, venue in CONCERTS]


def test_an_example_follows_its_event_to_a_new_date():
    found = records_of({"/": concerts(CONCERTS)}, "event", examples=[Example("event", "/", MOVED)])
    assert [(record["name"], record["start"]) for record in found[:2]] == [
        ("あかね", "2026-11-03"),
        ("こはる", "2026-11-21"),
    ]


def test_a_path_that_ends_under_a_new_label_gives_way_to_the_weights():
    redesigned = concerts(CONCERTS[1:], "<li><h3>秋の音楽会 第{3}回</h3><p>開催日：{1}<p>主催：{0}<p>会場：{2}")
    found = events({"/a.html": concerts(CONCERTS[:1]), "/b.html": redesigned}, name="あかね", start="2026-11-03")
    assert [name for name, _ in found] == ["あかね", "秋の音楽会 第1回", "秋の音楽会 第2回"]


def test_an_example_with_no_name_teaches_only_its_other_fields():
    found = events({"/": concerts(CONCERTS)}, start="2026-11-03", venue="あかね")
    assert found == [(f"秋の音楽会 第{number}回", row[0]) for number, row in enumerate(CONCERTS, 1)]


@pytest.mark.parametrize(
    ("fields", "missing"),
    [
        ({"name": "あかね", "start": "2026-11-03"}, None),
        ({"name": "あかね", "start": "2026-11-03", "venue": "東の丘"}, ["venue"]),
        ({"name": "あかね", "start": "2031-01-01"}, ["start"]),
        ({"name": "ゆうなぎ"}, ["name"]),
    ],
)
def test_the_reading_says_what_an_example_did_not_match(fields, missing):
    example = Example("event", "/", fields)
    reading = read_site({"/": concerts(CONCERTS)}, examples=[example])["/"]
    assert reading.unmatched_examples == ([(example, missing)] if missing else [])


@pytest.mark.parametrize("layout", [cards, one_per_page], ids=lambda layout: layout.__name__)
@pytest.mark.parametrize("listed", BUILT_IN, ids=lambda listed: f"{listed.language}-{listed.kind}")
def test_the_xpath_of_a_taught_or_induced_path_gives_parsel_the_names(layout, listed):
    pages, path_cache = listed.pages(layout), PathCache()
    for path, reading in read_site(pages, examples=[first_example(listed)]).items():
        path_cache.learn(path, reading.facts)
    learned = learned_paths(path_cache.tallies("places" if listed.kind == "place" else listed.kind))
    xpaths = {
        path.method: path.xpath for path in learned if path.field == listed.fields[0] and "title" not in path.path
    }
    assert xpaths.keys() == {"example", "induced"}
    for xpath in xpaths.values():
        found = [node.xpath("string()").get() for html in pages.values() for node in Selector(html).xpath(xpath)]
        assert found == [row[0] for row in listed.rows]
