"""Which of a site's things are the ones that it had before, so that a corrected record keeps its id."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from pipelines.merge.claim import Claim
from pipelines.merge.identity import rules_for

Keys = Callable[[Claim], Iterable[Hashable]]


def _as_stated(claim: Claim) -> Iterable[Hashable]:
    return [claim.signature]


def _by_identity(claim: Claim) -> Iterable[Hashable]:
    rules = rules_for(claim.kind)
    return [(rules.block(claim), rules.name(claim), rules.facet(claim))]


def _by_identity_on_a_page(claim: Claim) -> Iterable[Hashable]:
    rules = rules_for(claim.kind)
    return [(rules.site_block(claim), rules.name(claim), rules.facet(claim), url) for url in claim.sources]


def _by_name_on_a_page(claim: Claim) -> Iterable[Hashable]:
    return [(rules_for(claim.kind).name(claim), url) for url in claim.sources]


def _by_block(claim: Claim) -> Iterable[Hashable]:
    return [rules_for(claim.kind).site_block(claim)]


def _by_anchor_on_an_unchanged_page(claim: Claim) -> Iterable[Hashable]:
    """The page is the same and was read better, as after a new known pair."""
    return [(rules_for(claim.kind).site_block(claim), url, claim.captured) for url in claim.sources]


def _anything(_: Claim, __: Claim) -> bool:
    return True


def _agreeing(old: Claim, new: Claim) -> bool:
    return rules_for(old.kind).same_in_site(old, new)


def _one_spot(old: Claim, new: Claim) -> bool:
    return old.kind != "place" or old.fields.get("municipality") == new.fields.get("municipality")


def find_predecessors(things: Sequence[Claim], listed: Sequence[Claim], gone: Sequence[Claim]) -> dict[Claim, Claim]:
    """Map each thing to its earlier self. One that had gone may return, but is never the start of a correction."""
    found: dict[Claim, Claim] = {}
    for keys, test, earlier in (
        (_as_stated, _anything, listed),
        (_by_identity_on_a_page, _anything, listed),
        (_by_identity, _one_spot, listed),
        (_by_block, _agreeing, listed),
        (_as_stated, _anything, gone),
        (_by_identity, _one_spot, gone),
        (_by_name_on_a_page, _anything, listed),
        (_by_anchor_on_an_unchanged_page, _anything, listed),
    ):
        taken = set(found.values())
        new, old = [thing for thing in things if thing not in found], [claim for claim in earlier if claim not in taken]
        for thing, predecessor in _sole_pairs(new, old, keys) if new and old else ():
            if thing not in found and predecessor not in taken and test(predecessor, thing):
                found[thing] = predecessor
                taken.add(predecessor)
    return found


def _sole_pairs(new: list[Claim], old: list[Claim], keys: Keys) -> Iterable[tuple[Claim, Claim]]:
    """Pairs that share a key which nothing else has."""
    holders: dict[Hashable, tuple[list[Claim], list[Claim]]] = defaultdict(lambda: ([], []))
    for side, claims in enumerate((new, old)):
        for claim in claims:
            for key in keys(claim):
                holders[claim.kind, key][side].append(claim)
    return [(things[0], earlier[0]) for things, earlier in holders.values() if len(things) == len(earlier) == 1]
