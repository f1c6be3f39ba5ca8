"""Addresses in a line of Japanese."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from pipelines.locales.address import Address, Area
from pipelines.locales.ja.addresses import gazetteer
from pipelines.locales.ja.addresses.areas import find_names
from pipelines.locales.ja.addresses.building import LONGEST_BUILDING, building_end, is_building
from pipelines.locales.ja.addresses.canonical import canonical_address
from pipelines.locales.ja.addresses.spelling import KANJI, LETTER, plain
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
    street = read_street(plain(text[:_LONGEST_ADDRESS]), 0, Context(near, is_vouched_for=False, stands_alone=True))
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
        if streets and start < streets[-1][1].end:
            continue
        if not (start in name_starts or _NUMBER_AHEAD.match(text, start)):
            continue
        postal_code = _postal_code_before(text, start)
        # Seven digits with no 〒 may be anything, so they only say where to look for the town.
        is_marked = postal_code and _POSTAL_MARK.search(text, max(0, start - _POSTAL_REACH), start)
        postal_area = gazetteer.area_of_postal_code(postal_code) if postal_code and not is_marked else None
        is_vouched_for = bool(is_marked) or (is_labelled and start in word_starts)
        stands_alone = start in word_starts or not _IN_A_WORD.match(text, start - 1)
        context = Context([postal_area] if postal_area else near, is_vouched_for, stands_alone)
        street = read_street(spelt[start : start + _LONGEST_ADDRESS], 0, context)
        if street and not (streets and _is_in_building(text, streets[-1][1].end, start, street)):
            streets.append((start, street._replace(end=start + street.end), postal_code))
    return streets


def _addresses(text: str, streets: Sequence[_Placed], near: Sequence[Area], is_labelled: bool) -> Iterator[Address]:
    for index, (start, street, postal_code) in enumerate(streets, 1):
        limit = streets[index][0] if index < len(streets) else len(text)
        tail = text[street.end : min(limit, street.end + LONGEST_BUILDING)]
        end = street.end + building_end(tail, 0, is_labelled and bool(street.number))
        if not postal_code and (after := _POSTAL_CODE_AFTER.match(text, end)):
            postal_code = "-".join(after.groups())
        yield canonical_address(street, start, end, text[street.end : end], postal_code, near)


def _is_in_building(text: str, previous_end: int, start: int, street: Street) -> bool:
    """Buildings are often named after a town: 1-2-3 パレス 南青山301."""
    return (
        not street.front.region
        and not (street.number and street.number.parts > 1)
        and (start < building_end(text, previous_end))
    )


def _postal_code_before(text: str, start: int) -> str | None:
    found = _POSTAL_CODE_BEFORE.search(text, max(0, start - _POSTAL_REACH), start) if start else None
    return "-".join(filter(None, found.groups())) if found else None
