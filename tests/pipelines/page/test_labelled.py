import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.page.labelled import labels_of
from pipelines.page.page import FieldLabels
from tests.support.pages import LABELS, make_page

# An operator's own type, which the reader knows only by its labels.
OUTING = {
    "outing.meet": {"ja": ["集合場所"], "en": ["meeting point"]},
    "outing.fare": {"ja": ["運賃"], "en": ["fare", "*you will pay*"]},
}
ALL_LABELS = FieldLabels({**LABELS.by_field, **OUTING})


def read(body, language="ja"):
    lead = "<p>ようこそ、みなさん</p>" if language == "ja" else "<p>Welcome to all of you</p>"
    page = make_page(f"<html lang='{language}'><body>{lead}{body}")
    page.field_labels = ALL_LABELS
    return labels_of(page)


def outings(body, language="ja"):
    groups = read(body, language).groups("outing")
    texts = [{field: value.text for value in group.values[::-1] for field in value.fields} for group in groups]
    return [(each.get("outing.meet"), each.get("outing.fare")) for each in texts]


FORMS = {
    "table": "<table><tr><th>集合場所</th><td>北口</td></tr><tr><th>運賃</th><td>500円</td></tr></table>",
    "table of td": "<table><tr><td>集合場所</td><td>：</td><td>北口</td></tr><tr><td>運賃</td><td>：500円</td>"
    "</tr></table>",
    "two pairs in a row": "<table><tr><td>集合場所</td><td>北口</td><td>運賃</td><td>500円</td></tr>"
    "<tr><td>雨天</td><td>中止</td><td>犬</td><td>可</td></tr></table>",
    "header row": "<table><tr><td>集合場所</td><td>運賃</td></tr><tr><td>北口</td><td>500円</td></tr></table>",
    "label over value": "<table><tr><th>集合場所</th></tr><tr><td>北口</td></tr><tr><th>運賃</th></tr><tr>"
    "<td>500円</td></tr></table>",
    "nested tables": "<table><tr><td>案内</td><td><table><tr><td><table><tr><td>集合場所</td></tr></table></td>"
    "<td>北口</td></tr>"
    "<tr><td>運賃</td><td><table><tr><td>500円</td></tr></table></td></tr></table></td></tr></table>",
    "bullets": "<ul><li>● 集合場所：北口</li><li>● 運賃：500円</li></ul>",
    "brackets": "<p>【集合場所】北口<br>【運賃】500円</p>",
    "brackets above": "<p>＜集合場所＞<br>北口<br>＜運賃＞<br>500円<br>＜雨のとき＞<br>中止</p>",
    "one line": "<p>集合場所：北口／運賃：500円</p>",
    "dl": "<dl><dt>集合場所</dt><dd>北口</dd><dt>運賃</dt><dd>500円</dd><dt>雨のとき</dt><dd>中止</dd></dl>",
    "div rows": "<div><div>集合場所</div><div>北口</div></div><div><div>運賃</div><div>500円</div></div>"
    "<p>お楽しみに</p>",
    "flat divs": "<div class=k>集合場所</div><div>北口</div><div class=k>運賃</div><div>500円</div>"
    "<div class=k>雨のとき</div><div>中止</div>",
    "headings": "<h3>集合場所</h3><p>北口</p><h3>運賃</h3><p>500円</p><h2>お知らせ</h2><p>なし</p>",
    "spans": "<p><span>集合場所</span><span>北口</span></p><p><b>運賃</b>500円</p>",
    "spaces": "<p>集合場所　北口<br>運　賃　500円<br>備考　なし</p>",
    "preformatted": "<pre>集合場所 …… 北口\n運賃 …… 500円</pre>",
    "spaced and broken labels": "<table><tr><th>集合<br>場所</th><td>北口</td></tr><tr><td>運　　賃</td>"
    "<td>500円</td></tr></table>",
    "glosses and asides": "<dl><dt>集合場所<span>Gather</span></dt><dd>北口</dd><dt>2. 運賃（税込）</dt>"
    "<dd>500円</dd></dl>",
    "a gloss on its own line": "<h3>集合場所</h3><p>MEETING POINT</p><p>北口</p><h3>FARE</h3><p>500円</p>",
    "images": "<table><tr><td><img alt='集合場所'></td><td>北口</td></tr><tr><td><img alt='運賃'></td>"
    "<td>500円</td></tr></table>",
    "affixes": "<dl><dt>主な集合場所</dt><dd>北口</dd><dt>運賃について</dt><dd>500円</dd></dl>",
    "a section that repeats its label": "<h2>集合場所・運賃</h2><p>集合場所：北口</p><p>運賃：500円</p>",
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(form):
    assert outings(FORMS[form]) == [("北口", "500円")]


@pytest.mark.parametrize("form", FORMS)
def test_values_stay_together_when_a_page_holds_many(form):
    second = FORMS[form].replace("北口", "南口").replace("500", "700")
    assert outings(f"<div>{FORMS[form]}</div><div>{second}</div>") == [("北口", "500円"), ("南口", "700円")]


def test_an_entry_keeps_a_first_label_that_the_one_before_lacks():
    body = "<div><p>運賃：500円</p></div><div><p>集合場所：南口</p><p>運賃：700円</p></div>"
    assert outings(body) == [(None, "500円"), ("南口", "700円")]


def test_a_transposed_table_with_a_shared_cell():
    body = (
        "<table><tr><td></td><th>朝の便</th><th>夜の便</th></tr><tr><th>集合場所</th><td colspan=2>北口</td></tr>"
        "<tr><th>運賃</th><td>500円</td><td>700円</td></tr></table>"
    )
    assert outings(body) == [("北口", "500円"), ("北口", "700円")]
    assert [group.heading.text for group in read(body).groups("outing")] == ["朝の便", "夜の便"]


def test_a_transposed_table_under_a_title_row():
    body = (
        "<table><tr><th colspan=3>ご案内</th></tr><tr><th>便</th><th>朝</th><th>夜</th></tr>"
        "<tr><th>集合場所</th><td>北口</td><td>南口</td></tr><tr><th>運賃</th><td>500円</td><td>700円</td></tr></table>"
    )
    assert outings(body) == [("北口", "500円"), ("南口", "700円")]
    assert [group.heading.text for group in read(body).groups("outing")] == ["朝", "夜"]


def test_finer_labels_stay_in_the_value():
    body = (
        "<table><tr><th rowspan=2>運賃</th><th>大人</th><td>500円</td></tr><tr><th>小人</th><td>250円</td></tr>"
        "<tr><th>集合場所</th><td colspan=2>北口</td></tr></table>"
    )
    assert outings(body) == [("北口", "大人\n500円\n小人\n250円")]
    assert outings("<p>運賃：<br>大人：500円<br>小人：250円<br>集合場所：北口</p>") == [
        ("北口", "大人：500円\n小人：250円")
    ]


def test_a_compound_label_has_both_fields():
    assert outings("<dl><dt>集合場所／運賃</dt><dd>北口、500円</dd></dl>") == [("北口、500円", "北口、500円")]


@pytest.mark.parametrize(
    "body",
    [
        "<dl><dt>運賃改定</dt><dd>4月</dd></dl>",
        "<h3>運賃は？</h3><p>500円です。</p>",
        "<ul><li><a href='/fare'>運賃</a></li><li>時刻表</li></ul>",
        "<form><dl><dt>運賃</dt><dd><input type=checkbox>500円</dd></dl></form>",
        "<p>運賃は500円です。</p>",
        "<p><b>運賃</b>を見直しました。</p>",
    ],
)
def test_look_alikes_give_nothing(body):
    assert outings(body) == []


def test_a_value_in_latin_letters_is_no_gloss():
    assert outings("<p>集合場所　Lumen Hall</p><p>みなさんどうぞ</p>") == [("Lumen Hall", None)]


def test_a_label_inside_a_value():
    labels = read("<table><tr><th>集合場所</th><td>北口<br>電話：022-000-0000</td></tr></table>")
    meet, phone = labels.values
    assert phone.parent is meet
    assert labels.at(phone.label.line) is phone
    assert labels.at(phone.label.line, 0) is meet


def test_each_offset_of_a_long_line_has_its_own_value():
    labels = read("<p>" + "".join(f"【運賃】{fare}円 " for fare in range(300)))
    assert len(labels.values) == 300
    for value in labels.values:
        line, start, end = value.spans[0]
        assert [labels.at(line, offset) for offset in (start - 1, start, end - 1)] == [None, value, value]


def test_english_and_phrases():
    body = "<p><b>Meeting Point:</b> North gate</p><h3>What you will pay on the day</h3><p>$5</p>"
    assert outings(body, "en") == [("North gate", "$5")]


PIECES = [
    *(f"<{end}{tag}>" for tag in "table tr td th dl dt dd div p h3 b span li".split() for end in ("", "/")),
    *(
        "<br>",
        "<td rowspan=3>",
        "<th colspan=2>",
        "<img alt='運賃'>",
        "運賃",
        "集合場所",
        "備考",
        "：",
        "【",
        "】",
        "北口",
        " ",
        "・",
    ),
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_markup_gives_values_that_are_text_of_the_page(body):
    labels = read(body)
    for value in labels.values:
        assert value.spans
        assert all(0 <= span.start < span.end <= len(span.line.text) for span in value.spans)
    assert all(group.values for group in labels.groups("outing"))
