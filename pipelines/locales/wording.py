"""Word lists as patterns."""

import re
from collections.abc import Iterable


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of some words. One in Latin letters does not match inside a longer word."""
    return "|".join(map(_whole_word, sorted(words, key=len, reverse=True))) or "(?!)"


def _whole_word(word: str) -> str:
    # The look-behind follows the first letter, so that the search can still skip ahead by first letters.
    head = word[0] + "(?<![A-Za-z].)" if _is_latin(word[0]) else re.escape(word[0])
    return head + re.escape(word[1:]) + ("(?![A-Za-z])" if _is_latin(word[-1]) else "")


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalpha()
