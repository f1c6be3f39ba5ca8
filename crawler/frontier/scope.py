"""Which URLs belong to a site's crawl."""

import re
from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from urllib.parse import unquote, urlsplit

from scrapy.linkextractors import IGNORED_EXTENSIONS

from crawler.frontier.shapes import identity, without_noise
from pipelines.page.urls import extension, normalize
from pipelines.sites import Seed, Site, site_key
from pipelines.sources.formats import format_of_url

_FILE_EXTENSIONS = frozenset(IGNORED_EXTENSIONS) | {"gz", "lzh", "rdf", "txt", "woff", "xml"}


class Outside(StrEnum):
    SITE = "link to another site"
    FOLDER = "link outside the seed's folder"
    DENIED = "link denied by the seed list"
    FILE = "link to a file"


class Scope:
    def __init__(self, site: Site, urls: Iterable[str] = ()) -> None:
        self.seed_urls = list(urls) or [without_noise(normalize(seed.url) or seed.url) for seed in site.seeds]
        self._seeds = [replace(seed, url=url) for seed, url in zip(site.seeds, self.seed_urls, strict=True)]
        self._origins = {site_key(url): urlsplit(url)[:2] for url in reversed(self.seed_urls)}  # scheme and host

    def has_site_of(self, url: str) -> bool:
        return site_key(url) in self._origins

    def fault(self, url: str, *, allow_files: bool = False) -> Outside | None:
        """Why a URL is not crawled, if it is not."""
        site = site_key(url)
        if site not in self._origins:
            return Outside.SITE
        if not allow_files and (extension(url) in _FILE_EXTENSIONS or format_of_url(url)):
            return Outside.FILE
        seeds = [seed for seed in self._seeds if site_key(seed.url) == site and _opens(seed, url)]
        if not seeds:
            return Outside.FOLDER
        return Outside.DENIED if all(_matches(seed.deny, url) for seed in seeds) else None

    def preferred(self, url: str) -> str:
        """A URL of the site as its seed spells it, which saves a redirect. Never from https to http."""
        own_scheme, _, _, rest = url.split("/", 3)
        scheme, host = self._origins[site_key(url)]
        return f"{'https' if own_scheme == 'https:' else scheme}://{host}/{rest}"

    def follow_seed(self, old: str, new: str) -> None:
        """A seed's own redirect takes its folder along. `/shops` to `/shops/` shows that it named a folder."""
        moved = [replace(seed, url=new) for seed in self._seeds if seed.url == old]
        if identity(new) == f"{identity(old)}/":
            self._seeds = [seed for seed in self._seeds if seed.url != old]
        self._seeds += moved
        self._origins[site_key(new)] = urlsplit(new)[:2]


def _opens(seed: Seed, url: str) -> bool:
    folder = urlsplit(seed.url).path.rpartition("/")[0]
    return f"{urlsplit(url).path}/".startswith(f"{folder}/") or _matches(seed.allow, url)


def _matches(expression: str | None, url: str) -> bool:
    return bool(expression and (re.search(expression, url) or re.search(expression, unquote(url))))
