"""The words that steer a crawl, from every language's `links.toml` and from the page types that are kept."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from urllib.parse import unquote

from ahocorasick_rs import AhoCorasick, MatchKind

from crawler.frontier.shapes import mask
from pipelines.locales import LOCALES
from pipelines.page_types.definition import PageType
from pipelines.text import clean, fold

_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_ARROWS = " <>«»‹›←→≪≫◀▶◁▷▸►▼▽↓+….()[]"
_COUNT = re.compile(r"\s*[(（].*")


class Phrases:
    def __init__(self, words: Iterable[str]) -> None:
        self._automaton = AhoCorasick([word.lower() for word in words], matchkind=MatchKind.LeftmostLongest)

    def covered(self, text: str) -> int:
        """How many characters its words cover in lower-case text. "event" is not in "prevent"."""
        return sum(
            end - start
            for _, start, end in self._automaton.find_matches_as_indexes(text)
            if not (start and "a" <= text[start - 1] <= "z" and text[start].isascii())
        )


@cache
def word_set(name: str) -> frozenset[str]:
    """Of every language: a Japanese site has English URLs, and often English menus."""
    return frozenset(word for locale in LOCALES.values() for word in locale.words("links")[name])


@cache
def phrases(name: str) -> Phrases:
    return Phrases(word_set(name))


@cache
def _region_names() -> frozenset[str]:
    """With and without their endings."""
    names = {name.lower() for locale in LOCALES.values() for name in locale.addresses.regions().values()}
    endings = {"", *word_set("region_endings")}
    stems = {name.removesuffix(ending) for name in names | word_set("wide_regions") for ending in endings}
    return frozenset(stem + ending for stem in stems for ending in endings)


@lru_cache(maxsize=4096)
def is_region(label: str) -> bool:
    name = _COUNT.sub("", label).lower()
    return name in _region_names() or (1 < len(name) < 9 and name.endswith(tuple(word_set("town_endings"))))


@lru_cache(maxsize=4096)
def is_paging(label: str, kind: str = "paging") -> bool:
    """Whether a link's whole text asks for more of the same list. The kind "more" leaves out next pages."""
    core = mask(fold(_COUNT.sub("", label)).lower()).strip(_ARROWS)
    if len(core) < 30 and 2 * phrases("more").covered(core) > len(core):
        return True
    return kind == "paging" and bool(label) and (core in word_set(kind) or core in ("#", "#-#", "#~#", ""))


@lru_cache(maxsize=4096)
def is_vague(label: str) -> bool:
    """Whether a link's text says nothing of its own, so that the text around it speaks for it."""
    core = _COUNT.sub("", label).lower()
    return core.startswith(("/", "http")) or 3 * phrases("vague").covered(core) >= len(core)


def stated_total(text: str) -> int:
    """How many entries a list says that it has, or 0."""
    found = next(filter(None, (pattern.search(text) for pattern in _total_patterns())), None)
    return int(re.sub(r"\D", "", found[1])) if found else 0


@cache
def _total_patterns() -> list[re.Pattern[str]]:
    written = sorted(word_set("totals"))
    return [re.compile(each.replace("#", r"(\d[\d,，]{0,8}+)").replace(" ", r"\s{0,40}+")) for each in written]


def address_words(url: str) -> str:
    return _CAMEL_HUMP.sub(" ", unquote(url.split("/", 3)[3])).lower()


class LinkWords:
    """The words of the page types that a site is crawled for."""

    def __init__(self, types: Iterable[PageType]) -> None:
        self.wanted = Phrases(word for kind in types for words in kind.link_words.values() for word in words)

    def promises(self, text: str) -> bool:
        return bool(self.wanted.covered(clean(text).lower()))

    def is_promising(self, url: str, label: str) -> bool:
        return self.promises(f"{address_words(url)} {label}")

    def promises_file(self, kind: str, url: str, label: str, around: str) -> bool:
        """Sites are full of PDFs that list nothing, so the words around one count only for a table or a map."""
        own = f"{address_words(url).rpartition('/')[2]} {label.lower()}"
        words = own if kind == "pdf" else f"{own} {around.lower()}"
        is_promised = kind == "calendar" or phrases("lists").covered(words) or self.promises(words)
        return bool(is_promised) and not phrases("unlikely").covered(own)


link_words = cache(LinkWords)  # for a frozenset of types, so that sites share one
