"""An address as it was read, put in the form that is the same however it was written."""

from collections.abc import Sequence

from pipelines.locales.address import Address, AddressKeys, Area
from pipelines.locales.ja.addresses import gazetteer
from pipelines.locales.ja.addresses.building import building_key
from pipelines.locales.ja.addresses.front import Front, Named
from pipelines.locales.ja.addresses.spelling import locality_key
from pipelines.locales.ja.addresses.street import Street

_DIRECTION_ENDINGS = str.maketrans("", "", "ルるりケ ")


def canonical_address(
    street: Street, start: int, end: int, building: str, postal_code: str | None, near: Sequence[Area]
) -> Address:
    front = street.front
    region, area = _settle(front, postal_code, near)
    town = gazetteer.towns_named(front.town).get(area) if area else None
    number = street.number.key if street.number else ""
    # Kyoto's streets only repeat what a town and number say, unless the ward has two towns of that name.
    streets = front.streets.translate(_DIRECTION_ENDINGS) if not (town and number) or town.has_namesake else ""
    before = f"{region or ''}{area.municipality if area else front.written_name}{streets}"
    local = locality_key(front.town + street.section)
    spelt = town.name + locality_key(street.section) if town else local
    building = building_key(building)
    return Address(
        start,
        end,
        AddressKeys((local or streets) + number, before + local + number, building),
        normalized=f"{before}{spelt}{number} {building}".rstrip(),
        postal_code=postal_code,
        region=region,
        municipality=area.municipality if area else None,
        has_number=bool(number),
    )


def _settle(front: Front, postal_code: str | None, near: Sequence[Area]) -> tuple[str | None, Area | None]:
    """The region and municipality, as far as the text, its postal code or its surroundings decide them."""
    areas = list(front.areas)
    if len(areas) == 1 and front.named is Named.TODAYS:
        return areas[0].region, areas[0]
    postal_area = gazetteer.area_of_postal_code(postal_code) if postal_code else None
    if postal_area and front.region in (None, postal_area.region):
        if postal_area in areas or front.named is not Named.TODAYS:
            return postal_area.region, postal_area
        near = [Area(postal_area.region), *near]
    for hint in near:
        areas = [area for area in areas if gazetteer.lies_in(area, hint)] or areas
    if len(areas) == 1:
        return areas[0].region, areas[0]
    regions = {area.region for area in areas}
    return front.region or (regions.pop() if len(regions) == 1 else None), None
