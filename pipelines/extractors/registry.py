"""Which extractor reads which page type."""

from collections.abc import Mapping

from pipelines.extractors.declared import DeclaredExtractor
from pipelines.extractors.events import EventExtractor
from pipelines.extractors.jobs import JobExtractor
from pipelines.extractors.places import PlaceExtractor
from pipelines.page_types.definition import PageType
from pipelines.reading.contract import Extractor


def extractors_for(types: Mapping[str, PageType]) -> dict[str, Extractor]:
    """A type with no fields has none: it only marks pages."""
    coded: dict[str, Extractor] = {"places": PlaceExtractor(), "job": JobExtractor(), "event": EventExtractor()}
    return coded | {name: DeclaredExtractor(page_type) for name, page_type in types.items() if page_type.is_declared}
