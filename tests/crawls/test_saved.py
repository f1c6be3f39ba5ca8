"""Crawls of archives and of the store."""

import gzip
import os
import random

import pytest

from tests.support.files import warc_record
from tests.support.listings import announcement, document, shop, shop_list

SHOPS = shop_list([shop(1), shop(2), shop(3)])


def crawl_warc(operator, *records, **choices):
    (operator.folder / "pages.warc").write_bytes(b"".join(records))
    return operator.crawl(spider="saved", source="pages.warc", **choices)


def test_a_folder_in_wgets_layout(operator):
    folder = operator.folder / "mirror" / "shop.example" / "店舗"
    folder.mkdir(parents=True)
    (folder / "list?page=2").write_bytes(SHOPS.encode("cp932"))
    (folder / "photo.png").write_bytes(b"\x89PNG")
    os.utime(folder / "list?page=2", (86400, 86400))
    rows = operator.crawl(spider="saved", source="mirror")
    assert {(row["url"], row["first_seen"][:10]) for row in rows} == {
        ("http://shop.example/%E5%BA%97%E8%88%97/list?page=2", "1970-01-02")
    }
    assert sorted(row["name"] for row in rows) == [shop(number)[0] for number in (1, 2, 3)]


def test_an_archive_keeps_history_retires_nothing_and_never_overwrites_a_newer_page(operator):
    url, past = "http://shop.example/", warc_record("http://shop.example/past", announcement(days_ahead=-9))
    rows = crawl_warc(operator, warc_record(url, SHOPS), past)
    assert sorted(row["status"] for row in rows) == ["current"] * 3 + ["expired"]
    crawl_warc(operator, warc_record(url, shop_list([shop(1, "022-200-1111"), shop(2)]), "2026-10-20T00:00:00Z"))
    crawl_warc(operator, warc_record(url, shop_list([shop(1, "022-200-2222"), shop(2)]), "2026-10-17T00:00:00Z"))
    phones = sorted(row["phone"] for row in operator.export("records", "--kind", "place"))
    assert phones == ["022-200-0002", "022-200-0003", "022-200-1111"]


def test_a_path_learned_late_serves_earlier_pages_in_any_order_and_later_runs(operator):
    def listing(*numbers):
        return document(
            "一覧", "".join(f"<div><b>{name}</b><p>{address}</p></div>" for name, address, _ in map(shop, numbers))
        )

    (operator.folder / "pairs.csv").write_text("name,address\n{},{}\n".format(*shop(1)))
    choices = {"pairs": "pairs.csv", "settings": {"PATH_INDUCTION": 0}}
    records = [warc_record(f"http://shop.example/area/{n}.html", listing(2 * n + 1, 2 * n + 2)) for n in range(4)]
    assert len(crawl_warc(operator, *reversed(records[:3]), **choices)) == 6
    assert len(crawl_warc(operator, records[3], **choices)) == 2
    assert any(path["pages"] == 4 for path in operator.export("paths"))


def test_the_store_is_replayed_with_a_new_pair(operator):
    (operator.folder / "pairs.csv").write_text("name,address\n{},{}\n".format(*shop(1)))
    settings = {"PATH_INDUCTION": 0}
    assert crawl_warc(operator, warc_record("http://shop.example/", SHOPS), settings=settings) == []
    rows = operator.crawl(spider="saved", source="store", pairs="pairs.csv", settings=settings)
    assert [row["first_seen"][:10] for row in rows] == ["2026-10-15"] * 3


def test_one_bad_page_costs_only_itself(operator):
    noise = random.Random(1).randbytes(5000)
    rows = crawl_warc(
        operator,
        warc_record("http://a.example/deep", "<div>" * 3000 + SHOPS),
        warc_record("http://a.example/noise", noise),
        warc_record("http://a.example/photo", noise, head="Content-Type: image/png"),
        warc_record("http://a.example/undated", SHOPS, date="yesterday"),
        warc_record("http://a.example/large", SHOPS + " " * 100_000),
        warc_record("http://a.example/odd", SHOPS.replace("<td>", "<td colspan=99999999>\0&#xd800;", 1)),
        warc_record("http://b.example/", gzip.compress(SHOPS.encode()), head="Content-Encoding: gzip"),
        warc_record("http://a.example/cut", SHOPS)[:-60],
        settings={"DOWNLOAD_MAXSIZE": 50_000},
    )
    assert sum("http://b.example/" in row["sources"] for row in rows) == 3
    assert {page["url"].rpartition("/")[2]: page["skipped"] for page in operator.export("pages")} == {
        "deep": "nested too deeply",
        "undated": "no capture date",
        "large": "too large",
        "cut": "truncated",
        **dict.fromkeys(("noise", "odd", "")),
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"source": "missing.warc"}, "no file or folder at missing.warc"),
        ({"source": "notes.txt"}, "not a WARC file"),
        ({"source": "store"}, "there is no store"),
        ({"sorce": "store"}, "no argument 'sorce'"),
        ({}, "needs -a source"),
        ({"source": "notes.txt", "pairs": "missing.csv"}, "no file of pairs at missing.csv"),
    ],
)
def test_a_mistake_gives_its_cause(operator, arguments, cause):
    (operator.folder / "notes.txt").write_text("not an archive\n")
    result = operator.run(*operator.crawl_words(spider="saved", **arguments), check=False)
    assert result.returncode == 1
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
