"""The regions of every locale."""

from functools import cache, lru_cache
from typing import NamedTuple

from pipelines.locales import LANGUAGES, LOCALES, read_toml
from pipelines.text import fold, key

_MARGIN = 0.1  # degrees, since the bounds are rounded


class Region(NamedTuple):
    code: str  # as records have it: 宮城県, IL
    name: str
    language: str


@cache
def all_regions() -> dict[str, Region]:
    """By code, in each locale's standard order."""
    return {region.code: region for language in LANGUAGES for region in _regions_of(language)}


@lru_cache(maxsize=256)
def find_region(text: str) -> Region | None:
    """The region that someone means by 宮城県, 宮城, il or Illinois."""
    wanted = key(text)
    # One locale at a time, so that a Japanese crawl does not load the others.
    for language in LANGUAGES if wanted else ():
        areas = LOCALES[language].addresses.find_areas(fold(text))
        named = areas[0].region if len(areas) == 1 and not areas[0].municipality else None
        for region in _regions_of(language):
            if region.code == named or wanted in (key(region.code), key(region.name)):
                return region
    return None


def may_lie_in(region: str | None, latitude: float, longitude: float) -> bool:
    """Whether a point is within a region's bounds, or with no region, where anybody lives."""
    south, north, west, east = read_toml(__package__, "bounds").get(region or "", (-56, 84, -180, 180))
    return bool(south - _MARGIN <= latitude <= north + _MARGIN and west - _MARGIN <= longitude <= east + _MARGIN)


def _regions_of(language: str) -> list[Region]:
    return [Region(code, name, language) for code, name in LOCALES[language].addresses.regions().items()]
