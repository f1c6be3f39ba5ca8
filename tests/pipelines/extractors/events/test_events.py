import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.locales import LANGUAGES, locale_for
from tests.support.pages import read_site, records_of


def declare(**properties):
    return f'<script type="application/ld+json">{json.dumps({"@type": "MusicEvent", **properties})}</script>'


def reading_of(html, path="/"):
    return read_site({path: html})[path]


def test_every_field_is_filled():
    html = """<h1>秋の古本まつり</h1><dl><dt>会期<dd>令和8年11月7日(土)～8日(日)<dt>時間<dd>開場9:30 開始10:00
        <dt>会場<dd>けやき広場（宮城県仙台市青葉区一番町1-2-3）</dl>"""
    assert records_of(html, "event") == [
        {
            "name": "秋の古本まつり",
            "start": "2026-11-07",
            "end": "2026-11-08",
            "start_time": "10:00",
            "venue": "けやき広場",
            "address": "宮城県仙台市青葉区一番町1-2-3",
            "region": "宮城県",
            "month": "2026-11",
        }
    ]


def test_an_english_address_over_several_lines():
    html = """<h1>Harvest Supper</h1><h3>Start date</h3><p>November 7, 2026</p><h3>End date</h3><p>November 9, 2026</p>
        <h3>Time</h3><p>6:30 pm</p><h3>Venue</h3><p>Grange Hall<br>12 Elm Street<br>Dayton, OH 45402</p>"""
    (event,) = records_of(html, "event")
    assert (event["end"], event["start_time"], event["venue"]) == ("2026-11-09", "18:30", "Grange Hall")
    assert (event["address"], event["region"]) == ("12 Elm Street, Dayton, OH", "OH")


def test_a_month_with_no_day_is_kept():
    (event,) = records_of("<h1>みなと映画祭</h1><p>開催日：2027年2月下旬</p><p>会場：みなと劇場</p>", "event")
    assert event["month"] == "2027-02"
    assert "start" not in event


@pytest.mark.parametrize(
    ("head", "path", "start"),
    [
        ("", "/", "2026-11-07"),
        ('<meta property="article:published_time" content="2019-10-20T10:00:00+09:00">', "/", "2019-11-07"),
        ("", "/2021/10/post.html", "2021-11-07"),
        ("<title>2022年の催し</title>", "/", "2022-11-07"),
    ],
)
def test_the_page_dates_a_day_with_no_year(head, path, start):
    html = f"{head}<h1>みなとの映画祭</h1><p>日時：11月7日</p><p>会場：みなと劇場</p>"
    assert records_of({path: html}, "event")[0]["start"] == start


def test_list_entries_lead_to_their_pages():
    html = """<h1>イベントの予定</h1><ul><li>11月7日(土) <a href="a.html">菊花展</a>
        <li>11月8日(日) <a href="/b/">囲碁大会</a></ul>"""
    links = [found.link for found in reading_of(html, "/events/").observations]
    assert links == ["http://site.example/events/a.html", "http://site.example/b/"]


def test_declared_data_completes_the_event_and_the_page_keeps_its_time():
    place = {"name": "ひばりホール", "address": {"addressRegion": "宮城県", "streetAddress": "仙台市青葉区一番町1-2-3"}}
    data = declare(name="秋の音楽会", startDate="2026-11-07T09:00:00Z", location=place)
    (event,) = records_of(f"{data}<h1>秋の音楽会</h1><p>日時：2026年11月7日(土) 18:00</p>", "event")
    assert (event["start_time"], event["venue"], event["region"]) == ("18:00", "ひばりホール", "宮城県")
    assert event["address"] == "宮城県仙台市青葉区一番町1-2-3"


def test_declared_data_that_the_page_denies_is_dropped_and_counted():
    data = declare(name="秋の音楽会", startDate="2025-11-08")
    reading = reading_of(f"{data}<h1>秋の音楽会</h1><p>日時：2026年11月7日(土)</p>")
    assert [found.fields["start"] for found in reading.observations] == ["2026-11-07"]
    assert reading.rejected["schema.org data that the page does not bear out"] == 1


def test_declared_data_may_cover_only_some_events():
    rows = "<li>11月7日(土) 菊花展<li>11月8日(日) 囲碁大会"
    html = f"{declare(name='菊花展', startDate='2026-11-07')}<h1>イベントの予定</h1><ul>{rows}</ul>"
    assert [event["name"] for event in records_of(html, "event")] == ["菊花展", "囲碁大会"]


def test_declared_data_settles_a_day_that_the_page_leaves_open():
    data = declare(name="Harvest Supper", startDate="2026-11-03")
    html = f"{data}<h1>Harvest Supper</h1><p>When: 03/11/2026</p><p>All are welcome at the event.</p>"
    assert [event["start"] for event in records_of(html, "event")] == ["2026-11-03"]


def test_a_language_with_no_locale_gives_its_declared_events():
    place = {"name": "Alte Mühle", "address": {"streetAddress": "Mühlweg 3", "addressLocality": "Görlitz"}}
    data = declare(name="Herbstkonzert", startDate="2026-11-07T19:30+01:00", endDate="2026-11-08T01:00", location=place)
    html = f"<html lang=de>{data}<p>Wir laden Sie herzlich ein, und der Eintritt ist für alle Gäste frei.</p>"
    assert records_of(html, "event") == [
        {
            "name": "Herbstkonzert",
            "start": "2026-11-07",
            "start_time": "19:30",
            "venue": "Alte Mühle",
            "address": "Mühlweg 3, Görlitz",
            "month": "2026-11",
        }
    ]


def test_explain_gives_winners_losers_and_rejections():
    html = (
        "<h1>みなと会館</h1><h2>秋の音楽会</h2><p>日時：11月7日(土)</p><p>会場：大ホール</p><p>申込締切：10月30日</p>"
    )
    reading = reading_of(html)
    notes = {(note.section, note.subject): note.detail for note in reading.surveys["event"].explain({})}
    assert notes["dates", "11月7日(土)"].startswith("2026-11-07")
    assert notes["paths", "秋の音楽会"].startswith("won as the name")
    assert notes["paths", "みなと会館"].startswith("lost as the name")
    assert ("labels", "大ホール") in notes
    assert notes["rejected", "10月30日"].startswith("a deadline")
    assert reading.rejected["a deadline, sale or posting date"] == 1


def test_a_page_with_only_a_menu_link_and_a_posting_date_is_not_walked():
    html = "<title>新しい棚</title><a href=e>イベント</a><h1>新しい棚</h1><p>2026年10月1日\n</p><p>棚を作りました。</p>"
    assert "lines" not in vars(reading_of(html).scene.page)


@pytest.mark.parametrize("subject", ["events", "whereabouts"])
def test_every_locale_has_the_same_words(subject):
    assert len({frozenset(locale_for(language).words(subject)) for language in LANGUAGES}) == 1


PIECES = [
    *"<p> <br> <h1> <h3> </h3> <table><tr><td> <td> <tr><th> </table> <dt> <dd> <li> <span> </span> <b>".split(),
    *"日時： 会場 名称 開催日 11月7日(土) 2026 7 土 ～ 18:00 演奏会 ホール".split(),
    *"にて を開催します。 「 」 （ ） @ ・".split(),
    *("When: ", "Where", "Nov 7", "Meeting", " at ", "03/04/2026", "<img alt=11月8日>", "<a href=x>", " "),
]


@settings(derandomize=True, max_examples=250, deadline=None)
@given(st.sampled_from(["イベントのお知らせ", "the events"]), st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_markup_gives_named_events_with_ordered_dates(title, pieces):
    for event in records_of(f"<title>{title}</title><p>{title}</p>{''.join(pieces)}", "event"):
        assert event["name"]
        assert event.get("start", "") <= event.get("end", "9")
