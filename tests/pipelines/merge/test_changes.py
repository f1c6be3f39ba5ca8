"""Ids through corrections, and records that expire, go and return."""

import time
from datetime import UTC, datetime

import pytest

from pipelines.merge.expiry import expires_at
from pipelines.store.merging import prune_gone
from tests.support.claims import event, job, place, records, settle

SITE = "a.example"


def statuses(store):
    return {record.get("name"): record["status"] for record in records(store)}


def shops(*names):
    return [place(f"{SITE}/", name, f"仙台市青葉区本町3-8-{ord(name[0]) % 50}") for name in names]


@pytest.mark.parametrize(
    ("make", "before", "after"),
    [
        (event, {"start": "2099-11-07"}, {"start": "2099-11-08"}),
        (job, {"salary": "月給20万円", "salary_min": 200000}, {"salary": "月給21万円", "salary_min": 210000}),
        (place, {"name": "あおば書房", "phone": "022-000-0001"}, {"name": "あおば書房", "phone": "022-000-0002"}),
        (place, {"name": "あおば書房"}, {"name": "あおば書房", "address": "仙台市青葉区本町3-8-2"}),
    ],
)
def test_a_correction_keeps_the_id(store, make, before, after):
    settle(store, SITE, [make(f"{SITE}/", **before)])
    (first,), yesterday = records(store), time.time()
    settle(store, SITE, [make(f"{SITE}/", captured=2.0, **after)])
    (second,) = records(store, since=yesterday)
    assert (second["id"], second["change"]) == (first["id"], "changed")
    assert after.items() <= second.items()


def test_a_correction_wins_over_sources_that_lag_behind(store):
    def listing(url, phone, captured=1.0):
        return place(url, "あおば書房", phone=phone, captured=captured)

    settle(store, "b.example", [listing("b.example/", "022-000-0001")])
    settle(store, SITE, [listing(f"{SITE}/1", "022-000-0001"), listing(f"{SITE}/2", "022-000-0001")])
    for _ in range(2):
        settle(store, SITE, [listing(f"{SITE}/1", "022-000-0001"), listing(f"{SITE}/2", "022-000-0002", 2.0)])
        assert [record["phone"] for record in records(store)] == ["022-000-0002"]


def test_a_new_tenant_is_not_a_correction_but_a_better_reading_is(store):
    settle(store, SITE, [place(f"{SITE}/", "地図を見る")])
    settle(store, SITE, [place(f"{SITE}/", "あおば書房")])
    assert statuses(store) == {"あおば書房": "current"}
    settle(store, SITE, [place(f"{SITE}/", "広瀬食堂", captured=2.0)])
    assert statuses(store) == {"あおば書房": "gone", "広瀬食堂": "current"}


def test_a_record_goes_with_its_last_source_and_returns_under_its_id(store):
    for site in (SITE, "b.example"):
        settle(store, site, [place(f"{site}/", "あおば書房")])
    (first,) = records(store)
    settle(store, SITE, [])
    assert [(record["status"], record["sources"]) for record in records(store)] == [("current", ["http://b.example/"])]
    settle(store, "b.example", [])
    assert statuses(store) == {"あおば書房": "gone"}
    settle(store, "c.example", [place("c.example/", "あおば書房")])
    assert [(record["id"], record["status"]) for record in records(store)] == [(first["id"], "current")]


@pytest.mark.parametrize("doubt", [{"unanswered": [f"{SITE}/"]}, {"cut_short": True}, {"kinds": ()}])
def test_a_doubtful_visit_retires_nothing(store, doubt):
    settle(store, SITE, shops("甲", "乙", "丙"))
    settle(store, SITE, shops("甲", "乙"), **doubt)
    assert set(statuses(store).values()) == {"current"}


def test_a_mass_disappearance_needs_a_second_run(store):
    settle(store, SITE, shops("甲", "乙", "丙"), run="1")
    for _ in range(2):
        settle(store, SITE, shops("甲"), run="2")
        assert set(statuses(store).values()) == {"current"}
    settle(store, SITE, shops("甲", "乙"), run="3")
    assert statuses(store) == {"甲": "current", "乙": "current", "丙": "gone"}


def test_only_what_has_long_been_gone_is_pruned(store):
    settle(store, SITE, shops("甲", "乙", "丙"))
    settle(store, SITE, shops("甲", "乙"))
    long_ago = time.time()
    settle(store, SITE, shops("甲"))
    store.write(prune_gone, long_ago)
    assert statuses(store) == {"甲": "current", "乙": "gone"}


def test_a_day_ends_in_the_pages_time_zone():
    in_japan = event(f"{SITE}/", start="2026-11-06", end="2026-11-07")
    in_illinois = job(f"{SITE}/", deadline="2026-11-07", regions=["IL"])
    in_illinois.language = "en"
    assert datetime.fromtimestamp(expires_at(in_japan), UTC).isoformat() == "2026-11-07T15:00:00+00:00"
    assert datetime.fromtimestamp(expires_at(in_illinois), UTC).isoformat() == "2026-11-08T06:00:00+00:00"
