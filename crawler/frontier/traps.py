"""Endless families of URLs: calendars, sort and filter permutations, session ids, paths that loop, PDFs.

A URL's form only raises a suspicion. A family is closed once its pages stop holding anything new.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date
from urllib.parse import SplitResult, urlsplit

from crawler.frontier.link import Link
from crawler.frontier.shapes import Seen, identity, mask, parameters, pattern
from crawler.frontier.words import phrases
from pipelines.page.page import Page
from pipelines.page.urls import extension

# This many pages in a row with nothing new close a family.
STALE_RUN = {"PDF": 3, "session id": 5, "permutation": 6, "calendar": 13, "sequence": 13, "path loop": 13}
CLOSED_DAYS = 30  # for the kinds whose pages repeat records, and so would join the sources of every later visit
REMEMBERED = 20_000  # pieces of text, for each site

_MAY_BE_TOKEN = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9A-Za-z]{16,}|(?<==)\w{8,}")
_YEAR = re.compile(r"(?<![\d%])(19\d\d|2[01]\d\d)(?:[01]\d(?:[0-3]\d)?)?(?!\d)")
_DIGITS = re.compile(r"\d+")


class Traps:
    def __init__(self, saved: Mapping[str, int]) -> None:
        self._today = date.today().toordinal()
        self._closed_on = {family: day for family, day in saved.items() if self._today - day < CLOSED_DAYS}
        self._stale_runs = Counter({family: STALE_RUN[_kind(family)] for family in self._closed_on})
        self._seen: set[int] = set()
        self._met = Seen()

    def examine(self, link: Link, page: Page | None, records: Iterable[object], found: list[Link]) -> None:
        """Judge the family of a fetched link by its page, and name those of the page's new links."""
        source = urlsplit(link.url)
        for new in found:
            if not new.traits:  # or it has been met before
                self._suspect(new, urlsplit(new.url), source)
        if link.trap and not self._is_fresh(link.trap, link.url, page, records, found):
            for new in found:
                new.is_exempt = False

    def _suspect(self, link: Link, parts: SplitResult, source: SplitResult) -> None:
        """Name the family that a link may belong to, by how it differs from the page that it is on."""
        if extension(link.url) == "pdf":
            link.trap, link.is_exempt = "PDF", bool(phrases("lists").covered(link.label.lower()))
        elif places := self._varying_tokens(link.url):
            link.trap = f"session id {places}"
        elif _YEAR.search(parts.path + parts.query) and _YEAR.search(source.path + source.query):
            is_later = _numbers(parts) > _numbers(source)
            link.trap, link.is_exempt = f"calendar {pattern(parts)} {is_later}", True
        elif parts.query and parts.path == source.path:
            changed = min(parameters(parts).items() - parameters(source).items(), default=("", ""))
            # Each value is tried once, however many before it were empty. Only their combinations are endless.
            is_untried = self._met.is_first((parts.path, changed))
            link.trap, link.is_exempt = f"permutation {mask(parts.path)} {changed[0]}", link.continues or is_untried
        elif link.continues or mask(parts.path) == mask(source.path):
            link.trap, link.is_exempt = f"sequence {pattern(parts)}", True
        elif parts.path.count("/") > max(3, source.path.count("/")):
            link.trap, link.is_exempt = f"path loop {parts.path.split('/')[1]}", True

    def _varying_tokens(self, url: str) -> list[str]:
        """Where a URL has random-looking tokens, if it is a known URL but for them."""
        address = identity(url).partition("/")[2]
        skeleton = _MAY_BE_TOKEN.sub(_hide_token, address)
        if skeleton == address or self._met.is_first(skeleton):
            return []
        return [re.split("[?&;]", before)[-1] for before in skeleton.split("\0")[:-1]]

    def closed_kind(self, link: Link) -> str | None:
        """The kind of trap that keeps a link from being fetched."""
        return _kind(link.trap) if link.trap and link.is_suspect and self._is_closed(link.trap) else None

    def _is_closed(self, family: str) -> bool:
        return self._stale_runs[family] >= STALE_RUN[_kind(family)]

    def saved(self) -> dict[str, int]:
        """The day on which each lasting family was closed."""
        return {
            family: self._closed_on.get(family, self._today)
            for family in self._stale_runs
            if _kind(family) in ("permutation", "session id") and self._is_closed(family)
        }

    def _is_fresh(self, family: str, url: str, page: Page | None, records: Iterable[object], found: list[Link]) -> bool:
        """Whether a page held anything new: words, records, or links out of its family. A PDF must hold records."""
        if not page and family != "PDF":
            return True
        if len(self._seen) > REMEMBERED:
            self._seen.clear()
        known = len(self._seen)
        if page and page.dom.body and not page.is_file:
            self._seen.update(map(hash, _DIGITS.sub("", page.dom.body.text(separator=" ")).split()))
        # A weekly event fills a calendar for ever.
        if not _is_far_off(url):
            self._seen.update(map(hash, records))
        is_fresh = any(link.trap is None for link in found) or len(self._seen) > known
        self._stale_runs[family] = 0 if is_fresh else self._stale_runs[family] + 1
        return is_fresh


def _kind(family: str) -> str:
    return next(kind for kind in STALE_RUN if family.startswith(kind))


def _hide_token(word: re.Match[str]) -> str:
    """A word is no token, and neither is a number as short as a date."""
    return word[0] if word[0].isalpha() or (word[0].isdigit() and len(word[0]) <= len("20270102")) else "\0"


def _numbers(parts: SplitResult) -> list[int]:
    """The numbers of a dated URL with its year first, so that they sort by date."""
    address = parts.path + parts.query
    return [int(digits) for digits in (*_YEAR.findall(address), *_DIGITS.findall(address))]


def _is_far_off(url: str) -> bool:
    year = _YEAR.search(url.split("/", 3)[3])
    return bool(year and abs(int(year[1]) - date.today().year) > 1)
