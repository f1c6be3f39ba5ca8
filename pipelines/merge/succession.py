"""Which of a site's things are the ones that it had before, so that a corrected record keeps its id."""

from collections.abc import Hashable, Iterable, Sequence

from pipelines.merge.claim import Claim
from pipelines.merge.clusters import sole_pairs
from pipelines.merge.identity import names_are_alike, rules_for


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


def _by_anchor_on_a_page(claim: Claim) -> Iterable[Hashable]:
    return [(rules_for(claim.kind).anchor(claim), url) for url in claim.sources]


def _by_details_on_a_page(claim: Claim) -> Iterable[Hashable]:
    details = tuple(str(claim.fields.get(name)) for name in ("phone", "start_time", "venue", "location", "salary"))
    return [(key, details) for key in _by_anchor_on_a_page(claim)]


def _by_context_on_a_page(claim: Claim) -> Iterable[Hashable]:
    return [(key, claim.context) for key in _by_anchor_on_a_page(claim) if claim.context]


def _read_anew(old: Claim, new: Claim) -> bool:
    """It is the reading that has changed, as after a new known pair or an upgrade, and not a tenant."""
    return old.captured == new.captured or old.read_under != new.read_under


def _read_alike(old: Claim, new: Claim) -> bool:
    return _read_anew(old, new) and names_are_alike(old, new)


def _anything(_: Claim, __: Claim) -> bool:
    return True


def _agreeing(old: Claim, new: Claim) -> bool:
    return rules_for(old.kind).same_in_site(old, new)


def _one_spot(old: Claim, new: Claim) -> bool:
    return old.kind != "place" or old.fields.get("municipality") == new.fields.get("municipality")


def find_predecessors(things: Sequence[Claim], listed: Sequence[Claim], gone: Sequence[Claim]) -> dict[Claim, Claim]:
    """Map each thing to its earlier self. One that had gone may return, but is never the start of a correction."""
    found: dict[Claim, Claim] = {}
    sure = [thing for thing in things if not thing.is_doubtful]
    for keys, test, candidates, earlier in (
        (_as_stated, _anything, sure, listed),
        (_by_identity_on_a_page, _anything, sure, listed),
        (_by_identity, _one_spot, sure, listed),
        (_by_block, _agreeing, sure, listed),
        (_as_stated, _anything, sure, gone),
        (_by_identity, _one_spot, sure, gone),
        (_by_context_on_a_page, _read_anew, sure, listed),
        (_by_name_on_a_page, _anything, sure, listed),
        (_by_anchor_on_a_page, _read_alike, sure, listed),
        (_by_details_on_a_page, _read_anew, sure, listed),
        (_as_stated, _anything, things, listed),
        (_by_anchor_on_a_page, _read_anew, sure, listed),
        (_by_name_on_a_page, _anything, things, listed),
        (_as_stated, _anything, things, gone),
        (_by_anchor_on_a_page, _read_anew, things, listed),
    ):
        taken = set(found.values())
        new, old = [each for each in candidates if each not in found], [each for each in earlier if each not in taken]
        for predecessor, thing in sole_pairs(old, new, keys, test) if new and old else ():
            if thing not in found and predecessor not in taken:
                found[thing] = predecessor
                taken.add(predecessor)
    return found
