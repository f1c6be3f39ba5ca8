"""Pay in English: $91K - $120.5K, £12.50 per hour, 60,000 CAD a year."""

import re
from collections.abc import Iterator

from pipelines.locales import LOCALES
from pipelines.locales.salary import Amount, PayWords, Salary

_TABLE = LOCALES["en"].words("salaries")
_SIGNS: dict[str, str] = _TABLE["signs"]
_CODES = "|".join(_TABLE["codes"].split())
_SIGN = "|".join(map(re.escape, _SIGNS))
_AMOUNT = re.compile(
    rf"""(?:\b(?P<code>{_CODES})[ ]?)?(?:(?P<sign>{_SIGN})[ ]?)?(?<![\d,.])
    (?P<whole>\d{{1,3}}(?:(?:,\d\d)+,\d{{3}}|(?P<mark>[,.'’ ])\d{{3}}(?:(?P=mark)\d{{3}}){{0,2}})(?!\d)|\d{{1,9}})
    (?:[.,](?P<cents>\d\d?))?(?:[ ]?(?P<scale>[kKM]|(?i:million|mil|lakhs?|lpa)|m)\b)?
    (?![\d%]|[,.]\d|B\b)(?:[ ]?\(?(?P<after>(?:{_CODES})\b|(?:{_SIGN})(?![ ]?\d))\)?)?""",
    re.X,
)
_SCALES = {"k": 1000, "l": 100_000, "m": 1_000_000}
_WORDS = PayWords(_TABLE)


def find_salaries(text: str) -> list[Salary]:
    """Millions are pay only in a currency of small units. In dollars, they are a company's figures."""
    amounts = list(_amounts(text))
    in_millions = {amount.start for amount in amounts if amount.scale == _SCALES["m"]}
    return [
        pay
        for pay in _WORDS.salaries(text, amounts)
        if pay.currency in _TABLE["small_units"] or in_millions.isdisjoint(range(pay.start, pay.end))
    ]


def _amounts(text: str) -> Iterator[Amount]:
    for found in _AMOUNT.finditer(text):
        scale = _SCALES[found["scale"][0].lower()] if found["scale"] else 1
        currency = found["code"] or found["after"] or found["sign"]
        number = float(f"{re.sub('[^0-9]', '', found['whole']) or 0}.{found['cents'] or 0}")
        yield Amount(found.start(), found.end(), number * scale, _SIGNS.get(currency, currency), scale)
