"""A trait that counts as `never` rules a value or a record out, whatever the weights say."""

import pytest

from pipelines.page_types.definition import load_page_types
from tests.support.pages import records_of

CONCERT = """<title>公演情報</title><h1>冬の弦楽コンサート</h1><h2>{}</h2>
<dl><dt>日時<dd>2026年12月5日（土）14:00<dt>会場<dd>{}</dl>"""
SHOPS = """<title>店舗一覧</title><h1>店舗一覧</h1><table><tr><th>店舗名<th>住所
<tr><td>{}<td>宮城県仙台市青葉区中央1-2-3<tr><td>みなと商店<td>宮城県塩竈市港町2-4-6</table>"""


@pytest.mark.parametrize(("stated", "venue"), [("かえでホール", "かえでホール"), ("会場未定", None), ("調整中", None)])
def test_a_venue_that_is_still_to_be_settled_is_none(stated, venue):
    assert [record.get("venue") for record in records_of(CONCERT.format("公演概要", stated), "event")] == [venue]


@pytest.mark.parametrize(
    ("name", "is_given"),
    [("株式会社", False), ("地図はこちら", False), ("100円ショップ花", True), ("ホームはまかぜ", True)],
)
def test_a_link_or_a_bare_legal_form_names_no_place(name, is_given):
    assert (name in [record["name"] for record in records_of(SHOPS.format(name), "place")]) is is_given


def test_an_operator_can_rule_records_out_with_no_fitting(tmp_path):
    (tmp_path / "event.toml").write_text(
        "[traits.members]\nin = ['headings']\ncounts = 'never'\nja = '会員限定'", "utf-8"
    )
    page = CONCERT.format("会員限定", "かえでホール")
    assert records_of(page, "event")
    assert not records_of(page, "event", types=load_page_types([str(tmp_path)]))
