"""A kind's patterns in one language, applied to texts. Results are kept, since a site repeats most of its lines."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from pipelines.page_types.definition import PageType
from pipelines.page_types.fields import Field
from pipelines.page_types.section import compiled
from pipelines.text import remembered

LONGEST = 120

_OPENING, _CLOSING = "(【[<〈《≪〔「『“", ")】]>〉》≫〕」』”"
_OPENERS, _CLOSERS = re.escape(_OPENING), re.escape(_CLOSING)
_ORNAMENT = rf"(?:[^\w{_OPENERS}#@&'\"㈱㈲]|[①-⑳❶-❿㉑-㉟_])+"
_LEAD = re.compile(rf"{_ORNAMENT}|(?:No\.? ?\d{{1,3}}[.: ]|\d{{1,3}}[.):、](?!\d)|[(\[【]\d{{1,3}}[)\]】]|0\d ) ?")
_TAIL = re.compile(rf"(?:[^\w{_CLOSERS}.!?'\"+。㈱㈲~-]|[①-⑳_]| [~-])+$")
_JOINT = r"(?: ?[/|│] ?| ?: | - |(?<![A-Z]):(?=\D)|(?<=\S) ?@)"
# Where any text may be cut. The first group of each is a candidate.
_CUTS = {
    "head": re.compile(rf"^(.{{2,}}?)(?:{_JOINT}| ?[(【\[]| ~)"),
    "rest": re.compile(rf"^.+?{_JOINT}(.{{2,}})"),
    "less aside": re.compile(r"^(.{2,}?) ?(?:\([^()]*\)|【[^【】]*】|\[[^\[\]]*\])$"),
    "less badge": re.compile(r"^[【\[《≪〔<(][^】\]》≫〕>)]{1,24}[】\]》≫〕>)] ?(.{2,})"),
    "bracketed": re.compile(r"[【《≪〔<(]([^】》≫〕>)]{3,})"),
    "quoted": re.compile(r'[「『“"]([^「『“”』」"]{2,})[”』」"]'),
    "to quote": re.compile(r"^(.+[「『].+?[』」])(?=.)"),
    "less first word": re.compile(r"^\S*[^\x00-\x7f]\S* (.{3,})"),
    "less last word": re.compile(r"^(.{2,}[^\x00-\x7f]) \S+$"),
}
CUT_NAMES = (*_CUTS, "pattern")
_SCRIPTS = {
    "digits": r"\d",
    "latin": "[A-Za-z]",
    "capitals": "[A-Z]",
    "hiragana": "[ぁ-ゖ]",
    "katakana": "[ァ-ヺー]",
    "signs": r"[^\w ]",
    "spaces": " ",
}
_RUNS = [re.compile(letters).findall for letters in _SCRIPTS.values()]
_SHAPES = {
    "is_unbalanced": rf"^[^{_OPENERS}]*[{_CLOSERS}]|[{_OPENERS}][^{_CLOSERS}]*$",
    "starts_with_bracket": rf"^[{_OPENERS}]",
    "ends_with_bracket": r"[)】\]]$",
    "ends_with_hiragana": "[ぁ-ゖ]$",
    "has_joint": _JOINT,
    "has_quote": '[「『“"]',
    "has_number": r"\d[:/.-]\d|\d ?[年月日時円]",
}
_SHAPE_SEARCHES = [re.compile(shape).search for shape in _SHAPES.values()]


class Cut(NamedTuple):
    name: str
    start: int
    end: int


class Traits:
    """Those of a kind's traits that are sought in one place."""

    def __init__(self, kind: PageType, language: str, place: str) -> None:
        traits = [trait for trait in kind.traits if place in trait.places]
        self.names = (*(trait.name for trait in traits), "traits_for", "traits_against") if traits else ()
        self._signs = [trait.sign for trait in traits]
        self._searches = [compiled(trait.pattern.get(language)).search for trait in traits]
        self._vetoes = [trait.rules_out for trait in traits]
        self.of = remembered(self._of)

    def rule_out(self, text: str) -> bool:
        return any(self._vetoes) and any(compress(self.of(text), self._vetoes))

    def _of(self, text: str) -> tuple[int, ...]:
        """The two sums mean the same in every kind, so what one kind teaches of them serves the others."""
        found = [search(text) is not None for search in self._searches]
        signs = list(compress(self._signs, found))
        return (*found, signs.count(1), signs.count(-1)) if found else ()


class FieldWords:
    """How the candidates of a field are cut from a text, and what their wording shows."""

    def __init__(self, kind: PageType, language: str, field: Field) -> None:
        is_name = field is next(iter(kind.fields.values()))
        self.traits = Traits(kind, language, "name" if is_name else field.name)
        self._lead, self._tail = compiled(field.lead.get(language)), compiled(field.tail.get(language))
        self._cuts = [*_CUTS.items(), *(("pattern", compiled(cut)) for cut in field.cuts.get(language, ()))]
        self.names = ("length", *_SCRIPTS, *_SHAPES, *self.traits.names)
        self.whole = remembered(lambda text: Cut("", *self._trimmed(text, 0, len(text))))
        self.cuts = remembered(lambda text: tuple(self._cuts_of(text)))
        self.features = remembered(self._features_of)

    def _cuts_of(self, text: str) -> Iterator[Cut]:
        """The whole text, trimmed, and the stretches of it that may be a value."""
        yield self.whole(text)
        _, start, end = self.whole(text)
        whole = text[start:end]
        for name, cut in self._cuts:
            offset, found = (0, cut.search(text)) if name == "pattern" else (start, cut.search(whole))
            if found and found.lastindex:
                yield Cut(name, *self._trimmed(text, offset + found.start(1), offset + found.end(1)))

    def _trimmed(self, text: str, start: int, end: int) -> tuple[int, int]:
        while start < end:
            rest = text[start:end]
            if ((found := self._lead.match(rest)) and found[0]) or (found := _LEAD.match(rest)):
                start += found.end()
            elif (found := self._tail.search(rest) or _ornament_at_end(rest)) and found[0]:
                end = start + found.start()
            elif rest[0] in _OPENING and rest.find(_CLOSING[_OPENING.index(rest[0])]) == len(rest) - 1:
                start, end = start + 1, end - 1
            else:
                break
        return start, end

    def _features_of(self, text: str) -> tuple[float, ...]:
        shares = [len(find(text)) / len(text) for find in _RUNS]
        return len(text), *shares, *[search(text) is not None for search in _SHAPE_SEARCHES], *self.traits.of(text)


def _ornament_at_end(text: str) -> re.Match[str] | None:
    return None if text[-1].isalpha() else _TAIL.search(text)


traits_of = lru_cache(maxsize=256)(Traits)
words_of = lru_cache(maxsize=64)(FieldWords)
