"""A locale's word file as regular expressions."""

from __future__ import annotations

import re
from functools import cache

from pipelines.locales import Locale


class Patterns:
    """Each string of the file is an attribute: a verbose pattern that ignores case, compiled on first use."""

    def __init__(self, words: dict[str, str]) -> None:
        self._words = words

    def __getattr__(self, name: str) -> re.Pattern[str]:
        pattern = re.compile(self._words[name], re.VERBOSE | re.IGNORECASE)
        setattr(self, name, pattern)
        return pattern


@cache
def patterns_of(locale: Locale, subject: str) -> Patterns:
    return Patterns(locale.words(subject))
