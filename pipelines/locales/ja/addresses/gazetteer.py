"""Japan's municipalities, towns and postal codes, from Japan Post's data (see scripts/derive_gazetteer.py)."""

import gzip
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import resources
from operator import itemgetter
from typing import NamedTuple

from pipelines.locales.address import Area
from pipelines.locales.ja.addresses.spelling import plain

LONGEST_NAME = 16
NAMESAKE_MARK = "*"

_WARD = re.compile("(.+市)(.+区)")
_IN_COUNTY = re.compile("(.+?郡|三宅島|八丈島)(.+[町村])")


class Town(NamedTuple):
    """A town as one municipality has it."""

    name: str
    has_namesake: bool  # in the same ward of Kyoto, where only the streets tell them apart


@cache
def _lines(name: str) -> list[str]:
    return gzip.decompress((resources.files(__package__) / "data" / f"{name}.gz").read_bytes()).decode().splitlines()


@cache
def municipalities() -> list[Area]:
    """In the order of their standard codes. The other files refer to one by its index."""
    return [Area(*line.split()) for line in _lines("municipalities")]


@cache
def prefectures() -> dict[str, str]:
    return {area.region: area.region for area in municipalities()}


def _ways_to_write(name: str) -> Iterator[str]:
    yield name
    if ward := _WARD.fullmatch(name):
        yield from (ward[1], ward[2], f"{ward[1]} {ward[2]}", ward[1].removesuffix("市") + ward[2])
    elif town := _IN_COUNTY.fullmatch(name):
        yield from (town[2], f"{town[1]} {town[2]}")


@cache
def municipality_names() -> dict[str, tuple[Area, ...]]:
    """What each plain name may mean. A city with wards means any of them."""
    names: dict[str, tuple[Area, ...]] = {}
    for area in municipalities():
        for name in _ways_to_write(plain(area.municipality or "")):
            names[name] = (*names.get(name, ()), area)
    return names


@cache
def romanised_names() -> dict[str, list[Area]]:
    """What each name in Latin letters may mean, without its ending such as -shi."""
    names: dict[str, list[Area]] = {}
    for area, line in zip(municipalities(), _lines("romanised"), strict=True):
        for name in line.split():
            names.setdefault(name, []).append(area)
    return names


@cache
def county_regions() -> dict[str, str]:
    """The prefecture of each county whose name no other has."""
    towns = ((_IN_COUNTY.fullmatch(area.municipality or ""), area.region) for area in municipalities())
    pairs = {(plain(town[1]), region) for town, region in towns if town}
    counts = Counter(county for county, _ in pairs)
    return {county: region for county, region in pairs if counts[county] == 1}


def lies_in(area: Area, wider: Area) -> bool:
    return area.region == wider.region and (area.municipality or "").startswith(wider.municipality or "")


def city_of(area: Area) -> str | None:
    """The municipality, without its ward."""
    ward = _WARD.fullmatch(area.municipality or "")
    return ward[1] if ward else area.municipality


@lru_cache(maxsize=4096)
def _town_entries(initial: str) -> dict[str, str]:
    """The file has a line for each first character, in order."""
    lines = _lines("towns")
    line = lines[bisect_right(lines, initial, key=itemgetter(0)) - 1]
    return dict(entry.split(":") for entry in line.split()) if line[0] == initial else {}


@lru_cache(maxsize=8192)
def towns_named(name: str) -> dict[Area, Town]:
    """Every town of this plain name, by its municipality."""
    if not (entry := _town_entries(name[:1]).get(name)):
        return {}
    owners = (owner.partition("=") for owner in entry.split(","))
    return {
        municipalities()[int(index.rstrip(NAMESAKE_MARK))]: Town(spelling or name, index.endswith(NAMESAKE_MARK))
        for index, _, spelling in owners
    }


def town_names_starting(text: str) -> list[str]:
    """The names of towns that a plain text starts with, longest first."""
    entries = _town_entries(text[:1])
    return [text[:size] for size in range(min(len(text), LONGEST_NAME), 0, -1) if text[:size] in entries]


def area_of_postal_code(code: str) -> Area | None:
    """The municipality whose run of codes holds this one."""
    digits, ranges = code.replace("-", ""), _lines("postal_codes")
    first, last, index = ranges[bisect_right(ranges, f"{digits}~") - 1].split()
    return municipalities()[int(index)] if first <= digits <= last else None
