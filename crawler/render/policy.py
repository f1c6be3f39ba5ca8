"""Which pages of a site go through the browser, by their looks and by where it has paid in earlier runs."""

import re
from collections.abc import Iterator, Sequence
from time import time
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from crawler.network.notes import SiteNotes
from crawler.render.shell import has_scripts, is_shell, text_size
from pipelines.page.page import Page
from pipelines.page_item import PageItem

# How many renders in a row may be in vain before no more are tried.
_HIERARCHY_CREDIT = 2
_SITE_CREDIT = 6
_PROVEN_CREDIT = 8  # of a hierarchy or a site, once a render has paid
_MEMORY_SECONDS = 7 * 24 * 3600

MODES = ("auto", "never", "always")
NO_BROWSER = "needs a browser"

_SHELL = "shell"
_PROMISING = "promising"
_MORE = "more"
_TEXT_GAIN = 100  # bytes that a shell must gain to have been one
_LINK_GAIN = {_SHELL: 1, _PROMISING: 3, _MORE: 3}  # a widget alone brings a link or two


class RenderHistory:
    """Credit is kept apart for each `cause`, so that guesses that failed never bar a plain shell."""

    def __init__(self, lessons: dict[str, Any]) -> None:
        saved = lessons.get("render", {})
        # The pages whose records came from the browser, and whether all their downloads worked the last time.
        self.sources: dict[str, bool] = saved.get("sources", {})
        self.json_of: dict[str, list[str]] = saved.get("json_of", {})  # by the page that it stands in for
        if time() - saved.get("since", 0) > _MEMORY_SECONDS:  # sites change
            saved = {"since": int(time()), "sources": self.sources, "credit": {}, "in_vain": {}}
        lessons["render"] = saved | {"json_of": self.json_of}
        self.in_vain: dict[str, bool] = saved["in_vain"]  # the pages that stay out of the browser for up to a week
        self._credit: dict[str, int] = saved["credit"]

    def may_pay(self, url: str, cause: str) -> bool:
        if url in self.in_vain:
            return False
        hierarchy, site = (self._credit.get(key, start) for key, start in _counters(url, cause))
        return hierarchy > 0 and (site > 0 or hierarchy > _HIERARCHY_CREDIT)

    def note(self, url: str, cause: str, *, paid: bool) -> None:
        for key, start in _counters(url, cause):
            self._credit[key] = _PROVEN_CREDIT if paid else self._credit.get(key, start) - 1
        if not paid:
            self.in_vain[url] = True

    def note_records(self, url: str, *, found: bool) -> None:
        if found:
            self.sources.setdefault(url, True)
        else:
            self.sources.pop(url, None)


def _counters(url: str, cause: str) -> tuple[tuple[str, int], ...]:
    folder = re.sub(r"(?:%\w\w|\d)+", "#", urlsplit(url).path.rpartition("/")[0])
    return (f"{cause} {folder}/", _HIERARCHY_CREDIT), (f"{cause} *", _SITE_CREDIT)


class _FirstLook(NamedTuple):
    """A page as it was without the browser."""

    cause: str
    hrefs: set[str]
    text_size: int
    records: int


class RenderPolicy:
    """One for each visit. A request that wants the browser carries it as `meta["render"]`."""

    def __init__(self, notes: SiteNotes, mode: str) -> None:
        self._mode = mode
        self._counts = notes.counts
        self._history = RenderHistory(notes.lessons)
        self._first_looks: dict[str, _FirstLook] = {}
        self._gained_hrefs: set[str] = set()
        self._has_browser = True
        self._loaded: dict[str, tuple[int, Sequence[str], set[object]]] = {}  # a page's position, JSON and records
        self._json_records: dict[str, set[object]] = {}
        self._pages_of = {json: url for url, urls in self._history.json_of.items() for json in urls}

    def renders_first(self, url: str) -> bool:
        """A page whose records came from the browser is never read without it: they would seem gone."""
        return self._mode == "always" or (self._mode == "auto" and url in self._history.sources)

    def wants_second_look(self, item: PageItem, promising: bool, *, has_more: bool = False) -> bool:
        """A page that gave records has one only if its list goes on."""
        page, url, records = item.page, item.capture.url, item.records
        if self._mode != "auto" or page is None or page.is_file or (records and not has_more) or not has_scripts(page):
            return False
        cause = _MORE if records else _SHELL if is_shell(page) else _PROMISING
        if (cause == _PROMISING and not promising) or not self._history.may_pay(url, cause):
            return False
        if not self._has_browser:
            self._count_unrendered(cause)
            return False
        self._first_looks[url] = _FirstLook(cause, _hrefs(page), text_size(page.text), records)
        return True

    def compare(self, item: PageItem, loaded: Sequence[str] = ()) -> None:
        """`loaded` has the URLs of the JSON that the page loaded."""
        url, records = item.capture.url, item.records
        first = self._first_looks.pop(url, None)
        if item.page is None or not item.capture.rendered:
            return
        self._counts["rendered"] += 1
        has_gained = records > (first.records if first else 0)
        if first:
            paid = self._adds_to(first, item.page) or has_gained
            self._history.note(url, first.cause, paid=paid)
            self._counts.update([] if paid else ["rendered in vain"])
        if first or url in self._history.sources:
            self._history.note_records(url, found=has_gained)
        self._json_records |= {json: set() for json in loaded if json not in self._json_records}
        if records and item.reading and loaded and self._mode == "auto":
            self._loaded[url] = item.position, loaded, _records(item)

    def note_plain(self, item: PageItem) -> str | None:
        """Gives the page to render again, if this is the JSON that stood in for it and no longer does."""
        url, records = item.capture.url, item.records
        if url in self._json_records and (item.reading or not records):
            self._json_records[url] = _records(item)
        if records or url not in self._pages_of or self._mode == "never":
            return None
        page_url = self._pages_of.pop(url)
        self._history.note_records(page_url, found=True)
        return page_url if self._history.json_of.pop(page_url, None) else None

    def replaced_by_json(self) -> Iterator[tuple[str, int]]:
        """The pages, with their positions, whose JSON gave all their records. It alone is fetched from now on."""
        for url, (position, loaded, records) in self._loaded.items():
            giving = [json for json in loaded if self._json_records[json]]
            was_replaced = url in self._history.json_of and set(self._history.json_of[url]) <= set(loaded)
            if was_replaced or records <= set().union(*map(self._json_records.__getitem__, giving)):
                self._history.json_of[url] = self._history.json_of[url] if was_replaced else giving
                self._history.note_records(url, found=False)
                self._history.in_vain[url] = True
                yield url, position

    def trusts(self, url: str, *, is_complete: bool) -> bool:
        """A download that fails for one run must not retire a page's records. One that always fails is no matter."""
        sources = self._history.sources
        if url not in sources:
            return True
        was_complete, sources[url] = sources[url], is_complete
        return is_complete or not was_complete

    def failed(self, url: str) -> None:
        """The browser could not finish the page."""
        if first := self._first_looks.pop(url, None):
            self._history.note(url, first.cause, paid=False)

    def do_without_browser(self, url: str) -> bool:
        """There is none. True if the page may be read as it is."""
        self._has_browser = False
        if url in self._history.sources:
            return False
        first = self._first_looks.pop(url, None)
        self._count_unrendered(first.cause if first else _SHELL)
        return True

    def _count_unrendered(self, cause: str) -> None:
        self._counts[NO_BROWSER if cause == _SHELL else "might need a browser"] += 1

    def _adds_to(self, first: _FirstLook, page: Page) -> bool:
        # A menu that a script writes into every page is news only once.
        new_hrefs = _hrefs(page) - first.hrefs - self._gained_hrefs
        self._gained_hrefs |= new_hrefs
        filled = first.cause == _SHELL and text_size(page.text) - first.text_size >= _TEXT_GAIN
        return filled or len(new_hrefs) >= _LINK_GAIN[first.cause]


def _records(item: PageItem) -> set[object]:
    found = item.reading.observations if item.reading else []
    return {tuple(map(each.fields.get, ("name", "title", "normalized_address", "start"))) for each in found}


def _hrefs(page: Page) -> set[str]:
    """The page's links within its site."""
    links = page.links
    return set(filter(None, map(links.base.resolve, links.anchors))) - {page.url, *links.outside}
