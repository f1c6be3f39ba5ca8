"""The operator's loop through the real commands: examples, review, correct, and the views."""

import csv
import re
from contextlib import closing
from datetime import date, datetime, timedelta

import pytest
from sqlalchemy import text

from pipelines.store.database import Store
from tests.support.listings import announcement, document, index, posting, shop, shop_list
from tests.support.nights import Nights

SHOPS = [shop(number) for number in range(1, 6)]
DAY = date.today() + timedelta(40)
TALKS = [("星空観察会", "冬の星座をさがそう"), ("親子陶芸教室", "土にふれる午後"), ("朗読の夕べ", "宮沢賢治を読む")]


def programme(talks):
    """Each has a heading and a subtitle, so that the operator can prefer the one that the weights do not."""
    cards = (
        f"<div class='card'><h3>{heading}</h3><p class='sub'>{subtitle}</p>"
        f"<p>日時：{DAY:%Y年%m月%d日} 14:00</p><p>会場：あおば文化会館</p></div>"
        for heading, subtitle in talks
    )
    return document("イベントのご案内", "".join(cards))


@pytest.fixture
def on_both(launcher, tmp_path, database_url):
    return Nights(launcher, tmp_path, database_url)


def run(nights, *words, code=0, **settings):
    assert nights.start(*words, **settings).wait() == code, nights.log
    return nights.log


def table(nights, *words, **settings):
    run(nights, *words, "-o", "table.csv", **settings)
    with (nights.folder / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def correct(nights, rows, *flags, encoding="utf-8-sig", **choices):
    with (nights.folder / "edited.csv").open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, dict.fromkeys(name for row in rows for name in row))
        writer.writeheader()
        writer.writerows(rows)
    return run(nights, "correct", "edited.csv", *flags, **choices)


def by_name(rows):
    return {row["name"]: row for row in rows}


def view(nights, name):
    with closing(Store(nights.database_url)) as store, store.reading() as connection:
        return [dict(row) for row in connection.execute(text(f"SELECT * FROM {name}")).mappings()]


def test_a_correction_lasts_reaches_the_feed_comes_up_again_and_is_undone(on_both, serve):
    nights, pages, name = on_both, {"/": shop_list(SHOPS)}, SHOPS[0][0]
    nights.list(site := serve(pages))
    nights.changes()
    exported = table(nights, "export", "records")
    edited = [row | {"phone": "022-999-9999"} if row["name"] == name else row for row in exported]

    assert "phone: 022-200-0001 -> 022-999-9999" in correct(nights, edited, "--dry-run")
    assert "nothing was applied" in correct(nights, [*edited, {"id": "r0"}], code=1)
    assert table(nights, "export", "corrections") == []

    correct(nights, edited)
    assert [(row["phone"], row["change"]) for row in nights.changes()] == [("022-999-9999", "changed")]
    assert by_name(view(nights, "places"))[name]["phone"] == "022-999-9999"
    [pin] = table(nights, "export", "corrections")
    assert (pin["field"], pin["value"], pin["page_value"]) == ("phone", "022-999-9999", "022-200-0001")
    assert "No corrections" in correct(nights, exported)
    assert nights.changes(PATH_CHOICE="frequent") == []

    site.pages["/"] = shop_list([shop(1, "022-111-1111"), shop(2, "022-222-2222"), *SHOPS[2:]])
    assert [row["phone"] for row in nights.changes()] == ["022-222-2222"]
    assert "1 record withheld or in doubt: run `scrapy review`" in nights.log
    assert "No corrections" in correct(nights, edited)
    assert [row["waiting"] for row in table(nights, "export", "sites")] == ["1"]
    row = table(nights, "review")[0]
    assert (row["name"], row["reason"]) == (name, "the page has changed; its phone is now 022-111-1111")

    correct(nights, [row | {"verdict": "reset"}])
    assert [row["phone"] for row in nights.changes()] == ["022-111-1111"]
    assert table(nights, "export", "corrections") == []


def test_a_former_value_can_be_pinned_from_a_later_export(nights, serve):
    nights.list(site := serve({"/": shop_list(SHOPS)}))
    nights.crawl()
    site.pages["/"], nights.day = shop_list([shop(1, "022-111-1111"), *SHOPS[1:]]), 1
    nights.crawl()
    correct(nights, [by_name(table(nights, "export", "records"))[SHOPS[0][0]] | {"phone": SHOPS[0][2]}])
    assert by_name(nights.export())[SHOPS[0][0]]["phone"] == SHOPS[0][2]


def test_drop_removes_one_sure_record_and_brings_up_its_siblings(on_both, serve):
    nights = on_both
    nights.list(serve({"/": shop_list(SHOPS)}))
    first, second, *_ = nights.changes()
    correct(nights, [{"id": first["id"], "verdict": "drop"}])
    assert [(row["id"], row["change"]) for row in nights.changes()] == [(first["id"], "gone")]
    assert len(nights.export("--all")) == len(view(nights, "places")) == 4
    assert [row["reason"] for row in table(nights, "review")] == ["a sibling was dropped"] * 4
    correct(nights, [{"id": second["id"], "verdict": "OK"}])
    assert table(nights, "review") == []
    correct(nights, [{"id": first["id"], "verdict": "drop all"}])
    assert [row["id"] for row in nights.crawl()] == [second["id"]]


def test_one_verdict_settles_a_doubtful_template(nights, serve):
    nights.list(serve({"/": programme(TALKS)}))
    strict = {"MIN_CONFIDENCE": 1}
    assert nights.crawl(**strict) == []
    [row] = table(nights, "review", **strict)
    assert (row["verdict"], row["reason"], row["settles"]) == ("", "withheld", "3")
    assert "あおば文化会館" in row["context"]
    assert len({row["name"], *row["siblings"].split(" | ")}) == 3
    assert "Shown: 0 -> 0. Waiting for review: 3 -> 0" in correct(nights, [row | {"verdict": "drop"}], **strict)
    assert "Waiting for review: 0 -> 3" in correct(nights, [row | {"verdict": "reset"}], **strict)
    assert "Shown: 0 -> 3" in correct(nights, [row | {"verdict": "ok"}], **strict)
    assert len(nights.crawl(**strict)) == 3


def test_a_corrected_name_teaches_its_template_and_reset_unteaches_it(on_both, serve):
    nights = on_both
    nights.list(serve({"/": index("/a/1", "/a/2"), "/a/1": programme(TALKS[:2]), "/a/2": programme(TALKS[2:])}))
    before = {row["id"]: row["name"] for row in nights.crawl()}
    other = dict([*TALKS, *(talk[::-1] for talk in TALKS)])
    id_ = next(id_ for id_, name in before.items() if name in TALKS[0])
    correct(nights, [{"id": id_, "name": other[before[id_]]}])
    taught = {id_: other[name] for id_, name in before.items()}
    assert {row["id"]: row["name"] for row in nights.export()} == taught
    assert {row["id"]: row["name"] for row in nights.crawl()} == taught
    assert "the page has changed" not in str(table(nights, "review"))
    correct(nights, [{"id": id_, "verdict": "reset"}])
    assert {row["id"]: row["name"] for row in nights.export()} == before


def test_a_corrected_name_follows_its_page_to_a_new_url(nights, serve):
    nights.list(site := serve({"/": index("/old"), "/old": programme(TALKS)}))
    before = {row["id"]: row["name"] for row in nights.crawl()}
    other = dict([*TALKS, *(talk[::-1] for talk in TALKS)])
    correct(nights, [{"id": min(before), "name": other[before[min(before)]]}])
    site.pages = {"/": index("/new"), "/new": programme(TALKS)}
    for _ in range(2):
        assert {row["id"]: row["name"] for row in nights.crawl()} == {id_: other[name] for id_, name in before.items()}


def test_same_as_joins_two_records_for_good(on_both, serve):
    nights = on_both
    twin = ("青葉書房 一番町", "宮城県仙台市青葉区一番町4-1-1", "022-300-0001")
    own, other = serve({"/": shop_list(SHOPS)}), serve({"/": shop_list([twin, shop(8), shop(9)])})
    nights.list(own, other)
    rows = by_name(nights.changes())
    kept, lost = rows[SHOPS[0][0]]["id"], rows[twin[0]]["id"]
    correct(nights, [{"id": lost, "verdict": f"same as {kept}"}])
    assert [(row["id"], row["merged_into"]) for row in nights.changes()] == [(lost, kept)]

    other.pages["/"] = shop_list([(*twin[:2], "022-300-0002"), shop(8), shop(9)])
    assert nights.changes() == []
    assert len(by_name(nights.export())[SHOPS[0][0]]["sources"]) == 2

    correct(nights, [{"id": lost, "verdict": "reset"}])
    assert [(row["id"], row["phone"], row["status"]) for row in nights.changes()] == [(lost, "022-300-0002", "current")]
    assert len(by_name(nights.export())[SHOPS[0][0]]["sources"]) == 1


def test_a_correction_follows_its_record_into_a_merge(nights, serve):
    misplaced = (SHOPS[0][0], "宮城県仙台市青葉区本町7-7-7", SHOPS[0][2])
    first, second = serve({"/": shop_list(SHOPS)}), serve({"/": shop_list([misplaced, shop(8), shop(9)])})
    nights.list(first)
    nights.crawl()
    nights.list(first, second)
    [younger] = [row["id"] for row in nights.crawl() if row["address"] == misplaced[1]]
    correct(nights, [{"id": younger, "hours": "10:00-19:00"}])
    second.pages["/"] = shop_list([SHOPS[0], shop(8), shop(9)])
    nights.list(second, first)
    merged = by_name(nights.crawl())[SHOPS[0][0]]
    assert (len(merged["sources"]), merged["hours"], merged["id"] == younger) == (2, "10:00-19:00", False)


def test_an_export_saved_again_has_no_correction_and_the_views_are_typed(on_both, serve):
    nights, shops = on_both, [("＋𠮷田書店", "宮城県仙台市青葉区本町1-1-1", "0222000001"), *SHOPS]
    past = announcement("秋の読書会", -3)
    pages = {"/shops": shop_list(shops), "/job": posting(), "/event": announcement(), "/past": past}
    nights.list(serve({"/": index(*pages), **pages}))
    nights.crawl()

    def as_excel_saves(cell):
        cell = re.sub(r"^(\d{4})-0?(\d+)-0?(\d+)$", r"\2/\3/\1", cell)
        return re.sub(r"^0(?=\d+$)|(?<=\d)\.0$", "", re.sub(r"^(\d{4})-(\d\d)$", r"\2/1/\1", cell))

    rows = [
        {name: as_excel_saves(cell) for name, cell in row.items()}
        for row in table(nights, "export", "records", "--all")
    ]
    assert "No corrections" in correct(nights, rows, encoding="cp932")
    run(nights, "export", "records", "--all", "-o", "all.xlsx")
    assert "No corrections" in run(nights, "correct", "all.xlsx")

    [job], [event] = view(nights, "jobs"), view(nights, "events")
    assert (job["salary_min"], event["name"], len(view(nights, "places"))) == (200000.0, "星空観察会", 6)
    typed = (date, datetime, list) if nights.database_url.startswith("postgres") else (str, str, str)
    assert (type(event["start"]), type(event["last_seen"]), type(job["regions"])) == typed

    edits = [{"id": event["id"], "start": "2020/1/5", "salary": ""}, {"id": job["id"], "salary": "時給1,200円"}]
    correct(nights, edits)
    assert view(nights, "events") == []
    assert [(row["salary_min"], row["salary_period"]) for row in view(nights, "jobs")] == [(1200, "hour")]


def test_examples_teach_go_stale_and_are_named_when_they_match_nothing(nights, serve):
    nights.list(site := serve({"/": programme(TALKS)}))
    names = {row["name"] for row in nights.crawl()}
    others = {name for talk in TALKS for name in talk} - names
    rows = [
        "kind,url,name,start,address",
        f"event,{site.url}index.html,{min(others)},{DAY:%Y/%m/%d}",
        f"event,{site.url},どこにもない会,{DAY}",
        f"event,{site.url}missing,迷子の会,{DAY}",
        f"event,http://elsewhere.example/,よその会,{DAY}",
        "place,,まぼろし亭,,宮城県仙台市青葉区本町9-9-9",
        "event,,住所のない会",
    ]
    (nights.folder / "examples.csv").write_text("\n".join(rows), "cp932")
    assert "5 examples, 1 bad row" in run(nights, "seeds", "check", "-a", "examples=examples.csv", code=1)
    assert min(others) in run(nights, "explain", "--stored", site.url, "-a", "examples=examples.csv")

    assert {row["name"] for row in nights.crawl("-a", "examples=examples.csv")} == others
    log = " ".join(nights.log.split())
    assert all(name in log for name in ("どこにもない会", "迷子の会", "elsewhere.example", "まぼろし亭"))
    assert {row["name"] for row in nights.crawl()} == names
    run(nights, "seeds", "import", "-a", "examples=examples.csv")
    assert {row["name"] for row in nights.crawl()} == others
