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
    xpath: str


class PathUse(NamedTuple):
    """A path that one page took to a field."""

    field: str
    method: str
    hierarchy: str
    path: Path
    xpath: str

    def facts(self, hits: int, misses: int) -> dict[str, int]:
        stem = "\t".join((self.field, self.method, self.hierarchy, self.path.dumps(), self.xpath))
        return {
            f"{stem}\t{name}": count for name, count in {"hits": hits, "misses": misses, "pages": 1}.items() if count
        }


def uses_in(tally: Mapping[str, int]) -> dict[PathUse, Counter[str]]:
    """Each path of a topic, with its `hits`, `misses` and `pages`."""
    uses: dict[PathUse, Counter[str]] = defaultdict(Counter)
    for fact in sorted(tally):
        field, method, hierarchy, path, xpath, name = fact.split("\t")
        uses[PathUse(field, method, hierarchy, Path.loads(path), xpath)][name] = tally[fact]
    return uses


def taught_paths(facts: Facts, site: Tallies) -> dict[str, list[str]]:
    """What the site has been taught of each template that a page has."""
    found = {
        topic: sorted(fact for fact in site.get(topic, ()) if fact.endswith("pages"))
        for topic in facts
        if topic.startswith(TAUGHT)
    }
    return {topic: stated for topic, stated in found.items() if stated}


def learned_paths(site: Tallies) -> Iterator[LearnedPath]:
    for topic in sorted(topic for topic in site if topic.startswith((TAUGHT, INDUCED))):
        template = topic.split()[1]
        for use, counts in uses_in(site[topic]).items():
            yield LearnedPath(
                use.hierarchy,
                template,
                str(use.path),
                use.method,
                counts["hits"],
                counts["misses"],
                counts["pages"],
                use.xpath,
            )


def hierarchy_of(url: str) -> str:
    """The first folder and the depth: `/shop/12/map.html` and `/shop/kobe/` are both in `/shop/*/`."""
    folders = urlsplit(url).path.split("/")[1:-1]
    kept = [_NUMBER.sub("*", folder) for folder in folders[:1]] + ["*"] * len(folders[1:])
    return "".join(f"/{folder}" for folder in kept) + "/"
