"""`scrapy seeds suggest`: outside sites that the crawled pages link to, ranked as new seeds."""

import csv
import os
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from crawler.console.listing import counted, print_table, say
from crawler.exports.formats import Target, write_rows
from crawler.frontier.scope import Scope
from crawler.frontier.words import LinkWords
from crawler.planning import kept_types
from crawler.seeds.sites import COLUMNS, read_sites
from crawler.seeds.status import site_statuses
from crawler.seeds.urls import parse_url
from pipelines.errors import TadoruError
from pipelines.locales import read_toml
from pipelines.page_types.definition import PageType
from pipelines.sites import Seed, Site, site_key
from pipelines.store.database import Store
from pipelines.store.overview import linking_pages
from pipelines.store.schema import AnyRow

# What a link is worth, by the page that it is on. Each linking site counts once, with its best link, so that a
# footer on a thousand pages is not a thousand votes.
ORDINARY_PAGE = 1.0
PAGE_WITH_RECORDS = 1.5
LINK_COLLECTION = 4.0
PROMISING_WORDS = 1.0  # added


@dataclass
class _Candidate:
    votes: dict[str, float] = field(default_factory=dict)  # by linking site
    url: str = ""
    best: tuple[float, bool, str, str] = (0, False, "", "")  # worth, in a collection, anchor text, page

    def add(self, url: str, anchor: str, page: AnyRow, has_promising_words: bool) -> None:
        is_collection = "links" in (page.types or ())
        worth = LINK_COLLECTION if is_collection else PAGE_WITH_RECORDS if page.records else ORDINARY_PAGE
        worth += PROMISING_WORDS * has_promising_words
        self.votes[page.site] = max(worth, self.votes.get(page.site, 0))
        # A seed stays below its own folder, so the widest link is the one to start from.
        self.url = min(self.url or url, url, key=lambda link: (link.count("/"), len(link), link))
        self.best = max(self.best, (worth, is_collection, anchor, page.url))

    def cells(self) -> tuple[object, ...]:
        _, is_in_collection, anchor, found_on = self.best
        return self.url, sum(self.votes.values()), len(self.votes), "yes" * is_in_collection, anchor, found_on


def suggest(store: Store, types: Mapping[str, PageType], sites: str | None, output: str | None, limit: int) -> None:
    """A table on a terminal; rows with the columns of `sites.csv` in a file or a pipe."""

    def sites_in(source: str | None) -> set[str]:
        return {site_key(seed.url) for seed in read_sites(source, types)[0]} if source else set()

    with store.reading() as connection:
        known = {status.site for status in site_statuses(connection)}
        if output and Path(output).is_file() and known & sites_in(output):
            raise TadoruError(f"{output} is a seed list in use: add to it with `scrapy seeds suggest >> {output}`")
        words = LinkWords(types[name] for name in kept_types(None, types))
        best = _ranked(linking_pages(connection), known | sites_in(sites), words)[: limit or None]
    if not best:
        say(f"Nothing to suggest: no page in {store.name} links to a new site.", sys.stderr)
    elif output or sys.stdout.isatty():
        headers = ("URL", "Score", "Linking sites", "In a collection", "Link text", "Found on")
        print_table(headers, [new.cells() for new in best])
    else:
        if os.fstat(sys.stdout.fileno()).st_size:
            print()  # the last line of the list that is added to may not be ended
        writer = csv.DictWriter(sys.stdout, COLUMNS, lineterminator="\n")  # plain ASCII suits a list in cp932 too
        writer.writeheader()
        writer.writerows({"url": new.url} for new in best)
    if best and output:
        write_rows(Target(output, "csv"), ({"url": new.url} for new in best), COLUMNS)
        say(f"Wrote {counted(len(best), 'seed')} to {output}")


def _ranked(pages: Iterable[AnyRow], known_sites: Collection[str], words: LinkWords) -> list[_Candidate]:
    platforms = tuple(f".{domain}" for domain in read_toml(__package__, "platforms")["domains"])
    candidates: defaultdict[str, _Candidate] = defaultdict(_Candidate)
    for page in pages:
        for link, anchor in page.outside_links.items():
            url = _as_seed(link)
            if url and site_key(url) not in known_sites and not f".{urlsplit(url).hostname}".endswith(platforms):
                candidates[site_key(url)].add(url, anchor, page, words.is_promising(url, anchor))
    return sorted(candidates.values(), key=lambda candidate: (-sum(candidate.votes.values()), candidate.url))


@lru_cache(maxsize=10_000)  # the same few links are on every page of a site
def _as_seed(link: str) -> str | None:
    """None for what could not start a crawl, such as a PDF."""
    try:
        url = parse_url(link)
    except ValueError:
        return None
    return None if Scope(Site(site_key(url), (Seed(url),)), [url]).fault(url) else url
