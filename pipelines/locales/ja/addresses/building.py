"""The building, floor and room that may follow an address's number."""

import re

from pipelines.locales.ja.addresses.spelling import WORDS
from pipelines.locales.ja.numerals import to_number

LONGEST_BUILDING = 70
_MOST_UNMARKED_WORDS = 3

_WORD = re.compile(r" ?(\([^()]*\)|「[^「」]*」|[^ ()「」]+)")
_PARTICLE = "[にでのへをはがとやも](?![ぁ-ゖ]{2}|[ぁ-ゖ]ビル)|[にでの][あおご]|です|にて"
_SENTENCE_GOES_ON = re.compile(f"{_PARTICLE}|・|~")
_PARTICLE_AFTER_BUILDING = re.compile(f"(?:(?<=[F階室内館])|(?<=ビル))(?:{_PARTICLE})")
_COMMA = re.compile("[、,] ?")

_FLOOR = re.compile(r"([\d一二三四五六七八九十]{1,3}) ?(?:階|F(?![A-Z]{2}))")
_NOT_IN_KEY = re.compile(r"(?<=\d)号室?(?![館棟])|内\W*$|[^\w-]|_")
_BETWEEN_NUMBERS = re.compile(r"(?<=\d)\W+(?=\d)")
_LOOSE_DASH = re.compile(r"(?<!\d)-|-(?!\d)")


def building_end(text: str, start: int, is_labelled: bool = False) -> int:
    """Where the building that follows `start` in a folded text ends; `start` when there is none.

    After a space a name may as well be the place's own, so it needs a mark unless the text is labelled an address.
    """
    tail = text[start : start + LONGEST_BUILDING]
    if not tail or _SENTENCE_GOES_ON.match(tail):
        return start
    comma = _COMMA.match(tail)
    position = comma.end() if comma else 0
    for stop in (WORDS.after_building, _PARTICLE_AFTER_BUILDING):
        if found := stop.search(tail, position):
            tail = tail[: found.start()]
    end = unmarked = 0
    while unmarked <= _MOST_UNMARKED_WORDS and (word := _WORD.match(tail, position)):
        if WORDS.not_buildings.search(word[1]):
            break
        is_glued = position == 0 and word[0][0].isalnum()
        is_vouched_for = is_labelled and word[1][0].isalnum()
        # Once a floor or room is given, a further name is more likely the place's own.
        is_strict = comma or (end and _FLOOR.search(tail, 0, end) and word[1][0] != "(")
        is_marked = WORDS.buildings.search(word[1]) or (not is_strict and WORDS.premises.search(word[1]))
        position = word.end()
        if is_glued or is_vouched_for or is_marked or (word[0][0] == "-" and word[0][1:].isalnum()):
            end, unmarked = position, 0
        else:
            unmarked += 1
    return start + len(tail[:end].rstrip("-・~/ "))


def is_building(line: str) -> bool:
    """Whether a line is a building and little else, with a mark that a place's own name would not have."""
    end = building_end(f" {line}", 0) - 1
    is_all = end > 0 and not line[end:].lstrip()[:1].isalpha()
    return is_all and line[end - 1] != "店" and bool(WORDS.buildings.search(line, 0, end))


def building_key(building: str) -> str:
    """3階 as 3F and 305号室 as 305, without spaces or punctuation."""
    if not building:
        return ""
    floors = _FLOOR.sub(lambda floor: f"{to_number(floor[1])}F", building.upper().replace("地下", "B"))
    key = _LOOSE_DASH.sub("", _NOT_IN_KEY.sub("", _BETWEEN_NUMBERS.sub("-", floors)))
    return re.sub(r"(B\d)F", r"\1", re.sub("ビル[デヂ]ィ?ング", "ビル", key))
