"""The events of a page's schema.org data, and how they join those read from its text."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from pipelines.extractors.events.draft import Event
from pipelines.locales.date import clock, real_day
from pipelines.locales.regions import find_region
from pipelines.page.schema_org import Thing, address_of, kind_of, text_of, things_of, values_of
from pipelines.page.urls import Base
from pipelines.text import key

if TYPE_CHECKING:
    from collections.abc import Collection
    from datetime import date

    from pipelines.extractors.contract import Scene

METHOD = "schema.org"
_CONFIDENCE = 0.9
_CONFIRMED = 0.98
_ISO = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ](\d\d?):(\d\d))?")
_MORNING = "09:00"  # an event that ends before this on the next day is one night's
_MAX_SAME_DAY = 50


def declared_events(scene: Scene) -> list[Event]:
    things = [thing for thing in things_of(scene.page, scene.shared) if kind_of(thing) == "event"]
    base = Base(scene.page.url)
    return [event for thing in things if thing["@role"] != "superEvent" and (event := _event(thing, base))]


def reconcile(
    read: list[Event], declared: list[Event], page_key: str, page_days: Collection[date]
) -> tuple[list[Event], int]:
    """Declared data fills in and confirms what was read. By itself it counts unless the page denies it.

    `page_key` is the key of the page's text, and `page_days` are the days that it names. Returns the events, and
    how many were denied.
    """
    by_day: dict[date | None, list[Event]] = defaultdict(list)
    for event in read:
        by_day[event.start].append(event)
    names = {key(event.name) for event in read}
    added, denied = [], 0
    for event in declared:
        name, same_day = key(event.name), by_day[event.start][:_MAX_SAME_DAY]
        twin = next((other for other in same_day if _are_alike(key(other.name), name)), None)
        is_shown = len(declared) > _MAX_SAME_DAY or name in page_key
        if not twin and len(same_day) == 1 and same_day[0].confidence < _CONFIRMED:
            twin = same_day[0]
        if twin:
            _merge(twin, event, is_shown, page_key)
        elif event.start in page_days or (name not in names and (not page_days or (is_shown and len(declared) > 1))):
            added.append(event)
        else:
            denied += 1
    return read + added, denied


def _are_alike(one: str, other: str) -> bool:
    return one in other or other in one


def _merge(read: Event, declared: Event, is_shown: bool, page_key: str) -> None:
    if is_shown:
        read.name = declared.name
    if declared.venue and (not read.venue or (read.method != "label" and key(declared.venue) in page_key)):
        read.venue, read.where = declared.venue, declared.where
    read.time = read.time or declared.time
    read.end = read.end or declared.end
    read.link = read.link or declared.link
    read.address, read.region = read.address or declared.address, read.region or declared.region
    read.confidence = _CONFIRMED


def _event(thing: Thing, base: Base) -> Event | None:
    name = text_of(thing.get("name"))
    start, time = _moment(thing.get("startDate"))
    if not (name and start):
        return None
    end, end_time = _moment(thing.get("endDate"))
    if end and (end <= start or ((end - start).days == 1 and end_time and "00:00" <= end_time < _MORNING)):
        end = None
    places = values_of(thing.get("location"))
    place = next((each for each in places if isinstance(each, dict) and each.get("address")), None)
    venue = text_of(place or places) or None
    parts = address_of(place["address"]) if place else {}
    region = find_region(parts.get("addressRegion", ""))
    order = ["streetAddress", "addressLocality", "addressRegion"]
    is_latin = "".join(parts.values()).isascii()
    stated = [parts[part] for part in (order if is_latin else order[::-1]) if part in parts]
    address = (", " if is_latin else "").join(
        part for part in stated if part not in parts.get("streetAddress", "") or part == parts.get("streetAddress")
    )
    url = text_of(thing.get("url"))
    return Event(
        name,
        start,
        end,
        None if time == "00:00" else time,
        venue,
        f"{venue or ''} {address}".strip(),
        METHOD,
        _CONFIDENCE,
        link=base.resolve(url) if url else None,
        address=address if "streetAddress" in parts else None,
        region=region.code if region else None,
    )


def _moment(value: object) -> tuple[date | None, str | None]:
    """The day and time as written, with no change of time zone."""
    found = _ISO.match(text_of(value))
    if not found:
        return None, None
    year, month, day, hour, minute = found.groups()
    return real_day(int(year), int(month), int(day)), clock(int(hour), int(minute)) if hour else None
