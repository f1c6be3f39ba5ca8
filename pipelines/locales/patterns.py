"""A locale's word file as regular expressions."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

_EDGE = "(?!(?<=[A-Za-z])[A-Za-z])"


class Patterns:
    """Each verbose pattern or list of words is an attribute, which ignores case and is compiled on first use."""

    def __init__(self, words: dict[str, Any]) -> None:
        self._words = words
        self.table = cache(lambda name: WordTable(words[name]))

    def __getattr__(self, name: str) -> re.Pattern[str]:
        written = self._words[name]
        pattern = re.compile(written if isinstance(written, str) else any_of(written), re.VERBOSE | re.IGNORECASE)
        setattr(self, name, pattern)
        return pattern


class WordTable:
    """Words that are listed under what they mean, as occupations are under their categories."""

    def __init__(self, listed: dict[str, list[str]]) -> None:
        self.meanings = {word.lower(): meaning for meaning, words in listed.items() for word in words}
        self._words = re.compile(any_of(self.meanings))

    def find(self, text: str) -> list[str]:
        """The meanings of a text's words, in order."""
        return [self.meanings[word] for word in self._words.findall(text.lower())]


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of some words. One in Latin letters does not match inside a longer word."""
    listed = sorted(words, key=len, reverse=True)
    initials = re.escape("".join(sorted({word[0] for word in listed})))  # at which alone the words are tried
    return f"(?=[{initials}]){_EDGE}(?:{'|'.join(map(re.escape, listed))}){_EDGE}" if listed else "(?!)"
