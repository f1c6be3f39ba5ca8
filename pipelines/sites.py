"""Seeds, the sites that they make up, and how a visit to a site ends."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from typing import Any
from urllib.parse import unquote, urlsplit

_DEFAULT_PORTS = (None, 80, 443)
_INDEX_FILE = re.compile(r"/(?:index\.\w+)?(?=$|\?)")


@dataclass(frozen=True, slots=True)
class Seed:
    """A row of the seed list. None leaves the run's own setting in force."""

    url: str
    keep: tuple[str, ...] | None = None
    max_pages: int | None = None
    allow: str | None = None
    deny: str | None = None
    render: str | None = None
    region: str | None = None
    login: str | None = field(default=None, repr=False)  # user:password, for this site alone

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Seed:
        seed = cls(**values)
        return replace(seed, keep=seed.keep and tuple(seed.keep))


@dataclass(frozen=True, slots=True)
class Site:
    """A host and port with its `www.` twin, and every seed on it."""

    key: str
    seeds: tuple[Seed, ...] = ()

    @property
    def host(self) -> str:
        return urlsplit(f"//{self.key}").hostname or self.key

    @property
    def region(self) -> str | None:
        return next((seed.region for seed in self.seeds if seed.region), None)

    def keep(self, default: Iterable[str]) -> frozenset[str]:
        """The page types that any of its seeds wants."""
        return frozenset(name for seed in self.seeds for name in seed.keep or default) or frozenset(default)


def site_key(url: str) -> str:
    return _key_of_origin("/".join(url.split("/", 3)[:3]))


@lru_cache(maxsize=1024)
def _key_of_origin(origin: str) -> str:
    parts = urlsplit(origin)
    host = (parts.hostname or "").removeprefix("www.")
    if ":" in host:
        host = f"[{host}]"
    return host if parts.port in _DEFAULT_PORTS else f"{host}:{parts.port}"


def page_key(url: str) -> str:
    """The same for a page's URL as a crawl met it and as an operator may write it."""
    return _INDEX_FILE.sub("", unquote(url.partition("//")[2].removeprefix("www.")))


def group_into_sites(seeds: Iterable[Seed]) -> list[Site]:
    grouped: dict[str, list[Seed]] = {}
    for seed in dict.fromkeys(seeds):
        grouped.setdefault(site_key(seed.url), []).append(seed)
    return [Site(key, tuple(seeds)) for key, seeds in grouped.items()]


class StopReason(StrEnum):
    EXHAUSTED = "exhausted"
    BUDGET = "budget"
    NO_YIELD = "no yield"
    ROBOTS = "robots"
    BLOCKED = "blocked"
    UNREACHABLE = "unreachable"
    MOVED = "moved"
    NEEDS_BROWSER = "needs a browser"


@dataclass(slots=True)
class Ending:
    """How a visit to a site ended."""

    reason: StopReason
    detail: str = ""
    moved_to: str | None = None
    lessons: dict[str, Any] = field(default_factory=dict)  # JSON that the next visit gets back
    unproven: set[str] = field(default_factory=set)  # pages of a list that was not read to its end
    excluded: set[str] = field(default_factory=set)  # stored pages that the seeds no longer admit
    superseded: set[str] = field(default_factory=set)  # stored pages that are now read under another URL
    warnings: list[str] = field(default_factory=list)  # for the summary and `seeds status`, such as a partial list
