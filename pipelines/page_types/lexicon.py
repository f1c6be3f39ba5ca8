"""Every word and cue of every type in one language, found in one scan."""

from collections import Counter
from collections.abc import Collection

from ahocorasick_rs import BytesAhoCorasick, Implementation

from pipelines.page_types.definition import PageType
from pipelines.text import fold

_WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


class Lexicon:
    """A word matches anywhere, in any case. Its spellings are searched for, as normalising a page costs far more."""

    def __init__(self, types: Collection[PageType], language: str) -> None:
        self.words_of = {
            each: frozenset(() if each.kind == "pattern" else each.words.get(language, ()))
            for kind in types
            for each in kind.features
        }
        listed = {word for kind in types for word in kind.cues.get(language, ())}.union(*self.words_of.values())
        spellings = sorted((spelling, word) for word in listed for spelling in _spellings(word, language))
        self._words = [word for _, word in spellings]
        self._automaton = BytesAhoCorasick([spelling for spelling, _ in spellings], implementation=Implementation.DFA)

    def count(self, text: str) -> Counter[str]:
        """How often each word occurs."""
        words = self._words
        matches = self._automaton.find_matches_as_indexes(_searchable(text), overlapping=True)
        return Counter([words[match[0]] for match in matches])


def _spellings(word: str, language: str) -> set[bytes]:
    narrow = fold(word)
    forms = [word, narrow]
    for cased in (narrow, narrow.lower(), narrow.upper(), narrow.title()):
        forms.append(cased.translate(_WIDE) if language == "ja" else cased)
    return set(map(_searchable, forms))


def _searchable(text: str) -> bytes:
    return text.encode(errors="replace").lower()
