"""Addresses that are not a house number and a street, known by the postal code or the country after them."""

import re
from collections.abc import Iterator

from pipelines.locales.address import Address, AddressKeys
from pipelines.locales.en.addresses import grammar
from pipelines.locales.en.addresses.areas import country_of
from pipelines.locales.en.addresses.parts import Parts
from pipelines.locales.en.addresses.words import canonical, one_of

_LONGEST_LINE = 120  # the library is slow on long text

_POSTAL_CODE = re.compile(rf"\b(?:[A-Z]{{2}},? {grammar.ZIP_CODE}|{grammar.CANADIAN_CODE}|{grammar.BRITISH_CODE})\b")
COUNTRY = re.compile(rf",\s?(?:[A-Z\d][\w.]{{0,12}}+ ){{0,2}}(?=[A-Z]){one_of('countries')}(?: \d{{4,6}})?")
_ABROAD = re.compile(
    rf"(?:^|(?<=: ))(?P<address>(?=[^:]*\d)(?:[^,:;!?@]{{1,60}}+,){{1,8}}?[^,:;!?@]{{1,60}}+{COUNTRY.pattern})"
    r"\.?(?=$| T[Ee][Ll]| Phone)"
)
_SENTENCE = re.compile(rf"(?: [a-z]+){{3}}|\b(?:in|at|to|from|is|are|has|have)\b|\b{one_of('months')}")


def find_abroad(text: str) -> list[Address]:
    """A line of names and numbers that ends in a country. It has no region, and equals only its own spelling."""
    found = len(text) <= 2 * _LONGEST_LINE and COUNTRY.search(text) and _ABROAD.search(text)
    if (
        not found
        or _SENTENCE.search(found["address"])
        or not re.search(r"(?<!\d)(?!(?:19|20)\d\d\b)\d", found["address"])
    ):
        return []
    words = canonical(found["address"])
    return [Address(*found.span("address"), AddressKeys(words, words, ""), normalized=words.upper())]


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
