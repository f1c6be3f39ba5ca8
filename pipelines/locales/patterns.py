"""A locale's word file as regular expressions."""

import re
from collections.abc import Iterable
from typing import Any

_EDGE = "(?!(?<=[A-Za-z])[A-Za-z])"


class Patterns:
    """Each verbose pattern or list of words is an attribute, which ignores case and is compiled on first use."""

    def __init__(self, words: dict[str, Any]) -> None:
        self._words = words

    def __getattr__(self, name: str) -> re.Pattern[str]:
        written = self._words[name]
        pattern = re.compile(written if isinstance(written, str) else any_of(written), re.VERBOSE | re.IGNORECASE)
        setattr(self, name, pattern)
        return pattern


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of some words. One in Latin letters does not match inside a longer word."""
    listed = sorted(words, key=len, reverse=True)
    initials = re.escape("".join(sorted({word[0] for word in listed})))  # at which alone the words are tried
    return f"(?=[{initials}]){_EDGE}(?:{'|'.join(map(re.escape, listed))}){_EDGE}" if listed else "(?!)"
