import weakref

import pytest

from pipelines.page_types.definition import load_page_types
from pipelines.page_types.scorer import TypeScorer
from tests.support.pages import make_page, read_site

PAGE = """<html lang="en"><title>Rye Bread | Fernhill Kitchen</title>
<h1>A simple RECIPE</h1><p>Mix the flour and salt, then add more Flour.</p>
<table class="steps"><tr><td><img src="1.png"><img src="2.png"></table>
<a href="/">Home</a> <a href="http://mill.example/a">Mill</a> <a href="http://mill.example/b">Shop</a>
<a href="http://salt.example/">Salt</a>"""


def outside_links(label):
    return "".join(f'<li><a href="http://club{number}.example/">{label} {number}</a>' for number in range(8))


def scorer_of(folder, source):
    (folder / "recipe.toml").write_text(source)
    return TypeScorer({"recipe": load_page_types([str(folder)])["recipe"]})


@pytest.mark.parametrize(
    ("feature", "value"),
    [
        ('words.en = ["flour", "salt", "sugar"]', 2),
        ('words.ja = ["flour"]', 0),
        ('mentions.en = ["flour"]', 2),
        ('title.en = ["rye bread", "flour"]', 1),
        ('headings.en = ["recipe", "flour"]', 1),
        ("url = '/料理/\\d'", 1),
        ("url = 'news'", 0),
        ('css = "table.steps img"', 2),
        ('measure = "size"', len(PAGE)),
        ('measure = "text_length"', 65),
        ('measure = "images"', 2),
        ('measure = "inside_links"', 1),
        ('measure = "outside_links"', 3),
        ('measure = "outside_sites"', 2),
        ('measure = "outside_share"\nat_least = 0.5', 0.75),
        ('signal = "job.records"', 4),
        ('signal = "event.records"', 0),
    ],
)
def test_each_kind_of_feature(tmp_path, feature, value):
    scorer = scorer_of(tmp_path, f"threshold = 2\n[[features]]\nweight = 2\n{feature}")
    page, signals = make_page(PAGE, "/%E6%96%99%E7%90%86/1"), {"job": {"records": 4}}
    [result] = scorer.explain(page, "recipe", signals)
    assert (result.value, result.points) == (value, 2 if value else 0)
    assert scorer.score(page, signals)["recipe"].matched == bool(value)


@pytest.mark.parametrize(
    ("limits", "points"),
    [("at_least = 4", 0), ("at_most = 2", 0), ("at_most = 3", 1), ("up_to = 2", 2), ("up_to = 9", 3)],
)
def test_limits(tmp_path, limits, points):
    scorer = scorer_of(tmp_path, f'threshold = 1\n[[features]]\nweight = 1\nmeasure = "outside_links"\n{limits}')
    assert scorer.explain(make_page(PAGE), "recipe", {})[0].points == points


def test_a_word_matches_in_either_width_and_any_case(tmp_path):
    scorer = scorer_of(tmp_path, 'threshold = 1\n[[features]]\nweight = 1\nmentions.ja = ["bbs"]')
    page = make_page("<p>みんなのＢＢＳと、わたしのBbsと、あなたのｂｂｓです。")
    assert scorer.explain(page, "recipe", {})[0].value == 3


def test_a_costly_penalty_still_counts_after_the_threshold_is_passed(tmp_path):
    features = '[[features]]\nweight = 2\nwords.en = ["flour"]\n[[features]]\nweight = -2\ncss = "table"'
    scorer = scorer_of(tmp_path, f"threshold = 1\n{features}")
    assert not scorer.score(make_page(PAGE), {})["recipe"].matched
    assert scorer.score(make_page("<p>Add the flour."), {})["recipe"].matched


def test_an_ordinary_page_costs_no_walk_and_is_not_held():
    scorer, page = TypeScorer(load_page_types()), make_page("<title>About us</title><p>We mend old clocks.")
    assert not any(scorer.may_hold(page, name) for name in scorer.types)
    assert not any(score.matched for score in scorer.score(page, {}).values())
    assert not {"lines", "links"} & vars(page).keys()
    held = weakref.ref(page)
    del page
    assert held() is None


@pytest.mark.parametrize(
    ("html", "candidates"),
    [
        ("<p>わたしたちの会社の勤務地のこと", {"job"}),
        ('<script type="application/ld+json">{"@type": "JobPosting"}</script><p>Hello', {"job"}),
        ('<script type="application/ld+json">{"@type": "WebSite"}</script><p>Hello', set()),
        ("<p>宮城県仙台市青葉区一番町1-2-3", {"places"}),
        ("<p>母の日のプレゼントの選びかた", set()),  # a cue, but the type is out of reach
    ],
)
def test_the_gate(html, candidates):
    scorer, page = TypeScorer(load_page_types()), make_page(html)
    assert {name for name in scorer.types if scorer.may_hold(page, name)} == candidates


SAMPLES = [
    (
        "catalog",
        "/products/k2.html",
        "<title>電気ケトル K2｜製品情報</title><h2>仕様</h2><table><tr><th>型番<td>K2<tr><th>価格<td>4,400円（税込）"
        "<tr><th>材質<td>ステンレス</table><p>お湯がすぐにわく、一人暮らしのためのケトルです。",
    ),
    (
        "catalog",
        "/item/lamp",
        "<title>Brass lamp</title><h2>Specifications</h2><p>Price $40. SKU 12. In stock.<button>Add to cart</button>",
    ),
    ("links", "/a.html", f"<title>リンク集</title><p>なかまのサイトです。<ul>{outside_links('山の会')}</ul>"),
    ("links", "/a.html", f"<title>Useful links</title><ul>{outside_links('Hill walkers')}</ul>"),
    ("forum", "/a.cgi", "<title>つり掲示板</title>" + "<p>投稿者：うみ 投稿日：5/1 よくつれました 返信<hr>" * 4),
    ("forum", "/forum/7", "<title>Best glue?</title>" + '<p id="post">Joined: 2020 Posts: 8 Try hide glue. Reply' * 4),
    (
        "report",
        "/a.html",
        "<title>朝食に関する調査</title><p>調査方法：郵送 調査対象：成人 有効回答：900"
        + "<p>朝食をとる人の割合は前年より増えて62%となり、平均を上回る傾向がつづいています。" * 25,
    ),
    (
        "report",
        "/a.html",
        "<title>Breakfast survey</title><p>Methodology: 900 respondents."
        + "<p>The results show that 62 percent eat breakfast, compared with an average of half." * 15,
    ),
    ("giveaway", "/a.html", "<h1>新米プレゼント</h1><p>抽選で5名様に当たります。ご応募はハガキで。<title>懸賞</title>"),
    ("giveaway", "/a.html", "<title>Giveaway</title><h1>Win a kayak</h1><p>Enter now for a chance to win the prize."),
    (None, "/links.html", '<title>Links</title><p>Under construction. <a href="/">Home</a>'),
    (
        None,
        "/news.html",
        f"<title>お知らせ</title><p>商品の価格についての調査をしました。<ul>{outside_links('SNS')}</ul>",
    ),
]


@pytest.mark.parametrize(("name", "path", "html"), SAMPLES, ids=[str(sample[0]) for sample in SAMPLES])
def test_the_packaged_types_and_that_stopping_early_changes_no_verdict(name, path, html):
    reading = read_site({path: html})[path]
    assert reading.types == ([name] if name else [])
    scorer = TypeScorer(load_page_types())
    for each, kind in ((each, kind) for each, kind in scorer.types.items() if not kind.traits):
        score = sum(result.points for result in scorer.explain(reading.page, each, reading.signals))
        assert (score >= kind.threshold) == (each == name)
