"""An address as it was read, and its canonical form."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pipelines.locales.address import Address, AddressKeys, Area
from pipelines.locales.en.addresses.areas import city_name, code_of
from pipelines.locales.en.addresses.words import canonical

_ORDINAL_FLOOR = re.compile(r"\b(\d{1,3})(?:st|nd|rd|th) fl\b")


class Parts(NamedTuple):
    start: int
    end: int
    street: str
    units: str = ""
    city: str = ""
    ending: re.Match[str] | None = None

    @property
    def postal_code(self) -> str | None:
        return self.ending and (self.ending["code"] or self.ending["british"] or self.ending["zip"])

    @property
    def region(self) -> str | None:
        return self.ending and ("UK" if self.ending["british"] else code_of(self.ending["region"] or ""))

    def to_address(self, near: Sequence[Area]) -> Address:
        city, region = city_name(self.city) or None, self.region
        if not region and (area := _only_area(city, near)):
            region, city = area
        local, city_key = canonical(self.street), canonical(city or "")
        building = _ORDINAL_FLOOR.sub(r"fl \1", canonical(self.units))
        unit = f"#{building}" if building[:1].isdigit() else building
        return Address(
            self.start,
            self.end,
            AddressKeys(local, " ".join(filter(None, (region, city_key, local))).lower(), building),
            normalized=", ".join(filter(None, (local, unit, city_key, region))).upper(),
            postal_code=self.postal_code,
            region=region,
            municipality=city,
            has_number=local.partition(" ")[0] == "po" or not local.partition(" ")[0].isalpha(),
        )


def _only_area(city: str | None, near: Sequence[Area]) -> Area | None:
    """Where a street with no region is, when the page speaks of only one place that fits."""
    fitting = [area for area in near if not city or area.municipality in (city, None)]
    if len({area.region for area in fitting}) != 1:
        return None
    cities = {area.municipality for area in fitting} - {None}
    return Area(fitting[0].region, city or (cities.pop() if len(cities) == 1 else None))
