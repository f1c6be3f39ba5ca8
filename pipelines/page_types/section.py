"""A table of a type file. Each value is checked as it is taken, and a fault names its file and place."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, TypeVar

from pipelines.errors import TadoruError
from pipelines.locales import LANGUAGES

T = TypeVar("T")

Words = Mapping[str, tuple[str, ...]]  # by language
Patterns = Mapping[str, str]  # verbose regular expressions, by language

_SHAPES: dict[type, str] = {str: "text in quotes", bool: "true or false", dict: "a table", list: "a list in [brackets]"}


class Section:
    def __init__(self, values: dict[str, Any], place: str) -> None:
        self.values = values
        self.place = place

    def fault(self, cause: str) -> TadoruError:
        return TadoruError(f"{self.place}: {cause}")

    def allow(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                raise self.fault(unknown("key", key, keys))

    def take(self, key: str, shape: type[T], default: T) -> T:
        value = self.values.get(key, default)
        if not isinstance(value, shape):
            raise self.fault(f"{key} must be {_SHAPES[shape]}")
        return value

    def number(self, key: str, default: float | None = None) -> float:
        if key not in self.values:
            if default is None:
                raise self.fault(f"{key} is missing")
            return default
        value = self.values[key]
        if type(value) not in (int, float) or not -math.inf < value < 1e15:
            raise self.fault(f"{key} must be a number")
        return float(value)

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        value = self.take(key, str, default)
        if key in self.values and value not in choices:
            raise self.fault(unknown(key, value, choices))
        return value

    def words(self, key: str) -> Words:
        lists = self.values.get(key, {})
        if not isinstance(lists, dict):
            raise self.fault(f'{key} must name their language, as in {key}.en = ["word"]')
        for language, words in lists.items():
            if language not in LANGUAGES:
                raise self.fault(f"{key}: {unknown('language', language, LANGUAGES)}")
            if not isinstance(words, list) or not all(isinstance(word, str) and word.strip() for word in words):
                raise self.fault(f'{key}.{language} must be a list of words, none of them empty, as in ["word"]')
        return {language: tuple(dict.fromkeys(lists[language])) for language in sorted(lists)}

    def patterns(self, key: str) -> Patterns:
        given = self.values.get(key, {})
        if not isinstance(given, dict) or not all(isinstance(pattern, str) for pattern in given.values()):
            raise self.fault(f"{key} must be a pattern for each language, as in {key}.en = 'pattern'")
        listed = Section({key: {language: [pattern] for language, pattern in given.items()}}, self.place).words(key)
        return {language: patterns[0] for language, patterns in listed.items()}

    def listed(self, key: str) -> Iterator[Section]:
        """The tables written as `[[key]]`."""
        tables = self.values.get(key, [])
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            raise self.fault(f"each of the {key} must start with [[{key}]], in double brackets")
        return (Section(table, f"{self.place}: [[{key}]] number {number}") for number, table in enumerate(tables, 1))

    def named(self, key: str) -> Iterator[tuple[str, Section]]:
        """The tables written as `[key.NAME]`."""
        tables = self.values.get(key, {})
        if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
            raise self.fault(f"each of the {key} must start with [{key}.NAME]")
        return ((name, Section(table, f"{self.place}: [{key}.{name}]")) for name, table in tables.items())


def unknown(what: str, word: str, choices: Collection[str]) -> str:
    close = get_close_matches(word.lower(), choices, n=1)
    hint = f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(choices) or 'none'}"
    return f"unknown {what} '{word}': {hint}"


@lru_cache(maxsize=1024)
def compiled(pattern: str | None) -> re.Pattern[str]:
    try:
        return re.compile(pattern or "(?!)", re.VERBOSE | re.IGNORECASE | re.MULTILINE)
    except re.error as error:
        raise TadoruError(f"a type file's pattern '{pattern}' is not a regular expression ({error})") from None
