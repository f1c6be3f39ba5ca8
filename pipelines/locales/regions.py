"""The regions of every locale."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from pipelines.locales import LANGUAGES, locale_for
from pipelines.text import key


class Region(NamedTuple):
    code: str  # as records have it: 宮城県, IL
    name: str
    language: str


@cache
def all_regions() -> dict[str, Region]:
    """By code, in each locale's standard order."""
    return {
        code: Region(code, name, locale.language)
        for locale in filter(None, map(locale_for, LANGUAGES))
        for code, name in locale.addresses.regions().items()
    }


def find_region(text: str) -> Region | None:
    """The region that someone means by 宮城県, 宮城, il or Illinois."""
    wanted = key(text)
    for region in all_regions().values():
        if wanted in (key(region.code), key(region.name)):
            return region
    locales = filter(None, map(locale_for, LANGUAGES))
    areas = [area for locale in locales for area in locale.addresses.find_areas(text)]
    return all_regions()[areas[0].region] if len(areas) == 1 and not areas[0].municipality else None
