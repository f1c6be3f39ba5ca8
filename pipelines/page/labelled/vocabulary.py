"""Which texts are labels, and of which fields."""

import re
from functools import lru_cache

from pipelines.locales import LOCALES, Locale
from pipelines.locales.patterns import any_of
from pipelines.page.labelled.looks import BULLET, OPENING
from pipelines.page.page import FieldLabels
from pipelines.text import fold, key, remembered

MAX_LABEL_LENGTH = 48
MAX_PHRASE = 80
GENERAL: frozenset[str] = frozenset()

_MAX_ENDED = 16
_NUMBERING = re.compile(r"^\W{0,2}(?:\d{1,2}[.)、 ]|0\d|[①-⑳])")
_ASIDE = re.compile(r"(?<=\w) ?(?:\([^()]*\)|※.*)")
_GLOSS = re.compile(r"^[A-Za-z][A-Za-z &'/-]{2,}(?=[^\x00-\x7f])|(?<=[^\x00-\x7f])[A-Za-z &'/-]{3,}$")
_NOT_IN_LABEL = re.compile(r"[\d。!]")
_PUNCTUATION = re.compile(f"[:{OPENING}]")
_WORD_AT_START = re.compile(
    rf"{BULLET}(?:\(?\d{{1,2}}[.) ] ?|[①-⑳] ?)?"
    r"(?P<word>\w(?: \w){1,4}|[^\W\d]{2,10}(?:・[^\W\d]{2,6})?)(?: ?(?:[/|…‥→⇒=]+|[・.]{2,}) ?| )"
)


class Vocabulary:
    """The labels of every type's fields, and the general ones. A label matches whole, so 給与改定 is not 給与."""

    def __init__(self, locale: Locale, labels: FieldLabels) -> None:
        words = locale.words("labels")
        self._fields: dict[str, frozenset[str]] = {}
        self._phrases: dict[str, frozenset[str]] = {}
        self._heads: dict[str, frozenset[str]] = {}
        for language in (*words["borrows"], locale.language):
            for label in LOCALES[language].words("labels")["general"]:
                self._add(label, GENERAL)
            for field, listed in labels.by_field.items():
                for label in listed.get(language, ()):
                    self._add(label, frozenset({field}))
        self._phrase = re.compile(any_of(self._phrases))
        self._head = re.compile(rf"({any_of(self._heads)})(?:{any_of(words['suffixes'])})?\W?$")
        self._diverting = re.compile(any_of(words["diverting"]))
        self._prefixes = tuple(map(key, words["prefixes"]))
        self._suffixes = tuple(map(key, words["suffixes"]))
        self._endings = tuple(map(key, words["endings"]))
        self._statements = tuple(map(key, words["statements"]))
        self._longest_general = words["longest_general"]
        self._joint = re.compile("|".join(map(re.escape, words["joints"])), re.IGNORECASE)
        self.particles = tuple(words["particles"])
        self.borrows = bool(words["borrows"])
        self._spaces_end_labels: bool = words["spaces_end_labels"]
        self.match, self.may_hold_label = remembered(self._match), remembered(self._may_hold_label)

    def exactly(self, text: str) -> frozenset[str] | None:
        """As `match`, for a place where only a listed label will do."""
        return self._fields.get(key(text))

    def mentioned(self, heading: str) -> frozenset[str] | None:
        """The fields of the first label written as `*phrase*` that a heading contains."""
        found = self._phrase.search(heading.lower().replace("’", "'"))
        is_gloss = found and self.borrows and found[0].isascii() and not key(heading).isascii()
        return self._phrases[found[0]] if found and not is_gloss else None

    def by_ending(self, folded: str) -> frozenset[str] | None:
        """The fields of a label written as `*ending` that a short text ends in."""
        found = self._head.search(folded) if len(folded) <= _MAX_ENDED else None
        if not found or _NOT_IN_LABEL.search(folded) or "?" in folded:
            return None
        return GENERAL if self._diverting.search(folded) else self._heads[found[1]]

    def spaced_word(self, folded: str) -> re.Match[str] | None:
        """A label that opens a text, and that only a space or a leader parts from its value."""
        found = self._spaces_end_labels and _WORD_AT_START.match(folded)
        if not found or found["word"].isascii():
            return None
        return found if self.match(found["word"]) or self.exactly(found["word"]) is not None else None

    def _may_hold_label(self, folded: str) -> bool:
        """False for a text in which only markup could set a label apart, as most are."""
        return (
            bool(_PUNCTUATION.search(folded) or self.spaced_word(folded))
            or (len(folded) <= MAX_LABEL_LENGTH and self._match(folded) is not None)
            or (len(folded) <= MAX_PHRASE and self.mentioned(folded) is not None)
            or self.by_ending(folded) is not None
        )

    def _add(self, label: str, fields: frozenset[str]) -> None:
        known, word = self._fields, key(label)
        if label.startswith("*"):
            known, word = self._phrases if label.endswith("*") else self._heads, fold(label).strip("*").lower()
        if word:
            known[word] = known.get(word, GENERAL) | fields

    def _match(self, folded: str) -> frozenset[str] | None:
        """The fields that a text is the label of; empty for a general label; None for any other text."""
        if "?" in folded:  # a question in an FAQ
            return None
        if (fields := self.exactly(folded)) is not None:
            return fields
        bare = _NUMBERING.sub("", folded)
        if "(" in bare or "※" in bare:
            bare = _ASIDE.sub("", bare)
        if _NOT_IN_LABEL.search(bare):
            return None
        if not bare.isascii():
            bare = _GLOSS.sub("", bare)
        fields = self._match_word(word := key(bare))
        if fields is None and self._joint.search(bare) and not word.endswith(self._statements):
            fields = self._match_compound(bare)
        if fields is None and len(word) <= self._longest_general and word.endswith(self._endings):
            return GENERAL
        return fields

    def _match_word(self, word: str) -> frozenset[str] | None:
        stems = [word]
        if word.startswith(self._prefixes):
            stems += [word.removeprefix(prefix) for prefix in self._prefixes if word.startswith(prefix)]
        if word.endswith(self._suffixes):
            stems += [stem.removesuffix(end) for stem in stems for end in self._suffixes if stem.endswith(end)]
        return next((self._fields[stem] for stem in stems if stem in self._fields), None)

    def _match_compound(self, text: str) -> frozenset[str] | None:
        parts = list(filter(None, map(key, self._joint.split(text))))
        if len(parts) < 2 or max(map(len, parts)) > self._longest_general:
            return None
        known = [fields for fields in map(self._match_word, parts) if fields is not None]
        return GENERAL.union(*known) if 2 * len(known) >= len(parts) else None


vocabulary_for = lru_cache(maxsize=8)(Vocabulary)
