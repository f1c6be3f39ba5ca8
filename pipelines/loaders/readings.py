"""The ways in which a field's value can be read. Each gives None for a text that holds no such value."""

import re

from pipelines.loaders.entry import Entry, links_in
from pipelines.locales.address import Area
from pipelines.locales.date import DateContext, Dates
from pipelines.locales.salary import overall
from pipelines.page.dates import context_of
from pipelines.text import fold

_RANGE_OVER_LINES = re.compile(r"\n?~\n?")
_URL = re.compile(r"https?://[!#-&*-;=?-~]+(?<![.,])|\bwww\.[\w.-]+\.[a-z]{2,}[!#-&*-;=?-~]*(?<![.,])")


def read_value(reading: str, name: str, entry: Entry) -> str | float | None:
    text = entry.values[name]
    if reading == "text":
        return text
    folded, locale = fold(text), entry.locale
    match reading:
        case "line":
            return text.partition("\n")[0]
        case "date":
            return dates[0].first.isoformat() if (dates := dates_in(folded, entry)) else None
        case "last_date":
            return max(((each.last or each.first).isoformat() for each in dates_in(folded, entry)), default=None)
        case "time":
            return locale.dates.find_times(folded).start
        case "phone":
            return locale.addresses.find_phone(folded)
        case "pay":
            return (pay.minimum or pay.maximum) if (pay := overall(locale.salaries.find_salaries(folded))) else None
        case "link":
            return link_of(name, entry)
    folded, hint = folded.replace("\n", " "), entry.page.region_hint
    address = locale.addresses.read_address(folded, [Area(hint)] if hint else [])
    if reading == "address":
        return text[address.start : address.end] if address else None
    return (address and address.region) or next((area.region for area in locale.addresses.find_areas(folded)), None)


def link_of(name: str, entry: Entry) -> str | None:
    """Where a value leads, or the URL that it spells out."""
    if (span := entry.spans.get(name)) and (link := next(links_in(span, entry.page), None)):
        return link[1]
    return written_url(entry.values.get(name, ""), entry)


def written_url(text: str, entry: Entry) -> str | None:
    written = _URL.search(fold(text))
    return written and entry.page.links.base.resolve(written[0] if "//" in written[0] else f"http://{written[0]}")


def dates_in(folded: str, entry: Entry, context: DateContext | None = None) -> list[Dates]:
    """Those of the first line that has any. Later lines are remarks."""
    lines = _RANGE_OVER_LINES.sub("~", folded).split("\n")
    found = (entry.locale.dates.find_dates(line, context or context_of(entry.page)) for line in lines)
    return next(filter(None, found), [])
