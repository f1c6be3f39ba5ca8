"""The events of a page's schema.org data, and how they join those read from its text."""

from __future__ import annotations

import re
from collections import defaultdict
from datetime import timedelta
from typing import TYPE_CHECKING

from pipelines.extractors.events.draft import Event
from pipelines.locales.date import clock, real_day
from pipelines.locales.regions import find_region
from pipelines.page.schema_org import Thing, address_of, kind_of, text_of, things_of, values_of
from pipelines.page.urls import Base
from pipelines.text import key

if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from datetime import date

    from pipelines.reading.contract import Scene

METHOD = "schema.org"

_CONFIDENCE = 0.9
_CONFIRMED = 0.98
_ISO = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ](\d\d?):(\d\d))?")
_MORNING = "09:00"  # an event that ends before this on the next day is one night's
_MAX_LOOKED_UP = 200  # more than this are a generated list, which is not searched for in the text one by one
_MAX_SAME_DAY = 20
_ONE_DAY = timedelta(1)


def declared_events(scene: Scene) -> list[Event]:
    things = [thing for thing in things_of(scene.page, scene.shared) if kind_of(thing) == "event"]
    base = Base(scene.page.url)
    return [event for thing in things if thing["@role"] != "superEvent" and (event := _event(thing, base))]


def reconcile(read: list[Event], declared: list[Event], text: str, days: Collection[date]) -> tuple[list[Event], int]:
    """Declared data fills in and confirms what was read, and adds an event unless the page denies it.

    `text` is the page's and `days` are those that it names. Returns the events, and how many were denied.
    """
    page_key = key(text) if len(declared) <= _MAX_LOOKED_UP else None

    def is_shown(words: str) -> bool:
        return page_key is None or key(words) in page_key

    by_day: dict[date | None, list[Event]] = defaultdict(list)
    for event in read:
        by_day[event.start].append(event)
    names = {key(event.name) for event in read}
    added, denied = [], 0
    for event in declared:
        if twin := _twin(event, by_day):
            _merge(twin, event, is_shown)
        elif not days or event.start in days or (key(event.name) not in names and is_shown(event.name)):
            added.append(event)
        else:
            denied += 1
    return read + added, denied


def _twin(event: Event, by_day: dict[date | None, list[Event]]) -> Event | None:
    """The event read on the same day, or one of the same name whose day the page leaves open."""
    name = key(event.name)
    same_day = by_day[event.start][:_MAX_SAME_DAY]
    for other in (*same_day, *by_day[None][:_MAX_SAME_DAY]):
        if key(other.name) in name or name in key(other.name):
            return other
    return same_day[0] if len(same_day) == 1 and same_day[0].confidence < _CONFIRMED else None


def _merge(read: Event, declared: Event, is_shown: Callable[[str], bool]) -> None:
    """The page's own time and labelled venue stand: declared times are often in another zone."""
    if is_shown(declared.name):
        read.name = declared.name
    if declared.venue and (not read.venue or (read.method != "label" and is_shown(declared.venue))):
        read.venue, read.where = declared.venue, declared.where
    for field in ("start", "end", "time", "link", "address", "region"):
        setattr(read, field, getattr(read, field) or getattr(declared, field))
    read.confidence = _CONFIRMED


def _event(thing: Thing, base: Base) -> Event | None:
    name, (start, time) = text_of(thing.get("name")), _moment(thing.get("startDate"))
    if not (name and start):
        return None
    end, end_time = _moment(thing.get("endDate"))
    if end and (end <= start or (end - start == _ONE_DAY and end_time and end_time < _MORNING and time != end_time)):
        end = None
    places = values_of(thing.get("location"))
    place = next((each for each in places if isinstance(each, dict) and each.get("address")), None)
    venue, url = text_of(place or places), text_of(thing.get("url"))
    parts = address_of(place["address"]) if place else {}
    address, region = _written(parts), find_region(parts.get("addressRegion", ""))
    return Event(
        name,
        start,
        end,
        None if time == "00:00" else time,
        venue or None,
        f"{venue} {address}".strip(),
        METHOD,
        _CONFIDENCE,
        link=base.resolve(url) if url else None,
        address=address if "streetAddress" in parts else None,
        region=region.code if region else None,
    )


def _written(parts: dict[str, str]) -> str:
    """An address in one line: smallest part first in Latin script, and largest first in others."""
    street = parts.get("streetAddress", "")
    areas = [part for name in ("addressLocality", "addressRegion") if (part := parts.get(name, "")) not in street]
    pieces = list(filter(None, (street, *areas)))
    return ", ".join(pieces) if all(max(piece) < "\u0530" for piece in pieces) else "".join(reversed(pieces))


def _moment(value: object) -> tuple[date | None, str | None]:
    """The day and time as written, with no change of time zone."""
    found = _ISO.match(text_of(value))
    if not found:
        return None, None
    year, month, day, hour, minute = found.groups()
    return real_day(int(year), int(month), int(day)), clock(int(hour), int(minute)) if hour else None
