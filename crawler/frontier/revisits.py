"""The stored pages that records came from. They are asked for again whether or not anything links to them."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

from crawler.frontier.link import Link, Role
from pipelines.harvest.visit import KnownPage

SHARE_OF_BUDGET = 0.8  # the most that they take before new pages have their turn

_CACHE_BUSTER = re.compile(
    r"(?<=[?&])(?:(?:_+|[trv]|ts|cb|ra?nd\w*|time\w*|(?:no)?cache\w*)=[\w.-]{6,}|\d{6,}(?![^&]))"
)


class Revisits:
    def __init__(self, history: Mapping[str, KnownPage], routes: Mapping[str, list[Any]], max_depth: int) -> None:
        self._history = history
        current = sorted(url for url, known in history.items() if known.records and not known.has_expired)
        # The referer, depth and text of the link that led to each.
        self.routes = {url: routes[url] for url in current if url in routes}
        self.urls = [url for url in current if url not in routes or routes[url][1] <= max_depth]
        self._unbusted = {_CACHE_BUSTER.sub("", url) for url in self.urls}
        self._contents: dict[tuple[object, ...], list[str]] = {}

    def links(self, budget: int, front_page: str | None) -> Iterator[Link]:
        """If the budget cannot take them all, those that have waited longest come first."""
        due = set(sorted(self.urls, key=lambda url: self._history[url].seen)[: math.ceil(SHARE_OF_BUDGET * budget)])
        for url in self.urls:
            referer, depth, label = self.routes.get(url, (front_page, 1, ""))
            yield Link(url, Role.SOURCE if url in due else Role.PAGE, referer, depth, label)

    def holds_no_news(self, url: str) -> bool:
        """Probably: its records are all past, or it is a source but for a value that looks like a cache buster."""
        known = self._history.get(url)
        return known.has_expired if known else "?" in url and _CACHE_BUSTER.sub("", url) in self._unbusted

    def note(self, link: Link, contents: Collection[object]) -> None:
        """A page gave records. Pages that share any one of their `contents` are copies."""
        self.routes[link.url] = [link.referer, link.depth, link.label]
        parts = urlsplit(link.url)
        for content in filter(None, contents if parts.query else ()):
            self._contents.setdefault((parts.path, content), []).append(link.url)

    def superseded(self) -> set[str]:
        """New pages that are a stored one but for a value in their query, as when a link has a fresh `?t=`.

        The stored one is kept, so that its records keep their URL.
        """
        copies = (urls for urls in self._contents.values() if any(url in self._history for url in urls))
        return {url for urls in copies for url in urls if url not in self._history}
