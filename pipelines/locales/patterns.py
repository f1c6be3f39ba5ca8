"""A locale's word file as regular expressions."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from pipelines.locales import Locale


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


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of some words. One in Latin letters does not match inside a longer word."""
    return "|".join(map(_whole_word, sorted(words, key=len, reverse=True))) or "(?!)"


def _whole_word(word: str) -> str:
    # The look-behind follows the first letter, so that the search can still skip ahead by first letters.
    head = word[0] + "(?<![A-Za-z].)" if _is_latin(word[0]) else re.escape(word[0])
    return head + re.escape(word[1:]) + ("(?![A-Za-z])" if _is_latin(word[-1]) else "")


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalpha()
