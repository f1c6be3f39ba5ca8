"""Addresses in a line of English."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pipelines.locales.address import Address, AddressKeys, Area
from pipelines.locales.en.addresses import grammar
from pipelines.locales.en.addresses.areas import city_name, code_of, country_of
from pipelines.locales.en.addresses.romanised import find_romanised
from pipelines.locales.en.addresses.words import canonical, listed, one_of

_ORDINAL_FLOOR = re.compile(r"\b(\d{1,3})(?:st|nd|rd|th) fl\b")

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
_NUMBER_BUT_YEAR = re.compile(r"(?<!\d)(?!(?:19|20)\d\d\b)\d")
_SURE_GROUPS = ("sure_type", "highway", "box")
_CITY_STARTS = frozenset(listed("city_starts"))

_LONGEST_LINE = 120  # the library is slow on long text

_POSTAL_CODE = re.compile(rf"\b(?:[A-Z]{{2}},? {grammar.ZIP_CODE}|{grammar.CANADIAN_CODE}|{grammar.BRITISH_CODE})\b")
COUNTRY = re.compile(rf",\s?(?:[A-Z\d][\w.]{{0,12}}+ ){{0,2}}(?=[A-Z]){one_of('countries')}(?: \d{{4,6}})?")
_ABROAD = re.compile(
    rf"(?:^|(?<=: ))(?P<address>(?=[^:]*\d)(?:[^,:;!?@]{{1,60}}+,){{1,8}}?[^,:;!?@]{{1,60}}+{COUNTRY.pattern})"
    r"\.?(?=$| T[Ee][Ll]| Phone)"
)
_SENTENCE = re.compile(rf"(?: [a-z]+){{3}}|\b(?:in|at|to|from|is|are|has|have)\b|\b{one_of('months')}")


class _Parts(NamedTuple):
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


def may_hold_address(text: str) -> bool:
    return bool(_PAGE_CUE.search(text) or COUNTRY.search(text))


def may_start_address(text: str) -> bool:
    return bool(_LINE_CUE.search(text) or COUNTRY.search(text))


def find_addresses(text: str, near: Sequence[Area] = ()) -> list[Address]:
    if not _LINE_CUE.search(text):
        return _find_abroad(text)
    if romanised := find_romanised(text):
        return romanised
    found = list(_scan(text, is_labelled=False)) or list(_find_unusual(text))
    if not any(parts.region for parts in found) and (abroad := _find_abroad(text)):
        return abroad
    # A box before a street is the same place's.
    boxes = [box for box, street in pairwise(found) if box.street.startswith("P") and street.start - box.end <= 2]
    return [parts.to_address(near) for parts in found if parts not in boxes]


def read_address(text: str, near: Sequence[Area] = ()) -> Address | None:
    # Lists typed by hand are often all in lower case, and the grammar leans on capitals.
    if text.islower() and text.isascii():
        text = text.upper()
    if whole := find_romanised(text) or _find_abroad(text):
        return whole[0]
    parts = next(_scan(text, is_labelled=False), None) or next(_find_unusual(text), None)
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
    if whole and (is_street_like or whole.units or whole.postal_code):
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


def _find_abroad(text: str) -> list[Address]:
    """A line of names and numbers that ends in a country. It has no region, and equals only its own spelling."""
    found = len(text) <= 2 * _LONGEST_LINE and COUNTRY.search(text) and _ABROAD.search(text)
    if not found or _SENTENCE.search(found["address"]) or not _NUMBER_BUT_YEAR.search(found["address"]):
        return []
    words = canonical(found["address"])
    return [Address(*found.span("address"), AddressKeys(words, words, ""), normalized=words.upper())]


def _find_unusual(text: str) -> Iterator[_Parts]:
    """1000, rue Sherbrooke; Church Lane; 100 main street."""
    if len(text) > _LONGEST_LINE or not _POSTAL_CODE.search(text):
        return
    ending = next((ending for ending in grammar.ENDING.finditer(text) if ending["code"] or ending["british"]), None)
    if not ending:
        return
    parts = _Parts(0, max(ending.end("region"), ending.start()), "", ending=ending)
    street = parts.region and _street(text[: ending.end()], country_of(parts.region), ending.start())
    start = text.find(street, 0, ending.start()) if street else -1
    if street and start >= 0 and not grammar.PROSE.search(text, start + len(street), ending.start()):
        city = grammar.PART_BREAK.split(text[start + len(street) : ending.start()].strip(" ,."))[-1]
        yield parts._replace(start=start, street=street, city=city)


def _street(text: str, country: str, limit: int) -> str | None:
    if country == "US" and not re.search(r"(?<!\S)\d+ [a-z]", text[:limit]):
        street = grammar.TYPED_STREET.search(text, 0, limit)
        return street[0] if street and street["sure_type"] and text[street.end()] == "," else None
    import pyap  # its patterns take up to 70 ms to compile

    return next((str(found.full_street) for found in pyap.parse(text, country=country)), None)  # type: ignore[arg-type]
