import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.errors import UnreadablePageError
from pipelines.page.layout import layout_of
from pipelines.text import fold, remembered
from tests.support.pages import make_page


def texts(html):
    return [line.text for line in make_page(html).lines]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>甲 <b>乙</b><!-- c -->丙<br>丁</p>戊", ["甲 乙丙", "丁", "戊"]),
        ("<pre>甲\n乙</pre>", ["甲", "乙"]),
        ("<h1><img alt='店名'></h1><p><img alt='icon'>本文</p>", ["店名", "本文"]),
        ("<p><ruby>辿<rt>たど</rt></ruby>る<script>x</script><iframe><p>x</p></iframe>", ["辿る"]),
        ("<p>ｶﾞｲﾄﾞ\x00&#8203;\x1b１</p>", ["ガイド１"]),
        ("<html><body><p>甲</p></body></html><p>乙</p>", ["甲", "乙"]),
        ("<frameset><frame src=a.html></frameset>", []),
    ],
)
def test_lines_are_what_a_reader_sees(html, expected):
    assert texts(html) == expected


def test_unclosed_fonts_lose_no_cell():
    assert len(texts("<table>" + "<tr><td><font>甲<td><font>乙" * 1500)) == 3000


def test_a_page_nested_past_the_limit_is_refused_and_not_cut_short():
    assert texts("<div>" * 1900 + "底") == ["底"]
    with pytest.raises(UnreadablePageError, match="nested"):
        texts("<div>" * 2100 + "底")


@pytest.mark.parametrize(
    "html",
    ["<div>" * 20_000 + "</div>" * 20_000, "<font>" * 20_000, "".join(f"<b id={n}><p>x" for n in range(2000))],
    ids=["blocks", "formatting", "formatting that each block reopens"],
)
def test_nesting_that_would_stall_the_parser_is_refused_before_it(html):
    with pytest.raises(UnreadablePageError, match="nested"):
        make_page(html)


@pytest.mark.parametrize(
    "row", ["<tr><td><font color={}>甲", "<li><font>甲", "<p><a href={}>甲", "<dt>甲<dd>", "甲<br>"]
)
def test_a_long_list_without_end_tags_is_not_deep(row):
    html = "<table>" * row.startswith("<tr>") + "".join(map(row.format, range(12_000)))
    assert make_page(html).text.count("甲") == 12_000


def test_a_page_of_many_deep_and_different_branches_is_refused():
    branches = (
        f"<branch-{n}>" + "<blockquote>" * 1900 + "底" + "</blockquote>" * 1900 + f"</branch-{n}>" for n in range(3)
    )
    with pytest.raises(UnreadablePageError, match="nested"):
        layout_of(make_page("".join(branches)))


def test_only_short_and_recent_texts_are_remembered():
    asked = []
    ask = remembered(asked.append)
    for text in ["short", "long" * 100] * 2 + [*map(str, range(10_000)), "short"]:
        ask(text)
    assert asked[:4] == ["short", "long" * 100, "long" * 100, "0"]
    assert asked[-1] == "short"


def test_folding_keeps_offsets_and_circled_numbers():
    assert fold("１－２−３①〜㈱⻑") == "1-2-3①~㈱長"


PIECES = [
    "<p>",
    "</p>",
    "<b>",
    "</b>",
    "<br>",
    "<table><td>",
    "</table>",
    "<img alt='絵'>",
    "甲",
    " １",
    "　",
    "<pre>\n",
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_every_run_lies_in_its_line_and_its_nodes(pieces):
    for index, line in enumerate(make_page("".join(pieces)).lines):
        assert line.index == index
        assert len(line.folded) == len(line.text) == line.runs[-1].end
        assert all(node.holds(line) for run in line.runs for node in run.node.lineage())
