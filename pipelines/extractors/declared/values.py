"""The ways in which a declared type's field can be read. Each gives None for a text that holds no such value."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from pipelines.locales import Locale
from pipelines.locales.address import Address, Area
from pipelines.locales.date import DateContext, Dates, page_context
from pipelines.locales.salary import overall
from pipelines.page.lines import Span
from pipelines.reading.contract import Scene


class ValueReader:
    """It has a method for each of `page_types.fields.READINGS`."""

    def __init__(self, scene: Scene, locale: Locale) -> None:
        self._page, self._locale = scene.page, locale
        self._near = [Area(scene.region_hint)] if scene.region_hint else []

    def read(self, reading: str, spans: Sequence[Span]) -> str | float | None:
        value: str | float | None = getattr(self, f"_{reading}")(spans)
        return value

    def _text(self, spans: Sequence[Span]) -> str:
        return " ".join(span.text for span in spans)

    def _line(self, spans: Sequence[Span]) -> str:
        return spans[0].text

    def _date(self, spans: Sequence[Span]) -> str | None:
        return dates[0].first.isoformat() if (dates := self._dates(spans)) else None

    def _last_date(self, spans: Sequence[Span]) -> str | None:
        return max(each.last or each.first for each in dates).isoformat() if (dates := self._dates(spans)) else None

    def _time(self, spans: Sequence[Span]) -> str | None:
        return self._locale.dates.find_time(_folded(spans))

    def _address(self, spans: Sequence[Span]) -> str | None:
        address = self._first_address(spans)
        return self._text(spans)[address.start : address.end] if address else None

    def _region(self, spans: Sequence[Span]) -> str | None:
        if (address := self._first_address(spans)) and address.region:
            return address.region
        return next((area.region for area in self._locale.addresses.find_areas(_folded(spans))), None)

    def _phone(self, spans: Sequence[Span]) -> str | None:
        return self._locale.addresses.find_phone(_folded(spans))

    def _pay(self, spans: Sequence[Span]) -> float | None:
        salary = overall(self._locale.salaries.find_salaries("\n".join(span.folded for span in spans)))
        return salary.minimum or salary.maximum if salary else None

    def _link(self, spans: Sequence[Span]) -> str | None:
        runs = (run for span in spans for run in span.line.runs if run.start < span.end and run.end > span.start)
        hrefs = (node.get("href") for run in runs for node in run.node.lineage() if node.tag == "a")
        base = self._page.links.base
        return next(filter(None, map(base.resolve, filter(None, hrefs))), None)

    def _dates(self, spans: Sequence[Span]) -> list[Dates]:
        """Those of the first line that has any, and of the next where a range runs over. Later lines are remarks."""
        for position, span in enumerate(spans):
            runs_over = any(each.folded.startswith("~") for each in spans[position + 1 : position + 2])
            text = _folded(spans[position : position + 1 + (runs_over or span.folded.endswith("~"))])
            if dates := self._locale.dates.find_dates(text, self._context):
                return dates
        return []

    def _first_address(self, spans: Sequence[Span]) -> Address | None:
        return self._locale.addresses.read_address(_folded(spans), self._near)

    @cached_property
    def _context(self) -> DateContext:
        return page_context(self._page)


def _folded(spans: Sequence[Span]) -> str:
    return " ".join(span.folded for span in spans)
