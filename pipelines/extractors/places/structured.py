"""The places in a page's schema.org data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from pipelines.locales.address import Address, Area
from pipelines.locales.lone_address import parse_address
from pipelines.page.addresses import stated_areas
from pipelines.page.schema_org import Thing, address_of, declared_kinds, kind_of, text_of, things_of
from pipelines.text import fold

if TYPE_CHECKING:
    from pipelines.reading.contract import Scene

TEMPLATE = "schema.org"
_NOT_THE_SUBJECT = ("publisher", "author", "provider", "creator", "brand", "parentOrganization", "copyrightHolder")
_ORGANIZATIONS = {"Organization", "Corporation", "NewsMediaOrganization", "WebSite", "WebPage"}


class Declared(NamedTuple):
    name: str
    text: str
    address: Address
    postal_code: str
    phone: str
    is_organization: bool  # a type that sites give to themselves, and that need not be a place


def declared_places(scene: Scene) -> list[Declared]:
    if "place" not in declared_kinds(scene.page):
        return []
    near, places = stated_areas(scene.page), []
    for thing in filter(_stands_for_itself, things_of(scene.page, scene.shared)):
        name, parts = text_of(thing.get("name")), address_of(thing["address"])
        if name and "streetAddress" in parts:
            text, address = _read(parts, near)
            is_organization = _ORGANIZATIONS.issuperset(thing["@type"])
            phone = text_of(thing.get("telephone"))
            places.append(Declared(name, text, address, fold(parts.get("postalCode", "")), phone, is_organization))
    return places


def _stands_for_itself(thing: Thing) -> bool:
    """Not a job's employer, an event's venue or the site's publisher."""
    is_nested = kind_of({"@type": thing["@within"]}) is not None
    return kind_of(thing) == "place" and not is_nested and thing["@role"] not in _NOT_THE_SUBJECT


def _read(parts: dict[str, str], near: Sequence[Area]) -> tuple[str, Address]:
    """Put the parts in the order in which a locale reads them all: from the region down, or from the street up."""
    street = parts["streetAddress"]
    front = [part for name in ("addressRegion", "addressLocality") if (part := parts.get(name))]
    front = [part for position, part in enumerate(front) if not any(part in other for other in front[position + 1 :])]
    downward = "".join([*(part for part in front if part not in street), street])
    upward = ", ".join([street, *(part for part in reversed(front) if f", {part}" not in street)])
    for text in (upward,) if downward.isascii() else (downward, upward):
        address = parse_address(text, near)
        if address.region and not (text is downward and address.start and front):
            return text[address.start :] if len(front) else text[address.start : address.end], address
    text = downward if not any(map(str.isspace, street)) and not street.isascii() else upward
    return text, parse_address(text, near)
