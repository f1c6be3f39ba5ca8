"""Numbers in kanji, digits or both. Pass number spans only: 伊万里 and 三田 are names."""

import re

KANJI_DIGITS = "〇一二三四五六七八九"
KANJI_NUMERALS = f"{KANJI_DIGITS}十百千"

_TO_DIGITS = str.maketrans(f"{KANJI_DIGITS}零壱弐参", "01234567890123", ",")
_SMALL_UNITS = {"十": 10, "百": 100, "千": 1000}
_LARGE_UNITS = {"万": 10**4, "億": 10**8}
_PARTS = re.compile(r"\d{1,18}(?:\.\d{1,9})?|.")


def to_number(text: str) -> int:
    """The value of 25, 二十五, 二五, 1,200, 25万5千 or 18.5万. Raises ValueError for other text."""
    if text.isdecimal():
        return int(text)
    total = group = 0.0
    digits: float | None = None
    for part in _PARTS.findall(text.translate(_TO_DIGITS)) or [""]:
        if part in _SMALL_UNITS:
            group += (1 if digits is None else digits) * _SMALL_UNITS[part]
            digits = None
        elif part in _LARGE_UNITS:
            total += (group + (digits or 0) or 1) * _LARGE_UNITS[part]
            group, digits = 0, None
        else:
            digits = float(part)
    return round(total + group + (digits or 0))
