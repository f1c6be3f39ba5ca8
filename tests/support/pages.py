"""Reading a few pages of one site with no crawler and no store."""

from datetime import UTC, datetime

from pipelines.merge import MIN_CONFIDENCE
from pipelines.page.page import Page
from pipelines.page_types.definition import field_labels, load_page_types
from pipelines.paths.cache import PathCache
from pipelines.reading.contract import PathOptions
from pipelines.reading.reader import Reader

CAPTURED = datetime(2026, 10, 15, tzinfo=UTC)
TYPES = load_page_types()
LABELS = field_labels(TYPES)


class ListedPlaces:
    def __init__(self, places=()):
        self.places = list(places)

    def at(self, local_keys):
        return [place for place in self.places if place.local_key in local_keys]

    def named(self, name_keys):
        return [place for place in self.places if place.name_key in name_keys]


def make_page(html, path="/", captured=CAPTURED):
    page = Page(f"http://site.example{path}", html, captured)
    page.field_labels = LABELS
    return page


def read_site(pages, *, known=(), examples=(), options=None, region_hint=None, captured=CAPTURED, types=None):
    """The settled Reading of each page. `pages` maps paths to HTML, and an Example's `url` is one of the paths."""
    reader, path_cache, readings = Reader(types or TYPES, options or PathOptions()), PathCache(), {}
    for path, html in pages.items():
        own = [example for example in examples if example.url == path]
        page = make_page(html, path, captured)
        readings[path] = reader.score_types(page, reader.types, ListedPlaces(known), region_hint, own)
        reader.learn(readings[path], path_cache)
    return {path: reader.complete(reading, path_cache) for path, reading in readings.items()}


def records_of(pages, kind, **choices):
    """The fields of each record of a kind on one page, or on several, less those that would be withheld."""
    readings = read_site({"/": pages} if isinstance(pages, str) else pages, **choices)
    observations = (found for reading in readings.values() for found in reading.observations)
    return [found.fields for found in observations if found.kind == kind and found.confidence >= MIN_CONFIDENCE]
