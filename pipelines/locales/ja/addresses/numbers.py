"""The block and lot numbers that follow a town: 2-8-1, 二丁目八番一号, 第23地割27番地, 1丁目南8番."""

import re
from typing import NamedTuple

from pipelines.locales.ja.addresses.spelling import KANJI
from pipelines.locales.ja.numerals import KANJI_NUMERALS, to_number

_DIGITS = r"[1-9]\d{0,4}+(?!\d)"
_NUMERAL = f"[{KANJI_NUMERALS}]{{1,7}}+"
_UNIT = "丁目|丁(?![堀町])|地割|番地|番(?![町丁館街])|号(?![室館棟線店])|街区|番?屋敷|[字部](?=\\d)"
_INDOORS = "(?:[F階f](?![a-zA-Z]{2})|号[室館棟]|番[館街])"
_DASH = "[-ーノ]"

# Kanji numerals are a number only before a unit or another number, since so many names start with one.
_STARTS_A_NAME = f"[丁番](?![目地{KANJI_NUMERALS}]){KANJI}"  # 二丁割, 三番瀬
FIRST = rf"第?(?:{_DIGITS}|{_NUMERAL}(?!{_STARTS_A_NAME})(?= ?(?:{_UNIT})|{_DASH}[\d{KANJI_NUMERALS}]|$))"
_FIRST = re.compile(rf"第?(?P<value>{_DIGITS}|{_NUMERAL})(?: ?(?P<unit>{_UNIT}))?")
_NEXT = re.compile(
    rf"""(?: (?: \ ?{_DASH}\ ? | (?<=\d)一(?=\d) | (?<=[目丁割地番区敷字部])\ ? | (?<=号)(?=\d+(?:番|-|$)) )
           | (?<=[目割])\ ?(?P<word>[東西南北左右甲乙丙]|字{KANJI}{{1,6}}?|{KANJI}{{2}}(?=\d+号(?!室)))
           | (?<=\d)-?(?P<side>[東西南北])(?=\d+[-番]) | -(?P<letter>[A-Z甲乙イロハ])-?
         )
    (?P<value>\d{{1,5}}+(?![\d:]|[・,~]\d+[F階])
           | {_NUMERAL}(?!{KANJI}|[ァ-ヺ]) | {_NUMERAL}(?={_UNIT}|ノ[{KANJI_NUMERALS}]))
    (?!{_INDOORS})(?:\ ?(?P<unit>{_UNIT}))?""",
    re.X,
)
# Most addresses end in one of these few shapes, which one match reads.
_USUAL = re.compile(r"([1-9][0-9]{0,3})(?:-|丁目)([1-9][0-9]{0,3})(?:(?:-|番地?)([1-9][0-9]{0,3})号?)?$")
_PHONE_OR_POSTAL_CODE = re.compile(r" (?:0\d|\d{3}-\d{4})")
_FLOOR_GLUED_ON = re.compile(r"-(\d{1,3}?)(?=[1-9][F階])")
_MOST_PARTS = 3  # a fourth is a room


class Number(NamedTuple):
    end: int
    key: str
    parts: int
    has_unit: bool

    @property
    def is_unmistakable(self) -> bool:
        """A shape that little but an address has."""
        return self.has_unit or self.parts == _MOST_PARTS


def read_number(text: str, start: int) -> Number | None:
    """The number at `start` of a plain text."""
    if usual := _USUAL.match(text, start):
        values = list(filter(None, usual.groups()))
        return Number(usual.end(), "-".join(values), len(values), has_unit=bool(usual[0].strip("0123456789-")))
    if not (part := _FIRST.match(text, start)):
        return None
    key, parts, end = str(to_number(part["value"])), 1, part.end()
    units = [part["unit"]]
    while parts < _MOST_PARTS and not _PHONE_OR_POSTAL_CODE.match(text, end) and (part := _NEXT.match(text, end)):
        word = (part["word"] or part["side"] or part["letter"] or "").removeprefix("字")
        key += (word or "-") + str(to_number(part["value"]))
        parts, end = parts + 1, part.end()
        units.append(part["unit"])
    # Markup often leaves no space before a floor: 1-2-34F.
    if parts < _MOST_PARTS and (glued := _FLOOR_GLUED_ON.match(text, end)):
        key, parts, end = f"{key}-{glued[1]}", parts + 1, glued.end()
    has_unit = any(unit in ("丁目", "番地", "地割") for unit in units) or (parts > 1 and any(units))
    return Number(end, key, parts, has_unit)
