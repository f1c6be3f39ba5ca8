import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.paths.anchors import Anchors
from pipelines.paths.candidates import Surroundings
from pipelines.paths.layout import layout_of
from pipelines.paths.path import Path
from pipelines.paths.scorer import Scorer
from pipelines.paths.siblings import hierarchy_of
from tests.support.pages import make_page


def anchors_in(html):
    page = make_page(html)
    spans = [line.span(at, at + 1) for line in page.lines if (at := line.text.find("@")) >= 0]
    return Anchors(layout_of(page), spans)


@pytest.mark.parametrize(
    ("html", "notation"),
    [
        ("<table><tr><td>one<td>@<tr><td>two<td>@</table>", "td↑ tr↑ td↓ column-1"),
        ("<table><tr><td rowspan=2>x<td>one<td><td>@<tr><td>two<td>y<td>@</table>", "td↑ tr↑ td↓ column-2"),
        ("<table><tr><td>one<td>two<tr><td>@<td>@</table>", "td↑ tr↑ tbody↑ tr↓ td↓"),
        ("<h2>x</h2><h2>one</h2><p>@</p><h2>two</h2><p>x</p><p>@</p>", "p↑ body↑ h2↓ match-1"),
        ("<li><p class=n1>one<p>@<li><p>x<p class=n2>two<p>@", "p↑ li↑ p↓ .n"),
        ("<p>one<br>@<br>two<br>@</p>", "br-1"),
        ("<p>one: @</p><p>two: @</p>", "[before]"),
        ("<li><h3><a>one</a> x</h3>@<li><h3>two</h3>@", "li↑ h3↓ [a]"),
    ],
)
def test_a_path_built_for_one_anchor_carries_over_to_the_next(html, notation):
    anchors = anchors_in(html)
    first, second = anchors.spans
    [path] = [each.path for each in Surroundings(anchors, {}).around(first) if each.span.text == "one"]
    assert str(path) == notation
    assert anchors.walk(second, Path.loads(path.dumps())).text == "two"


TAGS = [
    "<div>",
    "</div>",
    "<p class=a>",
    "<br>",
    "<b>",
    "</b>",
    "<table>",
    "<tr>",
    "<td>",
    "<td rowspan=2>",
    "</table>",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*TAGS, "<h2>", "</h2>", "<title>t|u</title>", "x ", "y", "@"]), max_size=40))
def test_every_candidates_paths_lead_back_to_it(pieces):
    anchors = anchors_in("".join(pieces))
    near = Surroundings(anchors, {})
    for anchor in anchors.spans:
        for candidate in near.around(anchor, title=True):
            for route in candidate.routes:
                assert anchors.walk(anchor, route._replace(part=candidate.part)) == candidate.span


def test_the_vote_carries_an_anchor_whose_own_evidence_misleads():
    anchors = anchors_in("<li><b>one</b><p>x<p>@<li><b>two</b><p>y<p>@<li>three<p><b>z</b><p>@")
    lists = [Surroundings(anchors, {}).around(anchor) for anchor in anchors.spans]
    Scorer({"weights": {"emphasis": 1, "in_entry": 3}, "vote": {"share": 0.8, "miss": 0}}).rank(lists)
    assert [candidates[0].span.text for candidates in lists] == ["one", "two", "three"]


@pytest.mark.parametrize(
    ("path", "hierarchy"),
    [("", "/"), ("/a.html?x=1/2", "/"), ("/shop/", "/shop/"), ("/shop/12/map.html", "/shop/*/"), ("/y2026/a", "/y*/")],
)
def test_hierarchy(path, hierarchy):
    assert hierarchy_of(f"http://site.example{path}") == hierarchy
