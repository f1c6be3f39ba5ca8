"""Known places: the operator's pairs, and those that earlier runs harvested."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, false, select, true, union_all

from pipelines.locales.names import name_key
from pipelines.reading.contract import KnownPlace
from pipelines.store.queries import among, chunks, stream, upsert
from pipelines.store.schema import AnySelect, entries, harvested, pair_lists, pairs
from pipelines.text import digest

COMMONEST_NAME = 8  # a name with more places than this (本社) says nothing of where one is
_KEPT_FOR_OTHER_RUNS_SECONDS = 7 * 86400
_COLUMNS = KnownPlace._fields[:-1]


class PairView(NamedTuple):
    """Which pairs a site may see in a run."""

    list_id: str
    site: str
    as_of: float


def _lookup(column: str, match: Callable[[ColumnElement[str]], ColumnElement[bool]]) -> list[AnySelect]:
    as_of = bindparam("as_of", type_=harvested.c.since.type)
    in_force = (harvested.c.since < as_of, harvested.c.until.is_(None) | (harvested.c.until > as_of))
    listed = select(*pairs.c[_COLUMNS], false().label("harvested")).where(pairs.c.list_id == bindparam("list_id"))
    found = select(*harvested.c[_COLUMNS], true().label("harvested"))
    found = found.where(harvested.c.site != bindparam("site"), *in_force)
    return [listed.where(match(pairs.c[column])), found.where(match(harvested.c[column]))]


_AT = union_all(*_lookup("local_key", lambda column: column.in_(bindparam("keys", expanding=True))))
_NAMED = union_all(
    *(
        select(part.distinct().limit(COMMONEST_NAME + 1).subquery())
        for part in _lookup("name_key", lambda column: column == bindparam("key"))
    )
)


def places_at(connection: Connection, view: PairView, local_keys: Collection[str]) -> list[KnownPlace]:
    rows = (row for keys in chunks(local_keys) for row in connection.execute(_AT, {**view._asdict(), "keys": keys}))
    return [KnownPlace(*row) for row in rows]


def places_named(connection: Connection, view: PairView, name_keys: Collection[str]) -> list[KnownPlace]:
    answers = (connection.execute(_NAMED, {**view._asdict(), "key": key}).all() for key in name_keys)
    return [KnownPlace(*row) for rows in answers if len(rows) <= COMMONEST_NAME for row in rows]


def use_pair_list(connection: Connection, list_id: str, read: Callable[[], Iterable[KnownPlace]]) -> None:
    """Load a list unless the store has it already, and drop lists that no run has used for a week."""
    now = time.time()
    if connection.execute(pair_lists.update().where(pair_lists.c.id == list_id).values(used_at=now)).rowcount:
        return
    unused = pair_lists.c.used_at < now - _KEPT_FOR_OTHER_RUNS_SECONDS
    connection.execute(pairs.delete().where(pairs.c.list_id.in_(select(pair_lists.c.id).where(unused))))
    connection.execute(pair_lists.delete().where(unused))
    connection.execute(pair_lists.insert().values(id=list_id, used_at=now))
    upsert(connection, pairs, ({"list_id": list_id, **_values(place)} for place in read()))


def has_pair_list(connection: Connection, list_id: str) -> bool:
    return connection.scalar(select(pair_lists.c.id).where(pair_lists.c.id == list_id)) is not None


def unmatched_pairs(connection: Connection, list_id: str, most: int) -> list[str]:
    """The names of the first pairs of a list that no site states at their address."""
    unmatched: list[str] = []
    for some in chunks(stream(connection, select(pairs).where(pairs.c.list_id == list_id))):
        names = defaultdict(list)
        blocks = [digest("place", pair["local_key"]) for pair in some]
        for block, claim in connection.execute(select(*entries.c["block", "data"]).where(entries.c.block.in_(blocks))):
            names[block].append(name_key(claim["fields"].get("name", "")))
        stated = zip(some, map(names.__getitem__, blocks), strict=True)
        unmatched += [pair["name"] for pair, found in stated if not any(pair["name_key"] in name for name in found)]
        if len(unmatched) >= most:
            break
    return unmatched[:most]


def save_harvest(connection: Connection, site: str, places: Iterable[KnownPlace]) -> None:
    """Make `places` the site's harvested pairs, for the runs that begin from now on."""
    now = time.time()
    wanted = {digest(site, repr(place)): place for place in places}
    is_in_force = harvested.c.site == site, harvested.c.until.is_(None)
    earlier = set(connection.scalars(select(harvested.c.id).where(*is_in_force)))
    connection.execute(harvested.update().where(among(harvested.c.id, earlier - wanted.keys())).values(until=now))
    common = {"site": site, "since": now, "until": None}
    upsert(connection, harvested, ({"id": id_, **common, **_values(wanted[id_])} for id_ in wanted.keys() - earlier))


def prune_harvest(connection: Connection) -> None:
    connection.execute(harvested.delete().where(harvested.c.until < time.time() - _KEPT_FOR_OTHER_RUNS_SECONDS))


def _values(place: KnownPlace) -> dict[str, object]:
    return dict(zip(_COLUMNS, place, strict=False))
