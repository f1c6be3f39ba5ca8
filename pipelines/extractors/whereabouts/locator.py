"""From the text of a venue or an office to its regions and address."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from pipelines.extractors.whereabouts.facts import NAMED, OWN, Spot, address_facts, verdict
from pipelines.locales import Locale
from pipelines.locales.address import Area
from pipelines.locales.names import name_key
from pipelines.locales.patterns import patterns_of
from pipelines.text import fold, tidy

if TYPE_CHECKING:
    from pipelines.reading.contract import Advice, Facts, Scene, Tallies

_MAX_TEXT = 2000
_MAX_PIECES = 60
_MAX_WORDS = 5
_ASIDE = re.compile(r"\([^()]*\)|※.*")
_STEM_LENGTHS = (4, 3, 2)


class Whereabouts(NamedTuple):
    """`source` says what settled it: text, page, site, known, own address or name."""

    regions: tuple[str, ...] = ()
    address: str | None = None
    source: str | None = None

    @property
    def region(self) -> str | None:
        return self.regions[0] if self.regions else None


def ask(texts: Iterable[str], scene: Scene) -> Facts:
    """The empty topics that ask the site about these texts. An empty text is an omitted place."""
    if not scene.page.locale:
        return {}
    reader = _TextReader(scene.page.locale)
    pieces = [piece for text in set(texts) for piece in reader.pieces(text)]
    topics = [NAMED + key for piece in pieces for key in _keys(piece)]
    return {topic: {} for topic in [*topics, *(OWN if any(map(reader.is_own, pieces)) else ())]}


def advise(facts: Facts, site: Tallies) -> Advice:
    """The site's answer to each topic that `ask` put in `facts`."""
    answers = ((topic, verdict(site.get(topic))) for topic in facts if topic.startswith(NAMED))
    advice: Advice = {topic: list(spot) for topic, spot in answers if spot}
    if OWN[0] in facts and (own := next(filter(None, (verdict(site.get(topic)) for topic in OWN)), None)):
        advice[OWN[0]] = list(own)
    return advice


def locate(texts: Collection[str], scene: Scene, advice: Advice) -> dict[str, Whereabouts]:
    """Each text's whereabouts, given what `advise` said. An empty text is at the site's own address."""
    if not scene.page.locale:
        return dict.fromkeys(texts, Whereabouts())
    locator = _Locator(scene.page.locale, scene, advice, texts)
    return {text: locator.locate(text) for text in set(texts)}


def _keys(piece: str) -> list[str]:
    """The key of a name, then those of its first words, since a room or a floor often follows."""
    words = _ASIDE.sub(" ", piece).split()
    starts = (" ".join(words[:count]) for count in range(min(len(words), _MAX_WORDS), 0, -1))
    keys = [name_key(name) for name in (piece, *starts)]
    return [key for key in dict.fromkeys(keys) if len(key) > (5 if key.isascii() and key != keys[0] else 1)]


class _TextReader:
    def __init__(self, locale: Locale) -> None:
        self.words = patterns_of(locale, "whereabouts")

    def pieces(self, text: str) -> list[str]:
        """The whole text, then each place that it lists."""
        folded = fold(text[:_MAX_TEXT])
        listed = (piece.strip() for piece in self.words.separators.split(folded, _MAX_PIECES))
        return list(dict.fromkeys([folded.strip(), *filter(None, listed)]))

    def is_own(self, piece: str) -> bool:
        bare = _ASIDE.sub("", piece).strip()
        return not piece or bool(self.words.own_place.search(piece) or self.words.room.fullmatch(bare))


class _Locator(_TextReader):
    def __init__(self, locale: Locale, scene: Scene, advice: Advice, texts: Collection[str]) -> None:
        super().__init__(locale)
        self._addresses = locale.addresses
        self._lists = locale.words("whereabouts")
        self._advice = advice
        self._page = address_facts(scene)
        self._own = Spot(*advice[OWN[0]]) if OWN[0] in advice else None
        self._near = [Area(scene.region_hint)] if scene.region_hint else []
        self._known: dict[str, dict[str, int]] = {}
        keys = {key for text in set(texts) for piece in self.pieces(text) for key in _keys(piece)}
        for place in scene.known.named(keys) if keys else ():
            if place.region:
                self._known.setdefault(place.name_key, {})[f"{place.region}\t{place.address}"] = 1

    def locate(self, text: str) -> Whereabouts:
        whole, *listed = self.pieces(text)
        stated = self._stated(text[:_MAX_TEXT])
        if stated.address and not listed:
            return stated
        found = [stated] if stated.address else [self._place(whole, is_list=bool(listed))]
        found += [stated, *map(self._place, listed)]
        found = [each for each in found if each.regions]
        if not found:
            return self._by_name(whole)
        regions = tuple(dict.fromkeys(region for each in found for region in each.regions))
        return Whereabouts(regions, next((each.address for each in found if each.address), None), found[0].source)

    def _stated(self, text: str) -> Whereabouts:
        """What a text says by itself."""
        plain = tidy(text)
        addresses = self._addresses.find_addresses(fold(plain), self._near)
        regions = [address.region for address in addresses if address.region]
        rest = fold(plain)
        for address in reversed(addresses):
            rest = f"{rest[: address.start]} {rest[address.end :]}" if address.region else rest
        regions += [area.region for area in self._addresses.find_areas(rest)]
        written = plain[addresses[0].start : addresses[0].end] if addresses else None
        return Whereabouts(tuple(dict.fromkeys(regions)), written, "text")

    def _place(self, piece: str, is_list: bool = False) -> Whereabouts:
        """One place, by what others say of it, as long as its own text does not deny that."""
        stated = self._stated(piece)
        if stated.address:
            return stated
        for source, spot in self._spots(piece, is_list):
            if spot and (not stated.regions or spot.region in stated.regions):
                return Whereabouts((spot.region,), spot.address or None, source)
        return stated

    def _spots(self, piece: str, is_list: bool) -> Iterator[tuple[str, Spot | None]]:
        is_own = self.is_own(piece)
        for key in _keys(piece):
            yield "page", verdict(self._page.get(NAMED + key))
            yield "site", Spot(*self._advice[NAMED + key]) if NAMED + key in self._advice else None
            if not (is_own or self.words.commonplace.fullmatch(key)):  # another site's 本社 is not this one's
                yield "known", verdict(self._known.get(key))
        if is_own and not (is_list and self.words.room.fullmatch(piece) is None):
            yield "own address", self._own

    def _by_name(self, text: str) -> Whereabouts:
        """The region whose name, or whose city's, starts or ends a venue's name."""
        words = self.words.name_prefixes.sub(" ", _ASIDE.sub(" ", text)).replace("・", " ").split()[:_MAX_WORDS]
        stems = [stem for size in _STEM_LENGTHS for word in words for stem in (word[:size], word[-size:])]
        for stem in () if self.words.nowhere.search(text) else dict.fromkeys(stems):
            for ending in () if stem in self._lists["not_areas"] or len(stem) < 2 else self._lists["area_endings"]:
                areas = self._addresses.find_areas(stem + ending)
                if areas and (areas[0].municipality or areas[0].region).startswith(stem):
                    return Whereabouts((areas[0].region,), None, "name")
        return Whereabouts()
