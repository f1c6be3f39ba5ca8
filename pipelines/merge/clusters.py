"""Sorts claims into things. The result does not depend on their order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import combinations
from typing import TypeVar

from pipelines.merge.claim import Claim, combine
from pipelines.merge.identity import rules_for

T = TypeVar("T")
Cluster = list[Claim]
Test = Callable[[Claim, Claim], bool]

_MOST_COMPARED = 48  # a larger block is first split by exact values, to keep the cost linear


def group_by(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def cluster_site(claims: Sequence[Claim]) -> list[Cluster]:
    """One site's observations, by the thing that they are about."""
    things = []
    linked = _join_linked(group_by(claims, lambda claim: (claim.signature, claim.link)))
    units = [[claim for part in parts for claim in part] for parts in group_by(linked, lambda unit: unit[0].signature)]
    for block in group_by(units, lambda unit: (unit[0].kind, rules_for(unit[0].kind).site_block(unit[0]))):
        things += _join(block, rules_for(block[0][0].kind).same_in_site)
    return things


def cluster_block(entries: Sequence[Claim]) -> list[Cluster]:
    """The entries of one block, from any sites. Close matches go first, so that a loose one cannot spoil them."""
    rules = rules_for(entries[0].kind)
    tests: tuple[Test, ...] = (
        lambda one, other: one.signature == other.signature and rules.same_across_sites(one, other),
        lambda one, other: rules.same_in_site(one, other) and rules.same_across_sites(one, other),
        rules.same_across_sites,
    )
    units = [[entry] for entry in entries]
    for test in tests:
        units = _join(units, test, one_per_site=True)
    return units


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
    if len(units) == 1:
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
