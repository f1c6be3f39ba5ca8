"""Whether a site's lists were read to their end."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from crawler.frontier.controls import choices, loads_on_scroll, more_buttons
from crawler.frontier.link import Link
from crawler.frontier.responses import Fetched
from crawler.frontier.shapes import identity, without_noise
from crawler.frontier.words import LinkWords, is_paging, phrases, stated_total
from pipelines.page.links import label, relations
from pipelines.page.page import Page
from pipelines.sources.formats import NOT_A_PAGE, SCANNED, format_of_url

MAX_WARNINGS = 20  # for each site
LEAST = 3  # records that make a list
WHOLE = 0.9  # of its stated total; a reading misses an entry here and there
FEW = 10  # records: a site that gave no more has not given away what its finder holds


class Lists:
    """Pages are known here by their `identity`."""

    def __init__(self, words: LinkWords) -> None:
        self._words = words
        self._urls: dict[str, str] = {}
        self._records: dict[str, int] = {}
        self._unread: list[str] = []  # sentences
        # Lists that link to no next page, yet have a "more" button, scroll on, or state more entries.
        self.unfinished: set[str] = set()
        self._failed: set[str] = set()
        self._neighbours: defaultdict[str, set[str]] = defaultdict(set)  # the pages of one list
        self._linked: dict[str, list[str]] = {}  # from a finder, or a page that states a total
        self._totals: defaultdict[int, list[str]] = defaultdict(list)
        self._finders: dict[str, bool] = {}  # True where it has a search that we may not send

    def note_failure(self, link: Link, reason: str) -> None:
        if reason == SCANNED or (format_of_url(link.url) and reason != NOT_A_PAGE):
            self._unread.append(f"{link.url} was not read: {reason}")
        self._failed.update(map(identity, (link.url, *link.hops)))

    def note_page(self, item: Fetched, *, held_records: bool) -> None:
        if item.skipped:
            self.note_failure(item.link, item.skipped)
        elif item.as_served:
            self._note_list(item.link, item.as_served, item.subject, item.records, held_records=held_records)
        if item.has_more and item.records:
            self._unread.append(f"{item.link.url} was still growing when the browser reached its limit")

    def _note_list(self, link: Link, page: Page, subject: str, records: int, *, held_records: bool) -> None:
        here, is_promising = identity(link.url), self._words.promises(subject)
        is_finder = not records and bool(phrases("finders").covered(subject.lower()))
        if not (records or held_records or is_promising or is_finder):
            return
        self._urls[here], self._records[here] = link.url, records
        self._join(here, map(identity, link.hops))
        if link.continues and link.referer:
            self._join(here, [identity(link.referer)])
        paging = _paging_hrefs(page) if records or held_records else []
        self._join(here, _pages(page, paging))
        offers = [] if records else [choices(markup, page.encoding) for markup in page.forms]
        if is_finder or None in offers:
            self._finders[here] = None in offers
        if total := (records >= LEAST or is_promising) and stated_total(page.text):
            self._totals[total].append(here)
        if records >= LEAST and not any(paging) and (paging or records < WHOLE * total or loads_on_scroll(page)):
            self.unfinished.add(link.url)
        if total or here in self._finders:
            self._linked[here] = _pages(page, [*page.links.anchors, *(href for of in offers for href in of or ())])

    def unproven(self, hidden: Iterable[str]) -> set[str]:
        """A record that left one of these pages may now be on a page that failed, or that a redirect has `hidden`."""
        return {self._urls[page] for page in self._whole(self._failed.union(map(identity, hidden))) & self._urls.keys()}

    def warnings(self) -> list[str]:
        return [f"partial list: {cause}" for cause in islice(self._causes(), MAX_WARNINGS)]

    def _causes(self) -> Iterator[str]:
        for total, pages in self._totals.items():
            if LEAST <= (read := self._count(pages)) < WHOLE * total:
                yield f"{self._urls[pages[0]]} states {total} entries, and {read} were read"
        gave_few = sum(self._records.values()) < FEW
        for page, has_closed_search in self._finders.items():
            if (has_closed_search or gave_few) and self._count([page]) < LEAST:
                yield f"{self._urls[page]} has a finder that could not be opened"
        yield from self._unread

    def _count(self, pages: list[str]) -> int:
        """The records of a list, on its own pages or on those that it links to."""
        own = self._whole(pages)
        linked = set().union(*(self._linked[page] for page in pages)) - own
        return max(sum(self._records.get(page, 0) for page in group) for group in (own, linked))

    def _join(self, page: str, others: Iterable[str]) -> None:
        for other in others:
            self._neighbours[page].add(other)
            self._neighbours[other].add(page)

    def _whole(self, pages: Iterable[str]) -> set[str]:
        """Every page of the lists that these are in."""
        reached, waiting = set(pages), list(pages)
        while waiting:
            waiting += (new := self._neighbours[waiting.pop()] - reached)
            reached |= new
        return reached


def _paging_hrefs(page: Page) -> list[str]:
    anchors = page.links.anchors.items()
    hrefs = [href for href, nodes in anchors if is_paging(label(nodes[:1])) or "next" in relations(nodes[:1])]
    return hrefs + more_buttons(page)


def _pages(page: Page, hrefs: Iterable[str]) -> list[str]:
    """Interned, since a finder in a site's frame has every page keep the same menu."""
    urls = map(page.links.base.resolve, hrefs)
    return [sys.intern(identity(without_noise(url))) for url in urls if url and url != page.url]
