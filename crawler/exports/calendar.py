"""iCalendar."""

import logging
import re
from datetime import UTC, date, datetime, time, timedelta
from typing import IO, Any, Self
from zoneinfo import ZoneInfo

from scrapy.crawler import Crawler

from crawler.exports.base import Exporter, Row
from pipelines.locales import Locale
from pipelines.locales.regions import all_regions
from pipelines.store.records import event_sequences

logger = logging.getLogger(__name__)

_DAY = timedelta(1)
_STATUSES = {"postponed": "TENTATIVE"} | dict.fromkeys(("cancelled", "closed", "gone"), "CANCELLED")


class CalendarExporter(Exporter):
    """Events only. A record's id is its UID, so importing a later export updates an event and does not repeat it."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> Self:
        from pipelines.stages.stage import harvest_of

        return cls(file, sequences=harvest_of(crawler).store.read(event_sequences), **options)

    def start_exporting(self) -> None:
        self._sequences: dict[str, int] = self._kwargs.get("sequences", {})  # by record id
        self._zones: set[ZoneInfo] = set()
        self.file.write(b"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Tadoru//Events//EN\r\n")

    def export_row(self, row: Row) -> None:
        from icalendar import Event, Timezone

        if row.get("kind") != "event" or not row.get("start"):
            self.left_out += 1
            return
        event, timing, point = Event(), _timing(row), (row.get("latitude"), row.get("longitude"))
        if isinstance(zone := getattr(timing["dtstart"], "tzinfo", None), ZoneInfo) and zone not in self._zones:
            self._zones.add(zone)
            self.file.write(Timezone.from_tzinfo(zone).to_ical())
        properties = {
            "uid": f"{row['id']}@tadoru",
            "dtstamp": datetime.fromisoformat(row["last_seen"]),
            "sequence": self._sequences.get(row["id"]),
            **timing,
            "summary": row.get("name"),
            "location": ", ".join(dict.fromkeys(filter(None, map(row.get, ("venue", "address"))))),
            "geo": None if None in point else point,
            "description": _description(row),
            "url": row.get("url"),
            "status": _STATUSES.get(row["status"]),
        }
        for name, value in properties.items():
            if value:
                event.add(name, value)
        self.file.write(event.to_ical())

    def finish_exporting(self) -> None:
        self.file.write(b"END:VCALENDAR\r\n")
        if self.left_out:
            logger.warning("A calendar holds only events that have a date; records left out: %d", self.left_out)


def _description(event: Row) -> str:
    state = event["status"] if event["status"] == "postponed" else None
    hours = "-".join(filter(None, map(event.get, ("start_time", "end_time"))))
    terms = ["online" if event.get("online") else None, event.get("price"), event.get("organizer")]
    return "\n".join(filter(None, [state, hours, *terms, *event.get("sources", ())]))


def _timing(event: Row) -> dict[str, Any]:
    """Whole days, unless it is one day with a time. With no region the time is left as the reader's local time."""
    first, rule = date.fromisoformat(event["start"]), event.get("recurrence")
    last = first if rule else max(first, date.fromisoformat(event.get("end") or event["start"]))
    opens, closes = _clock(event.get("start_time")), _clock(event.get("end_time"))
    # A rule names the evening on which a 25:30 show is billed, and not the day on which it begins.
    if last > first or opens is None or (rule and opens >= _DAY) or first.year == date.max.year:
        return {"dtstart": first, "dtend": min(last, date.max - _DAY) + _DAY, "rrule": rule and _rule(event, None)}
    region = all_regions().get(event.get("region", ""))
    zone = ZoneInfo(Locale(region.language).addresses.timezone(region.code)) if region else None
    start = datetime.combine(first, time(), zone) + opens
    span = {"dtstart": start}
    if closes is not None and (length := (closes - opens) % _DAY):
        span["dtend"] = start + length
    if rule:  # its weekdays are those of its own zone
        return span | {"rrule": _rule(event, start)}
    return {name: moment.astimezone(UTC) if zone else moment for name, moment in span.items()}


def _clock(text: str | None) -> timedelta | None:
    """A late show may start at 25:30."""
    stated = re.match(r"(\d\d?):(\d\d)", text or "")
    return timedelta(hours=int(stated[1]), minutes=int(stated[2])) if stated else None


def _rule(event: Row, start: datetime | None) -> Any:
    """UNTIL must be of the same sort as DTSTART."""
    from icalendar import vRecur

    rule = vRecur.from_ical(event["recurrence"])
    stated = [f"{day:%Y-%m-%d}" for day in rule.get("until", ())]
    if ends := list(filter(None, [*stated, event.get("end")])):
        until = date.fromisoformat(min(ends))
        if start:
            until = datetime.combine(until, start.timetz())
            until = until.astimezone(UTC) if start.tzinfo else until
        rule["until"] = [until]
    return rule
