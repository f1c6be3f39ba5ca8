"""The counts, arranged as the templates show them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, urlencode

from crawler.report.catalog import Counts
from crawler.report.entries import NONE
from crawler.report.regions import Country, countries, region_name
from pipelines.text import digest

SHADES = 5
_MONTH = re.compile(r"(?!0000)\d{4}-(?:0[1-9]|1[0-2])")


class Area(NamedTuple):
    """The regions that have records, of one country or of none that has a map."""

    name: str
    country: Country | None
    regions: list[str]


def list_link(**tags: str) -> str:
    return "list.html#" + urlencode(tags, quote_via=quote)


def kind_page(kind: str) -> str:
    return f"kind-{kind if re.fullmatch('[a-z0-9_-]{1,40}', kind) else digest(kind)}.html"


def label(facet: str, value: str) -> str:
    if facet == "kind":
        return value.replace("_", " ").capitalize() + ("s" if value.isascii() and not value.endswith("s") else "")
    if value == NONE:
        return f"No {'date' if facet == 'month' else facet}"
    if facet == "due":
        return f"Due {period(value)}"
    return {"region": region_name, "month": period, "category": str.capitalize}.get(facet, str)(value)


def period(day_or_month: str) -> str:
    if not _MONTH.match(day_or_month):
        return day_or_month
    first = date.fromisoformat(day_or_month[:7] + "-01")
    return f"{day_or_month[8:].lstrip('0')} {first:%B} {first.year}".strip()


def shade(count: int, most: int) -> int:
    """0 for nothing, else 1 to `SHADES`."""
    return max((step for step, least in legend(most) if count >= least), default=0)


@lru_cache(maxsize=16)
def legend(most: int) -> list[tuple[int, int]]:
    """Each shade in use, with the least count that gets it. On a linear scale Tokyo would leave the rest pale."""
    shades = {most * step**2 // SHADES**2 + 1: step + 1 for step in range(SHADES)}
    return [(step, least) for least, step in shades.items()]


def areas(counts: Counts) -> list[Area]:
    """The countries with records, the fullest first, and then the regions of no mapped country."""
    found = [
        Area(country.name, country, [region for region in country.outlines if region in counts.regions])
        for country in countries()
    ]
    found.sort(key=lambda area: -sum(counts.regions[region] for region in area.regions))
    others = counts.regions.keys() - {NONE} - {region for area in found for region in area.regions}
    return [area for area in [*found, Area("Other regions", None, sorted(others))] if area.regions]


def months_by_year(counts: Counts) -> dict[str, list[tuple[str, int]]]:
    months = counts.facet("month")
    years = sorted({month[:4] for month in months if _MONTH.fullmatch(month)})
    return {year: [(f"{year}-{n:02}", months.get(f"{year}-{n:02}", 0)) for n in range(1, 13)] for year in years}


def deadlines(kinds: Mapping[str, Counts]) -> dict[str, int]:
    """By day, `YYYY-MM-DD`, and then by month, `YYYY-MM`."""
    total: Counter[str] = sum((Counter(counts.facet("due")) for counts in kinds.values()), Counter())
    return dict(sorted(total.items(), key=lambda group: (-len(group[0]), group[0])))
