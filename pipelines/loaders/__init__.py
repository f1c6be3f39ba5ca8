"""The last step of reading: an item loader for each kind cleans an entry's values and derives the rest."""

from collections.abc import Mapping
from typing import Any

from pipelines.loaders.entry import Entry
from pipelines.loaders.event import EventLoader
from pipelines.loaders.job import JobLoader
from pipelines.loaders.place import PlaceLoader
from pipelines.loaders.record import RecordLoader
from pipelines.loaders.site import SiteFacts, is_about_site, site_answers, site_facts
from pipelines.loaders.status import without_status

__all__ = ["Entry", "SiteFacts", "is_about_site", "load", "site_answers", "site_facts", "without_status"]

_LOADERS: dict[str, type[RecordLoader]] = {"place": PlaceLoader, "job": JobLoader, "event": EventLoader}


def load(kind: str, entry: Entry, site: SiteFacts, readings: Mapping[str, str] | None = None) -> list[dict[str, Any]]:
    """The fields of an entry's records: several for separate days, and none if no usable one remains.

    `readings` says how an operator's own fields are read, such as "date" or "link".
    """
    return _LOADERS.get(kind, RecordLoader).records(entry, site, readings or {})
