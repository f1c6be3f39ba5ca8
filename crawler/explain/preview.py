"""A site as the next crawl would see it, without the writes that a crawl begins with."""

import time
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from pipelines.harvest.plan import Plan
from pipelines.harvest.visit import Visit
from pipelines.known import PairList, StoredPlaces, known_place
from pipelines.reading.contract import KnownPlace
from pipelines.reading.reader import Reader
from pipelines.store.database import Store
from pipelines.store.pairs import COMMONEST_NAME, PairView, has_pair_list
from pipelines.store.runs import Run
from pipelines.store.sites import with_last_seeds


class ListedPlaces:
    """A list of pairs that no crawl has put in the store. It is read when a page first asks."""

    def __init__(self, pairs: PairList) -> None:
        self._pairs = pairs

    def at(self, local_keys: Collection[str]) -> list[KnownPlace]:
        return sorted({place for key in local_keys for place in self._index.get(("at", key), ())}, key=repr)

    def named(self, name_keys: Collection[str]) -> list[KnownPlace]:
        answers = (self._index.get(("named", key), ()) for key in name_keys)
        return sorted({place for places in answers if len(places) <= COMMONEST_NAME for place in places}, key=repr)

    @cached_property
    def _index(self) -> dict[tuple[str, str], set[KnownPlace]]:
        index = defaultdict(set)
        for name, address in self._pairs.read():
            if place := known_place(name, address):
                index["at", place.local_key].add(place)
                index["named", place.name_key].add(place)
        return index


class _StoredAndListed(StoredPlaces):
    def __init__(self, store: Store, view: PairView, listed: ListedPlaces) -> None:
        super().__init__(store, view)
        self._listed = listed

    def at(self, local_keys: Collection[str]) -> list[KnownPlace]:
        return self._answer(super().at(local_keys) + self._listed.at(local_keys))

    def named(self, name_keys: Collection[str]) -> list[KnownPlace]:
        return self._answer(super().named(name_keys) + self._listed.named(name_keys))


class Preview(Visit):
    """A visit by a run that is never begun."""

    def __init__(self, store: Store, plan: Plan, reader: Reader, site_key: str) -> None:
        site, run = store.read(with_last_seeds, site_key), Run("explain", plan.spider, time.time(), 0)
        super().__init__(store, plan, run, reader, site)
        self._listed = None if store.read(has_pair_list, plan.pair_list_id) else ListedPlaces(plan.pairs)

    def known_places(self) -> StoredPlaces:
        if not self._listed:
            return super().known_places()
        view = PairView(self.plan.pair_list_id, self.site.key, self.run.started_at)
        return _StoredAndListed(self.store, view, self._listed)
