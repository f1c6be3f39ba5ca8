"""Addresses in a line of English."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pipelines.locales.address import Address, Area
from pipelines.locales.en.addresses import grammar
from pipelines.locales.en.addresses.areas import code_of
from pipelines.locales.en.addresses.parts import Parts
from pipelines.locales.en.addresses.romanised import find_romanised
from pipelines.locales.en.addresses.unusual import COUNTRY, find_abroad, find_unusual
from pipelines.locales.en.addresses.words import listed, one_of

_REACH = 130

# Both scans start at a digit, which is what the regex engine skips to quickly.
_PAGE_CUE = re.compile(
    rf"""[0-9](?:
        (?<=[A-Za-z.,]\s\d)\d{{4}}(?!\d)                              # a ZIP code
      | (?<=[A-Z\d]\s\d)[A-Z](?:[A-Z]\b(?<![AP]M)|\d\b)               # a British or Canadian postal code
      | (?<=\d-\d)\d?,?\s[A-Z][\w-]{{2,24}}+[,\s] | [-\s][Cc]home       # a Japanese block number
      | ,?\s(?:[A-Z][\w-]{{2,24}}+,\s){{0,2}}[A-Z]\w{{2,16}}+-(?:ku|shi|gun)\b
      | (?:-?[A-Za-z])?\s(?: (?:[NSEW]\.?|North|South|East|West)\s[A-Z\d]
                           | (?:[A-Z\d][\w.'’-]{{0,20}}+\s){{0,4}}?(?=[A-Z])
                             (?:{one_of("street_types")}|Dr(?:ive|\b)|Way|Pla[cz]|Court|Circle|Square) )
    )""",
    re.X,
)
_LINE_CUE = re.compile(
    r"""[0-9OT](?:
        (?<=\d)(?: (?:-?[A-Za-z])?,?\ [A-Z\d] | (?<=[Xx]\ \d) | -[Cc]home           # a house or box number
                 | (?:(?<=[A-Z]{2}\ \d)|(?<=[A-Z]{2},\ \d))\d{4} )                  # a ZIP code
      | (?<=O)ne\ [A-Z] | (?<=T)(?:wo|hree)\ [A-Z]
    )""",
    re.X,
)
_NAME_GOES_ON = re.compile(r"(?<!\.) [A-Z][a-z]|['’-]\w")
_PART_OF_DATE = re.compile(
    rf"(?:(?:\d|\d\w\w|©|Copyright|\(c\)),? (?:19|20)\d\d|\b{one_of('months')}\.? (?:[123]?\d|20\d\d)) $"
)
_YEAR = re.compile(r"20[0-4]\d ")
_SURE_GROUPS = ("sure_type", "highway", "box")
_CITY_STARTS = frozenset(listed("city_starts"))


def may_hold_address(text: str) -> bool:
    return bool(_PAGE_CUE.search(text) or COUNTRY.search(text))


def may_start_address(text: str) -> bool:
    return bool(_LINE_CUE.search(text) or COUNTRY.search(text))


def find_addresses(text: str, near: Sequence[Area] = ()) -> list[Address]:
    if not _LINE_CUE.search(text):
        return find_abroad(text)
    if romanised := find_romanised(text):
        return romanised
    found = list(_scan(text, is_labelled=False)) or list(find_unusual(text))
    if not any(parts.region for parts in found) and (abroad := find_abroad(text)):
        return abroad
    # A box before a street is the same place's.
    boxes = [box for box, street in pairwise(found) if box.street.startswith("P") and street.start - box.end <= 2]
    return [parts.to_address(near) for parts in found if parts not in boxes]


def read_address(text: str, near: Sequence[Area] = ()) -> Address | None:
    # Lists typed by hand are often all in lower case, and the grammar leans on capitals.
    if text.islower() and text.isascii():
        text = text.upper()
    if whole := find_romanised(text) or find_abroad(text):
        return whole[0]
    parts = next(_scan(text, is_labelled=False), None) or next(find_unusual(text), None)
    parts = parts or next(_scan(text, is_labelled=True), None)
    return parts.to_address(near) if parts else None


def continues(text: str, following: str) -> bool:
    text = text[-_REACH:]
    if not _LINE_CUE.search(text) or len(following) > _REACH:
        return False
    joined = f"{text} {following}"
    if romanised := find_romanised(joined):
        return romanised[0].start < len(text) < romanised[0].end and not find_romanised(following)
    # A street with no type is an address only once its city comes, which may be after a line for the unit.
    for parts in _scan(joined, is_labelled=bool(grammar.UNIT.fullmatch(f" {following.rstrip(',')}"))):
        if parts.start < len(text) < (parts.ending.end() if parts.ending else parts.end):
            starts_another = (house := grammar.HOUSE.match(following)) and not house["box"]
            return not starts_another or parts.end <= len(text)
    return False


def _scan(text: str, is_labelled: bool) -> Iterator[Parts]:
    position = 0
    while house := grammar.HOUSE.search(text, position):
        parts = _read(text, house, is_labelled and house.start() == 0)
        if parts:
            yield parts
        position = (parts.ending.end() if parts.ending else parts.end) if parts else house.end()


def _read(text: str, house: re.Match[str], is_labelled: bool) -> Parts | None:
    limit = house.end() + _REACH
    typed = house if house["box"] else grammar.TYPED_STREET.match(text, house.end(), limit)
    street = typed or grammar.UNTYPED_STREET.match(text, house.end(), limit)
    if not street:
        return None
    has_direction = bool(street.groupdict().get("direction"))
    is_dated = _PART_OF_DATE.search(text, max(0, house.start() - 12), house.end())
    whole = _with_ending(text, house, street, is_typed=bool(typed)) if typed or not is_dated else None
    is_street_like = typed or (has_direction and not _YEAR.fullmatch(house[0]))
    if whole and (is_street_like or whole.units or whole.postal_code):
        return whole
    end = _units_end(text, street.end())
    is_sure = bool(typed) and (has_direction or end > street.end() or any(map(street.groupdict().get, _SURE_GROUPS)))
    is_in_a_name = end == street.end() and _NAME_GOES_ON.match(text, end) and not has_direction
    if not is_labelled and (not is_sure or is_in_a_name or is_dated):
        return None
    parts = Parts(house.start(), end, text[house.start() : street.end()], text[street.end() : end])
    city = grammar.BARE_CITY.match(text, end)
    return parts._replace(end=_units_end(text, city.end()), city=city["city"]) if city else parts


def _units_end(text: str, position: int) -> int:
    while unit := grammar.UNIT.match(text, position):
        position = unit.end()
    return position


def _with_ending(text: str, house: re.Match[str], street: re.Match[str], is_typed: bool) -> Parts | None:
    """The address that runs from a street to the first region or postal code, if only names lie between."""
    street_end = street.end()
    units_end = _units_end(text, street_end)
    ending = _first_ending(text, units_end if is_typed or units_end > street_end else house.end() + 1)
    if not ending or grammar.PROSE.search(text, min(units_end, ending.start()), ending.start()):
        return None
    for other in grammar.HOUSE.finditer(text, street_end if is_typed else house.end(), ending.start()):
        if other.start() >= units_end and grammar.TYPED_STREET.match(text, other.end()):
            return None
    if street_end >= ending.start() and not is_typed:
        street_end = house.end() + _before_city(text[house.end() : ending.start()])
        if street_end == house.end():
            return None
    units_end = min(_units_end(text, street_end), ending.start())
    *others, city = grammar.PART_BREAK.split(text[units_end : ending.start()].strip(" ,.-"))
    if room := re.match(r".*\d\S* ", city):
        others, city = [*others, room[0]], city[room.end() :]
    units = " ".join([text[street_end:units_end], *(part for part in others if re.search(r"\d", part))])
    end = max(ending.end("region"), ending.end("dot"), ending.start())
    return Parts(house.start(), end, text[house.start() : street_end], units, city, ending)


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
