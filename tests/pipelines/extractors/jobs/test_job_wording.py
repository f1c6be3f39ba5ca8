"""Postings whose labels are unlisted or missing, and the edges of their values."""

import pytest

from tests.support.pages import records_of


def table(*rows):
    return "<table>" + "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in rows) + "</table>"


def read(body, *fields, title="採用情報 | 株式会社みなも工業", language="ja"):
    html = f"<html lang='{language}'><title>{title}</title><body><nav><a href='/'>TOP</a></nav>{body}</body></html>"
    found = [tuple(job.get(field) for field in fields) for job in records_of(html, "job")]
    return found if len(fields) > 1 else [values[0] for values in found]


PAY, PLACE, REST = ("給与", "月給25万円"), ("勤務地", "仙台市"), ("休日", "土日")
SALES = "<h2>営業職</h2>"


@pytest.mark.parametrize(
    ("row", "field", "expected"),
    [
        (("入社時に要る資格", "普通免許"), "requirements", "普通免許"),
        (("必須のスキルや経験", "普通免許"), "requirements", "普通免許"),
        (("取得できる資格", "普通免許"), "requirements", None),
        (("あると望ましい経験", "接客"), "requirements", None),
        (("学歴", "高卒以上"), "requirements", "高卒以上"),
        (("入社直後の勤務地", "仙台市"), "location", "仙台市"),
        (("配属先", "石巻支店"), "location", "石巻支店"),
        (("配属先", "第二営業部"), "location", None),
    ],
)
def test_a_row_with_an_unlisted_or_a_loose_label(row, field, expected):
    assert read(SALES + table(PAY, row, REST), field) == [expected]


def test_a_value_that_ends_as_a_label_does_is_no_label():
    body = f"{SALES}<p>応募資格</p><p>大型の免許</p><p>三年の営業経験</p><p>給与</p><p>月給25万円</p>"
    assert read(body, "requirements") == ["大型の免許 三年の営業経験"]


def test_each_row_of_a_list_has_its_own_shop():
    rows = [("店舗", "職種", "給与"), ("港店", "販売員", "時給990円"), ("駅前店", "調理師", "時給1,200円")]
    body = "<table>" + "".join("<tr><td>" + "</td><td>".join(row) + "</td></tr>" for row in rows) + "</table>"
    assert read(body, "location", "title", "salary") == rows[1:]


def test_a_card_says_who_may_apply_without_a_label():
    body = (
        "<div><h3>大工</h3><p>家を建てます。</p><p>月給25万円</p><p>✅ 要普通免許</p></div>"
        "<div><h3>受付</h3><p>時給1,100円</p><p>土日に勤務できる方</p></div>"
    )
    assert read(body, "title", "requirements") == [("大工", "要普通免許"), ("受付", "土日に勤務できる方")]


@pytest.mark.parametrize(
    ("terms", "salary"),
    [
        (table(("待遇", "当社規定による")), "当社規定による"),
        (table(("待遇", "交通費は当社規定による")), None),
        ("<h3>賃金・手当</h3>" + table(("賃金形態", "月給"), ("基本給", "18万円"), ("昇給", "年1回")), "18万円"),
        ("<p>4 給与</p><p>大卒 21万円</p><p>5 申込の手順</p><p>書類を出します</p>", "大卒 21万円"),
        ("<p>【給与】<br>月給25万円<br>まずはお気軽にどうぞ</p>", "月給25万円"),
        ("<p class='k'>給与</p><p>月給25万円<br>賞与：年2回</p>", "月給25万円 賞与：年2回"),
        ("<p>■給与</p><p>月給25万円<br>■賞与：年2回</p>", "月給25万円"),
        ("<p>時給：990円<br>雇用形態：パート</p>", "990円"),
        ("<p>給与及び手当　月給25万円</p>", "月給25万円"),
    ],
)
def test_where_a_salary_starts_and_ends(terms, salary):
    assert read(SALES + table(PLACE, REST, ("応募資格", "不問")) + terms, "salary") == [salary]


def test_an_empty_field_of_a_search_form_takes_no_value():
    form = "<form><dl><dt>給与</dt><dd><select><option>20万円以上</select></dd></dl></form><p>みなも物流</p>"
    assert read(form + SALES + table(PLACE, REST, ("応募資格", "不問")), "title", "salary") == [("営業職", None)]


def test_an_english_ornament_in_a_heading_is_no_label():
    body = "<h1><span>Requirements</span>募集要項</h1>" + table(("職種", "営業職"), PAY, PLACE)
    assert read(body, "title", "requirements") == [("営業職", None)]


def test_what_a_page_says_before_a_posting_yields_to_its_own_table():
    body = "<h2>求めるスキル</h2><p>やる気です。</p>" + SALES + table(PAY, ("応募資格", "普通免許"))
    assert read(body, "requirements") == ["普通免許"]


@pytest.mark.parametrize(
    "body",
    [
        "<h3>営業職</h3><p>【必須】普通免許</p><h3>一般事務</h3><p>【必須】簿記</p><h2>待遇</h2>" + table(PAY, PLACE),
        "<p><b>営業職</b> 2名</p><p><b>一般事務</b> 1名</p><p>給与：月給25万円<br>勤務地：仙台市<br>休日：土日</p>",
        "<p>●営業職<br>給与：月給25万円</p><p>●一般事務<br>給与：月給25万円</p><p>勤務地：仙台市</p>",
    ],
)
def test_terms_at_the_end_serve_every_posting(body):
    expected = [("営業職", "月給25万円", "仙台市"), ("一般事務", "月給25万円", "仙台市")]
    assert read(body, "title", "salary", "location") == expected


def test_a_row_of_the_last_table_is_its_own():
    body = SALES + table(PLACE, REST) + "<h2>一般事務</h2>" + table(PLACE, REST, PAY)
    assert read(body, "salary") == [None, "月給25万円"]


def test_two_ways_of_hiring_for_one_occupation():
    body = (
        "<h2>看護師</h2><p>応募資格：正看護師</p><h3>正社員</h3><p>給与：月給25万円<br>休日：土日</p>"
        "<h3>パート</h3><p>給与：時給1,800円<br>休日：応相談</p>"
    )
    assert read(body, "requirements", "salary") == [("正看護師", "月給25万円"), ("正看護師", "時給1,800円")]


@pytest.mark.parametrize(
    "lead", ["<p>一緒に働いてくれる造園スタッフを募集しています。</p>", "<h2>造園スタッフさん募集！</h2>"]
)
def test_a_title_is_the_occupation_alone(lead):
    assert read(lead + table(PAY, PLACE), "title") == ["造園スタッフ"]


def test_a_company_named_for_its_trade_is_no_title():
    body = table(("募集内容", "塗装工"), PAY, PLACE)
    assert read(body, "title", "employer", title="採用情報 | 有限会社みなも塗装") == [("塗装工", "有限会社みなも塗装")]


def test_a_tour_of_the_work_may_have_the_terms_too():
    body = "<h1>仕事紹介・募集要項</h1><h2>施工管理</h2><p>【給与】応相談</p><p>【勤務地】仙台市</p><p>【休日】日曜</p>"
    assert read(body, "title", title="仕事紹介・募集要項") == ["施工管理"]


def test_a_lesser_heading_that_only_says_hiring_makes_a_recruiting_page():
    body = "<h1>みなも食堂</h1><h2>スタッフ募集</h2><h3>調理師</h3><p>月給25万円</p>"
    assert read(body, "title", "salary", title="みなも食堂") == [("調理師", "月給25万円")]


def test_join_our_team_is_no_staff_page():
    body = "<h1>Join Our Team</h1><h2>Office Manager</h2><p>Location: Boise, ID</p><p>Job type: Full-time</p>"
    assert read(body, "title", title="Careers", language="en") == ["Office Manager"]


def test_a_call_for_students_is_no_posting():
    body = table(("応募資格", "高卒"), ("募集学科", "看護学科")) + "<h2>進路</h2>" + table(("主な職種", "看護師"))
    assert read(f"<h1>学生募集要項</h1>{body}", "title", title="募集要項") == []
