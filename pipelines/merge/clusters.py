"""Sorts claims into things. The result does not depend on their order."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import TypeVar

from pipelines.locales.regions import all_regions
from pipelines.merge.claim import Claim, combine
from pipelines.merge.identity import rules_for, same_in_translation, translation_keys

T = TypeVar("T")
Cluster = list[Claim]
Test = Callable[[Claim, Claim], bool]

_MOST_COMPARED = 48  # a larger block is first split by exact values, to keep the cost linear


def group_by(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def sole_pairs(
    ones: Iterable[Claim], others: Iterable[Claim], keys: Callable[[Claim], Iterable[Hashable]], test: Test
) -> Iterator[tuple[Claim, Claim]]:
    """Pairs that share a key and pass the test, where neither does so with a third claim of that key."""
    holders: dict[Hashable, tuple[Cluster, Cluster]] = defaultdict(lambda: ([], []))
    for side, claims in enumerate((ones, others)):
        for claim in claims:
            for key in keys(claim):
                holders[claim.kind, key][side].append(claim)
    for sides in holders.values():
        if max(map(len, sides)) <= _MOST_COMPARED:
            pairs = [pair for pair in product(*sides) if test(*pair)]
            uses = Counter(claim for pair in pairs for claim in pair)
            yield from (pair for pair in pairs if uses[pair[0]] == uses[pair[1]] == 1)


def cluster_site(claims: Sequence[Claim]) -> list[Cluster]:
    """One site's observations, by the thing that they are about. A doubtful repeat of a sure thing is left out."""
    sure = _join_translations(_things([claim for claim in claims if not claim.is_doubtful]))
    doubtful = _things([claim for claim in claims if claim.is_doubtful])
    near: dict[Hashable, Cluster] = defaultdict(list)
    for claim in map(combine, sure) if doubtful else ():
        near[_site_block(claim)].append(claim)

    def is_repeat(claim: Claim) -> bool:
        is_same = rules_for(claim.kind).same_in_site
        return any(is_same(claim, each) for each in near[_site_block(claim)][:_MOST_COMPARED])

    return [*sure, *(unit for unit in doubtful if not is_repeat(combine(unit)))]


def _site_block(claim: Claim) -> Hashable:
    return claim.kind, rules_for(claim.kind).site_block(claim)


def _things(claims: Sequence[Claim]) -> list[Cluster]:
    things = []
    linked = _join_linked(group_by(claims, lambda claim: (claim.signature, claim.link)))
    units = [_flat(parts) for parts in group_by(linked, lambda unit: unit[0].signature)]
    for block in group_by(units, lambda unit: _site_block(unit[0])):
        things += _join(block, rules_for(block[0][0].kind).same_in_site)
    return things


def _join_translations(things: list[Cluster]) -> list[Cluster]:
    """Put a place as a page in a foreign language gives it behind the same place in its region's language."""
    sides: tuple[dict[Claim, Cluster], dict[Claim, Cluster]] = ({}, {})
    places = [unit for unit in things if unit[0].kind == "place"]
    for unit in places if len({unit[0].language for unit in places}) > 1 else ():
        if region := all_regions().get((claim := combine(unit)).fields.get("region", "")):
            sides[all(each.language != region.language for each in unit)][claim] = unit
    originals, foreign = sides
    for original, translation in sole_pairs(originals, foreign, translation_keys, same_in_translation):
        if original in originals and translation in foreign:
            unit = foreign.pop(translation)
            originals.pop(original).extend(replace(claim, is_translation=True) for claim in unit)
            unit.clear()
    return [unit for unit in things if unit]


def cluster_block(entries: Sequence[Claim]) -> list[Cluster]:
    """The entries of one block, from any sites. Close matches go first, so that a loose one cannot spoil them."""
    if len(entries) <= 1:
        return [[entry] for entry in entries]
    rules = rules_for(entries[0].kind)
    tests: tuple[Test, ...] = (
        lambda one, other: one.signature == other.signature and rules.same_across_sites(one, other),
        lambda one, other: rules.same_in_site(one, other) and rules.same_across_sites(one, other),
        rules.same_across_sites,
    )
    sure = [[entry] for entry in entries if not entry.is_doubtful]
    doubtful = [[entry] for entry in entries if entry.is_doubtful]
    for test in tests:
        sure, doubtful = _join(sure, test, one_per_site=True), _join(doubtful, test, one_per_site=True)
    if sure and doubtful:  # joined last, or one that fits half of a thing would keep the halves apart
        hosts, guests = ({combine(unit): unit for unit in units} for units in (sure, doubtful))
        for host, guest in sole_pairs(hosts, guests, lambda _: [None], rules.same_across_sites):
            if {claim.site for claim in hosts[host]}.isdisjoint(claim.site for claim in guests[guest]):
                hosts[host].extend(guests.pop(guest))
        doubtful = list(guests.values())
    return sure + doubtful


def _join_linked(units: list[Cluster]) -> list[Cluster]:
    """Put each list entry behind the one observation on its detail page that it is about."""
    details: dict[str, list[Cluster]] = defaultdict(list)
    for unit in units:
        if _link(unit) is None:
            for claim in unit:
                details[claim.url].append(unit)
    kept, joins = [], []
    for unit in units:
        entry, targets = unit[0], details.get(_link(unit) or "", [])
        rules = rules_for(entry.kind)
        same_kind = [target for target in targets[: _MOST_COMPARED + 1] if target[0].kind == entry.kind]
        fitting = [target for target in same_kind if rules.leads_to(entry, target[0])]
        if len(fitting) == 1 and len(targets) <= _MOST_COMPARED:
            joins.append((fitting[0], unit))
        else:
            kept.append(unit)
    for joined in group_by(joins, lambda join: id(join[0])):
        entries = [unit for _, unit in joined]
        # Two rows of one list that lead to one page are two things, such as a position in two cities.
        if all(len({claim.signature for claim in rows}) == 1 for rows in group_by(_flat(entries), lambda c: c.url)):
            joined[0][0].extend(_flat(entries))
        else:
            kept += entries
    return kept


def _link(unit: Cluster) -> str | None:
    return None if any(claim.url == claim.link for claim in unit) else unit[0].link


def _join(units: list[Cluster], test: Test, *, one_per_site: bool = False) -> list[Cluster]:
    """Join the units that fit exactly the same others. So one that fits two incompatible units joins neither."""
    if len(units) <= 1:
        return units
    joined = []
    for part in _split([(combine(unit), unit) for unit in units]):
        sites = [{claim.site for claim in unit} if one_per_site else set() for _, unit in part]
        if len(part) > _MOST_COMPARED:  # equal claims from many sites
            all_fit = all(test(part[0][0], claim) for claim, _ in part[1:])
            joined += [_flat(unit for _, unit in part)] if all_fit else [unit for _, unit in part]
            continue
        fits = [{index} for index in range(len(part))]
        for one, other in combinations(range(len(part)), 2):
            if sites[one].isdisjoint(sites[other]) and test(part[one][0], part[other][0]):
                fits[one].add(other)
                fits[other].add(one)
        for alike in group_by(zip(fits, part, strict=True), lambda pair: frozenset(pair[0])):
            joined.append(_flat(unit for _, (_, unit) in alike))
    return joined


def _split(block: list[tuple[Claim, Cluster]]) -> list[list[tuple[Claim, Cluster]]]:
    rules = rules_for(block[0][0].kind)
    parts = [block]
    keys: tuple[Callable[[tuple[Claim, Cluster]], str], ...] = (lambda u: rules.facet(u[0]), lambda u: u[0].signature)
    for key in keys:
        parts = [piece for part in parts for piece in (group_by(part, key) if len(part) > _MOST_COMPARED else [part])]
    return parts


def _flat(units: Iterable[Cluster]) -> Cluster:
    return [claim for unit in units for claim in unit]
