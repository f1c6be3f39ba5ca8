"""What a page shows of each kind of feature. Nothing is counted before it is asked for, or twice."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import unquote

from pipelines.page.page import Page
from pipelines.page_types.features import Feature
from pipelines.page_types.lexicon import Lexicon
from pipelines.page_types.section import compiled
from pipelines.sites import site_key

_HEADINGS = "h1,h2,h3,h4"
_MOST_HEADINGS = 50


def _outside_share(page: Page) -> float:
    outside = len(page.links.outside)
    return outside and outside / (outside + page.links.inside_count)


_MEASURES: Mapping[str, Callable[[Page], float]] = {
    "size": lambda page: len(page.html),
    "text_length": lambda page: sum(map(len, page.text.split())),
    "images": lambda page: len(page.dom.tags("img")),
    "inside_links": lambda page: page.links.inside_count,
    "outside_links": lambda page: len(page.links.outside),
    "outside_sites": lambda page: len(set(map(site_key, page.links.outside))),
    "outside_share": _outside_share,
}


def cost(feature: Feature) -> int:
    """A rank: 0 needs nothing but the scan, and the highest reads every link."""
    if feature.kind == "measure":
        return {"size": 0, "text_length": 2, "images": 2, "outside_links": 2, "outside_sites": 3}.get(
            feature.subject, 4
        )
    return {"url": 1, "title": 1, "headings": 2, "pattern": 2, "css": 3}.get(feature.kind, 0)


@dataclass(slots=True)
class Evidence:
    """It is kept for as long as its page lives, and so must not hold the page."""

    lexicon: Lexicon
    language: str
    in_text: Counter[str]
    _elsewhere: dict[str, Counter[str]] = field(default_factory=dict)
    _values: dict[Feature, float] = field(default_factory=dict)

    def value(self, page: Page, feature: Feature) -> float:
        if feature not in self._values:
            self._values[feature] = self._count(page, feature)
        return self._values[feature]

    def words(self, page: Page, feature: Feature) -> frozenset[str]:
        """The feature's words that stand where it looks for them."""
        listed = self.lexicon.words_of[feature]
        found = listed.intersection(self._in(page, "title") if feature.kind == "title" else self.in_text)
        if found and feature.kind == "headings":
            return found.intersection(self._in(page, "headings"))
        return found

    def _count(self, page: Page, feature: Feature) -> float:
        match feature.kind:
            case "url":
                return re.search(feature.subject, unquote(page.url), re.IGNORECASE) is not None
            case "pattern":
                found = compiled(*feature.words.get(self.language, [None])).finditer(page.text)
                return len(list(islice(found, int(max(feature.up_to, feature.at_least)))))
            case "css":
                return len(page.dom.css(feature.subject))
            case "measure":
                return _MEASURES[feature.subject](page)
            case "mentions":
                return sum(map(self.in_text.__getitem__, self.words(page, feature)))
        return len(self.words(page, feature))

    def _in(self, page: Page, part: str) -> Counter[str]:
        if part not in self._elsewhere:
            self._elsewhere[part] = self.lexicon.count(page.title if part == "title" else _headings(page))
        return self._elsewhere[part]


def _headings(page: Page) -> str:
    return "\n".join(heading.text() for heading in page.dom.css(_HEADINGS)[:_MOST_HEADINGS])
