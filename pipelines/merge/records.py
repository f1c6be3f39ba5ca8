"""Merges the entries of all sites into records, and keeps each record's id."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf

from pipelines.merge.claim import Claim, combine
from pipelines.merge.clusters import cluster_block, group_by
from pipelines.merge.entries import Entry, State
from pipelines.merge.identity import rules_for
from pipelines.text import digest

TakenAmong = Callable[[Collection[str]], Iterable[str]]  # those of some ids that are in use


@dataclass
class RecordChanges:
    current: dict[str, Claim] = field(default_factory=dict)  # by record id
    gone: set[str] = field(default_factory=set)
    absorbed: dict[str, str] = field(default_factory=dict)  # records that turned out to be part of an older one
    reassigned: list[Entry] = field(default_factory=list)
    forgotten: list[Entry] = field(default_factory=list)  # gone entries of records that live on


def merge_records(
    entries: Sequence[Entry], site: str, ages: Mapping[str, tuple[bool, float]], taken_among: TakenAmong
) -> RecordChanges:
    """`entries` are whole blocks; `site` has just changed; of two ids, the one that is lower in `ages` survives.

    Only a gone record has gone entries, and a living record's entries share one block.
    """
    changes = RecordChanges()
    things = [thing for block in group_by(entries, lambda entry: entry.block) for thing in _things(block)]
    # When a record splits, its id follows the site that made the correction.
    things.sort(key=lambda thing: (thing.claim.is_doubtful, not thing.is_on(site), thing.claim.signature))
    unnamed = []
    for thing in things:
        if free := thing.free_ids(changes):
            _assign(thing, min(free, key=lambda record_id: (ages.get(record_id, (False, inf)), record_id)), changes)
        else:
            unnamed.append(thing)
    for thing, record_id in _new_ids(unnamed, taken_among):
        _assign(thing, record_id, changes)
    for thing in things:
        changes.absorbed |= dict.fromkeys(thing.free_ids(changes), str(thing.entries[0].record_id))
    for entry in entries:
        if entry.state == State.GONE and entry.record_id:
            if entry.record_id in changes.current or entry.record_id in changes.absorbed:
                changes.forgotten.append(entry)
            else:
                changes.gone.add(entry.record_id)
    return changes


@dataclass(eq=False, slots=True)
class _Thing:
    entries: list[Entry]
    claim: Claim
    earlier_ids: tuple[str, ...]

    def is_on(self, site: str) -> bool:
        return any(entry.claim.site == site for entry in self.entries)

    def free_ids(self, changes: RecordChanges) -> list[str]:
        return [record_id for record_id in self.earlier_ids if record_id not in changes.current]


def _things(block: list[Entry]) -> Iterable[_Thing]:
    entry_of = {entry.claim: entry for entry in block if entry.state != State.GONE}
    gone = [entry for entry in block if entry.state == State.GONE]
    for cluster in cluster_block(list(entry_of)):
        members, claim = [entry_of[claim] for claim in cluster], combine(cluster)
        ids = {entry.record_id for entry in members if entry.record_id}
        if gone and not ids:  # it may have gone from one site and come back on another
            rules = rules_for(claim.kind)
            ids = {entry.record_id for entry in gone if entry.record_id and rules.same_across_sites(entry.claim, claim)}
            ids = ids if len(ids) == 1 else set()
        yield _Thing(members, claim, tuple(ids))


def _assign(thing: _Thing, record_id: str, changes: RecordChanges) -> None:
    changes.current[record_id] = thing.claim
    for entry in thing.entries:
        if entry.record_id != record_id:
            entry.record_id = record_id
            changes.reassigned.append(entry)


def _new_ids(things: list[_Thing], taken_among: TakenAmong) -> Iterable[tuple[_Thing, str]]:
    """Ids come from content, so that two stores fed the same pages mostly agree on them."""
    given: set[str] = set()
    seeds = {thing: digest(thing.entries[0].block, rules_for(thing.claim.kind).name(thing.claim)) for thing in things}
    while seeds:
        # The letter keeps a spreadsheet from reading an id as a number.
        wanted = {thing: f"r{seed[:15]}" for thing, seed in seeds.items()}
        given.update(taken_among(set(wanted.values())))
        for thing, record_id in wanted.items():
            if record_id in given:
                seeds[thing] = digest(seeds[thing], thing.claim.signature, thing.claim.site)
            else:
                given.add(record_id)
                del seeds[thing]
                yield thing, record_id
