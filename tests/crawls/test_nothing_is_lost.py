"""Single nights that must lose nothing, double nothing, and leave nothing current unchecked."""

import csv
import json
import shutil
import signal
import sqlite3
from contextlib import closing

import pytest
from icalendar import Calendar
from sqlalchemy import text

from pipelines.store.database import Store
from pipelines.store.pages import pack_values, unpack_values
from tests.support.listings import announcement, index, shop, shop_list
from tests.support.nights import Nights
from tests.support.operator import read_rows
from tests.support.web import Reply


class Fussy:
    def process_item(self, item):
        if "第2店" in item["name"]:
            raise ValueError("not this one")
        return item | {"note": "checked"}


FUSSY = json.dumps({f"{__name__}.Fussy": 1})


def shops(*numbers):
    return shop_list(map(shop, numbers))


def numbers(rows, *more):
    found = sorted((int(row["name"].partition("第")[2][:-1]), *(row[name] for name in more)) for row in rows)
    return found if more else [number for (number,) in found]


def stopping(nights, html):
    """A page whose request brings SIGTERM, and is not answered in time."""
    return lambda _: nights.last.signal(signal.SIGTERM) or Reply(html, delay=2)


@pytest.fixture
def two(serve, nights):
    sites = serve({"/": shops(1, 2, 3)}), serve({"/": shops(4, 5, 6)})
    nights.list(*sites)
    return sites


def test_a_snapshot_is_whole_when_the_run_is_stopped_even_under_a_new_name(two, nights):
    nights.crawl()
    two[1].pages["/"] = stopping(nights, shops(4, 5, 6))
    nights.list(*two, file="renamed.csv")
    assert nights.start_crawl("-O", "feed.jsonl", sites="renamed.csv").wait() == 1
    assert numbers(read_rows(nights.folder / "feed.jsonl"), "change") == [(n, "unchanged") for n in range(1, 7)]


def test_a_stopped_run_keeps_its_changes_for_the_one_that_resumes_it(two, nights):
    nights.changes()
    two[0].pages["/"], two[1].pages["/"] = shops(1, 2, 3, 7), stopping(nights, shops(4, 5, 6))
    assert nights.start_crawl("-O", "changes.jsonl", FEED_ONLY_CHANGES=1, OPEN_SITES=1).wait() == 1
    two[1].pages["/"] = shops(4, 5, 6)
    assert numbers(nights.changes()) == [7]


def test_a_page_limit_gives_what_was_found(serve, nights):
    site = serve(
        {
            "/": shops(1, 2, 3).replace("</body>", "<a href='/more'>店舗一覧</a></body>"),
            "/more": Reply(shops(4), delay=5),
        }
    )
    nights.start_crawl("-O", "feed.jsonl", sites=site.url, CLOSESPIDER_TIMEOUT=2).wait()
    assert numbers(read_rows(nights.folder / "feed.jsonl")) == [1, 2, 3]


def test_runs_by_hand_end_nothing_and_take_no_change_away(two, nights):
    nights.changes()
    two[0].pages["/"] = shops(1, 2, 3, 7)
    for nights.day in (1, 400):
        assert numbers(nights.crawl(sites=two[0].url)) == [1, 2, 3, 7]
    assert nights.start_crawl(FEED_ONLY_CHANGES=1).wait() == 0
    assert numbers(nights.changes()) == [7]


def test_a_site_that_leaves_the_list_ends_unless_another_list_has_it(launcher, serve, tmp_path, database_url):
    nights, (kept, left) = Nights(launcher, tmp_path, database_url), (serve({"/": shops(n, n + 1)}) for n in (1, 3))
    nights.list(kept, left)
    nights.list(left, file="other.csv")
    nights.changes()
    assert numbers(nights.changes(sites="other.csv", feed="other.jsonl")) == [3, 4]
    nights.list(kept)
    assert numbers(nights.changes(), "change") == [(3, "gone"), (4, "gone")]
    assert numbers(nights.export()) == [1, 2, 3, 4]
    for nights.day in (1, 100):  # the other list is no longer run
        assert nights.changes() == []
    assert numbers(nights.export()) == [1, 2]


def test_a_typing_mistake_in_a_row_does_not_end_its_site_at_once(launcher, serve, tmp_path, database_url):
    nights, (good, bad) = Nights(launcher, tmp_path, database_url), (serve({"/": shops(n, n + 1)}) for n in (1, 3))
    nights.list(good, bad)
    nights.changes()
    nights.list(good, f"{bad.url},((")
    assert nights.changes() == []
    nights.day = 100
    assert numbers(nights.changes(), "change") == [(3, "gone"), (4, "gone")]


def test_what_cannot_be_checked_ends_after_months_but_not_by_one_wrong_clock(two, nights):
    nights.changes()
    two[1].pages["/"] = Reply(status=503)
    for nights.day in (400, 2):
        assert nights.changes() == []
    nights.day = 95
    assert numbers(nights.changes(), "change") == [(n, "gone") for n in (4, 5, 6)]


def test_a_seed_that_was_followed_to_its_new_home_leaves_no_duplicate(serve, nights):
    new = serve({"/": shops(1, 2, 3)})
    old = serve({"/": Reply(status=301, headers={"Location": new.url})})
    ids = numbers(nights.crawl(sites=old.url, PRIVATE_HOSTS=new.host), "id")
    nights.crawl(sites=new.url)
    new.pages["/"] = shops(1, 2, 3).replace("3-1-1", "3-1-9")
    nights.crawl(sites=new.url)
    assert numbers(nights.export(), "id") == ids


def test_a_record_that_becomes_doubtful_leaves_the_feed_and_is_still_there(two, nights):
    ids = numbers(nights.changes(), "id")
    with closing(sqlite3.connect(nights.folder / "tadoru.db")) as file, file:  # as if they had been read again
        file.create_function(
            "doubted", 1, lambda packed: pack_values(each | {"confidence": 0.15} for each in unpack_values(packed))
        )
        file.execute("UPDATE pages SET observations = doubted(observations)")
    withheld = nights.changes()
    assert (numbers(withheld, "id"), {row["change"] for row in withheld}) == (ids, {"gone"})
    assert "6 records withheld or in doubt" in nights.log
    assert nights.export("--all") == []
    assert {row["change"] for row in nights.export("--since", "1h")} == {"gone"}
    assert numbers(nights.export("--min-confidence", "0.1"), "id") == ids
    assert numbers(nights.changes(MIN_CONFIDENCE=0.1), "id") == ids


def test_a_record_on_which_a_pipeline_fails_is_news_again(two, nights):
    assert nights.start_crawl("-O", "a.csv", FEED_ONLY_CHANGES=1, ITEM_PIPELINES=FUSSY).wait() == 1
    with (nights.folder / "a.csv").open(encoding="utf-8-sig") as file:
        assert numbers(csv.DictReader(file), "note") == [(n, "checked") for n in (1, 3, 4, 5, 6)]
    assert numbers(nights.changes()) == [2]


def test_rows_are_added_under_the_header_that_a_file_has(two, nights):
    (file := nights.folder / "a.csv").write_text("\ufeffid,name,change\n", "utf-8")
    assert nights.start_crawl("-o", "a.csv").wait() == 0
    assert [line.split(",")[1:] for line in file.read_text("utf-8").splitlines()][:1] == [["name", "change"]]
    assert {line.split(",")[2] for line in file.read_text("utf-8").splitlines()[1:]} == {"new"}
    assert "no column for kind" in nights.log


@pytest.mark.parametrize("name", ["xlsx", "csv", "ics"])
def test_a_full_disk_is_one_line(two, nights, name):
    nights.start_crawl("-O", f"/dev/full:{name}").wait()
    logs = nights.log
    assert nights.start("export", "records", "-o", f"/dev/full:{name}").wait() == 1
    assert ((logs + nights.log).count("No space left"), "Traceback" in logs + nights.log) == (2, False)


def test_a_changed_event_raises_its_sequence(serve, nights):
    site, told = serve({"/": index("/event")}), []
    for page in (announcement(), announcement(), announcement(days_ahead=31), Reply(status=410)):
        site.pages["/event"] = page
        assert nights.start_crawl("-O", "a.ics", sites=site.url, FEED_ONLY_CHANGES=1).wait() == 0
        events = Calendar.from_ical((nights.folder / "a.ics").read_bytes()).walk("VEVENT")
        told += [(event.get("sequence", 0), event.get("status")) for event in events]
    assert told == [(0, None), (1, None), (2, "CANCELLED")]


def test_the_store_is_one_private_file(serve, nights):
    site = serve({"/": shops(1, 2, 3)})
    nights.crawl(sites=site.url.replace("//", "//reader:open-sesame@"))
    assert [(file.name, file.stat().st_mode & 0o777) for file in nights.folder.glob("*.db*")] == [("tadoru.db", 0o600)]
    shutil.copy(nights.folder / "tadoru.db", nights.folder / "copy")
    assert numbers(nights.export(DATABASE_URL="sqlite:///copy")) == [1, 2, 3]


def test_rows_deleted_by_hand_are_made_good(serve, nights):
    site = serve({"/": shops(1, 2, 3)}, etags=True)
    first = numbers(nights.crawl(sites=site.url))
    for number, table in enumerate(("records", "entries", "bodies", "pages", "listings", "positions", "runs"), 10):
        with closing(sqlite3.connect(nights.folder / "tadoru.db")) as file, file:
            file.execute(f"DELETE FROM {table} WHERE rowid = (SELECT min(rowid) FROM {table})")
        if table == "records":
            site.pages["/"] = shop_list(shop(n, f"022-300-00{number}") for n in first)
        assert numbers(nights.crawl(sites=site.url)) == numbers(nights.export()) == first, table


def test_a_signal_ends_a_crawl_whose_store_is_locked(launcher, serve, tmp_path, database_url):
    nights = Nights(launcher, tmp_path, database_url)
    with closing(Store(database_url)) as store, store.engine.connect() as other:

        def lock_and_stop(_):
            other.execute(text("BEGIN IMMEDIATE" if store.is_sqlite else "LOCK TABLE leases"))
            nights.last.signal(signal.SIGTERM)
            return shops(1, 2, 3)

        assert nights.start_crawl(sites=serve({"/": lock_and_stop}).url).wait() == 1
    assert "lock" in nights.log.splitlines()[-1]


def test_a_pair_that_matched_nothing_is_named(two, nights):
    (nights.folder / "p.csv").write_text(
        "name,address\n{},{}\nみどり文具店,山形県山形市七日町2-7-9\n".format(*shop(1)), "utf-8"
    )
    nights.crawl("-a", "pairs=p.csv")
    assert "no page has the name and address of みどり文具店\n" in nights.log
