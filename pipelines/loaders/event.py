"""An event: its days and times, whether it still takes place, and where."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from pipelines.loaders.days import Days, days_of
from pipelines.loaders.entry import Entry, is_in_footer
from pipelines.loaders.readings import dates_in
from pipelines.loaders.record import Fields, RecordLoader
from pipelines.loaders.regions import Location, Locator
from pipelines.loaders.site import Site
from pipelines.loaders.status import status_of, without_status
from pipelines.locales.date import DateContext, Times
from pipelines.page.addresses import PageAddress
from pipelines.page.labelled import labels_of
from pipelines.page.layout import layout_of
from pipelines.text import fold, key, tidy

_WHEN = ("start", "end", "start_time", "end_time", "recurrence")
_LINES_WITH_TIME = 6
_MAX_TIME_LINE = 60
_CITY = re.compile(r"[【\[(]?(\w{2,12})\s*[:】\])]\s*")


class EventLoader(RecordLoader):
    interpreted = frozenset(("name", "venue", "address", "date", "end", "time", "status", "latitude", "longitude"))

    def __init__(self, entry: Entry, site: Site, days: Days | None, siblings: list[Days]) -> None:
        super().__init__(entry, site)
        self.days, self.siblings = days, siblings

    @classmethod
    def records(cls, entry: Entry, site: Site, readings: Mapping[str, str]) -> list[Fields]:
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
        status = status_of("event", entry, lines, f"{days.before}{days.after}" if days and lines else "")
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
        stop = min(
            [entry.stop, *(at for each in self.siblings if (at := each.source.span.line.index) >= days.source.stop)]
        )
        below = entry.page.lines[days.source.stop : min(stop, days.source.stop + _LINES_WITH_TIME)]
        short = [line.folded for line in below if len(line.text) <= _MAX_TIME_LINE]
        nearby = " ".join([days.after, *(text for text in short if not self.words.other_time.search(text))])
        labelled = find(fold(entry.values.get("time", "")).replace("\n", " "))
        return labelled if labelled.start and not dates.time else find(nearby)

    def _add_where(self, name: str) -> None:
        entry, words, venue = self.entry, self.words, self._venue()
        folded = fold(venue)
        is_online = bool(words.online.search(folded if venue else fold(name))) or entry.stated.get("online")
        is_online = is_online or any(words.says_online.search(line.folded) for line in entry.lines) or is_online
        self.add(online=is_online if is_online else entry.stated.get("online"))
        if is_online and not words.beside_online.sub("", words.online.sub("", folded)):
            self.add(venue=venue)
            return
        regions, address = self._locate(venue, name)
        before = venue.partition(address)[0] if address else venue
        self.add(venue=re.sub(r"[\s(（,、/〒\d-]*$", "", before) or venue if before != venue else venue)
        self.add(address=address, region=regions[0] if regions else None)
        self.add_point(regions[0] if regions else None)

    def _venue(self) -> str:
        """Where days and venues are listed by city, the one with this day's city."""
        venue, city = self.text("venue"), self.days and _CITY.search(self.days.before)
        span = self.entry.spans.get("venue")
        value = span and city and len(self.siblings) > 1 and labels_of(self.entry.page).at(span.line, span.start)
        for line in value.text.split("\n") if value else ():
            if city and (own := _CITY.match(fold(line))) and own[1] == city[1]:
                return tidy(line[own.end() :])
        return tidy(venue)

    def _locate(self, venue: str, name: str) -> Location:
        """With no venue, an event is where its name says, or else at the site's own address."""
        entry, stated, locator = self.entry, self.entry.stated, Locator(self.entry, self.site)
        if entry.address and self._is_venues(entry.address) and (region := entry.address.address.region):
            return Location((region,), entry.address.text)
        is_stated = key(stated.get("venue", "")) in key(venue) or key(venue) in key(stated.get("venue", ""))
        if is_stated and "region" in stated:
            return Location((stated["region"],), stated.get("address") or locator.locate(venue).address)
        span = entry.spans.get("venue") if len(self.siblings) < 2 else None
        value = labels_of(entry.page).at(span.line, span.start) if span else None
        city = _CITY.search(self.days.before) if self.days else None
        texts = (span and span.line.text[span.start :], venue, value and value.text, city and city[1])
        for text in dict.fromkeys(filter(None, texts)):
            if (found := locator.locate(text)).regions:
                return found
        own = Location() if venue else locator.locate("")
        areas = self.locale.addresses.find_areas(fold(name))
        if areas and areas[0].region not in own.regions:
            return Location((areas[0].region,))
        return (
            own
            if own.regions
            else Location(address=entry.address.text if entry.address and self._is_venues(entry.address) else None)
        )

    def _is_venues(self, address: PageAddress) -> bool:
        """Not one in the footer, or under a label or a heading such as お問い合わせ."""
        page, line = self.entry.page, address.span.line
        value, venue = labels_of(page).at(line, address.span.start), self.entry.spans.get("venue")
        if venue and 0 <= line.index - venue.line.index <= 1:
            return True
        over = [value.label.folded if value else "", *(each.folded for each in layout_of(page).headings_over(line)[:1])]
        return not (is_in_footer(line, page) or any(map(self.words.contact.search, over)))
