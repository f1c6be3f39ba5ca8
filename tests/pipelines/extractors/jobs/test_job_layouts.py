"""Japanese postings in the layouts that sites use. Each case gives title, location and salary."""

import pytest

from tests.support.pages import records_of


def table(*rows):
    return "<table>" + "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in rows) + "</table>"


def postings(body, title="採用情報 | 株式会社みなも工業"):
    html = f"<html lang='ja'><title>{title}</title><body><nav><a href='/'>トップ</a></nav>{body}</body></html>"
    return [(job.get("title"), job.get("location"), job.get("salary")) for job in records_of(html, "job")]


SALES, CLERK = ("営業職", "仙台市", "月給25万円"), ("一般事務", "盛岡市", "月給19万円")
SALES_TERMS = table(("勤務地", "仙台市"), ("給与", "月給25万円"), ("休日", "土日"))
CLERK_TERMS = table(("勤務地", "盛岡市"), ("給与", "月給19万円"), ("休日", "土日"))

TWO_POSTINGS = {
    "headings": f"<h2>募集要項</h2><h3>営業職</h3>{SALES_TERMS}<h3>一般事務</h3>{CLERK_TERMS}",
    "headings under a label": f"<h2>募集職種</h2><h3>営業職</h3>{SALES_TERMS}<h3>一般事務</h3>{CLERK_TERMS}",
    "a generic heading between": f"<h2>営業職</h2><h3>募集要項</h3>{SALES_TERMS}<h2>一般事務</h2>"
    f"<h3>募集要項</h3>{CLERK_TERMS}",
    "headings of one level": f"<h2>営業職</h2><h2>募集要項</h2>{SALES_TERMS}<h2>一般事務</h2><h2>募集要項</h2>"
    f"{CLERK_TERMS}",
    "decorated headings": f"<h3>■ 営業職 募集要項</h3>{SALES_TERMS}<h3>【一般事務】</h3>{CLERK_TERMS}",
    "a slogan after each title": f"<h3>営業職</h3><h4>地域の未来をつくる仕事です！</h4>{SALES_TERMS}"
    f"<h3>一般事務</h3><h4>縁の下の力持ち</h4>{CLERK_TERMS}",
    "badges in headings": f"<h3><span class='badge'>正社員</span>営業職</h3>{SALES_TERMS}"
    f"<h3><span class='badge'>契約社員</span>一般事務</h3>{CLERK_TERMS}",
    "plain paragraphs": f"<p>◆営業職</p>{SALES_TERMS}<p>◆一般事務</p>{CLERK_TERMS}",
    "images": f"<p><img alt='営業職'></p>{SALES_TERMS}<p><img alt='一般事務'></p>{CLERK_TERMS}",
    "accordions": f"<details><summary>営業職</summary>{SALES_TERMS}</details>"
    f"<details><summary>一般事務</summary>{CLERK_TERMS}</details>",
    "buttons": f"<div><button>営業職<span>+</span></button><div>{SALES_TERMS}</div></div>"
    f"<div><button>一般事務<span>+</span></button><div>{CLERK_TERMS}</div></div>",
    "tabs named above all panels": "<ul><li><a href='#a'>営業職</a></li><li><a href='#b'>一般事務</a></li></ul>"
    f"<div id='a'>{SALES_TERMS}</div><div id='b'>{CLERK_TERMS}</div>",
    "tab buttons": "<div><button>営業職</button><button>一般事務</button></div>"
    f"<div><div class='panel active'>{SALES_TERMS}</div><div class='panel'>{CLERK_TERMS}</div></div>",
    "an index before the details": "<h3><a href='#a'>営業職</a></h3><p>提案する仕事です。</p><h3>"
    "<a href='#b'>一般事務</a></h3>"
    f"<h2>営業職</h2>{SALES_TERMS}<h2>一般事務</h2>{CLERK_TERMS}",
    "title rows in one table": "<table><tr><td colspan=2>営業職</td></tr><tr><td>勤務地</td><td>仙台市</td></tr>"
    "<tr><td>給　与</td><td>月給25万円</td></tr><tr><td colspan=2>一般事務</td></tr>"
    "<tr><td>勤務地</td><td>盛岡市</td></tr><tr><td>給　与</td><td>月給19万円</td></tr></table>",
    "titles spanning rows": "<table><tr><th rowspan=2>営業職</th><th>勤務地</th><td>仙台市</td></tr>"
    "<tr><th>給与</th><td>月給25万円</td></tr><tr><th rowspan=2>一般事務</th><th>勤務地</th><td>盛岡市</td></tr>"
    "<tr><th>給与</th><td>月給19万円</td></tr></table>",
    "a header row": "<table><tr><th>職種</th><th>勤務地</th><th>給与</th></tr>"
    "<tr><td>営業職</td><td>仙台市</td><td>月給25万円</td></tr>"
    "<tr><td>一般事務</td><td>盛岡市</td><td>月給19万円</td></tr></table>",
    "a header row of divs": "<div><div><div>職種</div><div>勤務地</div><div>給与</div></div>"
    "<div><div>営業職</div><div>仙台市</div><div>月給25万円</div></div>"
    "<div><div>一般事務</div><div>盛岡市</div><div>月給19万円</div></div></div>",
    "a column each": "<table><tr><th></th><th>営業職</th><th>一般事務</th></tr>"
    "<tr><th>勤務地</th><td>仙台市</td><td>盛岡市</td></tr>"
    "<tr><th>給与</th><td>月給25万円</td><td>月給19万円</td></tr></table>",
    "two tables by title": "<table><tr><th>職種</th><th>勤務地</th></tr><tr><td>営業職</td><td>仙台市</td></tr>"
    "<tr><td>一般事務</td><td>盛岡市</td></tr></table><h3>処遇</h3><table><tr><th>職種</th><th>初任給</th></tr>"
    "<tr><td>営業職</td><td>月給25万円</td></tr><tr><td>一般事務</td><td>月給19万円</td></tr></table>",
    "text with line breaks": "<p>●営業職<br>勤務地：仙台市<br>給与：月給25万円<br><br>"
    "●一般事務<br>勤務地：盛岡市<br>給与：月給19万円</p>",
    "brackets": "<p>営業職<br>【勤務地】仙台市<br>【給与】月給25万円<br>"
    "<br>一般事務<br>【勤務地】盛岡市<br>【給与】月給19万円</p>",
    "all on one line": "<ul><li>職種：営業職 勤務地：仙台市 給与：月給25万円</li>"
    "<li>職種：一般事務 勤務地：盛岡市 給与：月給19万円</li></ul>",
    "labels inside cells": "<table><tr><th>営業職</th><td>勤務地／仙台市<br>給与／月給25万円</td></tr>"
    "<tr><th>一般事務</th><td>勤務地／盛岡市<br>給与／月給19万円</td></tr></table>",
    "cards with no labels": "<div><h3>営業職</h3><p>仙台市</p><p>月給25万円</p></div>"
    "<div><h3>一般事務</h3><p>盛岡市</p><p>月給19万円</p></div>",
    "cards with a row of tags": "<div><h3>営業職</h3><div><span>📍 仙台市</span><span>正社員</span>"
    "<span>💰 月給25万円</span></div></div>"
    "<div><h3>一般事務</h3><div><span>📍 盛岡市</span><span>正社員</span><span>💰 月給19万円</span></div></div>",
    "each spanning two tables": f"<h2>営業職</h2>{table(('勤務地', '仙台市'))}<h3>働く条件</h3>"
    f"{table(('給与', '月給25万円'))}"
    f"<h2>一般事務</h2>{table(('勤務地', '盛岡市'))}<h3>働く条件</h3>{table(('給与', '月給19万円'))}",
    "a list of both first": f"<h2>募集職種</h2><ul><li>営業職</li><li>一般事務</li></ul><h2>営業職</h2>"
    f"{SALES_TERMS}<h2>一般事務</h2>{CLERK_TERMS}",
    "tags at the foot of cards": "<h2>募集職種</h2>"
    + "".join(
        f"<div><h3>{title}</h3>{'<p>たのしい仕事です。</p>' * 6}<p><span>{place}</span><span>{pay}</span></p></div>"
        for title, place, pay in (SALES, CLERK)
    ),
    "other labels in the second": f"<h3>営業職</h3>{SALES_TERMS}<h3>一般事務</h3>"
    + table(("就業場所", "盛岡市"), ("賃金", "月給19万円")),
}

ONE_POSTING = {
    "a labelled title": "<h2>一緒に働きませんか</h2>"
    + table(("募集職種", "営業職"), ("勤務地", "仙台市"), ("給与", "月給25万円")),
    "a sentence": f"<h2>採用情報</h2><p>事業拡大のため、営業職を募集しています。</p>{SALES_TERMS}",
    "a far main heading": f"<h1>営業職</h1>{'<h2>私たちの想い</h2><p>まちの暮らしを支えます。</p>' * 12}"
    f"<h2>募集要項</h2>{SALES_TERMS}",
    "duties for a title": "<h2>株式会社みなも工業</h2>"
    + table(("仕事内容", "営業職"), ("勤務地", "仙台市"), ("給与", "月給25万円")),
    "a summary and its details": f"<h1>営業職</h1><dl><dt>給与</dt><dd>月給25万円</dd><dt>勤務地</dt>"
    f"<dd>仙台市</dd></dl>"
    f"<h2>詳しい条件</h2>{SALES_TERMS}",
    "twice for two screen sizes": f"<h2>営業職</h2><div class='pc'>{SALES_TERMS}</div><div class='sp'>"
    f"{SALES_TERMS}</div>",
    "a look-alike label": "<h2>営業職</h2>"
    + table(("給与改定", "年1回"), ("勤務地", "仙台市"), ("給与", "月給25万円")),
    "a numbered notice": "<h1>職員の募集について</h1><p>1　募集職種</p><p>営業職</p><p>2　勤務場所</p><p>仙台市</p>"
    "<p>3　給与</p><p>月給25万円</p><p>4　申込方法</p><p>郵送してください。</p>",
    "a column of labels and one of values": "<table><tr><td>職種<br>勤務地<br>給与</td>"
    "<td>営業職<br>仙台市<br>月給25万円</td></tr></table>",
    "a button after the last value": "<div><h2>営業職</h2><h3>勤務地</h3><p>仙台市</p><h3>給与</h3><p>月給25万円</p>"
    "<a class='btn' href='/entry'>応募はこちら</a></div>",
    "similar jobs below": f"<h1>営業職</h1>{SALES_TERMS}<h2>この求人に似た求人</h2><h3>一般事務</h3>{CLERK_TERMS}",
    "a career path with pay": f"<h1>営業職</h1>{SALES_TERMS}<h2>ステップアップ</h2><h3>店長</h3><p>年収：520万円</p>",
    "an interview above": "<h2>先輩インタビュー</h2><h3>一般事務</h3><dl><dt>職種</dt><dd>一般事務</dd>"
    "<dt>勤務地</dt><dd>盛岡市</dd></dl>"
    f"<h2>営業職</h2>{SALES_TERMS}",
    "English ornaments": f"<p>POSITION</p><h2>営業職</h2><h2>Requirements</h2><p>募集要項</p>{SALES_TERMS}"
    "<div><h2>アクセス</h2><p>LOCATION</p></div><p>駅から5分</p>",
    "a summary in a sidebar": "<h1>営業職</h1><aside><p>勤務地：仙台市</p><p>給与：月給25万円</p></aside>"
    "<h2>休日</h2><p>土日</p>",
    "other postings in a sidebar": f"<h1>営業職</h1>{SALES_TERMS}<aside><h3>一般事務</h3>{CLERK_TERMS}</aside>",
    "a link to a map": "<h2>営業職</h2>"
    + table(("勤務地", "仙台市<br><a href='/map'>地図を見る</a>"), ("給与", "月給25万円")),
    "a workplace's name and its place": "<h2>営業職</h2>"
    + table(("勤務先", "みなも商店"), ("勤務地", "仙台市"), ("給与", "月給25万円")),
    "a heading that only says staff": "<h2>スタッフ募集</h2>"
    + table(("募集内容", "営業職"), ("勤務地", "仙台市"), ("給与", "月給25万円")),
    "a way of hiring under 職種": "<h2>営業職</h2>"
    + table(("職種", "正社員"), ("勤務地", "仙台市"), ("給与", "月給25万円")),
    "a value that reads as a label": "<h2>営業職</h2><table><tr><td>待遇</td><td>社会保険</td></tr><tr>"
    "<td>制服</td><td>貸与</td></tr>"
    "<tr><td>勤務地</td><td>仙台市</td></tr><tr><td>給与</td><td>月給25万円</td></tr></table>",
    "an English heading with a Japanese gloss": f"<h2><span>Sales</span><span>営業職</span></h2>{SALES_TERMS}",
    "words after the title": f"<h2>営業職 採用情報</h2>{SALES_TERMS}",
    "an entry form below": f"<h2>営業職</h2>{SALES_TERMS}<form><p>職種 <span>必須</span></p><select></select></form>",
    "a colleague below": f"<h2>営業職</h2>{SALES_TERMS}<h2>みなも太郎</h2>"
    + table(("職種", "一般事務"), ("入社年", "2019年")),
    "a number of openings": f"<h2>営業職　若干名</h2>{SALES_TERMS}",
    "a description under the title": table(
        ("職種", "営業職<br>新規の営業を担当"), ("勤務地", "仙台市"), ("給与", "月給25万円")
    ),
    "terms in pieces on a tour of occupations": "<h1>職種紹介</h1><h2>営業職</h2><h3>勤務地</h3><p>仙台市</p>"
    "<h3>ある一日</h3><p>朝礼から始まります。</p><h3>給与</h3><p>月給25万円</p><h3>休日</h3><p>土日</p>",
    "a closed posting beside it": f"<h2>営業職</h2>{SALES_TERMS}<h2>一般事務</h2>"
    f"<p>現在は募集しておりません。</p>{CLERK_TERMS}",
    "a visitor's empty list": f"<p>キープした求人はありません。</p><h1>営業職</h1>{SALES_TERMS}",
    "no new graduates": f"<h1>採用情報</h1><p>新卒の募集は行っておりません。</p><h2>営業職</h2>{SALES_TERMS}",
}

NO_POSTING = {
    "a search form": "<h1>求人を探す</h1><form><dl><dt>職種</dt><dd><label><input type=checkbox>営業職</label></dd>"
    "<dt>勤務地</dt><dd><label><input type=checkbox>仙台市</label></dd>"
    "<dt>給与</dt><dd><label><input type=radio>月給25万円以上</label></dd></dl></form>",
    "search links": "<h1>求人一覧</h1><dl><dt>職種</dt><dd><a href=a>営業</a><a href=b>事務</a><a href=c>技術</a></dd>"
    "<dt>勤務地</dt><dd><a href=d>宮城県</a><a href=e>岩手県</a><a href=f>秋田県</a></dd>"
    "<dt>雇用形態</dt><dd><a href=g>正社員</a><a href=h>パート</a><a href=i>派遣</a></dd></dl>",
    "an FAQ": "<h1>よくある質問</h1><h3>勤務地について</h3><p>希望を考慮します。</p><h3>給与について</h3>"
    "<p>規定によります。</p>"
    "<h3>休日について</h3><p>土日です。</p><h3>応募資格について</h3><p>学部は問いません。</p>",
    "no openings": f"<h1>採用情報</h1><p>現在、募集は行っておりません。</p>{SALES_TERMS}",
    "a staff profile": "<h1>社員インタビュー</h1><h2>営業職</h2>"
    + table(("入社", "2019年"), ("職種", "営業職"), ("勤務地", "仙台市"), ("仕事内容", "新規の提案")),
    "a profile with no word for it": "<h1>採用サイト</h1><h2>みなも太郎</h2>"
    + table(("職種", "営業職"), ("入社年", "2019年"), ("勤務地", "仙台市"), ("仕事内容", "新規の提案")),
    "a profile with a year of joining": "<h1>笑顔のために</h1>"
    + table(("職種", "営業職"), ("勤務地", "仙台市"))
    + "<p>2015年入社</p><h2>仕事内容</h2><p>提案をしています。</p><h2>休日</h2><p>釣りです。</p>",
    "a tour of occupations": "<h1>職種紹介</h1><h2>営業職</h2><h3>仕事内容</h3><p>提案します。</p>"
    "<h3>求める人物像</h3><p>明るい人</p><a href='/entry'>エントリーする</a>",
    "a contest": "<h1>写真コンテスト作品募集</h1>"
    + table(("応募資格", "市内在住の方"), ("応募締切", "11月30日"), ("応募方法", "郵送")),
    "a benefits page": "<h1>福利厚生</h1>" + table(("勤務時間", "9時から"), ("休日", "土日"), ("賞与", "年2回")),
    "a price list": "<h1>採用代行の料金</h1><h3>ライトプラン</h3><p>月額10万円</p><h3>標準プラン</h3>"
    "<p>月額30万円</p><p>給与計算も承ります。</p>",
}


@pytest.mark.parametrize("layout", TWO_POSTINGS)
def test_two_postings_keep_their_own_values(layout):
    assert postings(TWO_POSTINGS[layout]) == [SALES, CLERK]


@pytest.mark.parametrize("layout", ONE_POSTING)
def test_one_posting(layout):
    assert set(postings(ONE_POSTING[layout])) == {SALES}


@pytest.mark.parametrize("layout", NO_POSTING)
def test_pages_that_only_share_the_labels(layout):
    assert postings(NO_POSTING[layout]) == []


OWN_PAY = f"<h3>営業職</h3>{table(('給与', '月給25万円'))}<h3>一般事務</h3>{table(('給与', '月給19万円'))}"
COMMON = table(("勤務地", "仙台市"), ("休日", "土日"))


@pytest.mark.parametrize(
    "body",
    [
        f"{OWN_PAY}<h3>共通事項</h3>{COMMON}",
        f"{OWN_PAY}<h3>応募方法</h3><p>お電話ください。</p>{COMMON}",
        f"{OWN_PAY}<h2>働く環境</h2>{COMMON}",
        f"<h2>募集要項</h2>{COMMON}{OWN_PAY}",
        "<table><tr><th>職種</th><th>給与</th><th>勤務地</th></tr><tr><td>営業職</td><td>月給25万円</td>"
        "<td rowspan=2>仙台市</td></tr>"
        "<tr><td>一般事務</td><td>月給19万円</td></tr></table>",
        "<table><tr><th>職種</th><td>営業職</td><td>一般事務</td></tr><tr><th>給与</th><td>月給25万円</td>"
        "<td>月給19万円</td></tr>"
        "<tr><th>勤務地</th><td colspan=2>仙台市</td></tr></table>",
        "<table><tr><th>職種</th><th>給与</th></tr><tr><td>営業職</td><td>月給25万円</td></tr>"
        f"<tr><td>一般事務</td><td>月給19万円</td></tr></table>{COMMON}",
    ],
)
def test_one_location_serves_several_postings(body):
    assert postings(body) == [SALES, ("一般事務", "仙台市", "月給19万円")]


def test_a_posting_does_not_borrow_its_neighbours_location():
    body = f"<h3>営業職</h3>{SALES_TERMS}<h3>一般事務</h3>" + table(("給与", "月給19万円"), ("休日", "土日"))
    assert postings(body) == [SALES, ("一般事務", None, "月給19万円")]


def test_occupations_with_only_a_heading_share_the_terms():
    body = (
        f"<h2>募集職種</h2><h3>営業職</h3><p>提案します。</p><h3>一般事務</h3><p>支えます。</p><h2>募集要項</h2>"
        f"{SALES_TERMS}"
    )
    assert postings(body) == [SALES, ("一般事務", *SALES[1:])]


def test_ways_of_hiring_under_one_title():
    body = f"<h2>営業職</h2><h3>正社員</h3>{SALES_TERMS}<h3>パート</h3>" + table(
        ("勤務地", "仙台市"), ("給与", "時給1,100円")
    )
    assert postings(body) == [SALES, ("営業職", "仙台市", "時給1,100円")]


def test_a_column_for_each_way_of_hiring():
    body = (
        "<h2>営業職</h2><table><tr><th>雇用形態</th><th>正社員</th><th>パート</th></tr>"
        "<tr><th>給与</th><td>月給25万円</td><td>時給1,100円</td></tr><tr><th>勤務地</th><td colspan=2>仙台市</td></tr>"
        "<tr><th>休日</th><td colspan=2>土日</td></tr></table>"
    )
    assert postings(body) == [SALES, ("営業職", "仙台市", "時給1,100円")]


def test_an_address_is_the_location_only_where_each_posting_has_its_own():
    addresses = ["宮城県仙台市青葉区本町1-2-3", "岩手県盛岡市中央通4-5-6"]
    tables = [table(("職種", "営業職"), ("給与", "月給25万円"), ("住所", address)) for address in addresses]
    assert [location for _, location, _ in postings("".join(tables))] == addresses
    assert postings(tables[0]) == [("営業職", None, "月給25万円")]


def test_a_heading_for_one_of_several_occupations_does_not_replace_them():
    body = (
        table(("募集職種", "営業職、技術職"), ("勤務地", "仙台市"))
        + "<h3>技術職</h3><p>研修があります。</p>"
        + table(("給与", "月給25万円"))
    )
    assert postings(body) == [("営業職、技術職", *SALES[1:])]


def test_a_tour_of_occupations_with_requirements_has_postings():
    tour = "".join(f"<h3>{title}</h3>{table(('応募資格', '高卒以上'))}" for title in ("営業職", "一般事務"))
    assert postings(f"<h2>職種紹介</h2>{tour}<h2>募集要項</h2>{SALES_TERMS}") == [SALES, ("一般事務", *SALES[1:])]


def test_a_tour_of_occupations_adds_to_the_posting_of_its_title():
    tour = "<h2>職種紹介</h2><h3>営業職</h3>" + table(("求める人材", "明るい方"))
    html = f"<html lang='ja'><title>採用のご案内</title>{tour}<h2>募集要項</h2><h3>営業職</h3>{SALES_TERMS}"
    assert [(job["salary"], job["requirements"]) for job in records_of(html, "job")] == [("月給25万円", "明るい方")]


def test_a_colleagues_comment_does_not_hide_who_is_wanted():
    body = (
        f"<h3>営業職</h3>{table(('求める人材', '明るい方'))}<p>みなも太郎（2019年入社）</p><h2>募集要項</h2>"
        f"{SALES_TERMS}"
    )
    [job] = records_of(f"<html lang='ja'><title>採用のご案内</title>{body}", "job")
    assert job["requirements"] == "明るい方"


def test_branches_under_one_title():
    body = f"<h1>営業職の募集</h1><h2>仙台支店</h2>{SALES_TERMS}<h2>盛岡支店</h2>{CLERK_TERMS}"
    assert postings(body) == [SALES, ("営業職", *CLERK[1:])]


def test_titles_with_no_word_for_an_occupation():
    body = f"<h2>募集要項</h2><h3>森の案内</h3>{SALES_TERMS}<h3>星空ガイド見聞</h3>{CLERK_TERMS}"
    assert [title for title, *_ in postings(body)] == ["森の案内", "星空ガイド見聞"]


def test_a_way_of_hiring_where_no_occupation_is_named():
    body = f"<h2>新卒採用情報</h2>{SALES_TERMS}<h2>中途採用 募集要項</h2>{CLERK_TERMS}"
    assert [title for title, *_ in postings(body)] == ["新卒採用", "中途採用"]


def test_a_title_that_is_another_types_label():
    assert postings(f"<h2>店長</h2>{SALES_TERMS}") == [("店長", *SALES[1:])]


def test_a_title_only_in_the_title_element():
    assert postings(f"<h2>募集要項</h2>{SALES_TERMS}", title="営業職の求人 | 株式会社みなも工業") == [SALES]


def test_a_pay_scale_is_one_value():
    scale = (
        "<table><tr><th>学歴</th><th>初任給</th></tr><tr><td>大卒</td><td>22万円</td></tr><tr><td>高卒</td>"
        "<td>18万円</td></tr></table>"
    )
    assert postings(f"<h2>営業職</h2>{COMMON}{scale}") == [("営業職", "仙台市", "大卒 22万円 高卒 18万円")]
