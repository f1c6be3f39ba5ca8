"""Pay in English: $91K - $120.5K, £12.50 per hour, 60,000 CAD a year."""

import re
from collections.abc import Iterator

from pipelines.locales import Locale
from pipelines.locales.salary import Amount, PayWords, Salary

_TABLE = Locale("en").words("salaries")
_SIGNS: dict[str, str] = _TABLE["signs"]
_CODES = "|".join(dict.fromkeys(_SIGNS.values()))
_AMOUNT = re.compile(
    rf"(?:\b(?P<code>{_CODES}) ?)?(?:(?P<sign>{'|'.join(map(re.escape, _SIGNS))}) ?)?"
    r"(?<![\d,.])(?P<number>\d{1,9}(?:,\d{3}){0,3}(?:\.\d{1,2})?)(?P<thousands> ?[kK])?"
    rf"(?![\d%]|[,.]\d|[MB]\b)(?: ?\(?(?P<code_after>{_CODES})\b\)?)?"
)
_WORDS = PayWords(_TABLE)


def find_salaries(text: str) -> list[Salary]:
    return _WORDS.salaries(text, _amounts(text))


def _amounts(text: str) -> Iterator[Amount]:
    for found in _AMOUNT.finditer(text):
        scale = 1000 if found["thousands"] else 1
        currency = found["code"] or found["code_after"] or _SIGNS.get(found["sign"])
        yield Amount(found.start(), found.end(), float(found["number"].replace(",", "")) * scale, currency, scale)
