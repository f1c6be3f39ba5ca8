"""The item that carries a page from the spider, through the stages, to the store."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from pipelines.sites import Site

if TYPE_CHECKING:  # every command loads the spiders, and most read no page
    from pipelines.page.page import Page
    from pipelines.reading.reader import Reading


@dataclass(slots=True)
class Capture:
    """A response, as much of it as the store keeps."""

    url: str
    status: int
    captured: datetime
    body: bytes = b""
    content_type: str = ""
    etag: str | None = None
    last_modified: str | None = None
    rendered: bool = False


@dataclass(slots=True, repr=False)
class PageItem:
    """A fetched page on its way to the store.

    One that has no `page`, and is neither `unchanged` nor `skipped`, holds nothing any more: it answered
    404 or 410, it redirects, or it asks not to be indexed.
    """

    site: Site
    capture: Capture
    position: int = 0
    page: Page | None = None
    unchanged: bool = False
    skipped: str | None = None  # why; what the page held before still stands
    reading: Reading | None = None
    # Its provisional result, for steering the crawl and showing progress. Set as it is noted.
    records: int = 0
    is_candidate: bool = False  # of a type that is kept
    copy_key: str | None = None
    is_noted: bool = False
    when_noted: Callable[[Any], object] = lambda _: None  # by which its crawl hears of that result

    def __repr__(self) -> str:
        return f"<PageItem {self.capture.url}>"
