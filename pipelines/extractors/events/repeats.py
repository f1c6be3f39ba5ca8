"""A page often says an event's date again, or gives other dates beside it: in a heading, a sentence, day by day."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from pipelines.extractors.events.roles import is_labelled
from pipelines.paths.parts import class_of
from pipelines.text import key

if TYPE_CHECKING:
    from datetime import date

    from pipelines.extractors.events.draft import Draft
    from pipelines.extractors.events.sheet import Sheet

REPEATED = "another date of the same event"
IN_PASSING = "a date in a sentence, on a page that sets its events out"

_MAX_RIVALS = 4  # the surest few, so that a long list costs no more for each entry


def drop_repeats(sheet: Sheet, drafts: list[Draft]) -> None:
    by_day: dict[date | None, list[Draft]] = defaultdict(list)
    by_name: dict[str, list[Draft]] = defaultdict(list)
    ranges: list[Draft] = []
    named = [(draft, key(draft.name.text)) for draft in drafts if draft.name and not draft.rejection]
    is_set_out = any("prose" not in draft.mention.features for draft, _ in named)
    for draft, name in sorted(named, key=lambda each: _surest_first(each[0])):
        rivals = (*by_day[draft.start][:_MAX_RIVALS], *by_name[name][:_MAX_RIVALS], *ranges[:_MAX_RIVALS])
        if is_set_out and "prose" in draft.mention.features and not _is_named_in_prose(draft):
            draft.rejection = IN_PASSING
        elif any(_repeats(sheet, draft, other) for other in rivals):
            draft.rejection = REPEATED
        else:
            by_day[draft.start].append(draft)
            by_name[name].append(draft)
            ranges += [draft] if draft.end else []


def join_days(drafts: list[Draft]) -> None:
    """Days in a row under one name and at one venue are one event: 1日目 and 2日目, or a play's run."""
    head = drafts[0]
    for draft in drafts[1:]:
        assert head.name and draft.name
        last = head.end or head.start
        is_next_day = last and draft.start and (draft.start - last).days in (0, 1) and draft.group is head.group
        venues = {each.venue.text for each in (head, draft) if each.venue}
        if is_next_day and head.name.span == draft.name.span and len(venues) < 2:
            head.end, draft.rejection = max(filter(None, (last, draft.end, draft.start))), REPEATED
            head.end = None if head.end == head.start else head.end
            if not head.venue:
                head.venue, head.where, head.address = draft.venue, draft.where, draft.address
        else:
            head = draft


def _surest_first(draft: Draft) -> tuple[bool, bool, float]:
    mention = draft.mention
    return not is_labelled(mention), "poster" not in mention.features, -mention.score


def _is_named_in_prose(draft: Draft) -> bool:
    return bool(draft.name and draft.name.has("in_prose") and draft.name.has("numbered"))


def _repeats(sheet: Sheet, draft: Draft, surer: Draft) -> bool:
    assert draft.name and surer.name
    shares_name = draft.name.span == surer.name.span
    is_during = bool(draft.start and surer.start and surer.end and surer.start < draft.start <= surer.end)
    is_same_time = draft.start == surer.start or is_during
    if _are_peers(sheet, draft, surer):
        # Two entries of one list are two events, as when a tour plays twice in a day.
        return shares_name and is_same_time and draft.group is surer.group
    one, other = key(draft.name.text), key(surer.name.text)
    features, has_label = draft.mention.features, is_labelled(draft.mention)
    is_an_aside = (
        not draft.start
        or not features.keys().isdisjoint(("prose", "image"))
        or ("timetable" in features and not has_label)
    )
    if not is_same_time:
        # A second date under one name, written in another way, is that of a sale or a posting.
        return (shares_name and not has_label) or (one == other and is_an_aside)
    stands_alone = has_label or (
        not is_an_aside and ("repeated" in features or (is_during and draft.name.has("heading")))
    )
    return one in other or other in one or not stands_alone


def _are_peers(sheet: Sheet, draft: Draft, other: Draft) -> bool:
    """Whether two dates are written alike, as the entries of a list are."""
    one, two = draft.mention, other.mention
    if "prose" in one.features:
        return one.line is two.line and not sheet.has_series
    return _form(sheet, draft) == _form(sheet, other)


def _form(sheet: Sheet, draft: Draft) -> tuple[object, ...]:
    mention = draft.mention
    if is_labelled(mention) or (draft.name and draft.name.has("constant")):
        return sheet.template(mention.span), is_labelled(mention), bool(draft.start)
    wording = ("weekday" in mention.features, bool(mention.span.start), mention.line.is_image)
    return sheet.template(mention.span), class_of(mention.line.block), wording
