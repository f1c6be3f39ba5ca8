"""What is one thing, and what must never be."""

import random

import pytest

from pipelines.merge.copies import copy_key
from pipelines.reading.contract import Observation
from pipelines.store.database import Store
from tests.support.claims import claim, event, job, place, settle_all

ONE_THING = {
    "spellings of a place": [
        place("a.example/", "株式会社あおば書房", "宮城県仙台市青葉区本町三丁目8番1号"),
        place("b.example/", "あおば書房（株）", "仙台市青葉区本町３－８－１ 本町ビル2F"),
    ],
    "a list entry and its detail page": [
        place("a.example/list", "本町店", link="a.example/1"),
        place("a.example/1", "あおば書房 本町店", phone="022-000-0001"),
    ],
    "a brand left off, with the same phone": [
        place("a.example/", "本町店", phone="022-000-0001"),
        place("b.example/", "あおば書房本町店", phone="022-000-0001"),
    ],
    "a site's own office, with and without the firm's name": [
        place("a.example/company", "仙台支店", phone="022-000-0001"),
        place("a.example/access", "あおば商事 仙台支店"),
    ],
    "a syndicated posting": [
        job(
            "a.example/1",
            employer="株式会社みちのく商事",
            location="仙台市青葉区",
            salary="月給20万円",
            salary_min=200000,
        ),
        job("b.example/9", "【急募】営業", employer="みちのく商事", location="宮城県仙台市青葉区本町3-8-1"),
    ],
    "a posting's teaser": [
        job("a.example/list", "法人営業…", link="a.example/1"),
        job("a.example/1", "法人営業（既存顧客）", location="仙台市"),
    ],
    "a copied page that names no employer": [job("a.example/", copy_key="same"), job("b.example/", copy_key="same")],
    "an event on two calendars": [
        event("a.example/", venue="市民会館"),
        event("b.example/", venue="市民会館 大ホール"),
    ],
    "an operator's own type, twice on a site": [
        claim("giveaway", "a.example/1", prize="図書券"),
        claim("giveaway", "a.example/2", prize="図書券"),
    ],
}
TWO_THINGS = {
    "tenants of one building": [place("a.example/", "佐藤内科"), place("b.example/", "佐藤歯科")],
    "a home and its day centre": [
        place("a.example/1", "さくら苑", phone="022-000-0001"),
        place("a.example/2", "さくら苑デイサービス", phone="022-000-0001"),
    ],
    "two firms' branch offices in one building": [place("a.example/", "仙台支店"), place("b.example/", "仙台支店")],
    "a branch office and another site's": [place("a.example/", "仙台支店"), place("b.example/", "あおば商事 仙台支店")],
    "branches of a chain": [
        place("a.example/", "あおば書房"),
        place("a.example/", "あおば書房", "仙台市青葉区本町3-8-11"),
    ],
    "one street number in two cities": [
        place("a.example/", "中央薬局", "東京都府中市府中町1-1"),
        place("b.example/", "中央薬局", "広島県府中市府中町1-1"),
    ],
    "two employers on one board": [job("a.example/1", employer="甲商事"), job("a.example/2", employer="乙商事")],
    "two sites that name no employer": [job("a.example/", location="本社"), job("b.example/", location="本社")],
    "one position in two cities": [
        job("a.example/1", employer="甲商事", location="仙台市"),
        job("b.example/1", employer="甲商事", location="大阪市"),
    ],
    "graduate and mid-career postings": [
        job("a.example/1", employer="甲商事", requirements="新卒の方"),
        job("a.example/2", employer="甲商事", requirements="実務経験3年以上"),
    ],
    "two dates of a series": [event("a.example/"), event("a.example/", start="2099-11-14")],
    "two shows on a day": [event("a.example/", start_time="13:00"), event("a.example/", start_time="18:00")],
    "two towns' festivals": [event("a.example/", "夏祭り"), event("b.example/", "夏祭り", venue="中央公園")],
}


@pytest.mark.parametrize("claims", ONE_THING.values(), ids=ONE_THING)
def test_copies_merge_and_keep_every_source(store, claims):
    (record,) = settle_all(store, claims)
    assert record["sources"] == sorted(each.url for each in claims)


@pytest.mark.parametrize("claims", TWO_THINGS.values(), ids=TWO_THINGS)
def test_different_things_stay_apart(store, claims):
    assert len(settle_all(store, claims)) == 2


def test_each_field_gets_its_best_value(store):
    (record,) = settle_all(
        store,
        [
            place("a.example/", "あおば書房", "仙台市青葉区本町3-8-1", phone="022-000-0001"),
            place("b.example/", "あおば書房", "仙台市青葉区本町3-8-1 本町ビル2F"),
        ],
    )
    assert (record["address"], record["phone"]) == ("仙台市青葉区本町3-8-1 本町ビル2F", "022-000-0001")


def test_what_fits_two_different_things_joins_neither(store):
    claims = [
        job("a.example/", employer="甲商事", location="仙台市"),
        job("b.example/", employer="甲商事"),
        job("c.example/", employer="甲商事", location="大阪市"),
    ]
    assert [len(record["sources"]) for record in settle_all(store, claims)] == [1, 1, 1]


def test_the_order_of_arrival_does_not_matter(tmp_path):
    claims = [each for case in (*ONE_THING.values(), *TWO_THINGS.values()) for each in case]
    results = []
    for seed in range(6):
        shuffled = random.Random(seed).sample(claims, len(claims))
        found = settle_all(Store(f"sqlite:///{tmp_path}/{seed}.db"), shuffled)
        results.append(sorted(repr(sorted((record | {"id": 0}).items())) for record in found))
    assert all(result == results[0] for result in results)


def test_a_large_block_is_still_merged(store):
    towns = [
        job(f"{site}/{n}", employer="甲商事", location=f"第{n}店")
        for site in ("a.example", "b.example")
        for n in range(60)
    ]
    mirrors = [place(f"mirror{n}.example/", "あおば書房") for n in range(55)]
    assert sorted(len(record["sources"]) for record in settle_all(store, towns + mirrors)) == [2] * 60 + [55]


def test_a_page_is_a_copy_by_its_records_or_its_text_and_not_by_its_template():
    def posting(title):
        return [Observation("job", {"title": title, "requirements": "普通自動車免許をお持ちの方。" * 8}, "label", 1)]

    frame = "ホーム 会社概要 採用情報 お問い合わせ サイトマップ "
    assert copy_key("one frame", posting("営業")) == copy_key("another frame", posting("営業")) is not None
    assert copy_key(frame, posting("営業")) != copy_key(frame, posting("事務"))
    assert copy_key(frame + "本文", []) == copy_key(frame + "\n本文", []) != copy_key(frame + "別の本文", [])
