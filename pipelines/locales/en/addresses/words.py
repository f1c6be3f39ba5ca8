"""The words of addresses, and their canonical forms."""

import re

from pipelines.locales import read_toml

_WORDS = read_toml(__package__, "words")
_TABLES = {name: table for name, table in _WORDS.items() if isinstance(table, dict)}
_CANONICAL = {way: form for table in _TABLES.values() for form, ways in table.items() for way in ways.split()}
_TOKEN = re.compile(r"[^\W_]+(?:[-/]\d+)*")
_DOTTED_PAIR = re.compile(r"\b([nspu])\. ?([ewos])\b(?!\w)")  # N.W., P.O., U.S.


def listed(name: str) -> list[str]:
    """Every spelling of every word under one name of words.toml."""
    if name in _TABLES:
        return [way for form, ways in _TABLES[name].items() for way in f"{form} {ways}".split()]
    return list(_WORDS[name].split())


def one_of(*names: str) -> str:
    """A pattern for any such word, whole and in any case."""
    words = sorted((word for name in names for word in listed(name)), key=len, reverse=True)
    return rf"(?i:{'|'.join(map(re.escape, words))})(?![^\W\d])"


def canonical(text: str) -> str:
    """North Main Street and N. Main St. as n main st."""
    tokens = _TOKEN.findall(_DOTTED_PAIR.sub(r"\1\2", text.lower().replace("'", "").replace("’", "")))
    return " ".join(filter(None, (_CANONICAL.get(token, token) for token in tokens)))
