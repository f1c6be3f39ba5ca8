"""Addresses in a line of English."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipelines.locales.address import Address, AddressKeys, Area
from pipelines.locales.en.addresses import grammar
from pipelines.locales.en.addresses.areas import city_name, code_of, country_of
from pipelines.locales.en.addresses.words import canonical, listed, one_of

_REACH = 130
_LONGEST_LIBRARY_LINE = 120

_PAGE_CUE = re.compile(
    rf"""\d(?:(?<=[A-Z]\ \d)[A-Z][A-Z\d]\b|(?<=[A-Za-z.,]\s\d)\d{{4}}(?!\d)
      | (?:-?[A-Za-z])?\s(?:(?:[A-Z\d][\w.'’-]{{0,20}}+\s){{0,4}}?(?:(?=[A-Z]){one_of("street_types")}|Dr(?:ive|\b)|Way|Pla[cz]|Court|Circle|Square)
                     |[NSEW]\.\s)
    )""",
    re.X,
)
_LINE_CUE = re.compile(
    r"\d(?:(?:-?[A-Za-z])?,? (?:[A-Z\d]|rue|av|boul|chem)|(?<=[Xx] \d)|(?<=[A-Z]{2} \d)\d{4}|(?<=[A-Z]\d{2}) \d)|(?:One|Two|Three) [A-Z]"
)
_POSTAL_CODE = re.compile(rf"\b(?:[A-Z]{{2}},? {grammar.ZIP_CODE}|{grammar.CANADIAN_CODE}|{grammar.BRITISH_CODE})\b")
_PROSE = re.compile(
    rf"(?<![\w'’.-])(?!{one_of('joiners')})[a-z]|[:;!?@$]|\d{{3}}[-.) ]+\d{{3}}[-. ]\d{{4}}|[a-z]{{5}}\. "
)
_PART_BREAK = re.compile(r" ?[,|•·] ?| - ")
_NAME_GOES_ON = re.compile(r"(?<!\.) [A-Z][a-z]|['’-]\w")
_PART_OF_DATE = re.compile(
    rf"(?:(?:\d|\d\w\w|©|Copyright|\(c\)),? (?:19|20)\d\d|\b{one_of('months')}\.? (?:[123]?\d|20\d\d)) $"
)
_YEAR = re.compile(r"20[0-4]\d ")
_SURE_GROUPS = ("sure_type", "highway", "box")
_CITY_STARTS = frozenset(listed("city_starts"))


class _Parts(NamedTuple):
    start: int
    end: int
    street: str
    units: str = ""
    city: str = ""
    ending: re.Match[str] | None = None


def may_hold_address(text: str) -> bool:
    return _PAGE_CUE.search(text) is not None


def find_addresses(text: str, near: Sequence[Area] = ()) -> list[Address]:
    if not _LINE_CUE.search(text):
        return []
    found = list(_scan(text, is_labelled=False)) or list(_ask_library(text))
    return [_address(parts, near) for parts in found]


def read_address(text: str, near: Sequence[Area] = ()) -> Address | None:
    # Lists typed by hand are often all in lower case, and the grammar leans on capitals.
    if text.islower() and text.isascii():
        text = text.upper()
    parts = next(_scan(text, is_labelled=False), None) or next(_ask_library(text), None)
    parts = parts or next(_scan(text, is_labelled=True), None)
    return _address(parts, near) if parts else None


def continues(text: str, following: str) -> bool:
    text = text[-_REACH:]
    if not _LINE_CUE.search(text) or len(following) > _REACH:
        return False
    joined = f"{text} {following}"
    # A street with no type is an address only once its city comes, which may be after a line for the unit.
    for parts in _scan(joined, is_labelled=bool(grammar.UNIT.fullmatch(f" {following.rstrip(',')}"))):
        if parts.start < len(text) < (parts.ending.end() if parts.ending else parts.end):
            starts_another = (house := grammar.HOUSE.match(following)) and not house["box"]
            return not starts_another or parts.end <= len(text)
    return False


def _scan(text: str, is_labelled: bool) -> Iterator[_Parts]:
    position = 0
    while house := grammar.HOUSE.search(text, position):
        parts = _read(text, house, is_labelled and house.start() == 0)
        if parts:
            yield parts
        position = (parts.ending.end() if parts.ending else parts.end) if parts else house.end()


def _read(text: str, house: re.Match[str], is_labelled: bool) -> _Parts | None:
    limit = house.end() + _REACH
    typed = house if house["box"] else grammar.TYPED_STREET.match(text, house.end(), limit)
    street = typed or grammar.UNTYPED_STREET.match(text, house.end(), limit)
    if not street:
        return None
    has_direction = bool(street.groupdict().get("direction"))
    is_dated = _PART_OF_DATE.search(text, max(0, house.start() - 12), house.end())
    whole = _with_ending(text, house, street, is_typed=bool(typed)) if typed or not is_dated else None
    is_street_like = typed or (has_direction and not _YEAR.fullmatch(house[0]))
    if whole and whole.ending and (is_street_like or whole.units or _postal_code(whole.ending)):
        return whole
    end = _units_end(text, street.end())
    is_sure = bool(typed) and (has_direction or end > street.end() or any(map(street.groupdict().get, _SURE_GROUPS)))
    is_in_a_name = end == street.end() and _NAME_GOES_ON.match(text, end) and not has_direction
    if not is_labelled and (not is_sure or is_in_a_name or is_dated):
        return None
    parts = _Parts(house.start(), end, text[house.start() : street.end()], text[street.end() : end])
    city = grammar.BARE_CITY.match(text, end)
    return parts._replace(end=_units_end(text, city.end()), city=city["city"]) if city else parts


def _units_end(text: str, position: int) -> int:
    while unit := grammar.UNIT.match(text, position):
        position = unit.end()
    return position


def _with_ending(text: str, house: re.Match[str], street: re.Match[str], is_typed: bool) -> _Parts | None:
    """The address that runs from a street to the first region or postal code, if only names lie between."""
    street_end = street.end()
    units_end = _units_end(text, street_end)
    ending = _first_ending(text, units_end if is_typed or units_end > street_end else house.end() + 1)
    if not ending or _PROSE.search(text, min(units_end, ending.start()), ending.start()):
        return None
    for other in grammar.HOUSE.finditer(text, street_end if is_typed else house.end(), ending.start()):
        if other.start() >= units_end and grammar.TYPED_STREET.match(text, other.end()):
            return None
    if street_end >= ending.start() and not is_typed:
        street_end = house.end() + _before_city(text[house.end() : ending.start()])
        if street_end == house.end():
            return None
    units_end = min(_units_end(text, street_end), ending.start())
    *others, city = _PART_BREAK.split(text[units_end : ending.start()].strip(" ,.-"))
    if room := re.match(r".*\d\S* ", city):
        others, city = [*others, room[0]], city[room.end() :]
    units = " ".join([text[street_end:units_end], *(part for part in others if re.search(r"\d", part))])
    end = max(ending.end("region"), ending.end("dot"), ending.start())
    return _Parts(house.start(), end, text[house.start() : street_end], units, city, ending)


def _first_ending(text: str, position: int) -> re.Match[str] | None:
    """A region with no postal code counts only after a comma or as a code: Georgia is also a street."""
    for ending in grammar.ENDING.finditer(text, position, position + _REACH):
        region = ending["region"]
        is_marked = ending["code"] or ending[0][0] == "," or (len(region or "") == 2 and ending.start() > position)
        if not region or (code_of(region) and is_marked):
            return ending
    return None


def _before_city(words: str) -> int:
    """Where the street ends in `E. Main Las Vegas`."""
    street = words.rpartition(" ")[0]
    shorter, _, last = street.rpartition(" ")
    return len(shorter if shorter and last.lower().rstrip(".") in _CITY_STARTS else street)


def _ask_library(text: str) -> Iterator[_Parts]:
    """Streets that do not start with a house number and a name: 1000, rue Sherbrooke; Church Lane."""
    if len(text) > _LONGEST_LIBRARY_LINE or not _POSTAL_CODE.search(text):
        return
    ending = next((ending for ending in grammar.ENDING.finditer(text) if _postal_code(ending)), None)
    if not ending or text.count(",", 0, ending.end()) < 1 or ending["zip"]:
        return
    country = country_of(_region(ending) or "UK")
    if country == "US" and not re.search(r"\d", text[: ending.start()]):
        return
    import pyap  # its patterns take up to 70 ms to compile, and are slow on long text

    for found in pyap.parse(text, country=country)[:1]:
        street = found.full_street or ""
        start = text.find(street, 0, ending.start())
        if street and start >= 0 and not _PROSE.search(text, start + len(street), ending.start()):
            city = _PART_BREAK.split(text[start + len(street) : ending.start()].strip(" ,"))[-1]
            yield _Parts(start, max(ending.end("region"), ending.start()), street, "", city, ending)


def _postal_code(ending: re.Match[str]) -> str | None:
    return ending["code"] or ending["british"] or ending["zip"]


def _region(ending: re.Match[str]) -> str | None:
    return "UK" if ending["british"] else code_of(ending["region"] or "")


def _address(parts: _Parts, near: Sequence[Area]) -> Address:
    city, region = city_name(parts.city) or None, _region(parts.ending) if parts.ending else None
    if not region:
        # A street with no city is in the page's, when the page speaks of only one.
        fitting = [area for area in near if not city or area.municipality in (city, None)]
        if len({area.region for area in fitting}) == 1:
            region = fitting[0].region
            cities = {area.municipality for area in fitting} - {None}
            city = city or (cities.pop() if len(cities) == 1 else None)
    local, place = canonical(parts.street), f"{canonical(city or '')} {region or ''}".strip().lower()
    building = re.sub(r"(\d+)(?:st|nd|rd|th) fl", r"fl \1", canonical(parts.units))
    return Address(
        parts.start,
        parts.end,
        # The front is keyed first, as in every locale, so that a shorter key is the tail of a fuller one.
        AddressKeys(local, f"{' '.join(reversed(place.rsplit(' ', 1)))} {local}".strip(), building),
        normalized=", ".join(filter(None, (local, building, place))).upper(),
        postal_code=_postal_code(parts.ending) if parts.ending else None,
        region=region,
        municipality=city,
    )
