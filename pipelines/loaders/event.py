"""An event: its days and times, whether it still takes place, and where."""

import re
from collections.abc import Mapping, Sequence

from pipelines.loaders.days import Days, days_of
from pipelines.loaders.entry import Entry
from pipelines.loaders.readings import dates_in
from pipelines.loaders.record import DERIVED, Fields, RecordLoader
from pipelines.loaders.site import SiteFacts
from pipelines.loaders.status import status_of, without_status
from pipelines.loaders.venue import Venue
from pipelines.locales.date import DateContext, Times
from pipelines.text import fold

_WHEN = ("start", "end", "start_time", "end_time", "recurrence")
_LINES_WITH_TIME = 6
_MAX_TIME_LINE = 60
_BEFORE_ADDRESS = re.compile(r"[\s(（,、/]*(?:〒?\d{3}-\d{4}\s*)?$")


class EventLoader(RecordLoader):
    interpreted = DERIVED.union(("name", "venue", "address", "date", "end", "time"))

    def __init__(self, entry: Entry, site: SiteFacts, days: Days | None, siblings: list[Days]) -> None:
        super().__init__(entry, site)
        self.days, self.siblings = days, siblings

    @classmethod
    def records(cls, entry: Entry, site: SiteFacts, readings: Mapping[str, str]) -> list[Fields]:
        found = days_of(entry)
        each_or_none: Sequence[Days | None] = found or [None]
        return [record for days in each_or_none for record in cls(entry, site, days, found).finish(readings)]

    def fill(self) -> bool:
        entry, days = self.entry, self.days
        name = without_status(entry.name, self.locale)
        self.add(name=name)
        self._add_when()
        self._add_where(name)
        self.add(price=self.text("price"), organizer=self.text("organizer"))
        lines = [each.source.span.line for each in self.siblings] if len(self.siblings) > 1 else []
        status = status_of("event", entry, lines, f"{days.before}{days.after}" if days else "")
        has_new_day = days and days.source.is_new and status == "postponed"
        self.add(status=None if has_new_day else status)
        return bool(name and (entry.date or "start" in entry.stated))

    def _add_when(self) -> None:
        entry, days, stated = self.entry, self.days, self.entry.stated
        if not days:
            period = entry.date and entry.date.period
            self.add(**{name: stated.get(name) for name in _WHEN}, month=stated.get("start", "")[:7])
            self.add(month=f"{period.year}-{period.month:02}" if period and period.year and period.month else None)
            return
        if not days.last and (self.words.up_to.search(days.before) or self.words.until.match(days.after)):
            self.add(start=stated.get("start"), end=days.first.isoformat(), month=stated.get("start", "")[:7])
            return
        ends = dates_in(fold(entry.values["end"]), entry, DateContext(days.first)) if "end" in entry.values else []
        last = days.last or next((each.first for each in ends if each.first > days.first), None)
        start, times = days.first.isoformat(), self._times(days)
        self.add(start=start, end=last and last.isoformat(), month=start[:7], recurrence=days.dates.recurrence)
        self.add(start_time=times.start, end_time=times.end)
        if stated.get("start") == start:
            agrees = times.start in (None, stated.get("start_time"))
            self.add(**{name: stated.get(name) for name in _WHEN if agrees or not name.endswith("time")})

    def _times(self, days: Days) -> Times:
        """Beside the date, under a label of their own, or on the lines below."""
        entry, dates, find = self.entry, days.dates, self.locale.dates.find_times
        later = [each for each in self.siblings if each.source.span.line is days.source.span.line and each.dates.time]
        dates = dates if dates.time or not later else later[-1].dates
        if dates.time and not self.words.doors.search(days.after):
            return Times(dates.time, dates.end_time)
        starts = (each.source.span.line.index for each in self.siblings)
        stop = min([entry.stop, *(at for at in starts if at >= days.source.stop)])
        below = entry.page.lines[days.source.stop : min(stop, days.source.stop + _LINES_WITH_TIME)]
        short = [line.folded for line in below if len(line.text) <= _MAX_TIME_LINE]
        nearby = " ".join([days.after, *(text for text in short if not self.words.other_time.search(text))])
        labelled = find(fold(entry.values.get("time", "")).replace("\n", " "))
        return labelled if labelled.start and not dates.time else find(nearby)

    def _add_where(self, name: str) -> None:
        entry, words = self.entry, self.words
        venue = Venue(entry, self.site, self.days.before if self.days else "")
        text, folded = venue.text, fold(venue.text)
        is_online = words.online.search(folded or fold(name)) or entry.matching(words.says_online)
        online = True if is_online else entry.stated.get("online")
        self.add(online=online)
        if online and not words.beside_online.sub("", words.online.sub("", folded)):
            self.add(venue=text)
            return
        regions, address = venue.locate()
        before, is_inside, _ = text.partition(address or "\n")
        self.add(venue=_BEFORE_ADDRESS.sub("", before) if is_inside else None)
        self.add(venue=text, address=address, region=regions[0] if regions else None)
        self.add_point(regions[0] if regions else None)
