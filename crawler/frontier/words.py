"""What a link's words promise."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib import resources
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from ahocorasick_rs import AhoCorasick, MatchKind

from crawler.frontier.shapes import mask
from pipelines.locales import LANGUAGES, Locale
from pipelines.text import fold, tidy

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

    from pipelines.page_types.definition import PageType

MAX_NEARBY = 200

_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_ARROWS = " <>«»‹›←→≪≫◀▶◁▷▸►()[]"


@cache
def weights() -> dict[str, dict[str, float]]:
    return tomllib.loads((resources.files(__package__) / "weights.toml").read_text("utf-8"))


@cache
def vocabularies() -> list[dict[str, Any]]:
    """Every language's `links.toml`: a Japanese site has English URLs, and often English menus."""
    return [Locale(language).words("links") for language in LANGUAGES]


@cache
def _region_names() -> frozenset[str]:
    """With and without their endings."""
    names = set()
    for language, words in zip(LANGUAGES, vocabularies(), strict=True):
        endings = ("", *words["region_endings"])
        for name in (*Locale(language).addresses.regions().values(), *words["wide_regions"]):
            names |= {name.lower().removesuffix(old) + new for old in endings for new in endings}
    return frozenset(names)


class Finder:
    def __init__(self, words: Iterable[str]) -> None:
        self._automaton = AhoCorasick([word.lower() for word in words], matchkind=MatchKind.LeftmostLongest)

    def covered(self, text: str) -> int:
        """How many characters its words cover in lower-case text. "event" is not in "prevent"."""
        return sum(
            end - start
            for _, start, end in self._automaton.find_matches_as_indexes(text)
            if not (start and "a" <= text[start - 1] <= "z" and text[start].isascii())
        )


class Surroundings:
    """The text around the links of one page. Each element is read once, however many links it holds."""

    def __init__(self) -> None:
        self._texts: dict[int, str] = {}

    def of(self, anchor: LexborNode, label: str) -> str:
        """The text of the nearest element that says more than the link, unless it is a whole list."""
        node = anchor.parent
        for _ in range(3):
            if node is None:
                break
            if node.mem_id not in self._texts:
                self._texts[node.mem_id] = tidy(" ".join(node.text().split())[: MAX_NEARBY + 1]).lower()
            text = self._texts[node.mem_id]
            if len(text) > len(label):
                return text if len(text) <= MAX_NEARBY else ""
            node = node.parent
        return ""


@cache
def link_words(types: frozenset[PageType]) -> LinkWords:
    return LinkWords(types)


class LinkWords:
    """The words of the page types that a site is crawled for."""

    def __init__(self, types: Iterable[PageType]) -> None:
        self._wanted = Finder(word for kind in types for words in kind.link_words.values() for word in words)
        self._unlikely = Finder(word for words in vocabularies() for word in words["unlikely"])
        self._signposts = Finder(word for words in vocabularies() for word in words["signposts"])
        self._vague = Finder(word for words in vocabularies() for word in words["vague"])
        self._paging = {word for words in vocabularies() for word in words["paging"]} | {"#", "#-#", "#~#", ""}
        self._weights = weights()["link"]

    def is_paging(self, label: str) -> bool:
        return bool(label) and mask(fold(label).lower()).strip(_ARROWS) in self._paging

    def is_promising(self, url: str, label: str) -> bool:
        return bool(self._wanted.covered(f"{_address_words(url)} {label.lower()}"))

    def log_odds(self, url: str, label: str = "", nearby: str = "") -> float:
        weight, label = self._weights, label.lower()
        address = _address_words(url)
        odds = weight["base"]
        covered = len(label) if label and label in _region_names() else self._wanted.covered(label)
        if covered:
            odds += weight["label"] + weight["whole_label"] * covered / len(label)
        elif self._signposts.covered(label) * 2 > len(label):
            odds += weight["signpost"]
        elif self._wanted.covered(nearby):
            speaks_for_it = not label or self._vague.covered(label)
            odds += weight["label" if speaks_for_it else "nearby"]
        if self._wanted.covered(address):
            odds += weight["url"]
        if self._unlikely.covered(f"{address} {label}"):
            odds += weight["unlikely"]
        return odds


def _address_words(url: str) -> str:
    return _CAMEL_HUMP.sub(" ", unquote(url.split("/", 3)[3])).lower()
