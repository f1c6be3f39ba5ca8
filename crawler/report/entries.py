"""A record as the report lists it: what is shown, where it sorts, and the lists that it is on."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import date, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from crawler.report.regions import region_name
from pipelines.items import COMMON_FIELDS
from pipelines.sites import site_key

NONE = "none"  # the value of a facet that a record does not state
NEAR_DAYS = 14  # deadlines this near are grouped by day

_SHOWN = {
    "place": ("address", "postal_code", "phone"),
    "job": ("employer", "location", "salary", "employment_type", "deadline", "requirements"),
    "event": ("start", "end", "start_time", "venue", "address"),
}
_NOT_DETAILS = {"id", "kind", "region", "regions", *COMMON_FIELDS}
_DAY = re.compile(r"\d{4}-(?:0[1-9]|1[0-2])-\d\d")
_LAST = "\U0010ffff"

Tag = tuple[str, str]  # facet, value


class Entry(NamedTuple):
    kind: str
    order: str
    title: str
    area: str
    details: dict[str, Any]
    sources: list[str]
    status: str
    regions: list[str]
    tags: list[Tag]  # all but the kind and the regions


def entry_of(record: Mapping[str, Any], today: date) -> Entry:
    kind = record["kind"]
    fields = _SHOWN.get(kind) or [name for name in record if name not in _NOT_DETAILS]
    details = {name: value for name in fields if (value := record.get(name)) and name not in ("name", "title")}
    title = str(record.get("name") or record.get("title") or next(iter(details.values()), "Untitled"))
    regions = record.get("regions") or [region for region in [record.get("region")] if region]
    area = " ".join([*map(region_name, regions), record.get("municipality") or ""]).strip()
    sources = record["sources"] or [record["url"]]

    tags = [("site", site) for site in {_site(source.split("/", 3)[2]) for source in sources if "//" in source}]
    if facet := {"place": "municipality", "job": "category", "event": "month"}.get(kind):
        tags.append((facet, record.get(facet) or NONE))
    if due := _due(str(record.get("deadline")), today):
        tags.append(("due", due))

    first = area if kind == "place" else record.get("start") or record.get("deadline")
    order = f"{first or _LAST}\t{record.get('start_time') or ''}\t{title[:40]}"
    return Entry(kind, order, title, area, details, sources, record["status"], regions or [NONE], tags)


@lru_cache(maxsize=4096)
def _site(authority: str) -> str:
    return site_key(f"//{authority}")


@lru_cache(maxsize=4096)
def _due(deadline: str, today: date) -> str | None:
    """The deadline's group: its day when near, its month when far, and none when past."""
    if not _DAY.fullmatch(deadline) or deadline < today.isoformat():
        return None
    return deadline if deadline < (today + timedelta(NEAR_DAYS)).isoformat() else deadline[:7]
