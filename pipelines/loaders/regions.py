"""Where a venue or an office is, when all that a page gives is its name, a word such as 本社, or nothing."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pipelines.loaders.entry import Entry
from pipelines.loaders.site import AT, BOARD, OWN, OWNER, SiteFacts, site_facts, usual_address
from pipelines.locales import Locale
from pipelines.locales.address import Area
from pipelines.locales.names import name_key
from pipelines.page.page import Page, view
from pipelines.text import fold, tidy

_MAX_TEXT = 2000
_MAX_PIECES = 60
_MAX_WORDS = 5
_ASIDE = re.compile(r"\([^()]*\)|※.*")
_WORD = re.compile(r"[^\s・A-Za-z]+")
_STEM_LENGTHS = (4, 3, 2)


class Location(NamedTuple):
    regions: tuple[str, ...] = ()
    address: str | None = None


class Locator:
    def __init__(self, entry: Entry, site: SiteFacts) -> None:
        self._page, self._site, self._locale = entry.page, site, entry.locale
        self._words = self._locale.patterns("sites")

    def locate(self, text: str) -> Location:
        """The place or places that a text names. An empty text is the site's own address."""
        located, asked = _located(self._page), (self._site, self._locale, text)
        if asked not in located:
            located[asked] = self._locate(text[:_MAX_TEXT])
        return located[asked]

    def _locate(self, text: str) -> Location:
        whole = fold(text).strip()
        listed = [piece.strip() for piece in self._words.separators.split(whole, _MAX_PIECES)]
        listed = [piece for piece in listed if piece and piece != whole]
        stated = self._stated(text)
        if stated.address and not listed:
            return stated
        found = [stated if stated.address else self._place(whole, bool(listed)), stated, *map(self._place, listed)]
        regions = tuple(dict.fromkeys(region for each in found for region in each.regions))
        address = next((each.address for each in found if each.address and each.regions), None)
        return Location(regions, address) if regions else _by_name(whole, self._locale)

    def _stated(self, text: str) -> Location:
        """What a text says by itself."""
        plain, reader, hint = tidy(text), self._locale.addresses, self._page.region_hint
        addresses = reader.find_addresses(rest := fold(plain), [Area(hint)] if hint else [])
        for address in reversed(addresses):
            rest = f"{rest[: address.start]} {rest[address.end :]}" if address.region else rest
        regions = [*(each.region for each in addresses if each.region), *(a.region for a in reader.find_areas(rest))]
        written = plain[addresses[0].start : addresses[0].end] if addresses else None
        return Location(tuple(dict.fromkeys(regions)), written)

    def _place(self, piece: str, is_list: bool = False) -> Location:
        """One place, by what others say of it, as long as its own text does not deny that."""
        stated = self._stated(piece)
        for region, address in () if stated.address else filter(None, self._stated_elsewhere(piece, is_list)):
            if not stated.regions or region in stated.regions:
                return Location((region,), address or None)
        return stated

    def _stated_elsewhere(self, piece: str, is_list: bool) -> Iterator[list[str] | None]:
        words, site = self._words, self._site
        is_room = words.room.fullmatch(_ASIDE.sub("", piece).strip())
        is_own = not piece or is_room or words.own_place.search(piece)
        for key in _keys(piece):
            yield usual_address(site_facts(self._page).get(AT + key)) or site.ask(AT + key)
            if not (is_own or words.commonplace.fullmatch(key)):  # another site's 本社 is not this one's
                yield site.known_address(key)
        if is_own and (is_room or not is_list) and not site.ask(BOARD):
            yield site.ask(OWN) or self._owners_area()

    def _owners_area(self) -> list[str] | None:
        """A hall's own site may give its city only in its name."""
        owner = fold(self._site.ask(OWNER) or "")
        regions = _by_name(owner, self._locale).regions if self._words.hall.search(owner) else ()
        return [regions[0], ""] if regions else None


@view
def _located(page: Page) -> dict[tuple[SiteFacts, Locale, str], Location]:
    """A list names the same few venues again and again."""
    return {}


@lru_cache(maxsize=1024)
def _by_name(text: str, locale: Locale) -> Location:
    """The region whose name, or whose city's, starts or ends a venue's name."""
    words, lists = locale.patterns("sites"), locale.words("sites")
    if words.nowhere.search(text):
        return Location()
    names = _WORD.findall(words.name_prefixes.sub(" ", _ASIDE.sub(" ", text)))[:_MAX_WORDS]
    stems = [stem for size in _STEM_LENGTHS for name in names for stem in (name[:size], name[-size:])]
    for stem in dict.fromkeys(stems):
        for ending in () if stem in lists["not_areas"] or len(stem) < 2 else lists["area_endings"]:
            areas = locale.addresses.find_areas(stem + ending)
            if areas and (areas[0].municipality or areas[0].region).startswith(stem):
                return Location((areas[0].region,))
    return Location(tuple(words.table("landmarks").find(text)[:1]))


def _keys(piece: str) -> list[str]:
    """The key of a name, then those of its first words, since a room or a floor often follows."""
    words = _ASIDE.sub(" ", piece).split()
    starts = (" ".join(words[:count]) for count in range(min(len(words), _MAX_WORDS), 0, -1))
    keys = [name_key(name) for name in (piece, *starts)]
    return [key for key in dict.fromkeys(keys) if len(key) > (5 if key.isascii() and key != keys[0] else 1)]
