"""The page item that passes through the stages, and the records that come out of the store."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from pipelines.sites import Site

if TYPE_CHECKING:
    from pipelines.page.page import Page
    from pipelines.reading import Reading

KIND_FIELDS = {
    "place": ("name", "address", "normalized_address", "postal_code", "phone", "region", "municipality"),
    "job": (
        *("title", "employer", "location", "regions", "requirements"),
        *("salary", "salary_min", "salary_max", "salary_period", "currency"),
        *("employment_type", "deadline", "category"),
    ),
    "event": ("name", "start", "end", "start_time", "venue", "address", "region", "month"),
}
COMMON_FIELDS = ("url", "sources", "method", "confidence", "first_seen", "last_seen", "status")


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

    With no `page` there is nothing to read: it is `unchanged`, it is `skipped`, or it answered 404 or 410.
    """

    site: Site
    capture: Capture
    position: int
    page: Page | None = None
    unchanged: bool = False
    skipped: str | None = None  # why; what the page held before still stands
    outside_links: dict[str, str] = field(default_factory=dict)  # URL to anchor text
    reading: Reading | None = None

    def __repr__(self) -> str:
        return f"<PageItem {self.capture.url}>"
