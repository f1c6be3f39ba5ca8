"""Doubtful claims, better readings, stated statuses, recurring events, and things that only look like one."""

import itertools
import time
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from pipelines.merge.clusters import cluster_block, cluster_site
from pipelines.merge.expiry import expires_at, move_to_next_day
from tests.support.claims import event, job, place, records, settle, settle_all

A, B, C = "a.example", "b.example", "c.example"
HALL = {"venue": "あおば天文台"}


def under(rules, claim):
    return replace(claim, read_under=rules)


@pytest.mark.parametrize("where", [A, B])
def test_a_doubtful_claim_adds_nothing_to_a_sure_one(store, where):
    doubtful = place(
        f"{where}/2",
        "あおば書房",
        "宮城県仙台市青葉区本町3-8-1 某ビル",
        phone="022-000-0009",
        status="closed",
        confidence=0.3,
    )
    sure = place(f"{A}/1", "あおば書房")
    settle_all(store, [doubtful, sure])
    (record,) = records(store, min_confidence=0)
    assert (record["address"], record["phone"], record["status"]) == (sure.fields["address"], None, "current")


def test_a_doubtful_claim_does_not_keep_sure_ones_apart():
    claims = [
        event(f"{A}/", **HALL),
        event(f"{B}/", start_time="19:00", **HALL),
        event(f"{C}/", start_time="20:00", confidence=0.2, **HALL),
    ]
    for order in itertools.permutations(claims):
        assert sorted(sorted(claim.site for claim in thing) for thing in cluster_block(order)) == [[A, B], [C]]


@pytest.mark.parametrize(
    ("make", "before", "after"),
    [
        (place, ["地図を見る"], ["あおば書房"]),
        (job, ["募集要項"], ["法人営業"]),
        (event, ["お知らせ"], ["星空観察会"]),
        (event, ["星空観察会のご案内", "朗読会を開きます"], ["星空観察会", "朗読会"]),
    ],
)
def test_a_better_reading_keeps_the_id_even_if_the_page_has_changed_too(store, make, before, after):
    settle(store, A, [make(f"{A}/", name) for name in before])
    ids = {row.get("name") or row["title"]: row["id"] for row in records(store)}
    again = [make(f"{A}/", name, captured=2.0) for name in after] + [
        make(f"{A}/", "一覧へ戻る", captured=2.0, confidence=0.2)
    ]
    settle(store, A, [under("new", claim) for claim in again])
    assert {row.get("name") or row["title"]: row["id"] for row in records(store)} == dict(
        zip(after, map(ids.get, before), strict=True)
    )


def test_a_field_is_a_change_unless_an_upgrade_fills_it(store):
    for site in (A, B):
        settle(store, site, [place(f"{site}/", "あおば書房")])
    since = time.time()
    settle(store, A, [under("new", place(f"{A}/", "あおば書房", hours="10:00～"))])
    settle(store, B, [under("new", place(f"{B}/", "あおば書房", brand="あおば"))])
    assert [(row["hours"], row["brand"], row["change"]) for row in records(store, since=since)] == [
        ("10:00～", "あおば", "unchanged")
    ]
    settle(store, B, [under("new", place(f"{B}/", "あおば書房", brand="あおば", website="http://a.example/"))])
    assert [row["change"] for row in records(store, since=since)] == ["changed"]


def test_an_id_that_is_merged_away_says_where_to(store):
    settle(store, A, [place(f"{A}/", "あおば書房")])
    settle(store, B, [place(f"{B}/", "あおば書房", "宮城県仙台市青葉区本町3-8-9")])
    survivor, lost = (row["id"] for row in records(store))
    settle(store, B, [place(f"{B}/", "あおば書房", captured=2.0)])
    rows = {row["id"]: (row["status"], row["merged_into"]) for row in records(store, merged=True)}
    assert rows == {survivor: ("current", None), lost: ("gone", survivor)}


def test_a_cancellation_wins_over_copies_and_over_expiry(store):
    statuses = {A: {}, B: {"status": "postponed", "price": "無料"}, C: {"status": "cancelled"}}
    events = [event(f"{site}/", start="2020-01-01", **HALL, **more) for site, more in statuses.items()]
    jobs = [job(f"{A}/job", copy_key="same"), job(f"{B}/job", copy_key="same", status="closed")]
    assert [row["status"] for row in settle_all(store, events + jobs)] == ["cancelled", "closed"]
    assert records(store, statuses=["current"]) == []


@pytest.mark.parametrize(
    ("rule", "start", "has_ended"),
    [
        ("FREQ=WEEKLY;BYDAY=SA", "2027-02-06", False),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=SA", "2027-02-13", False),
        ("FREQ=MONTHLY;BYDAY=1SA;UNTIL=20270401T000000Z", "2027-02-06", False),
        ("FREQ=WEEKLY;UNTIL=20270120", "2027-01-16", True),
        ("FREQ=WEEKLY;UNTIL=20270205", "2027-01-30", True),
    ],
)
def test_a_recurring_event_starts_on_its_next_day(rule, start, has_ended):
    claim, now = event(f"{A}/", start="2027-01-02", recurrence=rule), datetime(2027, 2, 3, tzinfo=UTC).timestamp()
    move_to_next_day(claim, now)
    assert claim.fields["start"] == start
    assert ((expires_at(claim) or now) < now) == has_ended


def test_a_recurring_event_is_one_record_whichever_day_is_next(store):
    rule = {"recurrence": "FREQ=WEEKLY;BYDAY=SA", **HALL}
    claims = [event(f"{A}/", start="2027-01-02", **rule), event(f"{B}/", start="2027-01-09", **rule)]
    assert len(settle_all(store, [*claims, event(f"{C}/", recurrence="FREQ=WEEKLY;BYDAY=SU", **HALL)])) == 2


@pytest.mark.parametrize(
    "claims",
    [
        [event(f"{A}/", "Glass Harbor Quartet"), event(f"{A}/", "[Late Show] Glass Harbor Quartet")],
        [
            event(f"{A}/1", venue="Library", address="12 Elm Street"),
            event(f"{B}/", venue="Library", address="400 Lake Avenue"),
        ],
        [event(f"{A}/", "【東京】実務セミナー", **HALL), event(f"{B}/", "【大阪】実務セミナー", **HALL)],
        [job(f"{A}/", location="鳴門店"), job(f"{A}/", location="鳴門店 別館")],
        [job(f"{site}/", employer="讃", location=f"徳島県徳島市寺島本町{n}") for site, n in ((A, "1-5"), (B, "3-8"))],
    ],
    ids=["two shows", "two libraries", "two cities", "two shops in a list", "two shops in a town"],
)
def test_two_things_stay_two(store, claims):
    assert len(settle_all(store, claims)) == 2


def in_english(name, address, **more):
    return replace(place(f"{A}/en/", name, address, **more), language="en")


def test_the_japanese_and_english_pages_of_a_place_give_one(store):
    claims = [
        place(f"{A}/", "雲珈琲 新宿店", "東京都新宿区西新宿2-8-1", phone="03-5555-0101"),
        place(f"{A}/", "雲焙煎所", "東京都新宿区西新宿2-8-1", phone="03-5555-0102"),
        place(f"{A}/", "雲珈琲 渋谷店", "東京都渋谷区神南1-39-11"),
        in_english(
            "Kumo Coffee Shinjuku",
            "2-8-1 Nishi-Shinjuku, Shinjuku-ku, Tokyo",
            phone="+81-3-5555-0101",
            hours="9-17",
            brand="Kumo",
        ),
        in_english("Kumo Coffee Shibuya", "1-39-11 Jinnan, Shibuya-ku, Tokyo"),
        in_english("Kumo Coffee Umeda", "1-39-11 Umeda, Kita-ku, Osaka"),
    ]
    assert len(cluster_site(claims[::-1])) == 4
    rows = {row["name"]: (len(row["sources"]), row["hours"]) for row in settle_all(store, claims)}
    assert rows == {
        "雲珈琲 新宿店": (2, "9-17"),
        "雲焙煎所": (1, None),
        "雲珈琲 渋谷店": (2, None),
        "Kumo Coffee Umeda": (1, None),
    }
