import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.extractors.places.wording import wording_for
from pipelines.locales import locale_for
from pipelines.locales.names import name_key
from pipelines.page.lines import Line, Span
from pipelines.text import fold


def name_in(text, language="ja"):
    name = wording_for(locale_for(language)).name_in(Span(Line(0, text, fold(text), None, []), 0, len(text)))
    return name and name.text


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("■ 1. 青葉店", "青葉店"),
        ("①青葉店★", "青葉店"),
        ("第2位 青葉店", "青葉店"),
        ("【青葉店】", "青葉店"),
        ("【NEW】青葉店【駐車場あり】", "青葉店"),
        ("【青葉店】朝7時から", "青葉店"),
        ("極楽寺（ごくらくじ）", "極楽寺"),
        ("市民会館（外部サイトへリンク）", "市民会館"),
        ("青葉店（本店）", "青葉店（本店）"),
        ("（株）青葉", "（株）青葉"),
        ("青葉店へのアクセス", "青葉店"),
        ("本社所在地：", "本社"),
        ("青葉店 TEL 022-111-2222", "青葉店"),
        ("109シネマ", "109シネマ"),
        ("地図を見る", None),
        ("10:00～18:00", None),
        ("〒980-0811", None),
    ],
)
def test_a_name_is_trimmed_of_what_is_not_the_name(text, name):
    assert name_in(text) == name


@pytest.mark.parametrize(
    "names",
    [
        ("㈱髙橋センター", "高橋ｾﾝﾀｰ 株式会社"),
        ("The Maple Café & Bar, Inc.", "maple cafe and bar"),
        ("自由ヶ丘店", "自由ケ丘店"),
    ],
)
def test_spellings_of_one_name_have_one_key(names):
    assert len(set(map(name_key, names))) == 1


def test_different_names_have_different_keys():
    names = ["青葉1号店", "青葉2号店", "株式会社", "有限会社", "Maple Co-op", "Maple"]
    assert len(set(map(name_key, names))) == len(names)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("【】()（）「」[]■・:|1. あ店aTEL〒の-", min_size=1, max_size=20), st.sampled_from(["ja", "en", "de"]))
def test_any_text_gives_a_stretch_of_itself_or_nothing(text, language):
    name = name_in(text, language)
    assert name is None or (name and name in text)
