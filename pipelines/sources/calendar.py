"""iCalendar, as schema.org events. A series is one event on its next day, and each changed occurrence is its own."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from html import escape
from itertools import islice, takewhile
from typing import Any
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr
from icalendar import Calendar

from pipelines.errors import UnreadablePageError
from pipelines.locales import locale_of
from pipelines.sources.formats import MAX_ROWS
from pipelines.sources.scripts import data_script
from pipelines.sources.tables import ROWS_IN_PART, document

_FREQUENCIES = ("DAILY", "WEEKLY", "MONTHLY", "YEARLY")
_MOST_OCCURRENCES = 20_000  # of one rule: daily for over fifty years
_FAULTS = (ValueError, TypeError, LookupError, AttributeError, OverflowError)  # of one event, which cost only it
_VENUE_THEN_ADDRESS = re.compile(r"(\D[^,、\n]*)[,、\n]\s*(?:日本、)?(.*\d.*)", re.DOTALL)


def calendar_documents(text: str, context: str, captured: datetime) -> Iterator[str]:
    if text.count("BEGIN:VEVENT") > MAX_ROWS // 10:
        raise UnreadablePageError("too many rows")
    calendar = Calendar.from_ical(text.strip().encode())  # a str might be taken for a file's name
    events: list[Any] = [event for event in calendar.walk("VEVENT") if event.get("CLASS", "PUBLIC") == "PUBLIC"]
    language = locale_of("".join(str(event.get("SUMMARY")) for event in events)).language
    zone: tzinfo = ZoneInfo("Asia/Tokyo") if language == "ja" else UTC
    with suppress(LookupError, ValueError, OSError):
        zone = ZoneInfo(str(calendar.get("X-WR-TIMEZONE") or calendar.walk("VTIMEZONE")[0]["TZID"]))
    changed: defaultdict[str, list[Any]] = defaultdict(list)
    for event in events:
        with suppress(*_FAULTS):
            changed[str(event.get("UID"))] += [event["RECURRENCE-ID"].dt] if "RECURRENCE-ID" in event else []
    things: list[dict[str, Any]] = []
    for event in events:
        with suppress(*_FAULTS):
            things += _things(event, changed[str(event.get("UID"))], zone, captured)
    for first in range(0, len(things), ROWS_IN_PART):
        part = things[first : first + ROWS_IN_PART]
        names = "".join(f"<li>{escape(thing.get('name', ''))}</li>" for thing in part)
        data = {"@context": "https://schema.org", "@graph": part}
        body = f"<ul>{names}</ul>" + data_script(json.dumps(data, ensure_ascii=False), "application/ld+json")
        yield document(str(calendar.get("X-WR-CALNAME", "")), context, language, body)


def _things(event: Any, changed: list[date], zone: tzinfo, captured: datetime) -> Iterator[dict[str, Any]]:
    begins = event["DTSTART"].dt
    has_time = isinstance(begins, datetime)
    own_zone = (has_time and begins.tzinfo) or zone  # in which its rule names weekdays
    shown_zone = zone if has_time and begins.tzname() == "UTC" else own_zone

    def aware(moment: date) -> datetime:
        moment = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
        return moment.astimezone(own_zone) if moment.tzinfo else moment.replace(tzinfo=own_zone)

    def written(moment: datetime) -> str:
        return f"{moment.astimezone(shown_zone):%Y-%m-%dT%H:%M}" if has_time else f"{moment:%Y-%m-%d}"

    first, is_changed = aware(begins), "RECURRENCE-ID" in event
    length = aware(event["DTEND"].dt) - first if "DTEND" in event else event.DURATION or timedelta()
    length -= timedelta(days=not has_time)  # a calendar names the day after the last
    left_out = set() if is_changed else {aware(moment).date() for moment in (*changed, *event.exdates)}
    starts: dict[datetime, str | None] = {aware(start): None for start, _ in event.rdates}
    if "RRULE" in event and not is_changed and event["RRULE"]["FREQ"][0] in _FREQUENCIES:
        rule = event["RRULE"]
        last_day = aware(rule.pop("UNTIL")[0]).date() if "UNTIL" in rule else date.max
        occurrences = islice(rrulestr(rule.to_ical().decode(), dtstart=first), _MOST_OCCURRENCES)
        until_last_day = takewhile(lambda each: each.date() <= last_day, occurrences)
        held = (each for each in until_last_day if each.date() not in left_out)
        today = captured.astimezone(shown_zone).date()
        for first in held:
            if (first + max(length, timedelta())).astimezone(shown_zone).date() >= today:
                break
        if rule.pop("COUNT", None):  # which would count from a start that has moved
            last_day = max(held, default=first).date()
        rule.update({"UNTIL": [last_day]} if last_day < date.max else {})
        # Shown in another zone, the rule might name the wrong weekday.
        starts[first] = rule.to_ical().decode() if first.astimezone(shown_zone).date() == first.date() else None
    for start, recurrence in ({first: None} | starts).items():
        if start.date() not in left_out:
            days = {"startDate": written(start), "endDate": written(start + length) if length > timedelta() else None}
            yield {name: value for name, value in (_facts(event) | days | {"recurrence": recurrence}).items() if value}


def _facts(event: Any) -> dict[str, Any]:
    location, organizer, point = str(event.get("LOCATION", "")), event.get("ORGANIZER"), event.get("GEO")
    parted = _VENUE_THEN_ADDRESS.fullmatch(location)
    place: dict[str, Any] = {"name": parted[1], "address": parted[2]} if parted else {"name": location}
    place |= {"geo": {"latitude": point.latitude, "longitude": point.longitude}} if point else {}
    return {
        "@type": "Event",
        "name": str(event["SUMMARY"]),
        "location": {"@type": "Place", **place} if location else None,
        "organizer": organizer and organizer.params.get("CN"),
        "url": str(event.get("URL", "")),
        "eventStatus": "https://schema.org/EventCancelled" if event.get("STATUS") == "CANCELLED" else None,
    }
