"""Which extractor reads which page type."""

from collections.abc import Mapping
from importlib import import_module

from pipelines.extractors.contract import Extractor
from pipelines.extractors.declared import DeclaredExtractor
from pipelines.page_types.definition import PageType


def extractors_for(types: Mapping[str, PageType]) -> dict[str, Extractor]:
    found = {}
    for name, module, cls in (("places", "places", "Place"), ("job", "jobs", "Job"), ("event", "events", "Event")):
        try:
            found[name] = getattr(import_module(f"pipelines.extractors.{module}"), f"{cls}Extractor")()
        except Exception as error:  # TODO: import directly once all three exist
            print(f"no {name} extractor: {error!r}", file=__import__("sys").stderr)
    return found | {name: DeclaredExtractor(kind) for name, kind in types.items() if kind.is_declared}
