from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.page.dates import dates_of
from tests.support.pages import make_page

JAPANESE = "<title>町の催しの案内の頁</title>"


def found(html, path="/"):
    return dates_of(make_page(html, path, datetime(2026, 12, 20, tzinfo=UTC)))


def firsts(html, path="/"):
    return [each.dates.first.isoformat() for each in found(html, path)]


def rows(*days):
    return "<ul>" + "".join(f"<li>{day} 朝の市</li>" for day in days) + "</ul>"


@pytest.mark.parametrize(
    ("html", "path", "days"),
    [
        ("<p>1月10日の朝市</p>", "/", ["2027-01-10"]),
        ("<h2>2024年の催し</h2><p>1月10日の朝市</p>", "/", ["2024-01-10"]),
        ("<h1>春の市2023</h1><p>4月9日</p>", "/", ["2023-04-09"]),
        ("<h1>写真展「港の1970年」</h1><p>1月10日</p>", "/", ["2027-01-10"]),
        ("<p>4月9日の朝市</p>", "/2022/market.html", ["2022-04-09"]),
        ("<p>4月9日の朝市</p>", "/blog/2021/03/market", ["2021-04-09"]),
        ("<p>2019.03.01</p><p>4月9日の朝市</p>", "/", ["2019-03-01", "2019-04-09"]),
        ("<h2>2027年1月</h2><table><tr><th>4<br>月<td>10日（土）<td>朝市</table>", "/", ["2027-04-10"]),
        ("<h2>2027年1月</h2><table><tr><th>4<br>月<td>朝市</table>", "/", ["2027-01-04"]),
        ("<p>1月10日（金）の朝市</p>", "/", ["2025-01-10"]),
        ("<p>この催しは終了しました。</p><p>2月14日</p>", "/", ["2026-02-14"]),
        (rows("10月3日", "1月9日", "5月8日", "8月7日"), "/", ["2026-10-03", "2027-01-09", "2027-05-08", "2027-08-07"]),
        ("<h2>過去の催し</h2>" + rows("9月5日", "5月2日", "1月10日"), "/", ["2026-09-05", "2026-05-02", "2026-01-10"]),
    ],
)
def test_the_year_comes_from_the_page_before_it_is_guessed(html, path, days):
    assert firsts(JAPANESE + html, path) == days


FILLER = "<p>どなたでもどうぞ</p>" * 6


@pytest.mark.parametrize(
    ("html", "day"),
    [
        ("<h2>８月２４日（木）の夕涼み会のお知らせ</h2><p>2006-08-08</p>", "2006-08-24"),
        (f"<h2>3月2日の朝市</h2><p>2011.02.14</p>{FILLER}<p>2026.12.01</p>", "2011-03-02"),
        (f"<h2>3月2日の朝市</h2>{FILLER}<dl><dt>掲載日<dd>令和8年2月10日</dl>", "2026-03-02"),
        (f"<h2>3月2日の朝市</h2>{FILLER}<p>2015/01/20</p><p>2016/02/10</p>", "2016-03-02"),
        (f"<h2>3月2日の朝市</h2>{FILLER}<p>2026/03/20</p><p>2026/05/10</p>", "2027-03-02"),
        (f"<h2>3月2日（火）の朝市</h2>{FILLER}<p>最終更新 2018年2月10日</p>", "2027-03-02"),
        ("<h2>3月2日の朝市</h2><dl><dt>設立<dd>1985年4月1日</dl>", "2027-03-02"),
        ("<h2>８月２４日（木）の夕涼み会</h2>", "2023-08-24"),
        ("<h2>３月２日（木）の朝市</h2>", "2023-03-02"),
    ],
)
def test_an_old_page_does_not_come_back_as_a_day_to_come(html, day):
    assert firsts(JAPANESE + html)[0] == day


def test_a_list_runs_on_from_a_posting_date_at_the_foot_of_its_page():
    html = JAPANESE + rows("4月12日", "7月5日", "10月4日", "1月9日") + FILLER + "<p>更新日：2026年4月1日</p>"
    assert firsts(html)[:4] == ["2026-04-12", "2026-07-05", "2026-10-04", "2027-01-09"]


def test_a_date_may_be_split_over_elements():
    assert firsts(f"{JAPANESE}<div><p>2027</p><p>3</p><p>14</p><p>SUN</p></div><p>春の市</p>") == ["2027-03-14"]


def test_two_split_dates_in_one_box_are_a_range():
    days = "<div><p>3</p><p>12</p><p>FRI</p></div><div><p>3</p><p>14</p><p>SUN</p></div>"
    (both,) = found(f"{JAPANESE}<div>{days}</div><p>春の市</p>")
    assert (str(both.dates.first), str(both.dates.last)) == ("2027-03-12", "2027-03-14")


def test_a_cell_of_a_months_grid_is_a_day():
    week = "<td></td><td>1</td><td>2<p>春の市</p></td><td>3</td><td>4</td><td>5</td><td>6</td>"
    assert firsts(f"{JAPANESE}<h2>2027年3月</h2><table><tr>{week}</tr></table>") == ["2027-03-02"]


@pytest.mark.parametrize(
    "html",
    [
        "<p>催し：<s>2027年5月1日</s>～2027年5月29日</p>",
        "<p>2027年5月1日から5月29日に変更しました</p>",
        "<p>変更後：2027年5月29日（変更前：5月1日）です</p>",
        "<p>May 1, 2027 has been rescheduled to May 29, 2027</p>",
        "<p>It is on May 29, 2027 (originally May 1)</p>",
    ],
)
def test_a_changed_date_gives_way_to_the_new_one(html):
    assert [(str(each.dates.first), each.dates.last, each.is_new) for each in found(html)] == [
        ("2027-05-29", None, True)
    ]


@pytest.mark.parametrize(
    ("text", "first", "rule"),
    [
        ("毎週土・日曜日の朝", "2026-12-20", "FREQ=WEEKLY;BYDAY=SA,SU"),
        ("毎週火曜～木曜の朝", "2026-12-22", "FREQ=WEEKLY;BYDAY=TU,WE,TH"),
        ("毎月最終金曜の夜", "2026-12-25", "FREQ=MONTHLY;BYDAY=-1FR"),
        ("毎月8日の朝", "2027-01-08", "FREQ=MONTHLY;BYMONTHDAY=8"),
        ("毎年8月第1土曜日の夜", "2027-08-07", "FREQ=YEARLY;BYMONTH=8;BYDAY=1SA"),
        ("2027年4月1日～6月30日の毎週水曜", "2027-04-07", "FREQ=WEEKLY;BYDAY=WE;UNTIL=20270630"),
        ("2027年4月1日～6月30日（毎週月曜はお休み）", "2027-04-01", None),
        ("Every Tuesday and Thursday", "2026-12-22", "FREQ=WEEKLY;BYDAY=TU,TH"),
        ("2nd and 4th Wednesdays", "2026-12-23", "FREQ=MONTHLY;BYDAY=2WE,4WE"),
    ],
)
def test_a_rule_starts_on_its_next_day(text, first, rule):
    assert [(str(each.dates.first), each.dates.recurrence) for each in found(f"<p>{text}</p>")] == [(first, rule)]


@pytest.mark.parametrize(
    "text", ["毎週水曜は定休日です", "Closed on Mondays", "It was last Friday", "every other Sunday"]
)
def test_not_every_weekday_is_a_rule(text):
    assert found(f"<p>{text}</p>") == []


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("5月1日の午後1時～3時半", ("13:00", "15:30")),
        ("5月1日の開場13:00 開演13:30 終演15:00", ("13:30", "15:00")),
        ("5月1日の14:00開演（13:30開場）", ("14:00", None)),
        ("May 1, between 7 and 8:30pm", ("19:00", "20:30")),
        ("May 1, 10am-noon", ("10:00", "12:00")),
        ("May 1, 18:00-20:00", ("18:00", "20:00")),
    ],
)
def test_start_and_end_times(text, times):
    assert [(each.dates.time, each.dates.end_time) for each in found(f"<p>{text}</p>")] == [times]


PIECES = "2028年 2月 29日 31 2/29 (土) ～ ・ → 毎週 毎月 毎年2月 第5 土曜".split()
PIECES += "に変更 10:00 終了しました 祭2027 Feb every Friday".split()
MARKUP = ["<p>", "<br>", "<s>", "</s>", "<h2>", "</h2>", "<li>", "<dt>日時<dd>", " "]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(["", JAPANESE + "<p>町の催しの案内の頁</p>"]),
    st.lists(st.sampled_from(PIECES + MARKUP), max_size=25),
)
def test_any_page_gives_ordered_days_inside_their_lines(opening, pieces):
    for each in found(opening + "".join(pieces)):
        assert 0 <= each.span.start < each.span.end <= len(each.span.line.text)
        assert not each.dates or all(last is None or first < last for first, last in each.dates.stretches())
