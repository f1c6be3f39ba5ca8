"""iCalendar."""

from __future__ import annotations

import logging
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from crawler.exports.base import Exporter, Row
from pipelines.locales import Locale
from pipelines.locales.regions import all_regions

logger = logging.getLogger(__name__)

_END = b"END:VCALENDAR\r\n"


class CalendarExporter(Exporter):
    """Events only. A record's id is its UID, so importing a later export updates an event and does not repeat it."""

    def start_exporting(self) -> None:
        from icalendar import Calendar

        calendar = Calendar()
        calendar.add("version", "2.0")
        calendar.add("prodid", "-//Tadoru//Events//EN")
        self.file.write(calendar.to_ical().removesuffix(_END))

    def export_item(self, item: Row) -> None:
        from icalendar import Event

        if item["kind"] != "event" or not item["start"]:
            self.left_out += 1
            return
        event = Event()
        properties = {
            "uid": f"{item['id']}@tadoru",
            "dtstamp": datetime.fromisoformat(item["last_seen"]),
            **_span(item),
            "summary": item["name"],
            "location": ", ".join(dict.fromkeys(filter(None, [item["venue"], item["address"]]))),
            "description": "\n".join(filter(None, [item["start_time"], *item["sources"]])),
            "url": item["url"],
            "status": "CANCELLED" if item["status"] == "gone" else None,
        }
        for name, value in properties.items():
            if value:
                event.add(name, value)
        self.file.write(event.to_ical())

    def finish_exporting(self) -> None:
        self.file.write(_END)
        if self.left_out:
            logger.warning("A calendar holds only events that have a date; records left out: %d", self.left_out)


def _span(event: Row) -> dict[str, date]:
    """Whole days, unless it is one day with a time. With no region the time is left as the reader's local time."""
    start = date.fromisoformat(event["start"])
    end = max(start, date.fromisoformat(event["end"] or event["start"]))
    if end > start or not event["start_time"]:
        return {"dtstart": start, "dtend": min(end, date.max - timedelta(1)) + timedelta(1)}
    hours, minutes = map(int, event["start_time"].split(":")[:2])  # a late show may start at 25:00
    moment = datetime.combine(start, time()) + timedelta(hours=hours, minutes=minutes)
    if region := all_regions().get(event["region"]):
        zone = ZoneInfo(Locale(region.language).addresses.timezone(region.code))
        moment = moment.replace(tzinfo=zone).astimezone(UTC)
    return {"dtstart": moment}
