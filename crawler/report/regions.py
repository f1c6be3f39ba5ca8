"""The regions' names, and their outlines by country."""

from __future__ import annotations

import json
from functools import cache
from importlib import resources
from typing import NamedTuple

from pipelines.locales.regions import all_regions


class Country(NamedTuple):
    name: str
    box: str  # the drawing's viewBox
    frame: str  # the line that sets off an inset
    outlines: dict[str, str]  # SVG paths, by region


@cache
def countries() -> list[Country]:
    return [Country(**country) for country in json.loads((resources.files(__package__) / "maps.json").read_bytes())]


def region_name(code: str) -> str:
    region = all_regions().get(code)
    return region.name if region else code
