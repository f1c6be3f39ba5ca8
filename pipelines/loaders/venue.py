"""An event's venue, and the address and region that are the venue's rather than the organizer's."""

import re
from collections.abc import Iterable

from pipelines.loaders.entry import Entry, is_in_footer
from pipelines.loaders.regions import Location, Locator
from pipelines.loaders.site import SiteFacts
from pipelines.page.addresses import PageAddress, addresses_of
from pipelines.page.labelled import labels_of
from pipelines.page.layout import layout_of
from pipelines.page.lines import Line
from pipelines.page.page import Page, view
from pipelines.text import fold, key, tidy

_CITY = re.compile(r"[【\[(]?(\w{2,12})\s*[:】\])]\s*")
_LINES_TO_ADDRESS = 3
_LINES_NEARBY = 8


class Venue:
    """`before_date` may name a city, where days and venues are both listed by city."""

    def __init__(self, entry: Entry, site: SiteFacts, before_date: str) -> None:
        self._entry, self._locator = entry, Locator(entry, site)
        city = _CITY.search(before_date)
        self._city = city[1] if city and not entry.words.date_label.search(city[1]) else ""
        self._lines = self._own_lines()
        written = tidy(entry.values.get("venue") or entry.stated.get("venue", ""))
        cities = ((line, _CITY.search(line.folded)) for line in self._lines if self._city)
        listed = (line.text[own.end() :] for line, own in cities if own and own[1] == self._city)
        self.text = next(listed, "" if key(written) == key(entry.name) else written)

    def locate(self) -> Location:
        """A badge such as 【大阪開催】 outranks all but the venue's own words. With no venue, so does the name."""
        entry, find_areas = self._entry, self._entry.locale.addresses.find_areas
        found, span = self._locate_venue(), entry.spans.get("name")
        badge = entry.words.held_in.search(span.line.folded if span else fold(entry.name))
        areas = find_areas(badge[1]) if badge and not find_areas(fold(self.text)) else []
        areas = areas or ([] if self.text and found.regions else find_areas(fold(entry.name)))
        return Location((areas[0].region,)) if areas and areas[0].region not in found.regions else found

    def _locate_venue(self) -> Location:
        entry, stated, text, lines = self._entry, self._entry.stated, self.text, self._lines
        if self._city and (found := self._first_located([text, self._city])):
            return found
        below = range(lines[0].index, min(lines[0].index + _LINES_TO_ADDRESS, entry.stop)) if lines else ()
        labelled = [span.line.index] if (span := entry.spans.get("address")) else []
        shown = self._address_in([*(line.index for line in lines), *below, *labelled])
        if shown and shown.address.region:
            return Location((shown.address.region,), shown.text)
        named = key(stated.get("venue", ""))
        if "region" in stated and (named in key(text) or key(text) in named):
            return Location((stated["region"],), stated.get("address") or self._locator.locate(text).address)
        whole = lines[0].text[entry.spans["venue"].start :] if lines else text
        if found := self._first_located([whole, text, *(line.text for line in lines[1:_LINES_TO_ADDRESS])]):
            return found
        at = lines[0].index if lines else entry.date.span.line.index if entry.date else 0
        near = self._address_in(range(max(at - _LINES_NEARBY, entry.start), min(at + _LINES_NEARBY, entry.stop)))
        is_here = entry.stop and (shown or near or not text)
        return Location(_sole_region(entry.page) if is_here else (), shown.text if shown else None)

    def _first_located(self, texts: list[str]) -> Location | None:
        return next((found for text in dict.fromkeys(texts) if (found := self._locator.locate(text)).regions), None)

    def _own_lines(self) -> list[Line]:
        """The venue's line, and the rest of its labelled value."""
        page, span = self._entry.page, self._entry.spans.get("venue")
        if not span or span.line.index < 0:
            return []
        value = labels_of(page).at(span.line, span.start)
        value = value.parent if value and value.parent and not value.fields else value
        return page.lines[span.line.index : value.stop if value else span.line.index + 1]

    def _address_in(self, indexes: Iterable[int]) -> PageAddress | None:
        """Not one in the footer, nor under a label or a heading such as お問い合わせ."""
        page, contact = self._entry.page, self._entry.words.contact
        for address in filter(None, map(_addresses_by_line(page).get, indexes)):
            line = address.span.line
            value, over = labels_of(page).at(line, address.span.start), layout_of(page).headings_over(line)[:1]
            is_contact = any(contact.search(each.folded) for each in (*over, value.label if value else line))
            if line in self._lines or not (is_contact or is_in_footer(line, page)):
                return address
        return None


@view
def _addresses_by_line(page: Page) -> dict[int, PageAddress]:
    has_any = page.locale and page.locale.addresses.may_hold_address(page.text)
    return {address.span.line.index: address for address in reversed(addresses_of(page) if has_any else [])}


@view
def _sole_region(page: Page) -> tuple[str, ...]:
    regions = {region for each in _addresses_by_line(page).values() if (region := each.address.region)}
    return tuple(regions) if len(regions) == 1 else ()
