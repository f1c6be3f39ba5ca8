"""Addresses in a line of Japanese."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from pipelines.locales.address import Address, AddressKeys, Area
from pipelines.locales.ja.addresses import gazetteer
from pipelines.locales.ja.addresses.areas import find_names
from pipelines.locales.ja.addresses.building import LONGEST_BUILDING, building_end, building_key, is_building
from pipelines.locales.ja.addresses.front import Front, Named
from pipelines.locales.ja.addresses.spelling import KANJI, LETTER, locality_key, plain
from pipelines.locales.ja.addresses.street import Context, Street, read_street

# It starts with a set of characters, which is what the regex engine skips to quickly.
_LINE_CUE = re.compile(
    rf"""[市区町村丁番〒0-9](?:
        (?<=[0-9])(?: (?<={LETTER}.)[0-9]{{0,4}}+(?:[-ーの一][0-9]|[番丁]|(?<=[0-9]{{3}})(?:$|[ ]))
                    | (?<={LETTER}[ ].)[0-9]{{0,4}}+- )
      | (?<=[市区町村])(?: (?:{LETTER}|[ ,]){{0,30}}+[0-9] | (?<=[都道府県]...) | (?<=[都道府県]....)
                        | {LETTER}{{0,24}}?(?:[上下]が?[るル]|[東西]入|[一二三四五六七八九十][ノの-]) )
      | (?<=丁)目 | (?<=番)[地一二三四五六七八九十] | (?<=〒)
    )""",
    re.X,
)
_POSTAL_CODE = r"(?:(?:〒|郵便番号)[ :]{0,3}(\d{3}) ?[-ー]? ?(\d{4})|(?<![\d-])(\d{3})[-ー]?(\d{4}))(?![\d-])"
_POSTAL_CODE_BEFORE = re.compile(rf"{_POSTAL_CODE}[ )\]】,、/]{{0,3}}(?:(?:住所|所在地|日本)[ :、,]{{0,3}})?$")
_POSTAL_CODE_AFTER = re.compile(r" ?\(?〒 ?(\d{3})-?(\d{4})(?:\)|$| (?=TEL|電話))")
_POSTAL_MARK = re.compile("〒|郵便番号")
_POSTAL_REACH = 28
_WORD_START = re.compile(rf"(?<!{LETTER})(?!丁目|番地|(?<=\d)[丁番号条])(?:住所|所在地)?+(?={LETTER}|\d{{1,2}}[条線])")
_NUMBER_AHEAD = re.compile(rf"(?:{LETTER}| ){{0,30}}?(?:[1-9]|丁目|番地)")
_FRONT_END = re.compile(r"(?:[都道府県市区町村郡]|(?<![\d-])\d{3}-?\d{4})$")
_IN_A_WORD = re.compile(KANJI)
_LONGEST_ADDRESS = 120

_Placed = tuple[int, Street, str | None]  # where it starts, and the postal code before it

_DIRECTION_ENDINGS = str.maketrans("", "", "ルるりケ ")


@lru_cache(maxsize=4096)
def may_start_address(text: str) -> bool:
    return bool(_LINE_CUE.search(text) or _FRONT_END.search(text, len(text) - 8))


def find_addresses(text: str, near: Sequence[Area] = ()) -> list[Address]:
    if not _LINE_CUE.search(text):
        return []
    return list((_find_short if len(text) <= _LONGEST_ADDRESS else _find)(text, tuple(near)))


def _find(text: str, near: tuple[Area, ...]) -> tuple[Address, ...]:
    return tuple(_addresses(text, _find_streets(text, near, is_labelled=False), near, is_labelled=False))


# A line is read once to see whether the next continues it, and a site's frame is on every page.
_find_short = lru_cache(maxsize=512)(_find)


def read_address(text: str, near: Sequence[Area] = ()) -> Address | None:
    if text.isascii():
        return None
    # Most such texts are an address from their first character, and a million known pairs come this way.
    street = read_street(plain(text[:_LONGEST_ADDRESS]), Context(near, is_vouched_for=False, stands_alone=True))
    streets: Sequence[_Placed] = [(0, street, None)] if street else ()
    streets = streets or _find_streets(text, near, is_labelled=False) or _find_streets(text, near, is_labelled=True)
    return next(_addresses(text, streets, near, is_labelled=True), None)


def continues(text: str, following: str) -> bool:
    text = text[-_LONGEST_ADDRESS:]
    if not may_start_address(text):
        return False
    own = find_addresses(text)
    if own and own[-1].end == len(text) and own[-1].has_number:
        has_floor = re.search(r"\d[F階]|号室", text[own[-1].start :])
        return not has_floor and is_building(following) and not find_addresses(following)
    joined = f"{text} {following[:_LONGEST_ADDRESS]}"
    for address in find_addresses(joined):
        if address.start < len(text) < address.end:
            return True
        if address.start == len(text) + 1 and _postal_code_before(joined, address.start):
            return True
    # A prefecture over its municipality, with the town on a third line.
    is_front = text[-4:].lstrip() in gazetteer.prefectures() or _postal_code_before(text, len(text))
    names = find_names(plain(following)) if is_front else []
    return bool(names) and sum(end - start for start, end in names) == len(following.replace(" ", ""))


def _find_streets(text: str, near: Sequence[Area], is_labelled: bool) -> list[_Placed]:
    spelt = plain(text)
    word_starts = {word.end() for word in _WORD_START.finditer(text)}
    streets: list[_Placed] = []
    name_starts = {start for start, _ in find_names(spelt)}
    for start in sorted(word_starts | name_starts):
        is_taken = streets and start < streets[-1][1].end
        if is_taken or not (start in name_starts or _NUMBER_AHEAD.match(text, start)):
            continue
        postal_code = _postal_code_before(text, start)
        # Seven digits with no 〒 may be anything, so they only say where to look for the town.
        is_marked = postal_code and _POSTAL_MARK.search(text, max(0, start - _POSTAL_REACH), start)
        postal_area = gazetteer.area_of_postal_code(postal_code) if postal_code and not is_marked else None
        is_vouched_for = bool(is_marked) or (is_labelled and start in word_starts)
        stands_alone = start in word_starts or not _IN_A_WORD.match(text, start - 1)
        context = Context([postal_area] if postal_area else near, is_vouched_for, stands_alone)
        if street := read_street(spelt[start : start + _LONGEST_ADDRESS], context):
            streets.append((start, street._replace(end=start + street.end), postal_code))
    return streets


def _addresses(text: str, streets: Sequence[_Placed], near: Sequence[Area], is_labelled: bool) -> Iterator[Address]:
    for index, (start, street, postal_code) in enumerate(streets, 1):
        limit = streets[index][0] if index < len(streets) else len(text)
        tail = text[street.end : min(limit, street.end + LONGEST_BUILDING)]
        end = street.end + building_end(tail, 0, is_labelled and bool(street.number))
        if not postal_code and (after := _POSTAL_CODE_AFTER.match(text, end)):
            postal_code = "-".join(after.groups())
        yield _canonical_address(street, start, end, text[street.end : end], postal_code, near)


def _postal_code_before(text: str, start: int) -> str | None:
    found = _POSTAL_CODE_BEFORE.search(text, max(0, start - _POSTAL_REACH), start) if start else None
    return "-".join(filter(None, found.groups())) if found else None


def _canonical_address(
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
