"""Which labelled venue belongs to which date."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING

from pipelines.extractors.events.sheet import ADDRESS, VENUE

if TYPE_CHECKING:
    from pipelines.extractors.events.draft import Draft
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Span
    from pipelines.paths.anchors import Anchors

_MAX_LINES_TO_LABEL = 40
_MAX_LINES_TO_ADDRESS = 5


def assign_venues(sheet: Sheet, anchors: Anchors, drafts: list[Draft]) -> tuple[dict[Draft, Labelled], list[Labelled]]:
    """A venue goes to the dates of its group, else to the date whose entry, line or name it stands under.

    Also returns the venues that no date took.
    """
    values = {draft: value for draft in drafts if draft.group and (value := draft.group.get(VENUE))}
    free = _untaken(sheet, values)
    starts = [value.first for value in free]
    tops: dict[Span, int] = {}  # the first date of each name
    for draft, following in zip(drafts, [*drafts[1:], None], strict=False):
        assert draft.name
        name = draft.name.span
        top = tops.setdefault(name, draft.span.line.index)
        if draft not in values:
            first, stop = _reach(sheet, anchors, draft, following)
            position = bisect_left(starts, draft.span.line.index)
            if position < len(free) and starts[position] < stop:
                values[draft] = free[position]
            elif position and (
                starts[position - 1] >= first
                or max(name.line.index, top - _MAX_LINES_TO_LABEL) < starts[position - 1] < top
            ):
                values[draft] = free[position - 1]
    for draft in drafts:
        address = draft.group.get(ADDRESS) if draft.group and draft not in values else None
        if address and 0 < address.first - draft.span.line.index <= _MAX_LINES_TO_ADDRESS and not free:
            values[draft] = address
    if len(drafts) == 1 and not values and free:
        values[drafts[0]] = min(free, key=lambda value: abs(value.first - drafts[0].span.line.index))
    return values, _untaken(sheet, values)


def _untaken(sheet: Sheet, values: dict[Draft, Labelled]) -> list[Labelled]:
    taken = set(values.values())
    return [value for value in sheet.labels.of(VENUE) if value not in taken]


def _reach(sheet: Sheet, anchors: Anchors, draft: Draft, following: Draft | None) -> tuple[int, int]:
    """The lines that are a date's own: its entry, or those down to the next event."""
    index, entry = draft.span.line.index, anchors.entry(draft.span)
    if entry and entry.stop - entry.first > 2:
        return max(entry.first, index - _MAX_LINES_TO_LABEL), min(entry.stop, index + _MAX_LINES_TO_LABEL)
    stops = [index + _MAX_LINES_TO_LABEL, following.span.line.index if following else len(sheet.lines)]
    if following and following.name and following.name.span.line.index > index:
        stops.append(following.name.span.line.index)
    return index, min(stops)
