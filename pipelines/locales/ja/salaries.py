"""Pay in Japanese: 月給25万円, 時給1,200円~, 年俸400~600万円."""

import re
from collections.abc import Iterator

from pipelines.locales import LOCALES
from pipelines.locales.ja.numerals import KANJI_NUMERALS, to_number
from pipelines.locales.salary import Amount, PayWords, Salary

_TABLE = LOCALES["ja"].words("salaries")
_UNITS = "|".join(map(re.escape, _TABLE["signs"]))
# A full stop before three digits is a mistyped comma.
_DIGITS = r"\d{1,9}(?:[,.、]\d{3}(?!\d)){0,3}(?:\.\d{1,2})?"
_AMOUNT = re.compile(
    rf"(?P<sign>(?:{_UNITS}) ?)?(?<![\d,.{KANJI_NUMERALS}])"
    rf"(?P<number>{_DIGITS}(?: ?[千百]?万(?:\d,?\d{{0,3}}[千百]?)?|千)?|[{KANJI_NUMERALS}万]{{2,12}}(?=円))"
    rf"(?![\d万千歳才名人日時年分回件%ヶかカヵケ:])(?P<unit> ?(?:{_UNITS}))?"
)
_GROUPING = re.compile(r" |[,.、](?=\d{3})")
_WORDS = PayWords(_TABLE)


def find_salaries(text: str) -> list[Salary]:
    return _WORDS.salaries(text, _amounts(text))


def _amounts(text: str) -> Iterator[Amount]:
    for found in _AMOUNT.finditer(text):
        number, unit = found["number"], (found["unit"] or found["sign"] or "").strip()
        scale = 10_000 if "万" in number else 1000 if number.endswith("千") else 1
        currency = _TABLE["signs"].get(unit, "JPY" if "万" in number else None)
        digits = _GROUPING.sub("", number).replace(",", "")
        value = float(digits) if digits.isascii() else to_number(digits)
        yield Amount(found.start(), found.end(), value, currency, scale)
