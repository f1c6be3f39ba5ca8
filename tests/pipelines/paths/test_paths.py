import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parsel import Selector

from pipelines.page.layout import layout_of
from pipelines.paths.learned import hierarchy_of
from pipelines.paths.path import Path
from pipelines.paths.walk import follow, paths_between, xpath_of
from tests.support.pages import make_page


def lines_with(layout, text):
    return [line for line in layout.lines if text in line.text]


@pytest.mark.parametrize(
    ("html", "notation"),
    [
        ("<table><tr><td>one<td>@<tr><td>two<td>@</table>", "td↑ tr↑ td↓ column-1"),
        ("<table><tr><td rowspan=2>x<td>one<td><td>@<tr><td>two<td>y<td>@</table>", "td↑ tr↑ td↓ column-2"),
        ("<table><tr><td>one<td>two<tr><td>@<td>@</table>", "td↑ tr↑ tbody↑ tr↓ td↓"),
        ("<h2>x</h2><h2>one</h2><p>@</p><h2>two</h2><p>x</p><p>@</p>", "p↑ body↑ h2↓ match-1"),
        ("<li><p class=n1>one<p>@<li><p>x<p class=n2>two<p>@", "p↑ li↑ p↓ .n"),
        ("<ul><li>one<li>two</ul><p>@<p>@", "p↑ body↑ ul↓ li↓ match="),
        ("<p>one<br>@<br>two<br>@</p>", "br-1"),
        ("<li><h3><a>one</a> x</h3>@<li><h3>two</h3>@", "li↑ h3↓"),
    ],
)
def test_a_path_built_for_one_anchor_carries_over_to_the_next(html, notation):
    layout = layout_of(make_page(html))
    (first, second), [one], [two] = (lines_with(layout, text) for text in ("@", "one", "two"))
    [path] = [path for path in paths_between(layout, first, one) if str(path) == notation]
    assert follow(layout, second, Path.loads(path.dumps())) is two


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
def test_every_path_between_two_lines_leads_back_to_its_end(pieces):
    layout = layout_of(make_page("".join(pieces)))
    for origin in lines_with(layout, "@"):
        for target in filter(None, (*layout.lines, layout.title)):
            assert all(follow(layout, origin, path) is target for path in paths_between(layout, origin, target))


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><td>x<td>one<td>@<tr><td>x<td>two<td>@</table>",
        "<table><tbody><tr><td><b class='名前'>one</b><td>@<tr><td><b class='名前'>two</b><td>@</table>",
        "<ul><li><p class='name big'>one<p>@<li><p>x<p class='name\n small'>two<p>@</ul>",
        "<div><o:p>one</o:p><p>@</div><div><o:p>two</o:p><p>@</div>",
    ],
)
def test_parsel_finds_each_entrys_value_by_the_xpath(html):
    layout = layout_of(make_page(html))
    xpath = xpath_of(lines_with(layout, "@")[0], lines_with(layout, "one")[0].span(), is_in_entry=True)
    assert Selector(html).xpath(xpath).xpath("string()").getall() == ["one", "two"]


@pytest.mark.parametrize(
    ("path", "hierarchy"),
    [("", "/"), ("/a.html?x=1/2", "/"), ("/shop/", "/shop/"), ("/shop/12/map.html", "/shop/*/"), ("/y2026/a", "/y*/")],
)
def test_hierarchy(path, hierarchy):
    assert hierarchy_of(f"http://site.example{path}") == hierarchy
