"""The loader that every kind shares. An operator's own kind needs no other."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from itemloaders import ItemLoader
from itemloaders.processors import TakeFirst

from pipelines.loaders.coordinates import find_point
from pipelines.loaders.entry import Entry
from pipelines.loaders.readings import read_value
from pipelines.loaders.site import SiteFacts
from pipelines.text import tidy

Fields = dict[str, Any]

DERIVED = frozenset(("status", "latitude", "longitude"))  # in every built-in kind


def _tidy_all(values: list[Any]) -> list[Any]:
    return [tidy(value) if isinstance(value, str) else value for value in values]


class RecordLoader(ItemLoader):
    """A field takes the first value added, so the page's come before those of its schema.org data."""

    interpreted: ClassVar[frozenset[str]] = frozenset()  # the values that `fill` reads; the rest pass through
    _first = TakeFirst()

    def __init__(self, entry: Entry, site: SiteFacts) -> None:
        super().__init__()
        self.entry, self.site, self.locale, self.words = entry, site, entry.locale, entry.words

    @classmethod
    def records(cls, entry: Entry, site: SiteFacts, readings: Mapping[str, str]) -> list[Fields]:
        return cls(entry, site).finish(readings)

    def fill(self) -> bool:
        """Add the kind's own fields, and say whether they make a record."""
        return True

    def finish(self, readings: Mapping[str, str]) -> list[Fields]:
        if not self.fill():
            return []
        for name in self.entry.values:
            if name not in self.interpreted:
                self.add(**{name: read_value(readings.get(name, "text"), name, self.entry)})
        return [self.load_item()]

    def add(self, **values: Any) -> None:
        for name, value in values.items():
            if value is not None and value != "":
                self.add_value(name, [value])

    def text(self, name: str) -> str:
        """A value as the page writes it, or else as its data does."""
        text: str = self.entry.values.get(name) or self.entry.stated.get(name) or ""
        return text

    def add_point(self, region: str | None) -> None:
        if point := find_point(self.entry, region):
            self.add(latitude=point[0], longitude=point[1])

    # Scrapy's own look-up of a processor, through the item's metadata, costs more than all the rest of a load.
    def get_input_processor(self, field_name: str) -> Callable[..., Any]:
        return _tidy_all

    def get_output_processor(self, field_name: str) -> Callable[..., Any]:
        return self._first
