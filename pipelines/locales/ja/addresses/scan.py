"""The cheap scan of a page's raw text, which spares most pages the walk through their tree."""

import re

from pipelines.locales.ja.addresses import gazetteer
from pipelines.locales.ja.addresses.areas import find_names
from pipelines.locales.ja.addresses.spelling import KANJI, LETTER, plain

_DASH = "[-－−‐ー]"
# It starts with a set of characters, which is what the regex engine skips to quickly.
_CUE = re.compile(
    rf"""[市区町村丁番〒住在\-－−‐ー](?:
        (?<=丁)目 | (?<=番)[地一二三四五六七八九十] | (?<=〒)
      | (?:(?<=住)\s?所|(?<=所在)地)(?![・、はがをのもやに域等録]|など)
      | (?<=[市区]){KANJI}{{2,16}}(?:[上下][るル]|[東西]入)
      | (?P<doubtful>
          (?<=[市区町村])(?![がのにとをはで][^ぁ-ゖ])\s{{0,80}}+{LETTER}{{0,24}}+[\s-]?
          (?!20\d\d(?:[./]\d|-\d\d-\d\d))\d{{1,5}}+(?![年月日時分名人件円%歳回万億]|,\d{{3}}(?!\d|-))
        | (?:(?<={KANJI}\d{_DASH})|(?<={KANJI}\d\d{_DASH}))\d++ )
    )""",
    re.X,
)
_GOES_ON = re.compile(rf"{_DASH}\d")
_NUMBER_CHARACTERS = "0123456789０１２３４５６７８９-－−‐ー \n"
_LONGEST_FRONT = 24


def may_hold_address(text: str) -> bool:
    return any(not cue["doubtful"] or _is_confirmed(text, cue) for cue in _CUE.finditer(text))


def _is_confirmed(text: str, cue: re.Match[str]) -> bool:
    """市場に参入2014 and 資料1-3 have an address's shape, but name no place and their number goes no further."""
    if _GOES_ON.match(text, cue.end()):
        return True
    front = plain(text[max(cue.start() - _LONGEST_FRONT, 0) : cue.end()].rstrip(_NUMBER_CHARACTERS))
    endings = (front[-size:] for size in range(2, gazetteer.LONGEST_NAME))
    return bool(find_names(front)) or any(map(gazetteer.towns_named, endings))
