"""The fields beyond title and terms: derived values, the employer, schema.org data, and the notes for `explain`."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.items import KIND_FIELDS
from tests.support.pages import read_site, records_of

FILLER = "<p>わたしたちは地域の暮らしを支える道具をつくり、直し、届けています。</p>" * 12


def page(rows, heading="法人営業", title="採用情報 | 株式会社みなも工業", extra=""):
    cells = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in rows.items())
    return f"<html lang='ja'><title>{title}</title><body><h1>{heading}</h1><table>{cells}</table>{extra}</body></html>"


def declared(**properties):
    return f"<script type='application/ld+json'>{json.dumps({'@type': 'JobPosting', **properties})}</script>"


TERMS = {"勤務地": "宮城県仙台市", "給与": "月給25万円～32万円", "休日": "土日"}


def test_every_field():
    rows = TERMS | {"雇用形態": "正社員", "応募資格": "普通免許", "募集期間": "2026年10月1日～11月30日"}
    assert records_of(page(rows), "job") == [
        {
            "title": "法人営業",
            "employer": "株式会社みなも工業",
            "location": "宮城県仙台市",
            "regions": ["宮城県"],
            "requirements": "普通免許",
            "salary": "月給25万円～32万円",
            "salary_min": 250000,
            "salary_max": 320000,
            "salary_period": "month",
            "currency": "JPY",
            "employment_type": "正社員",
            "deadline": "2026-11-30",
            "category": "sales",
        }
    ]


def test_a_period_with_no_end_is_no_deadline():
    [job] = records_of(page(TERMS | {"募集期間": "2026年10月1日～"}), "job")
    assert "deadline" not in job


def test_a_compound_label_gives_each_field_its_part():
    [job] = records_of(page({"雇用形態／賃金": "パート<br>時給1,100円", "勤務地": "仙台市"}), "job")
    assert (job["employment_type"], job["salary"]) == ("パート", "時給1,100円")


def test_the_label_can_name_the_period():
    [job] = records_of(page({"時給": "4,500円", "勤務地": "仙台市", "休日": "土日"}), "job")
    assert (job["salary"], job["salary_period"]) == ("4,500円", "hour")


@pytest.mark.parametrize(
    ("title", "category"),
    [
        ("営業事務", "clerical"),
        ("技術営業", "sales"),
        ("セールスエンジニア", "technical"),
        ("正看護師（日勤）", "professional"),
        ("商品企画", "planning"),
        ("スタッフ（経理）", "clerical"),
        ("配送ドライバー", "other"),
    ],
)
def test_categories(title, category):
    assert [job["category"] for job in records_of(page(TERMS, heading=title), "job")] == [category]


def test_a_vague_title_takes_its_category_from_the_duties():
    [job] = records_of(page(TERMS | {"仕事内容": "金型の設計"}, heading="総合職"), "job")
    assert (job["title"], job["category"]) == ("総合職", "technical")


ABOUT = (
    "<html lang='ja'><title>会社概要</title><body><table><tr><th>本社</th><td>岩手県盛岡市中央通1-2-3</td></tr>"
    "<tr><th>みなも第二工場</th><td>秋田県秋田市山王4-5-6</td></tr></table><p>わたしたちについて</p></body></html>"
)


@pytest.mark.parametrize(
    ("location", "regions"),
    [("本社", ["岩手県"]), ("本社、みなも第二工場", ["岩手県", "秋田県"]), ("東京都、大阪府", ["東京都", "大阪府"])],
)
def test_offices_are_resolved_through_other_pages(location, regions):
    [job] = records_of({"/job": page(TERMS | {"勤務地": location}), "/company": ABOUT}, "job")
    assert (job["location"], job["regions"]) == (location, regions)


BOARD = "法人営業の求人 | 求人サイトの株式会社しごと舎"


def test_a_boards_own_name_and_address_are_not_the_employers():
    [job] = records_of({"/job": page(TERMS | {"勤務地": "本社"}, title=BOARD), "/company": ABOUT}, "job")
    assert not job.keys() & {"employer", "regions"}


def test_a_board_gives_the_employer_that_the_posting_names():
    [job] = records_of(page({"会社名": "株式会社こだま"} | TERMS, title=BOARD), "job")
    assert job["employer"] == "株式会社こだま"


def test_an_agency_that_declares_itself_is_not_the_employer():
    extra = declared(title="法人営業", hiringOrganization={"name": "株式会社しごと舎"}) + "<p>© 株式会社しごと舎</p>"
    [job] = records_of(page(TERMS, title=BOARD, extra=extra), "job")
    assert "employer" not in job


def test_a_site_with_many_employers_is_a_board():
    pages = {f"/{name}": page({"会社名": f"株式会社{name}"} | TERMS) for name in ("こだま", "ひびき", "かなで")}
    jobs = records_of(pages | {"/unnamed": page(TERMS)}, "job")
    assert [job.get("employer") for job in jobs] == ["株式会社こだま", "株式会社ひびき", "株式会社かなで", None]


def test_the_page_wins_over_its_data_and_the_data_fills_gaps():
    data = declared(
        title="法人営業",
        validThrough="2026-12-24T00:00",
        jobLocation={"address": {"addressRegion": "沖縄県", "addressLocality": "那覇市"}},
        baseSalary={"currency": "JPY", "value": {"value": 9, "unitText": "YEAR"}},
    )
    [job] = records_of(page(TERMS, extra=data + FILLER), "job")
    assert (job["location"], job["salary_min"], job["deadline"]) == ("宮城県仙台市", 250000, "2026-12-24")


def test_data_that_the_page_does_not_show_is_rejected():
    [reading] = read_site({"/": f"<html lang='ja'><body>{declared(title='法人営業')}{FILLER}</body></html>"}).values()
    assert reading.observations == []
    assert any(note.section == "rejected" for note in reading.surveys["job"].explain({}))


def test_data_alone_in_a_language_with_no_locale():
    data = declared(
        title="Bäckerin",
        hiringOrganization={"@type": "Organization", "name": "Brotzeit GmbH"},
        jobLocation={"address": {"addressLocality": "Kassel"}},
        baseSalary={"currency": "EUR", "value": {"minValue": "15.5", "maxValue": 18, "unitText": "HOUR"}},
    )
    text = "Wir suchen eine Verstärkung für die Backstube und freuen uns auf Ihre Bewerbung, die wir gerne lesen. " * 5
    assert records_of(f"<html lang='de'><body>{data}<p>{text}</p></body></html>", "job") == [
        {
            "title": "Bäckerin",
            "employer": "Brotzeit GmbH",
            "location": "Kassel",
            "salary_min": 15.5,
            "salary_max": 18,
            "salary_period": "hour",
            "currency": "EUR",
        }
    ]


@pytest.mark.parametrize("junk", [None, 7, [], {"value": "NaN"}, {"value": [{"minValue": {}}]}, [[]], {"address": 5}])
def test_malformed_data_is_no_fault(junk):
    data = declared(title="法人営業", baseSalary=junk, jobLocation=junk, hiringOrganization=junk, validThrough=junk)
    assert [job["title"] for job in records_of(page(TERMS, extra=data), "job")] == ["法人営業"]


def test_a_list_entry_carries_its_link():
    rows = "".join(
        f"<tr><td><a href='jobs/{n}.html#top'>{title}</a></td><td>仙台市</td><td>月給2{n}万円</td></tr>"
        for n, title in enumerate(["営業職", "一般事務"])
    )
    html = f"<title>採用のご案内</title><table><tr><th>職種</th><th>勤務地</th><th>給与</th></tr>{rows}</table>"
    links = [found.link for found in read_site({"/": html})["/"].observations]
    assert links == ["http://site.example/jobs/0.html", "http://site.example/jobs/1.html"]


def test_explain_names_the_labels_the_path_and_what_was_rejected():
    extra = "<h2>類似の求人</h2><h3>一般事務</h3><p>給与：月給19万円</p>"
    reading = read_site({"/": page(TERMS, extra=extra)})["/"]
    notes = list(reading.surveys["job"].explain(reading.advice["job"]))
    assert ("labels", "法人営業", "location from 勤務地") in notes
    winner, loser, *_ = (note for note in notes if note.section == "paths")
    assert winner.subject == "法人営業"
    assert "occupation +" in winner.detail
    assert loser.detail.startswith("lost to 法人営業")
    assert [note.subject for note in notes if note.section == "rejected"] == ["給与：月給19万円"]
    assert reading.rejected["job: among similar or recommended postings"] == 1


PIECES = [
    *(f"<{end}{tag}>" for tag in "table tr td th dl dt dd div p h1 h3 b span li aside".split() for end in ("", "/")),
    *("<br>", "<td rowspan=3>", "<th colspan=2>", "<a href='http://['>", "：", "【", "】", "※", "／", " ", "İ"),
    *(f"<p>{text}</p>" for text in ("営業職", "月給25万円", "類似の求人", "募集しておりません", "💰")),
    *("職種", "給与", "時給", "勤務地", "応募資格", "締切", "住所", "営業職", "募集", "仙台市", "1,100円", "11月3日"),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=50).map("".join))
def test_any_markup_gives_only_a_jobs_fields(body):
    html = f"<html lang='ja'><title>採用情報</title><body><p>雇用形態についてのご案内です</p>{body}"
    for job in records_of(html, "job"):
        assert job.keys() <= set(KIND_FIELDS["job"])
        assert job["category"]
