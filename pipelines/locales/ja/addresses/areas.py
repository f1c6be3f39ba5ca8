"""The prefectures and municipalities that a text names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from ahocorasick_rs import AhoCorasick, MatchKind

from pipelines.locales.address import Area
from pipelines.locales.ja.addresses import gazetteer
from pipelines.locales.ja.addresses.spelling import KANJI, plain

_IN_A_WORD = re.compile(f"(?:{KANJI}|[ァ-ヺ])")
_AFTER_SHORT_NAME = re.compile(
    f"(?!{KANJI}|[ァ-ヺ])|本社|本店|支[社店]|営業所|事[業務]所|工場|オフィス|エリア|勤務|会場|近郊|駅|空港|23区"
)
_TOKYO_PHRASE = "都内"


@cache
def _short_names() -> dict[str, Area]:
    """Prefectures and cities with wards are known well enough to go without their 県 or 市."""
    cities = {
        city[:-1]: Area(area.region, city)
        for area in gazetteer.municipalities()
        if (city := gazetteer.city_of(area)) and city != area.municipality and len(city) > 2
    }
    prefectures = {name[:-1]: Area(name) for name in gazetteer.prefectures() if name != "北海道"}
    return cities | prefectures | {_TOKYO_PHRASE: Area("東京都")}


@cache
def _search() -> AhoCorasick:
    names = [*gazetteer.prefectures(), *_short_names(), *gazetteer.municipality_names()]
    return AhoCorasick(names, matchkind=MatchKind.LeftmostLongest)


def find_names(text: str) -> list[tuple[int, int]]:
    """Where a plain text names a prefecture or a municipality."""
    return [(start, end) for _, start, end in _search().find_matches_as_indexes(text)]


def find_areas(text: str) -> list[Area]:
    text = plain(text)
    areas: list[Area] = []
    previous_end = -1
    for start, end in find_names(text):
        name = text[start:end]
        stands_alone = start in (0, previous_end) or not _IN_A_WORD.match(text, start - 1)
        region = areas[-1].region if areas else None
        if name in gazetteer.prefectures():
            areas.append(Area(name))
        elif name in _short_names():
            if stands_alone and _AFTER_SHORT_NAME.match(text, end):
                areas.append(_short_names()[name])
        elif (stands_alone or len(name) > 3) and (area := _meaning(name, region, text[end : end + 16])):
            if areas and areas[-1] == Area(area.region):
                areas.pop()
            elif start == previous_end and region != area.region:
                continue  # a town that shares its name with a municipality elsewhere
            areas.append(area)
        previous_end = end
    return list(dict.fromkeys(areas))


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
