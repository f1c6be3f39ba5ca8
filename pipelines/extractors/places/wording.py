"""What a text says for or against being a place's name, and where the name in it starts and ends."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from math import log2
from typing import Any

from pipelines.locales import Locale, locale_for
from pipelines.page.lines import Span
from pipelines.paths.candidates import Features

LONGEST_NAME = 80

_OPENING, _CLOSING = "(【[<〈《≪〔「『“", ")】]>〉》≫〕」』”"
_BRACKETS = dict(zip(_OPENING, _CLOSING, strict=True))
_ORNAMENT = re.compile(rf"(?:[^\w{re.escape(_OPENING)}#@&'\"㈱㈲]|[①-⑳❶-❿㉑-㉟_])+")
_NUMBERING = re.compile(r"(?:No\.? ?\d{1,3}[.: ]?|\d{1,3}(?:[.):、](?!\d)|\. )|[(\[【]\d{1,3}[)\]】]|0\d ) ?", re.I)
_END_ORNAMENT = re.compile(rf"[^\w{re.escape(_CLOSING)}.!?'\"+。㈱㈲]|[①-⑳_]")
_BADGE = re.compile(r"[【\[《≪〔<][^】\]》≫〕>]{1,20}[】\]》≫〕>] ?")
_ASIDE = re.compile(r" ?(?:\([^()]*\)|【[^【】]*】|\[[^\[\]]*\])$")
_HEAD_END = re.compile(r"(?<=\w[\w】」)]) ?(?:\(|[/|:]| - |~)")
_ITEM_END = re.compile(r"(?:[、。;|]|(?<!\d)\d{3,4}[-.]\d{4}\)?)(?=\W*[^\W\d])")
_QUOTED = re.compile("[「『“][^「『“”』」]+[”』」]")
_NEVER = re.compile(r"^[\W\d_]*$|https?:|www\.|\w@\w+\.\w|\d:\d\d|\d{2,4}[-.)/] ?\d{3,4}[-.]\d{4}")


class Wording:
    """A locale's `places.toml`, with that of any language that it borrows from."""

    def __init__(self, locale: Locale | None) -> None:
        own = locale.words("places") if locale else {}
        borrowed = [other.words("places") for name in own.get("borrows", ()) if (other := locale_for(name))]
        self._tables: list[dict[str, Any]] = [own, *borrowed]
        self._usual_length: int = own.get("usual_length", LONGEST_NAME)
        self.line_joint: str = own.get("line_joint", " ")
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._traits = {name: _any_of(words) for name, words in own.get("traits", {}).items()}
        self.traits = lru_cache(maxsize=8192)(self._traits_of)
        self._bounds = lru_cache(maxsize=8192)(self._bounds_of)

    def pattern(self, name: str) -> re.Pattern[str]:
        if name not in self._patterns:
            self._patterns[name] = _any_of([word for table in self._tables for word in table.get(name, ())])
        return self._patterns[name]

    def name_in(self, span: Span) -> Span | None:
        """The span without bullets, numbering, badges and readings; None if what is left cannot be a name."""
        bounds = self._bounds(span.folded) if span.end - span.start <= 2 * LONGEST_NAME else None
        return Span(span.line, span.start + bounds[0], span.start + bounds[1]) if bounds else None

    def sides_of(self, name: Span) -> tuple[Span | None, ...]:
        """What stands before the first bracket or separator inside a name, and after it if it is a separator."""
        if not (joint := _HEAD_END.search(name.folded)):
            return ()
        head = self.name_in(Span(name.line, name.start, name.start + joint.start()))
        return head, None if "(" in joint[0] else self.name_in(Span(name.line, name.start + joint.end(), name.end))

    def quoted_in(self, span: Span) -> Span | None:
        quoted = _QUOTED.search(span.folded)
        return self.name_in(Span(span.line, span.start + quoted.start(), span.start + quoted.end())) if quoted else None

    def last_item(self, span: Span) -> Span:
        """What follows the end of the entry before, where several entries share a line."""
        ends = [end.end() for end in _ITEM_END.finditer(span.folded)]
        return Span(span.line, span.start + ends[-1], span.end) if ends else span

    def _traits_of(self, text: str) -> Features:
        features: Features = {name: 1 for name, pattern in self._traits.items() if pattern.search(text)}
        # A name with a note or a branch after it still ends as a place's does.
        if "place_ending" not in features and (head := _HEAD_END.search(text)):
            features |= {name: 1 for name in self.traits(text[: head.start()]) if name == "place_ending"}
        if sum(map(text.count, _OPENING)) != sum(map(text.count, _CLOSING)):
            features["unbalanced"] = 1
        if len(text) > self._usual_length:
            features["long"] = log2(len(text) / self._usual_length)
        return features

    def _bounds_of(self, text: str) -> tuple[int, int] | None:
        start, end = 0, len(text)
        if stop := self.pattern("stops").search(text):
            end = stop.start()
        while start < end and (shorter := self._trim(text, start, end)) != (start, end):
            start, end = shorter
        name = text[start:end]
        if not 1 <= len(name) <= LONGEST_NAME or _NEVER.search(name) or self.pattern("never").search(name):
            return None
        return start, end

    def _trim(self, text: str, start: int, end: int) -> tuple[int, int]:
        """Take one thing off either end."""
        name = text[start:end]
        for pattern in (_ORNAMENT, _NUMBERING, self.pattern("leads")):
            if lead := pattern.match(name):
                return start + lead.end(), end
        if _END_ORNAMENT.match(name[-1]) or name[-1] in _OPENING:
            return start, end - 1
        if closing := _BRACKETS.get(name[0]):
            if name.find(closing) == len(name) - 1 or closing not in name:
                return start + 1, end - (name[-1] == closing)
            if badge := _BADGE.match(name):
                return self._beside_badge(name, badge.end(), start, end)
        if (aside := _ASIDE.search(name)) and (name[-1] != ")" or self._is_aside(aside[0].strip()[1:-1])):
            return start, start + aside.start()
        if tail := self.pattern("tails").search(name):
            return start, start + tail.start()
        return start, end

    def _is_aside(self, text: str) -> bool:
        return bool(self.pattern("asides").search(text)) and "place_ending" not in self.traits(text)

    def _beside_badge(self, name: str, split: int, start: int, end: int) -> tuple[int, int]:
        """In 【A】B, the name is B unless only A reads as one."""
        inside, rest = self.traits(name[:split].rstrip()[1:-1]), self.traits(name[split:])
        is_inside = "place_ending" in inside and not {"place_ending", "place_word"} & rest.keys()
        return (start, start + split) if is_inside else (start + split, end)


@cache
def wording_for(locale: Locale | None) -> Wording:
    return Wording(locale)


def _any_of(words: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(words) or "(?!)", re.IGNORECASE)
