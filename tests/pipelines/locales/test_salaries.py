import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.locales import LANGUAGES, locale_for
from pipelines.locales.salary import overall
from pipelines.text import fold

seeded = settings(derandomize=True, max_examples=150, deadline=None)


def pay(language, text):
    salary = overall(locale_for(language).salaries.find_salaries(fold(text)))
    return salary and (salary.minimum, salary.maximum, salary.period, salary.currency)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("月給25万円", (250000, 250000, "month")),
        ("月給 ２１０，０００円〜２３０，０００円", (210000, 230000, "month")),
        ("月給22万5000円 ～", (225000, None, "month")),
        ("月給20万5千円以上", (205000, None, "month")),
        ("月給20万5,000円", (205000, 205000, "month")),
        ("月給 18.5万円～25万円", (185000, 250000, "month")),
        ("月給 23 〜 41 万円", (230000, 410000, "month")),
        ("月給20万円～月給30万円", (200000, 300000, "month")),
        ("月給 二十五万円", (250000, 250000, "month")),
        ("月給 200.000円", (200000, 200000, "month")),
        ("年俸制400万～1,000万円以上", (4000000, 10000000, "year")),
        ("年収 ～600万円", (None, 6000000, "year")),
        ("年収最大800万円", (None, 8000000, "year")),
        ("時給　1,370～（土日のみ）", (1370, None, "hour")),
        ("時給1200～1500円＋歩合10％", (1200, 1500, "hour")),
        ("¥1,100/時", (1100, 1100, "hour")),
        ("日給 9,400 〜 13,700 円", (9400, 13700, "day")),
        ("25万円～35万円", (250000, 350000, "month")),
        ("5万円", (50000, 50000, None)),
        ("初任給（2028年4月見込）\n短大卒：20万3000円\n大学卒：23万7000円", (203000, 237000, "month")),
        ("月給37万円\n基本給：300,000円\n夜勤手当：5,000円／回", (370000, 370000, "month")),
        ("月給（住宅手当を含む）24万円\n※試用期間中は月給20万円", (240000, 240000, "month")),
        ("月給28万円\n※固定残業代（30時間分 52,000円〜61,500円）を含む", (280000, 280000, "month")),
        ("交通費 月額2万円まで\n時給1,050円", (1050, 1050, "hour")),
        ("正社員：月給22万円\nパート：時給1,000円", (220000, 220000, "month")),
    ],
)
def test_japanese(text, expected):
    assert pay("ja", text) == (*expected, "JPY")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$73K – $104.5K • Free parking", (73000, 104500, "year", "USD")),
        ("$90-120k", (90000, 120000, "year", "USD")),
        ("$47,000 - $53,000 /Year", (47000, 53000, "year", "USD")),
        ("$20.50/hr - $25/hr", (20.5, 25, "hour", "USD")),
        ("£12.50 per hour", (12.5, 12.5, "hour", "GBP")),
        ("£32,000 p.a.", (32000, 32000, "year", "GBP")),
        ("between 60,000 and 70,000 CAD a year", (60000, 70000, "year", "CAD")),
        ("$4,200 monthly", (4200, 4200, "month", "USD")),
        ("Pay starts at $18 an hour", (18, None, "hour", "USD")),
        ("up to €55,000 per annum", (None, 55000, "year", "EUR")),
        ("Salary: $70,000+", (70000, None, "year", "USD")),
        ("Salary: 70,000", (70000, 70000, "year", "USD")),
        ("We raised $40 million. The annual salary range is $146,900 - $220,300.", (146900, 220300, "year", "USD")),
        ("A $5,000 sign-on bonus and pay of $30 per hour", (30, 30, "hour", "USD")),
    ],
)
def test_english(text, expected):
    assert pay("en", text) == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("ja", "当社規定による"),
        ("ja", "給与 2024年4月改定、8:30～17:30"),
        ("ja", "月収例 28万円"),
        ("ja", "通勤手当 20,000円"),
        ("ja", "資本金 1,000万円"),
        ("en", "Competitive salary and a 401k"),
        ("en", "Competitive pay, 25 days of holiday and 3-5 years of growth"),
        ("en", "$50/month stipend"),
        ("en", "a $20M company"),
    ],
)
def test_what_is_not_pay(language, text):
    assert pay(language, text) is None


def yen(amount, style):
    tens_of_thousands, rest = divmod(amount, 10000)
    return [f"{amount:,}円", f"{amount}円", f"{tens_of_thousands}万{rest or ''}円"][style if tens_of_thousands else 0]


@seeded
@given(
    st.sampled_from([("時給", "hour"), ("日給", "day"), ("月給", "month"), ("年収", "year")]),
    st.integers(500, 20_000_000),
    st.integers(0, 5_000_000),
    st.integers(0, 2),
    st.sampled_from(["～", " 〜 ", "-", "から"]),
)
def test_any_japanese_range_is_read_back(word, low, more, style, joint):
    text = f"{word[0]}{yen(low, style)}{joint}{yen(low + more, style)}"
    assert pay("ja", text) == (low, low + more, word[1], "JPY")


@seeded
@given(
    st.sampled_from([("$", "USD"), ("£", "GBP"), ("CA$", "CAD")]),
    st.sampled_from(["hour", "day", "week", "month", "year"]),
    st.integers(1, 900_000),
    st.integers(0, 90_000),
    st.sampled_from([" - ", "–", " to "]),
)
def test_any_english_range_is_read_back(sign, period, low, more, joint):
    text = f"It pays {sign[0]}{low:,}{joint}{sign[0]}{low + more:,} per {period}."
    assert pay("en", text) == (low, low + more, period, sign[1])


PIECES = [*"0123456789,.、 ~-万千百円十二〇¥$kK\n()", "月給", "時給", "以上", "手当", "/hr", "salary ", " to ", "٣"]


@seeded
@given(st.sampled_from(LANGUAGES), st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_ordered_figures_within_it(language, text):
    for salary in locale_for(language).salaries.find_salaries(text):
        assert 0 <= salary.start < salary.end <= len(text)
        assert salary.minimum or salary.maximum
        assert not (salary.minimum and salary.maximum) or salary.minimum <= salary.maximum


@pytest.mark.parametrize(
    ("language", "text", "figures"),
    [
        ("en", "5-8 million yen per year", [(5_000_000, 8_000_000, "JPY")]),
        ("en", "45 000 - 55 000 SEK per month", [(45_000, 55_000, "SEK")]),
        ("en", "52.000-61.000 € a year", [(52_000, 61_000, "EUR")]),
        ("en", "€15,50 per hour", [(15.5, 15.5, "EUR")]),
        ("en", "CHF 95'000 a year", [(95_000, 95_000, "CHF")]),
        ("en", "₹12,00,000 per annum", [(1_200_000, 1_200_000, "INR")]),
        ("en", "we pay out $5M a year", []),
        ("ja", "月給50,000~80,000バーツ", [(50_000, 80_000, "THB")]),
    ],
)
def test_other_currencies_and_number_formats(language, text, figures):
    found = locale_for(language).salaries.find_salaries(text)
    assert [(each.minimum, each.maximum, each.currency) for each in found] == figures
