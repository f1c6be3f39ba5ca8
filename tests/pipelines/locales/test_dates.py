import json
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.locales import locale_for
from pipelines.locales.date import DateContext, Period
from pipelines.page.dates import context_of
from pipelines.page.page import Page
from pipelines.text import fold

CASES = json.loads(Path(__file__).with_name("date_cases.json").read_text("utf-8"))
TODAY = date(2026, 10, 15)
quick = settings(derandomize=True, max_examples=150, deadline=None)
days = st.dates(date(1990, 1, 1), date(2035, 12, 31))


def find(language, text, today=TODAY, **context):
    return locale_for(language).dates.find_dates(fold(text), DateContext(today, **context))


def read(language, text, today=TODAY, **context):
    """Each date as `first` or `first/last`, joined by spaces."""
    found = find(language, text, today, **context)
    return " ".join(f"{dates.first}/{dates.last}" if dates.last else str(dates.first) for dates in found)


@pytest.mark.parametrize("case", CASES, ids=[case["why"] for case in CASES])
def test_hard_cases(case):
    is_english = not any(ord(character) > 0x2FFF for character in case["text"]) and case["text"][0] not in "RH"
    for language in ("ja", "en") if is_english else ("ja",):
        found = find(language, case["text"], date.fromisoformat(case["today"]))
        first, last = (found[0].first, found[0].last) if found else (None, None)
        assert (first and str(first), last and str(last)) == (case["start"], case["end"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("令和8(2026)年11月7日", "2026-11-07"),
        ("2026(令和8)年11月7日", "2026-11-07"),
        ("令和 8 年 11 月 7 日", "2026-11-07"),
        ("昭和六十四年一月七日", "1989-01-07"),
        ("二千二十六年十一月七日", "2026-11-07"),
        ("R8年11月7日", "2026-11-07"),
        ("2026.11.07 SAT", "2026-11-07"),
        ("2026 11.7 sat.", "2026-11-07"),
        ("2026. 11. 7(土)", "2026-11-07"),
        ("2026年 11/7(土)", "2026-11-07"),
        ("26.11.07", "2026-11-07"),
        ("11.7[土]-11.23[月・祝]", "2026-11-07/2026-11-23"),
        ("11月7日㈯", "2026-11-07"),
        ("11月8日日曜日", "2026-11-08"),
        ("11月3日(祝・月)", "2025-11-03"),
        ("11月7日 金沢公演", "2026-11-07"),
        ("11月7日(土)10:00～11月8日(日)17:00", "2026-11-07/2026-11-08"),
        ("11月7日(土)10:00～17:00、8日(日)10:00～16:00", "2026-11-07/2026-11-08"),
        ("10月31日(土)・11月1日(日)", "2026-10-31/2026-11-01"),
        ("10月30日～3日", "2026-10-30/2026-11-03"),
        ("11月21-23日", "2026-11-21/2026-11-23"),
        ("11月7日(土)8日(日)", "2026-11-07/2026-11-08"),
        ("2024年5月7日、6月4日", "2024-05-07 2024-06-04"),
        ("11月7日 10時～12時", "2026-11-07"),
        ("11月7日、20名", "2026-11-07"),
        ("11月7日から10日間", "2026-11-07"),
        ("2026/11/7 18:30-20:00", "2026-11-07"),
        ("締切：11/30まで", "2026-11-30"),
        ("2025年度 2月6日", "2026-02-06"),
        ("'19.7.14", "2019-07-14"),
        ("2019.Jul.14", "2019-07-14"),
        ("Jul.14.2019", "2019-07-14"),
        ("7 NOV 2026", "2026-11-07"),
        ("03-1234-5678", ""),
        ("中央1-2-3", ""),
        ("1/2カップ", ""),
        ("3.5倍", ""),
        ("192.168.1.10", ""),
        ("7日(土)", ""),
        ("2026年13月1日", ""),
    ],
)
def test_japanese_forms(text, expected):
    assert read("ja", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Saturday, November 7th, 2026", "2026-11-07"),
        ("Sat 7 Nov", "2026-11-07"),
        ("the 7th of November 2026", "2026-11-07"),
        ("7-9 November 2026", "2026-11-07/2026-11-09"),
        ("Sat 7 - Mon 9 Nov", "2026-11-07/2026-11-09"),
        ("Nov 7 & 8", "2026-11-07/2026-11-08"),
        ("November 7 through December 1, 2026", "2026-11-07/2026-12-01"),
        ("Nov 7, 2026 at 7:00 PM - Nov 8, 2026 at 1:00 AM", "2026-11-07/2026-11-08"),
        ("Nov 7 @ 6:00 pm - 8:00 pm", "2026-11-07"),
        ("Nov 7 - 8 pm", "2026-11-07"),
        ("Nov 7, 10 people", "2026-11-07"),
        ("Monday, November 3", "2025-11-03"),
        ("07-Nov-2026", "2026-11-07"),
        ("7 Nov 19:30", "2026-11-07"),
        ("Nov 7 '26", "2026-11-07"),
        ("January 9, 2019, February 6", "2019-01-09 2019-02-06"),
        ("9-18-19", "2019-09-18"),
        ("18/09/2019", "2019-09-18"),
        ("04/04/2026", "2026-04-04"),
        ("Tue 03/11/2026", "2026-11-03"),
        ("03/11/2026", ""),
        ("November 2026", ""),
        ("you may 5 times", ""),
        ("open 24/7 for 1/2 price, version 3.11.26", ""),
        ("call 312-555-0100", ""),
        ("February 30, 2026", ""),
    ],
)
def test_english_forms(text, expected):
    assert read("en", text) == expected


@pytest.mark.parametrize(
    ("language", "text", "period", "expected"),
    [
        ("ja", "7日(土)", Period(2026, 11), "2026-11-07"),
        ("ja", "07 SAT", Period(None, 11), "2026-11-07"),
        ("ja", "7日～9日", Period(2019, 5), "2019-05-07/2019-05-09"),
        ("ja", "5月7日", Period(2019), "2019-05-07"),
        ("ja", "2月6日", Period(2019, fiscal=True), "2020-02-06"),
        ("ja", "1月10日(日)", Period(2026), "2027-01-10"),
        ("ja", "定員 20", Period(2026, 11), ""),
        ("en", "Saturday 7th", Period(2026, 11), "2026-11-07"),
        ("en", "March 5", Period(2019), "2019-03-05"),
    ],
)
def test_context_supplies_what_is_left_out(language, text, period, expected):
    assert read(language, text, period=period) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("ja", "2026年11月下旬予定", Period(2026, 11)),
        ("ja", "令和8年度の行事", Period(2026, None, True)),
        ("ja", "11月の予定", Period(None, 11)),
        ("ja", "2026.11", Period(2026, 11)),
        ("ja", "2026 NOVEMBER", Period(2026, 11)),
        ("ja", "3ヶ月コース", None),
        ("en", "November 2026", Period(2026, 11)),
        ("en", "2019 Meeting Schedule", Period(2019)),
        ("en", "March", Period(None, 3)),
        ("en", "May we help?", None),
    ],
)
def test_periods(language, text, expected):
    assert locale_for(language).dates.find_period(fold(text)) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("ja", "１３：００〜１６：３０", "13:00"),
        ("ja", "午後1時半から", "13:30"),
        ("ja", "午前十時", "10:00"),
        ("ja", "開場18:00 開演19:00", "19:00"),
        ("ja", "18:00開場 19:00開演", "19:00"),
        ("ja", "19:00開演(18:00開場)", "19:00"),
        ("ja", "OPEN/START 18:00/19:00", "19:00"),
        ("ja", "25:30", "01:30"),
        ("ja", "約2時間", None),
        ("ja", "一時保育あり", None),
        ("en", "6-8 p.m.", "18:00"),
        ("en", "11-1pm", "11:00"),
        ("en", "12:30 AM", "00:30"),
        ("en", "noon", "12:00"),
        ("en", "Doors 7pm, show 8pm", "20:00"),
        ("en", "19:30", "19:30"),
        ("en", "5 amazing acts", None),
    ],
)
def test_times(language, text, expected):
    assert locale_for(language).dates.find_times(fold(text)).start == expected


def test_each_date_takes_the_time_after_it():
    assert [dates.time for dates in find("ja", "5月7日 14:00、6月4日 18:30")] == ["14:00", "18:30"]
    assert find("en", "2026-11-07T00:30:00+09:00")[0].time == "00:30"


def test_a_list_that_skips_days_keeps_them_all():
    assert [day.day for day in find("ja", "11月7日、14日、21日")[0].listed] == [7, 14, 21]


@pytest.mark.parametrize(
    ("language", "other_text", "expected"),
    [
        ("en", "Next: 25/04/2026", "2026-04-03"),
        ("en", "Next: 04/25/2026", "2026-03-04"),
        ("en", "25/04/2026 and 04/25/2026", ""),
        ("en", "1 Elm St, Dayton, OH 45402", "2026-03-04"),
        ("en-US", "1 Mill Lane, Leeds LS1 4AB", "2026-04-03"),
        ("en-GB", "", "2026-04-03"),
        ("en", "", ""),
    ],
)
def test_the_page_settles_day_and_month_order(language, other_text, expected):
    html = f"<html lang={language}><p>The meeting is on 03/04/2026 and all are welcome. {other_text}</p>"
    context = context_of(Page("http://example.test/", html, datetime(2026, 1, 1)))
    assert read("en", "03/04/2026", day_first=context.day_first) == expected


@quick
@given(days, st.integers(0, 300))
def test_written_ranges_read_back(first, length):
    last = first + timedelta(length)
    expected = f"{first}/{last}" if length else str(first)
    assert read("ja", f"{first.year}年{first.month}月{first.day}日〜{last.month}月{last.day}日") == expected
    assert read("ja", f"{first:%Y.%m.%d} - {last:%Y.%m.%d}") == expected
    assert read("en", f"{first:%B} {first.day} - {last:%b} {last.day}, {last.year}") == expected


@quick
@given(days, st.integers(-360, 360))
def test_a_weekday_finds_the_year(day, distance):
    today = day + timedelta(distance)
    assert read("ja", f"{day.month}月{day.day}日({'月火水木金土日'[day.weekday()]})", today) == str(day)
    assert read("en", f"{day:%a}, {day:%b} {day.day}", today) == str(day)


PIECES = "0 1 12 31 99 2026 年 月 日 (土) 時 分 令和 元 十 〇 二千 R / . - ~ : , ・ May Nov Sat th pm to 年度 ٣".split()


@settings(quick, max_examples=500)
@given(st.lists(st.sampled_from([*PIECES, " "]), max_size=14).map("".join), st.sampled_from(["ja", "en"]))
def test_any_text_gives_ordered_dates_inside_it(text, language):
    reader, position = locale_for(language).dates, 0
    reader.find_period(text)
    for dates in find(language, text, period=Period(None, 2), day_first=True):
        assert position <= dates.start < dates.end <= len(text)
        assert dates.last is None or dates.first < dates.last
        position = dates.end
