"""An address up to its number: a front, a section, a number, and whether together they are convincing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pipelines.locales.address import Area
from pipelines.locales.ja.addresses.front import Front, Named, read_fronts
from pipelines.locales.ja.addresses.gazetteer import lies_in
from pipelines.locales.ja.addresses.numbers import FIRST, Number, read_number
from pipelines.locales.ja.addresses.spelling import KANJI, LETTER, WORDS

_GRID = r"\d{1,2} ?(?:条|線|番町|番丁|番通|区(?!画)|号(?=[東西南北]?\d))|(?<=[南北])\d{1,2}(?=[東西]\d)"
_SECTION = re.compile(
    rf"(?P<section>(?: ?(?:{LETTER}|{_GRID})){{0,20}}?)(?P<gap> ?|(?<=[ァ-ヺ甲乙丙])-)(?!{_GRID})(?={FIRST})"
)
_BARE_SECTION = re.compile(rf"(?P<section>(?:(?:{KANJI}|[ケノ])|{_GRID}){{0,10}})(?= |$|\()")
_NAME_LIKE = re.compile(rf"(?: ?大?字.+|(?: ?(?:{KANJI}|[\dケノツ]))*(?:[ァ-ヺいろはにほへとちりぬるわ][部字]?)?)")
_ENDS_IN_PARTICLE = re.compile("[はをにでとやもへケノ]$|から|まで|より|[をで]")
_HOLDS_A_FRONT = re.compile("[^字]*?(?:[都県郡]|[市区](?![場街]).)")
_COUNTY_ALONE = re.compile("[^都県市区]{1,4}郡[^市区町村]+")  # its town's 町 is left out
_DATE_OR_CODE = re.compile(r"(?:19|20)\d\d-(?:\d\d?-\d|(?:19|20)\d\d)|\d{3}-\d{4}")
_YEAR = re.compile(r"20[0-4]\d")
_ENDS_CLEANLY = re.compile(r"$|[ ()、,/\]】」]")


class Context(NamedTuple):
    """What stands around the text that is being read."""

    near: Sequence[Area]
    is_vouched_for: bool  # by a label or a postal code
    stands_alone: bool  # no word runs into its start


class Street(NamedTuple):
    front: Front
    section: str  # between the known town and the number
    number: Number | None
    end: int


def read_street(text: str, context: Context) -> Street | None:
    """The likeliest reading of a plain text's start, if any is convincing."""
    unnumbered = None
    for front in read_fronts(text):
        if street := _numbered(text, front, context):
            return street
        unnumbered = unnumbered or _unnumbered(text, front, context)
    return unnumbered


def _numbered(text: str, front: Front, context: Context) -> Street | None:
    section = _SECTION.match(text, front.end)
    number = section and read_number(text, section.end())
    if not section or not number or _DATE_OR_CODE.match(text, section.end()):
        return None
    may_be_quantity = not number.is_unmistakable and (number.parts == 1 or section["gap"] or section["section"])
    is_landmark = number.parts == 1 and WORDS.landmarks.match(text, number.end)
    if is_landmark or (may_be_quantity and WORDS.counters.match(text, number.end)):
        return None
    street = Street(front, section["section"], number, number.end)
    return street if _is_convincing(text, front, street.section, number, context) else None


def _is_convincing(text: str, front: Front, section: str, number: Number, context: Context) -> bool:
    """The less of the front the gazetteer confirms, the more the rest must look like an address."""
    is_name = bool(_NAME_LIKE.fullmatch(section))
    if not is_name and (_ENDS_IN_PARTICLE.search(section) or (number.parts == 1 and not number.has_unit)):
        return False
    if "字" not in section and WORDS.not_sections.search(section) and not (number.has_unit and is_name):
        return False
    if front.named is Named.NOTHING and _HOLDS_A_FRONT.match(section):
        return bool(front.region and _COUNTY_ALONE.fullmatch(section)) and is_name and number.is_unmistakable
    if context.is_vouched_for:
        return bool(front.town or section or front.areas)
    is_compound = number.parts > 1 or number.has_unit
    ends_cleanly = bool(_ENDS_CLEANLY.match(text, number.end))
    if front.named is Named.NOTHING and not front.region:
        return context.stands_alone and _is_convincing_town(front, section, number, context.near, ends_cleanly)
    if front.town or front.streets:
        is_sure = front.named is Named.TODAYS or bool(front.region)
        return is_compound or (is_sure and not section) or (ends_cleanly and text[number.end - 1].isdigit())
    if front.named is Named.NOTHING or not (context.stands_alone or front.region):
        return False
    # Japan Post lists no new town at once, and some municipalities number their lots with no town at all.
    if number.is_unmistakable or (number.parts > 1 and is_name and section):
        return True
    is_tidy = is_name and ends_cleanly and " " not in text[front.end : number.end] and not _YEAR.fullmatch(number.key)
    is_lot = len(number.key) > 2 and (not section or "町" in section)
    return is_tidy and (is_lot or bool(front.region) or "字" in section)


def _is_convincing_town(front: Front, section: str, number: Number, near: Sequence[Area], ends_cleanly: bool) -> bool:
    """With no municipality, the town must be one that the page is about, or too long to be chance."""
    is_local = any(hint.municipality and lies_in(area, hint) for hint in near for area in front.areas)
    if len(front.town) < 2 or (section and not number.has_unit and "字" not in section):
        return len(front.town) == 1 and number.is_unmistakable and not section and is_local
    if number.parts > 1 and number.is_unmistakable:
        return not section or is_local
    is_long = len(front.town) > 3 and "町" in front.town
    if number.parts == 1 and not number.has_unit:
        return ends_cleanly and (is_long or (is_local and len(number.key) > 2))
    return (is_long or is_local) and (ends_cleanly or number.parts > 1)


def _unnumbered(text: str, front: Front, context: Context) -> Street | None:
    """Kyoto's directions need no number; nor does a known town after a whole front that stands alone."""
    rest = _BARE_SECTION.match(text, front.end)
    if front.streets:
        return Street(front, "", None, len(text[: front.end].rstrip()))
    if not front.town or not rest or front.named is Named.NOTHING or WORDS.not_sections.search(rest[0]):
        return None
    is_all = front.region and context.stands_alone and rest.end() == len(text)
    is_whole = is_all and (not rest[0] or "字" in rest[0] or rest[0].endswith("無番地"))
    return Street(front, rest[0], None, rest.end()) if is_whole or context.is_vouched_for else None
