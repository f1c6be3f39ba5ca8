"""A locale's word file as regular expressions."""

import re
from functools import cache
from typing import Any

from pipelines.locales import Locale
from pipelines.locales.wording import any_of


class Patterns:
    """Each verbose pattern or list of words is an attribute, which ignores case and is compiled on first use."""

    def __init__(self, words: dict[str, Any]) -> None:
        self._words = words

    def __getattr__(self, name: str) -> re.Pattern[str]:
        written = self._words[name]
        pattern = re.compile(written if isinstance(written, str) else any_of(written), re.VERBOSE | re.IGNORECASE)
        setattr(self, name, pattern)
        return pattern


@cache
def patterns_of(locale: Locale, subject: str) -> Patterns:
    return Patterns(locale.words(subject))
