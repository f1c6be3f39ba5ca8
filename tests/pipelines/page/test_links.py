import pytest
from selectolax.lexbor import LexborHTMLParser

from pipelines.page.links import Links, label, relations, robot_rules


def links_of(html):
    return Links("http://shop.example/a/", LexborHTMLParser(html))


def test_finds_anchors_areas_frames_and_the_next_page():
    links = links_of(
        '<link rel="NEXT" href="p2"><link rel="stylesheet" href="s.css"><a href="x">X</a><a name="top"></a>'
        '<map><area href="map" alt="Map"></map><iframe src="inner"></iframe>'
    )
    assert set(links.anchors) == {"p2", "x", "map", "inner"}
    assert set(links_of('<frameset><frame src="menu"><frame src="main"></frameset>').anchors) == {"menu", "main"}


def test_tells_inside_from_outside():
    links = links_of(
        '<a href="x">1</a><a href="https://www.shop.example/y">2</a><a href="#top">3</a><a href="tel:1">4</a>'
        '<a href="//other.example">5</a>'
    )
    assert links.inside_count == 2
    assert list(links.outside) == ["http://other.example/"]


def test_the_first_base_counts():
    assert links_of('<base href="/b/"><base href="/c/">').base.resolve("x") == "http://shop.example/b/x"


@pytest.mark.parametrize("content", ["0;url=next.html", "5; URL='next.html'", "0, next.html"])
def test_reads_a_meta_refresh(content):
    assert links_of(f'<meta http-equiv="Refresh" content="{content}">').refresh == "next.html"


@pytest.mark.parametrize(
    ("content", "rules"),
    [
        ("NOINDEX, follow", {"noindex", "follow"}),
        ("none", {"noindex", "nofollow"}),
        ("max-image-preview:none, nofollow", {"nofollow"}),
        ("otherbot: noindex, nofollow", set()),
        ("otherbot: nofollow, tadoru: noindex", {"noindex"}),
    ],
)
def test_robot_rules_are_those_addressed_to_us(content, rules):
    assert robot_rules(content) == rules


def test_a_label_joins_every_mention_of_the_link():
    links = links_of(
        '<a href="x"><img alt="店舗"></a><a href="x" rel="nofollow"> 一覧\nへ </a><a href="y" rel="nofollow">'
    )
    assert label(links.anchors["x"]) == "店舗 一覧 へ"
    assert relations(links.anchors["x"]) == set()
    assert relations(links.anchors["y"]) == {"nofollow"}
