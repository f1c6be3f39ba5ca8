"""Streets that are not a house number and a name, known by the full postal code after them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pipelines.locales.en.addresses import grammar
from pipelines.locales.en.addresses.areas import country_of
from pipelines.locales.en.addresses.parts import Parts

_LONGEST_LINE = 120  # the library is slow on long text

_POSTAL_CODE = re.compile(rf"\b(?:[A-Z]{{2}},? {grammar.ZIP_CODE}|{grammar.CANADIAN_CODE}|{grammar.BRITISH_CODE})\b")


def find_unusual(text: str) -> Iterator[Parts]:
    """1000, rue Sherbrooke; Church Lane; 100 main street."""
    if len(text) > _LONGEST_LINE or not _POSTAL_CODE.search(text):
        return
    ending = next((ending for ending in grammar.ENDING.finditer(text) if ending["code"] or ending["british"]), None)
    if not ending:
        return
    parts = Parts(0, max(ending.end("region"), ending.start()), "", ending=ending)
    street = parts.region and _street(text[: ending.end()], country_of(parts.region), ending.start())
    start = text.find(street, 0, ending.start()) if street else -1
    if street and start >= 0 and not grammar.PROSE.search(text, start + len(street), ending.start()):
        city = grammar.PART_BREAK.split(text[start + len(street) : ending.start()].strip(" ,."))[-1]
        yield parts._replace(start=start, street=street, city=city)


def _street(text: str, country: str, limit: int) -> str | None:
    if country == "US" and not re.search(r"(?<!\S)\d+ [a-z]", text[:limit]):
        street = grammar.TYPED_STREET.search(text, 0, limit)
        return street[0] if street and street["sure_type"] and text[street.end()] == "," else None
    import pyap  # its patterns take up to 70 ms to compile

    return next((str(found.full_street) for found in pyap.parse(text, country=country)), None)  # type: ignore[arg-type]
