"""Outside sites that the crawled pages link to, ranked as new seeds."""

import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from importlib import resources
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from sqlalchemy import Row

from crawler.frontier.scope import Scope
from crawler.frontier.words import LinkWords
from crawler.seeds.urls import parse_url
from pipelines.sites import Seed, Site, site_key

# What a link is worth, by the page that it is on. Each linking site counts once, with its best link, so that a
# footer on a thousand pages is not a thousand votes.
ORDINARY_PAGE = 1.0
PAGE_WITH_RECORDS = 1.5
LINK_COLLECTION = 4.0
PROMISING_WORDS = 1.0  # added


class Suggestion(NamedTuple):
    url: str
    score: float
    linking_sites: int
    in_collection: bool
    anchor: str
    found_on: str


@dataclass
class _Candidate:
    votes: dict[str, float] = field(default_factory=dict)  # by linking site
    url: str = ""
    best: tuple[float, bool, str, str] = (0, False, "", "")  # worth, in a collection, anchor text, page

    def add(self, url: str, anchor: str, page: Row[Any], worth: float) -> None:
        self.votes[page.site] = max(worth, self.votes.get(page.site, 0))
        # A seed stays below its own folder, so the widest link is the one to start from.
        self.url = min(self.url or url, url, key=lambda link: (link.count("/"), len(link), link))
        self.best = max(self.best, (worth, _is_collection(page), anchor, page.url))


def suggest_seeds(pages: Iterable[Row[Any]], known_sites: Collection[str], words: LinkWords) -> list[Suggestion]:
    """The best first."""
    platforms = tomllib.loads((resources.files(__package__) / "platforms.toml").read_text("utf-8"))["domains"]
    suffixes = tuple(f".{domain}" for domain in platforms)
    candidates: defaultdict[str, _Candidate] = defaultdict(_Candidate)
    for page in pages:
        worth = LINK_COLLECTION if _is_collection(page) else PAGE_WITH_RECORDS if page.records else ORDINARY_PAGE
        for link, anchor in page.outside_links.items():
            if not (url := _as_seed(link)):
                continue
            site = site_key(url)
            if site not in known_sites and not f".{urlsplit(url).hostname}".endswith(suffixes):
                candidates[site].add(url, anchor, page, worth + PROMISING_WORDS * words.is_promising(url, anchor))
    found = (
        Suggestion(each.url, sum(each.votes.values()), len(each.votes), *each.best[1:]) for each in candidates.values()
    )
    return sorted(found, key=lambda suggestion: (-suggestion.score, suggestion.url))


def _is_collection(page: Row[Any]) -> bool:
    return "links" in (page.types or ())


@lru_cache(maxsize=10_000)  # the same few links are on every page of a site
def _as_seed(link: str) -> str | None:
    """None for what could not start a crawl, such as a PDF."""
    try:
        url = parse_url(link)
    except ValueError:
        return None
    return None if Scope(Site(site_key(url), (Seed(url),)), [url]).fault(url) else url
