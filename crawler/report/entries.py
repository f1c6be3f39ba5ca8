"""A record as the report lists it: what is shown, and what it is filtered and sorted by."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import islice, takewhile
from typing import Any, NamedTuple

from dateutil.rrule import rrulestr

from pipelines.locales import Locale
from pipelines.locales.regions import all_regions
from pipelines.sites import site_key
from pipelines.text import fold

RULE_DAYS = 366  # how far ahead a rule's days are listed

_NOT_SHOWN = {"method", "confidence", "first_seen", "last_seen", "month", "merged_into", "sequence"}
_DAY = re.compile(r"\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])")

Span = tuple[str, str]  # first day, last day


class Entry(NamedTuple):
    record: dict[str, Any]
    columns: dict[str, Any]  # its row of the index

    @property
    def order(self) -> str:
        """By kind, then by date and time, or by area when it has no date, then by name."""
        record, dates = self.record, self.columns["days"] or self.columns["deadline"]
        first = dates[0][0] if dates else self.columns["areas"] or "~"
        return f"{record['kind']}\t{first}\t{record.get('start_time', '')}\t{record.get('name') or record.get('title')}"

    def is_over(self, today: date) -> bool:
        dates = self.columns["deadline"] or self.columns["days"]
        return bool(dates) and dates[-1][1] < today.isoformat()


def entry_of(stored: Mapping[str, Any], other_sites: Iterable[str]) -> Entry:
    record = {name: value for name, value in stored.items() if value not in (None, "", []) and name not in _NOT_SHOWN}
    record["sources"] = list(dict.fromkeys([record.pop("url"), *record.get("sources", ())]))
    pay, point = record.get("salary_min", record.get("salary_max")), (record.get("latitude"), record.get("longitude"))
    columns = {name: record.get(name) for name in ("kind", "status", "change", "category", "employment_type", "online")}
    columns |= {
        "areas": _areas(record),
        "sites": sorted({*map(site_key, record["sources"]), *other_sites} - {""}),
        "days": _spans(*(str(record.get(name, "")) for name in ("start", "end", "recurrence"))),
        "deadline": _spans(str(record.get("deadline"))),
        "pay": pay and (record.get("salary_period"), record.get("currency"), pay),
        "point": point if all(isinstance(degrees, int | float) for degrees in point) else None,
    }
    return Entry(record, columns)


def _areas(record: Mapping[str, Any]) -> list[tuple[str, str | None]]:
    """Its regions, each with a municipality. Only a place stores that, so the others' is read from their address."""
    areas: list[tuple[str, str | None]] = []
    for code in map(str, record.get("regions") or filter(None, [record.get("region")])):
        towns, region = [record.get("municipality")], all_regions().get(code)
        if region and record["kind"] != "place" and (address := record.get("address") or record.get("location")):
            found = Locale(region.language).addresses.find_areas(fold(str(address)))
            towns = [area.municipality for area in found if area.region == code] or towns
        areas += [(code, town) for town in towns]
    return areas


@lru_cache(maxsize=4096)
def _spans(start: str, end: str = "", rule: str = "") -> list[Span]:
    """The days on which something runs. A kind of the operator's own may hold any text in these fields."""
    if not _DAY.fullmatch(start):
        return []
    last = end if _DAY.fullmatch(end) and end > start else None
    return [(day, day) for day in _days_of_rule(rule, start, last)] or [(start, last or start)]


def _days_of_rule(rule: str, start: str, end: str | None) -> list[str]:
    try:
        first = datetime.fromisoformat(start)
        last = end or (first + timedelta(RULE_DAYS)).date().isoformat()
        days = (moment.date().isoformat() for moment in rrulestr(rule, dtstart=first, ignoretz=True))
        return sorted({start, *takewhile(lambda day: day <= last, islice(days, RULE_DAYS))})
    except (ValueError, TypeError, OverflowError):  # there is no rule, or none that can be read
        return []
