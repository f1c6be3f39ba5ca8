"""The prefectures and municipalities that a text names."""

import re
from collections.abc import Sequence
from functools import cache

from ahocorasick_rs import AhoCorasick, MatchKind

from pipelines.locales.address import Area
from pipelines.locales.ja.addresses import gazetteer
from pipelines.locales.ja.addresses.spelling import KANJI, WORDS, plain

_IN_A_WORD = re.compile(f"(?:{KANJI}|[ァ-ヺ])")


@cache
def _short_names() -> dict[str, Area]:
    """Prefectures and cities with wards are known well enough to go without their 県 or 市."""
    cities = {
        city[:-1]: Area(area.region, city)
        for area in gazetteer.municipalities()
        if (city := gazetteer.city_of(area)) and city != area.municipality and len(city) > 2
    }
    prefectures = {name[:-1]: Area(name) for name in gazetteer.prefectures() if name != "北海道"}
    return cities | prefectures | {"都内": Area("東京都")}


@cache
def _search() -> AhoCorasick:
    return AhoCorasick([*gazetteer.prefectures(), *gazetteer.municipality_names()], matchkind=MatchKind.LeftmostLongest)


@cache
def _wider_search() -> AhoCorasick:
    names = gazetteer.municipality_names()
    cities = [name[:-1] for name in names if name.endswith("市") and len(name) > 2]
    return AhoCorasick([*gazetteer.prefectures(), *names, *_short_names(), *cities], MatchKind.LeftmostLongest)


def find_names(text: str) -> list[tuple[int, int]]:
    """Where a plain text names a prefecture or a municipality in full."""
    return [(start, end) for _, start, end in _search().find_matches_as_indexes(text)]


def find_areas(text: str) -> list[Area]:
    text = plain(text)
    areas: list[Area] = []
    previous_end = -1
    for _, start, end in _wider_search().find_matches_as_indexes(text):
        region = areas[-1].region if areas else None
        stands_alone = start in (0, previous_end) or not _IN_A_WORD.match(text, start - 1)
        area = _area(text[start:end], text[end : end + gazetteer.LONGEST_NAME], region, stands_alone)
        # Straight after a place, a name from another region is only a town: 中央区新富町.
        if not area or (area.municipality and start == previous_end and region != area.region):
            continue
        if area.municipality and areas[-1:] == [Area(area.region)]:
            areas.pop()
        areas.append(area)
        previous_end = end
    return list(dict.fromkeys(areas))


def _area(name: str, following: str, region: str | None, stands_alone: bool) -> Area | None:
    if name in gazetteer.prefectures():
        return Area(name)
    if name in gazetteer.municipality_names():
        is_station = name[-1] in "町村" and WORDS.stations.match(following)
        return _meaning(name, region, following) if (stands_alone or len(name) > 3) and not is_station else None
    is_marked = WORDS.after_short_names.match(following)
    if stands_alone and name in _short_names():
        is_place = is_marked or not _IN_A_WORD.match(following) or following.startswith(("駅", "空港"))
        return _short_names()[name] if is_place else None
    is_city = stands_alone and is_marked and not WORDS.common_words.fullmatch(name)
    return _meaning(f"{name}市", region, "") if is_city else None


def _meaning(name: str, region: str | None, following: str) -> Area | None:
    """The one place that a name means, given the region last named and the town that follows."""
    meanings: Sequence[Area] = gazetteer.municipality_names()[name]
    meanings = [area for area in meanings if area.region == region] or meanings
    if len(meanings) > 1:
        owners = [gazetteer.towns_named(town) for town in gazetteer.town_names_starting(following)]
        meanings = [area for area in meanings if any(area in towns for towns in owners)] or meanings
    if len(meanings) == 1:
        return meanings[0]
    cities = {Area(area.region, gazetteer.city_of(area)) for area in meanings}
    if len(cities) == 1:
        return cities.pop()
    regions = {area.region for area in meanings}
    return Area(regions.pop()) if len(regions) == 1 else None
