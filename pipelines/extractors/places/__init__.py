"""Places: a name for each address, from known pairs, labels, schema.org data and repetition."""

from pipelines.extractors.places.extractor import PlaceExtractor

__all__ = ["PlaceExtractor"]
