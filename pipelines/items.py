"""The page item that passes through the stages, and the records that come out of the store."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from itemloaders import ItemLoader
from itemloaders.processors import TakeFirst

from pipelines.sites import Site
from pipelines.text import tidy

if TYPE_CHECKING:
    from pipelines.page.page import Page
    from pipelines.reading.reader import Reading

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

    One that has no `page`, and is neither `unchanged` nor `skipped`, holds nothing any more: it answered
    404 or 410, it redirects, or it asks not to be indexed.
    """

    site: Site
    capture: Capture
    position: int
    page: Page | None = None
    unchanged: bool = False
    skipped: str | None = None  # why; what the page held before still stands
    reading: Reading | None = None

    def __repr__(self) -> str:
        return f"<PageItem {self.capture.url}>"


def _plain_value(value: Any) -> Any:
    return tidy(value) or None if isinstance(value, str) else value


class RecordLoader(ItemLoader):
    """Makes an extractor's values fit to store: clean text on one line, and nothing for an empty value."""

    default_input_processor = staticmethod(lambda values: [_plain_value(value) for value in values])
    default_output_processor = TakeFirst()
    regions_out = staticmethod(lambda regions: list(dict.fromkeys(regions)))


def load_fields(fields: dict[str, Any]) -> dict[str, Any]:
    loader = RecordLoader()
    loader.add_value(None, {name: value for name, value in fields.items() if value is not None})
    return dict(loader.load_item())


def kind_of(page_type: str) -> str:
    return "place" if page_type == "places" else page_type


def type_of(kind: str) -> str:
    return "places" if kind == "place" else kind
