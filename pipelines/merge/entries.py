"""Brings a site's entries up to date with its pages: what is new, changed, missing or gone."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from math import inf

from pipelines.merge.claim import Claim, combine, note_corrections
from pipelines.merge.clusters import cluster_site
from pipelines.merge.expiry import expires_at
from pipelines.merge.identity import rules_for
from pipelines.merge.succession import find_predecessors
from pipelines.text import digest


class State(StrEnum):
    LISTED = "listed"
    HELD = "held"  # missed once, in doubtful circumstances
    GONE = "gone"


@dataclass(eq=False, slots=True)
class Entry:
    """One thing as one site states it."""

    id: str
    claim: Claim
    missed_since: float | None = None  # when a live visit first did not find it
    state: State = State.LISTED
    held_by: str | None = None
    record_id: str | None = None
    same_as: str | None = None  # the record that the operator has joined its own to
    _block: str = ""

    @property
    def block(self) -> str:
        self._block = self._block or digest(self.claim.kind, rules_for(self.claim.kind).block(self.claim))
        return self._block

    @property
    def shown_as(self) -> str | None:
        return self.same_as or self.record_id


@dataclass(frozen=True)
class Circumstances:
    """What a visit can prove."""

    run_id: str
    now: float
    pages: Collection[str]  # the URLs that the store still has of the site
    answered: Collection[str]  # the URLs that gave a true answer in this run
    retirable_kinds: Collection[str]  # none for an archive
    was_cut_short: bool
    unchecked_before: float = 0  # what has been missed ever since before this time ends without proof
    read: Mapping[str, float] = field(default_factory=dict)  # the date of each page that is read by today's rules
    kept_kinds: Collection[str] = ()


@dataclass
class SiteChanges:
    changed: list[Entry] = field(default_factory=list)  # their records must be merged again
    confirmed: list[Entry] = field(default_factory=list)  # only their dates or their doubt have changed
    former_blocks: set[str] = field(default_factory=set)  # of the changed ones
    listed: list[Entry] = field(default_factory=list)
    upgraded: list[Entry] = field(default_factory=list)  # read for the first time since format 0001
    gone: int = 0
    held: int = 0


def update_entries(entries: Sequence[Entry], observed: Sequence[Claim], visit: Circumstances) -> SiteChanges:
    changes = SiteChanges()
    entry_of = {entry.claim: entry for entry in entries}
    clusters = {combine(cluster): cluster for cluster in cluster_site(observed)}
    things = sorted(clusters, key=lambda thing: (thing.signature, thing.url))
    standing = [entry for entry in entries if entry.state != State.GONE]
    gone = [entry.claim for entry in entries if entry.state == State.GONE]
    predecessors = find_predecessors(things, [entry.claim for entry in standing], gone)
    prefix = secrets.token_hex(7)  # ids that run in order are quick to index
    for number, thing in enumerate(things):
        if earlier := predecessors.get(thing):
            note_corrections(clusters[thing], earlier, visit.now)
            entry = entry_of[earlier]
            _carry_on(entry, combine(clusters[thing]), changes)
        else:
            entry = Entry(f"{prefix}{number:06x}", thing)
            changes.changed.append(entry)
        changes.listed.append(entry)
    listed = set(changes.listed)
    if visit.retirable_kinds:
        _retire(standing, listed, visit, changes)
    else:
        for entry in (entry for entry in standing if entry not in listed):
            if _was_misread(entry.claim, visit):
                entry.state = State.GONE
            (changes.changed if entry.state == State.GONE else changes.confirmed).append(entry)
    return changes


def _carry_on(entry: Entry, claim: Claim, changes: SiteChanges) -> None:
    earlier = entry.claim
    claim.first_seen = min(claim.first_seen, earlier.first_seen)
    if claim.read_under and not earlier.read_under:
        changes.upgraded.append(entry)
    if entry.state == State.GONE or _substance(claim) != _substance(earlier):
        changes.former_blocks.add(entry.block)
        changes.changed.append(entry)
    else:
        changes.confirmed.append(entry)
    entry.claim, entry._block = claim, ""
    entry.missed_since, entry.state, entry.held_by = None, State.LISTED, None


def _substance(claim: Claim) -> object:
    found = claim.method, claim.confidence, claim.is_doubtful, claim.template, claim.context
    return claim.signature, claim.sources, claim.url, claim.copy_keys, claim.first_seen, found


def _retire(standing: list[Entry], listed: set[Entry], visit: Circumstances, changes: SiteChanges) -> None:
    watched = [entry for entry in standing if entry.claim.kind in visit.retirable_kinds]
    missing = {e for e in watched if e not in listed and all(_has_spoken(url, visit) for url in e.claim.sources)}
    # Sites drop what has expired in the normal course of things, so that is no sign of a broken site.
    live = {e for e in watched if not e.claim.is_doubtful and (expires_at(e.claim) or visit.now) >= visit.now}
    vanished = sum(entry in live and entry.state == State.LISTED for entry in missing)
    in_doubt = visit.was_cut_short or vanished > max(1, len(live) / 2)
    for entry in (entry for entry in standing if entry not in listed):
        entry.missed_since = min(entry.missed_since or visit.now, visit.now)
        if entry in missing and in_doubt and entry.held_by is None:
            entry.state, entry.held_by = State.HELD, visit.run_id
        is_proven = entry in missing and entry.held_by != visit.run_id
        has_lapsed = max(entry.missed_since, entry.claim.last_seen) < visit.unchecked_before
        if is_proven or has_lapsed or not any(url in visit.pages for url in entry.claim.sources):
            entry.state = State.GONE
            changes.changed.append(entry)
            changes.gone += not entry.claim.is_doubtful
        else:
            changes.confirmed.append(entry)
            changes.held += entry in missing and not entry.claim.is_doubtful


def _was_misread(claim: Claim, visit: Circumstances) -> bool:
    """The very pages that it came from no longer give it, so no live visit has to prove that it went."""
    return claim.kind in visit.kept_kinds and all(visit.read.get(url, inf) <= claim.captured for url in claim.sources)


def _has_spoken(url: str, visit: Circumstances) -> bool:
    return url in visit.answered or url not in visit.pages
