"""What the engine hands to a loader."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from pipelines.locales import locale_of
from pipelines.page.addresses import PageAddress
from pipelines.page.dates import PageDate
from pipelines.page.lines import Line, Span
from pipelines.page.page import Page

_MOST_LINES = 400
_FOOTER_LINES = 100
_LEVELS_IN_LINK = 6


@dataclass(eq=False)
class Entry:
    """The part of a page that is about one record: lines `start` to `stop`, and what was chosen among them."""

    page: Page
    start: int = 0
    stop: int = 0
    values: Mapping[str, str] = field(default_factory=dict)  # as written, with a line break between lines
    spans: Mapping[str, Span] = field(default_factory=dict)  # where each value starts
    address: PageAddress | None = None
    date: PageDate | None = None
    stated: Mapping[str, Any] = field(default_factory=dict)  # the fields of its schema.org record

    def __post_init__(self) -> None:
        page, values, stated = self.page, self.values, self.stated
        self.name: str = values.get("name") or values.get("title") or stated.get("name") or stated.get("title") or ""
        # A page that shows no text of its own says nothing of its data's language.
        self.locale = (self.stop and page.locale) or locale_of(str(stated), page.locale)
        self.words = self.locale.patterns("values")
        self.lines = page.lines[self.start : min(self.stop, self.start + _MOST_LINES)] if self.stop else []

    def matching(self, pattern: re.Pattern[str]) -> list[Line]:
        return [line for line in self.lines if pattern.search(line.folded)]

    def links_called(self, words: re.Pattern[str]) -> Iterator[tuple[Line, str]]:
        for line in self.matching(words):
            yield from ((line, url) for text, url in links_in(line.span(), self.page) if words.search(text))


def links_in(span: Span, page: Page) -> Iterator[tuple[str, str]]:
    """The folded text and the URL of each link to another page."""
    for run in span.line.runs:
        if run.start < span.end and run.end > span.start:
            link = next((node for node in islice(run.node.lineage(), _LEVELS_IN_LINK) if node.tag == "a"), None)
            if link and (url := page.links.base.resolve(link.get("href"))) and url != page.url:
                yield span.line.folded[run.start : run.end], url


def is_in_footer(line: Line, page: Page) -> bool:
    return len(page.lines) - line.index <= _FOOTER_LINES and any(
        node.tag == "footer" or "foot" in f"{node.get('id')} {node.get('class')}".lower()
        for node in line.block.lineage()
        if node.first and len(page.lines) - node.stop < node.stop - node.first + _FOOTER_LINES // 10
    )
