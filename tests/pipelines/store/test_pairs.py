import time

from pipelines.known import StoredPlaces, known_place
from pipelines.store.pairs import COMMONEST_NAME, PairView, save_harvest, use_pair_list

BOOKSHOP = known_place("あおば書房", "宮城県仙台市青葉区本町三丁目8番1号")
HARVESTED = BOOKSHOP._replace(harvested=True)


def seen_by(store, site, as_of):
    return StoredPlaces(store, PairView("list", site, as_of))


def test_a_list_is_read_once_and_found_by_address_or_name(store):
    store.write(use_pair_list, "list", lambda: [BOOKSHOP])
    store.write(use_pair_list, "list", lambda: 1 / 0)
    store.write(use_pair_list, "another", lambda: [BOOKSHOP._replace(name="別の店")])
    known = seen_by(store, "a.example", time.time())
    assert known.at([known_place("x", "青葉区本町3-8-1").local_key]) == known.named([BOOKSHOP.name_key]) == [BOOKSHOP]


def test_a_harvested_pair_counts_from_the_next_run_and_never_on_its_own_site(store):
    before = time.time()
    store.write(save_harvest, "a.example", [HARVESTED])
    during = time.time()
    store.write(save_harvest, "a.example", [])
    views = [("b.example", before), ("a.example", during), ("b.example", during), ("b.example", time.time())]
    assert [seen_by(store, *view).at([BOOKSHOP.local_key]) for view in views] == [[], [], [HARVESTED], []]


def test_a_name_that_many_places_have_locates_none(store):
    offices = [known_place("本社", f"仙台市青葉区本町3-8-{n}") for n in range(1, COMMONEST_NAME + 2)]
    store.write(use_pair_list, "list", lambda: offices)
    assert seen_by(store, "a.example", time.time()).named([offices[0].name_key]) == []
