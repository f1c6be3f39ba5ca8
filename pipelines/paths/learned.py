"""Paths as the facts that pages state. Summed over a site, they are its path cache, which so has no order."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

from pipelines.paths.cache import Facts, Tallies
from pipelines.paths.path import Path

TAUGHT, INDUCED = "taught\t", "induced\t"  # topics, before a template

_NUMBER = re.compile(r"\d+")


class LearnedPath(NamedTuple):
    """A row of a site's path cache."""

    hierarchy: str
    template: str
    path: str
    method: str
    hits: int
    misses: int
    pages: int
    field: str
    xpath: str


class PathUse(NamedTuple):
    """A path that one page took to a field."""

    field: str
    method: str
    hierarchy: str
    path: Path
    xpath: str
    corrects: bool = False  # where it was taught, the weights chose otherwise

    def facts(self, hits: int, misses: int, built: int = 0) -> dict[str, int]:
        """`built` counts the known values that it was built from."""
        stem = "\t".join((self.field, self.method, self.hierarchy, self.path.dumps(), self.xpath, "!" * self.corrects))
        counts = {"hits": hits, "misses": misses, "pages": 1, "built": built}
        return {f"{stem}\t{name}": count for name, count in counts.items() if count}

    @classmethod
    def loads(cls, fact: str) -> PathUse:
        field, method, hierarchy, path, xpath, corrects, _ = fact.split("\t")
        return cls(field, method, hierarchy, Path.loads(path), xpath, bool(corrects))


def uses_in(tally: Mapping[str, int]) -> dict[PathUse, Counter[str]]:
    """Each path of a topic, with its counts."""
    uses: dict[PathUse, Counter[str]] = defaultdict(Counter)
    for fact in sorted(fact for fact in tally if "\t" in fact):
        uses[PathUse.loads(fact)][fact.rpartition("\t")[2]] = tally[fact]
    return uses


def commonest_first(tally: Mapping[str, int]) -> list[str]:
    """A fact for each taught path. Of two as common, the shorter is first."""
    built = [fact for fact in tally if fact.endswith("\tbuilt")]
    return sorted(built, key=lambda fact: (-tally[fact], PathUse.loads(fact).path.length, fact))


def taught_paths(facts: Facts, site: Tallies) -> dict[str, list[str]]:
    """What the site has been taught of each template that a page has."""
    found = {topic: commonest_first(site.get(topic, {})) for topic in facts if topic.startswith(TAUGHT)}
    return {topic: stated for topic, stated in found.items() if stated}


def learned_paths(site: Tallies) -> Iterator[LearnedPath]:
    """The pages of a taught path include those that borrow it, each of which has stated its hierarchy."""
    for topic in sorted(topic for topic in site if topic.startswith((TAUGHT, INDUCED))):
        template = topic.split()[1].removeprefix("html/")
        for use, counts in uses_in(site[topic]).items():
            figures = counts["hits"], counts["misses"], site[topic].get(use.hierarchy, counts["pages"])
            yield LearnedPath(use.hierarchy, template, str(use.path), use.method, *figures, use.field, use.xpath)


def hierarchy_of(url: str) -> str:
    """The first folder and the depth: `/shop/12/map.html` and `/shop/kobe/` are both in `/shop/*/`."""
    folders = urlsplit(url).path.split("/")[1:-1]
    kept = [_NUMBER.sub("*", folder) for folder in folders[:1]] + ["*"] * len(folders[1:])
    return "".join(f"/{folder}" for folder in kept) + "/"
