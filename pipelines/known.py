"""Known places, as one page's extractors look them up."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from pipelines.locales import parse_address
from pipelines.locales.names import name_key
from pipelines.reading.contract import KnownPlace
from pipelines.store import pairs
from pipelines.store.database import Store
from pipelines.text import digest, tidy

_LONGEST_KEY = 300  # longer text is no name or address, and would not fit an index


@dataclass(frozen=True)
class PairList:
    """The operator's pairs. They are read only if the store lacks a list with this `content` digest."""

    name: str
    content: str
    read: Callable[[], Iterable[tuple[str, str]]]


def known_place(name: str, address: str) -> KnownPlace | None:
    parsed = parse_address(address)
    place = KnownPlace(tidy(name), tidy(address), name_key(name), parsed.keys.local, parsed.region, parsed.municipality)
    return place if is_indexable(place) else None


def is_indexable(place: KnownPlace) -> bool:
    return all(0 < len(key) <= _LONGEST_KEY for key in (place.name_key, place.local_key))


class StoredPlaces:
    """Remembers what it was asked and what it answered, so that a page is read again when an answer changes."""

    def __init__(self, store: Store, view: pairs.PairView) -> None:
        self._store, self._view = store, view
        self.local_keys: set[str] = set()
        self.name_keys: set[str] = set()
        self._answers: set[KnownPlace] = set()

    def at(self, local_keys: Collection[str]) -> list[KnownPlace]:
        self.local_keys.update(local_keys)
        return self._answer(self._store.read(pairs.places_at, self._view, local_keys) if local_keys else [])

    def named(self, name_keys: Collection[str]) -> list[KnownPlace]:
        self.name_keys.update(name_keys)
        return self._answer(self._store.read(pairs.places_named, self._view, name_keys) if name_keys else [])

    @property
    def answers(self) -> str:
        return digest(*sorted(map(repr, self._answers)))

    def _answer(self, places: list[KnownPlace]) -> list[KnownPlace]:
        self._answers.update(places)
        return sorted(set(places), key=repr)
