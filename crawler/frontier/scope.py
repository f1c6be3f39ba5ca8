"""Which URLs belong to a site's crawl."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from urllib.parse import unquote

from scrapy.linkextractors import IGNORED_EXTENSIONS

from crawler.frontier.shapes import identity, split
from pipelines.sites import Site

MAX_URL_LENGTH = 2083

_FILE_EXTENSIONS = frozenset(IGNORED_EXTENSIONS) | {"csv", "gz", "ics", "json", "lzh", "rdf", "txt", "woff", "xml"}


class Outside(StrEnum):
    SITE = "link to another site"
    FOLDER = "link outside the seed's folder"
    DENIED = "link denied by the seed list"
    FILE = "link to a file"
    TOO_LONG = "link too long"


@dataclass(frozen=True, slots=True)
class _Area:
    """What one seed opens up."""

    url: str
    allow: str | None
    deny: str | None

    def holds(self, url: str) -> bool:
        seed, path = split(self.url).path, split(url).path
        return f"{path}/".startswith(seed[: seed.rfind("/") + 1]) or _matches(self.allow, url)


class Scope:
    def __init__(self, site: Site, seed_urls: list[str]) -> None:
        self._areas = [_Area(url, seed.allow, seed.deny) for seed, url in zip(site.seeds, seed_urls, strict=True)]
        self._origins: dict[str, tuple[str, str]] = {}  # scheme and host, by site
        for url in reversed(seed_urls):
            self._settle(url)

    def has_site_of(self, url: str) -> bool:
        return _site(url) in self._origins

    def fault(self, url: str) -> Outside | None:
        """Why a URL is not crawled, if it is not."""
        site = _site(url)
        if site not in self._origins:
            return Outside.SITE
        if len(url) > MAX_URL_LENGTH:
            return Outside.TOO_LONG
        if split(url).path.rpartition(".")[2].lower() in _FILE_EXTENSIONS:
            return Outside.FILE
        areas = [area for area in self._areas if _site(area.url) == site and area.holds(url)]
        if not areas:
            return Outside.FOLDER
        return Outside.DENIED if all(_matches(area.deny, url) for area in areas) else None

    def preferred(self, url: str) -> str:
        """A URL of the site as its seed spells it, which saves a redirect. Never from https to http."""
        own_scheme, _, _, rest = url.split("/", 3)
        scheme, host = self._origins[_site(url)]
        return f"{'https' if own_scheme == 'https:' else scheme}://{host}/{rest}"

    def follow_seed(self, old: str, new: str) -> None:
        """A seed's own redirect takes its area along. `/shops` to `/shops/` shows that it named a folder."""
        moved = [replace(area, url=new) for area in self._areas if area.url == old]
        if identity(new) == f"{identity(old)}/":
            self._areas = [area for area in self._areas if area.url != old]
        self._areas += moved
        self._settle(new)

    def _settle(self, url: str) -> None:
        self._origins[_site(url)] = split(url)[:2]


def _site(url: str) -> str:
    return url.split("/", 3)[2].removeprefix("www.")


def _matches(expression: str | None, url: str) -> bool:
    return bool(expression and (re.search(expression, url) or re.search(expression, unquote(url))))
