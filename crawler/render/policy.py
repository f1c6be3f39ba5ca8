"""Which pages of a site go through the browser."""

from __future__ import annotations

from dataclasses import dataclass

from crawler.frontier.notes import SiteNotes
from crawler.render.lessons import RenderLessons
from crawler.render.shell import has_scripts, is_shell, text_size
from pipelines.items import PageItem
from pipelines.page.page import Page

MODES = ("auto", "never", "always")
NO_BROWSER = "needs a browser"

_SHELL = "shell"
_PROMISING = "promising"
_TEXT_GAIN = 100  # bytes that a shell must gain to have been one
_LINK_GAIN = {_SHELL: 1, _PROMISING: 3}  # a widget alone brings a link or two


@dataclass(slots=True)
class _FirstLook:
    """A page as it was without the browser, when it gave no records."""

    cause: str
    hrefs: set[str]
    text_size: int


class RenderPolicy:
    """One for each visit. A request that wants the browser carries it as `meta["render"]`."""

    def __init__(self, notes: SiteNotes, mode: str) -> None:
        self._mode = mode
        self._counts = notes.counts
        self._lessons = RenderLessons(notes.lessons)
        self._first_looks: dict[str, _FirstLook] = {}
        self._gained_hrefs: set[str] = set()
        self._has_browser = True

    @property
    def needs_browser(self) -> bool:
        return NO_BROWSER in self._counts

    def renders_first(self, url: str) -> bool:
        """A page whose records came from the browser is never read without it: they would seem gone."""
        return self._mode == "always" or (self._mode == "auto" and url in self._lessons.sources)

    def wants_second_look(self, item: PageItem, promising: bool) -> bool:
        page, url = item.page, item.capture.url
        if self._mode != "auto" or page is None or _has_records(item) or not has_scripts(page):
            return False
        cause = _SHELL if is_shell(page) else _PROMISING
        if (cause == _PROMISING and not promising) or not self._lessons.may_pay(url, cause):
            return False
        if not self._has_browser:
            self._count_unrendered(cause)
            return False
        self._first_looks[url] = _FirstLook(cause, _hrefs(page), text_size(page.text))
        return True

    def compare(self, item: PageItem) -> None:
        url = item.capture.url
        first = self._first_looks.pop(url, None)
        if item.page is None or not item.capture.rendered:
            return
        self._counts["rendered"] += 1
        if first:
            paid = self._adds_to(first, item.page) or _has_records(item)
            self._lessons.note(url, first.cause, paid=paid)
            self._counts.update([] if paid else ["rendered in vain"])
        if first or url in self._lessons.sources:
            self._lessons.note_records(url, found=_has_records(item))

    def trusts(self, url: str, *, is_complete: bool) -> bool:
        """A download that fails for one run must not retire a page's records. One that always fails is no matter."""
        sources = self._lessons.sources
        if url not in sources:
            return True
        was_complete, sources[url] = sources[url], is_complete
        return is_complete or not was_complete

    def failed(self, url: str) -> None:
        """The browser could not finish the page."""
        if first := self._first_looks.pop(url, None):
            self._lessons.note(url, first.cause, paid=False)

    def do_without_browser(self, url: str) -> bool:
        """There is none. True if the page may be read as it is."""
        self._has_browser = False
        if url in self._lessons.sources:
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


def _has_records(item: PageItem) -> bool:
    return bool(item.reading and item.reading.observations)


def _hrefs(page: Page) -> set[str]:
    """The page's links within its site."""
    links = page.links
    base = links.base
    return {url for href in links.anchors if (url := base.resolve(href)) and url not in links.outside} - {page.url}
