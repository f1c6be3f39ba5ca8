"""`tadoru.extract` and `tadoru.records`. test_install.py imports them by their installed name."""

from datetime import UTC, datetime

import pytest
from scrapy.http import HtmlResponse

from crawler import tadoru
from tests.support.layouts import LISTS, table_rows
from tests.support.operator import read_rows

URL = "http://shop.example/"
PLACES = LISTS[0].pages(table_rows).popitem()[1]


def undated(rows):
    return sorted(
        ({**row, "first_seen": None, "last_seen": None, "change": None} for row in rows), key=lambda row: row["id"]
    )


def test_a_page_gives_the_records_of_a_crawl_and_the_store_gives_them_back(operator):
    pages = {f"{each.language}-{each.kind}.example": each.pages(table_rows).popitem()[1] for each in LISTS}
    pages["ja-place.example"] += "<h2>本店</h2><p>つばめ文具 一番町店<br>仙台市青葉区一番町1-91-1</p>"
    for host, html in pages.items():
        (operator.folder / "pages" / host).mkdir(parents=True)
        (operator.folder / "pages" / host / "list.html").write_text(html)
    operator.run(*operator.crawl_words(spider="saved", source="pages", keep="all"))
    crawled = read_rows(operator.folder / "feed.jsonl")

    found = [
        each for host, html in pages.items() for each in tadoru.extract(html, f"http://{host}/list.html", keep="all")
    ]
    assert {each.kind for each in found} == {"place", "job", "event", "giveaway"}
    assert undated(found) == undated(crawled)

    database = f"sqlite:///{operator.folder}/tadoru.db"
    assert undated(tadoru.records(database, all=True)) == undated(crawled)
    [job] = tadoru.records(database, kind=["job"], region="東京都", min_confidence=0, since=datetime(2020, 1, 1))
    assert (type(job), job.title, job.salary_min) == (tadoru.Job, "法人営業", 230000)
    with pytest.raises(TypeError, match="no filter 'kinds'"):
        tadoru.records(database, kinds="job")
    with pytest.raises(tadoru.TadoruError, match="not a prefecture"):
        tadoru.records(database, region="Atlantis")


def test_bytes_and_a_response_give_what_text_does():
    body = PLACES.encode("cp932", "ignore")
    expected = undated(tadoru.extract(PLACES, URL))
    assert len(expected) == 3
    assert undated(tadoru.extract(body, URL)) == undated(tadoru.extract(HtmlResponse(URL, body=body))) == expected


def test_the_day_of_capture_settles_a_missing_year():
    html = "<h1>第12回 あおば音楽祭</h1><dl><dt>開催日時<dd>11月3日 14:00<dt>会場<dd>あおば市民ホール</dl>"
    [event] = tadoru.extract(html, URL, captured=datetime(2019, 10, 1, tzinfo=UTC))
    assert (event.start, event.status) == ("2019-11-03", "expired")


def test_what_is_missing_is_named(tmp_path):
    assert tadoru.extract("", URL) == []
    with pytest.raises(TypeError, match="needs the page's url"):
        tadoru.extract(PLACES)
    with pytest.raises(tadoru.TadoruError, match="there is no store"):
        tadoru.records(f"sqlite:///{tmp_path}/none.db")
    assert not any(tmp_path.iterdir())
