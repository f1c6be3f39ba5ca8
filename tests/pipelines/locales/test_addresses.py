"""What holds for every locale."""

import csv
import json
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.locales import LANGUAGES, locale_for, parse_address
from pipelines.locales.regions import all_regions, find_region
from pipelines.text import fold, tidy

CASES = json.loads(Path(__file__).with_name("address_cases.json").read_text("utf-8"))
READERS = [locale_for(language).addresses for language in LANGUAGES]
PIECES = [
    *"東京都 京都市 中京区 港区 芝 大宮市 宮城郡 町 字 大字 丁目 番地 号 の 一 十 〇".split(),
    *"上る 北 条 ビル 階 F 〒 105-0014".split(),
    *"1 23 0 ٣ ① - ー ( ) , . # Main St Suite N PO Box Springfield IL 62701 SW1A 2AA Tokyo TEL +81 +44 FAX".split(),
    *[" ", " ", ", ", "\ud800", "𠮷"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=24).map("".join) | st.text(max_size=40)


def find_anywhere(text):
    return [address for reader in READERS for address in reader.find_addresses(fold(tidy(text)))]


@pytest.mark.parametrize("case", CASES["addresses"], ids=lambda case: case["why"])
def test_hard_addresses_are_found_whole(case):
    (address,) = find_anywhere(case["text"])
    text = tidy(case["text"])
    assert (address.region, address.municipality) == (case["region"], case["municipality"])
    assert text[address.start : address.end] == text.removeprefix("〒183-0055 ")
    assert locale_for("ja").addresses.may_hold_address(case["text"])


@pytest.mark.parametrize("case", CASES["not_addresses"], ids=lambda case: case["why"])
def test_look_alikes_are_not_addresses(case):
    assert find_anywhere(case["text"]) == []


@pytest.mark.parametrize(("one", "other"), CASES["same_address"])
def test_the_same_address_has_one_form(one, other):
    (found,), parsed = find_anywhere(one), parse_address(other)
    assert (found.keys, found.normalized) == (parsed.keys, parsed.normalized)


@pytest.mark.parametrize(("one", "other"), CASES["different_address"])
def test_different_addresses_stay_apart(one, other):
    (first,), (second,) = find_anywhere(one), find_anywhere(other)
    assert first.keys.street != second.keys.street
    assert first.normalized != second.normalized


def test_an_address_in_no_locale_is_keyed_by_all_its_text():
    paris = parse_address("12 Rue de Rivoli, 75001 Paris")
    assert paris.keys == parse_address("12 rue de Rivoli 75001 PARIS").keys
    assert paris.keys.local != parse_address("12 Rue de Lyon, 75001 Paris").keys.local
    assert paris.region is None


@pytest.mark.parametrize(
    ("text", "code"),
    [("宮城県", "宮城県"), ("京都", "京都府"), ("il", "IL"), ("New York", "NY"), ("仙台市", None), ("", None)],
)
def test_a_region_is_found_as_people_type_it(text, code):
    region = find_region(text)
    assert (region and region.code) == code


def test_regions_are_in_standard_order_and_have_time_zones():
    regions = list(all_regions().values())
    assert [region.code for region in (regions[0], regions[46], regions[47])] == ["北海道", "沖縄県", "AL"]
    zones = {region.code: ZoneInfo(locale_for(region.language).addresses.timezone(region.code)) for region in regions}
    assert (zones["宮城県"].key, zones["IL"].key) == ("Asia/Tokyo", "America/Chicago")


def test_every_starter_pair_has_a_whole_address():
    with (Path(__file__).parents[3] / "seeds/pairs.csv").open(encoding="utf-8") as file:
        addresses = [parse_address(row["address"]) for row in csv.DictReader(file)]
    assert all(address.municipality and address.has_number for address in addresses)
    assert len({address.region for address in addresses}) == 47


@settings(derandomize=True, max_examples=400, deadline=None)
@given(texts, texts)
def test_any_text_gives_ordered_spans_and_no_error(text, following):
    text = fold(text)
    assert parse_address(text).end <= len(tidy(text))
    for reader in READERS:
        bounds = [bound for address in reader.find_addresses(text) for bound in (address.start, address.end)]
        assert bounds == sorted(bounds)
        assert all(0 <= bound <= len(text) for bound in bounds)
        assert all(area.region in all_regions() for area in reader.find_areas(text))
        assert reader.continues(text, fold(following)) in (True, False)
        assert (phone := reader.find_phone(text)) is None or phone[-1].isdigit()
