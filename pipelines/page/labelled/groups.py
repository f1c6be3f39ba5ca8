"""Keeping the values of one posting or event together when a page holds many."""

from collections.abc import Iterable

from pipelines.page.labelled.value import Group, Labelled
from pipelines.page.lines import common_ancestor
from pipelines.text import key


def group_values(values: Iterable[Labelled]) -> list[Group]:
    """Start a new group where a label repeats. Values in different tables stay together until one does."""
    groups = []
    current: list[Labelled] = []
    positions: dict[str, int] = {}
    for value in values:
        earlier = positions.setdefault(key(value.label.text), len(current))
        current.append(value)
        if earlier < len(current) - 1:
            cut = _widest_gap(current, earlier)
            groups.append(Group(current[:cut]))
            current = current[cut:]
            positions = {key(other.label.text): position for position, other in enumerate(current)}
    return [*groups, Group(current)] if current else groups


def _widest_gap(values: list[Labelled], after: int) -> int:
    """Where neighbours are furthest apart in the tree. The next entry may open with a label that the last lacks."""

    def closeness(position: int) -> tuple[int, int]:
        before, this = values[position - 1].spans[0].line.block, values[position].spans[0].line.block
        return common_ancestor(before, this).depth, -position

    return min(range(after + 1, len(values)), key=closeness)
