"""An event: its days and times, whether it still takes place, and where."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from pipelines.loaders.days import Days, days_of
from pipelines.loaders.entry import Entry, is_in_footer
from pipelines.loaders.readings import dates_in
from pipelines.loaders.record import Fields, RecordLoader
from pipelines.loaders.regions import Location, Locator
from pipelines.loaders.site import Site
from pipelines.loaders.status import status_of, without_status
from pipelines.locales.date import DateContext, Times
from pipelines.page.addresses import PageAddress, addresses_of
from pipelines.page.labelled import labels_of
from pipelines.page.layout import layout_of
from pipelines.page.page import Page
from pipelines.page.views import view
from pipelines.text import fold, key, tidy

_WHEN = ("start", "end", "start_time", "end_time", "recurrence")
_LINES_WITH_TIME = 6
_LINES_TO_ADDRESS = 3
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
        for line in self.entry.page.lines[self._venue_lines] if self._city else ():
            if (own := _CITY.search(line.folded)) and own[1] == self._city:
                return line.text[own.end() :]
        return tidy(self.text("venue"))

    @cached_property
    def _city(self) -> str | None:
        found = _CITY.search(self.days.before) if self.days else None
        return found[1] if found and not self.words.date_label.search(found[1]) else None

    @cached_property
    def _venue_lines(self) -> slice:
        """The venue's line, and the rest of its labelled value."""
        if not (span := self.entry.spans.get("venue")) or span.line.index < 0:
            return slice(0, 0)
        value = labels_of(self.entry.page).at(span.line, span.start)
        value = value.parent if value and value.parent and not value.fields else value
        return slice(span.line.index, value.stop if value else span.line.index + 1)

    def _locate(self, venue: str, name: str) -> Location:
        """With no venue, an event is where its name says, or else at the site's own address."""
        entry, stated, locator = self.entry, self.entry.stated, Locator(self.entry, self.site)
        shown = None if self._city else self._shown_address()
        if shown and shown.address.region:
            return Location((shown.address.region,), shown.text)
        is_stated = key(stated.get("venue", "")) in key(venue) or key(venue) in key(stated.get("venue", ""))
        if is_stated and "region" in stated:
            return Location((stated["region"],), stated.get("address") or locator.locate(venue).address)
        span, lines = entry.spans.get("venue"), entry.page.lines[self._venue_lines]
        rest = [span.line.text[span.start :], *(line.text for line in lines[1:_LINES_TO_ADDRESS])] if span else []
        texts = (venue, self._city) if self._city else (*rest[:1], venue, *rest[1:])
        found = next((each for text in texts if text and (each := locator.locate(text)).regions), None)
        found = found or Location(address=shown.text if shown else None) if venue else locator.locate("")
        titled = fold(entry.spans["name"].line.text if "name" in entry.spans else name)
        areas = self.locale.addresses.find_areas(badge[1]) if (badge := self.words.held_in.search(titled)) else []
        areas = areas or ([] if venue and found.regions else self.locale.addresses.find_areas(fold(name)))
        is_elsewhere = (
            areas and areas[0].region not in found.regions and not (found.regions and self._names_area(venue))
        )
        return Location((areas[0].region,)) if is_elsewhere else found

    def _names_area(self, venue: str) -> bool:
        return bool(self.locale.addresses.find_areas(fold(venue)))

    def _shown_address(self) -> PageAddress | None:
        """One at the venue's lines, or labelled; but not in the footer, nor under a heading such as お問い合わせ."""
        entry, page, lines = self.entry, self.entry.page, self._venue_lines
        stop = max(lines.stop, min(lines.start + _LINES_TO_ADDRESS, entry.stop)) if lines.stop else 0
        labelled = [span.line.index] if (span := entry.spans.get("address")) else []
        for index in (*range(lines.start, stop), *labelled):
            for address in _addresses_by_line(page).get(index, ()):
                line = address.span.line
                value, over = labels_of(page).at(line, address.span.start), layout_of(page).headings_over(line)[:1]
                is_contact = any(
                    self.words.contact.search(each.folded) for each in (*over, value.label if value else line)
                )
                if lines.start <= index < lines.stop or not (is_contact or is_in_footer(line, page)):
                    return address
        return None


@view
def _addresses_by_line(page: Page) -> dict[int, list[PageAddress]]:
    found: dict[int, list[PageAddress]] = {}
    for address in addresses_of(page) if page.locale and page.locale.addresses.may_hold_address(page.text) else ():
        found.setdefault(address.span.line.index, []).append(address)
    return found
