"""A page often says an event's date again, or gives other dates beside it: in a heading, a sentence, day by day."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from pipelines.extractors.events.evidence import is_labelled
from pipelines.text import key

if TYPE_CHECKING:
    from datetime import date

    from pipelines.extractors.events.draft import Draft
    from pipelines.extractors.events.sheet import Sheet

REPEATED = "another date of the same event"

_MAX_RIVALS = 20


def drop_repeats(sheet: Sheet, drafts: list[Draft]) -> None:
    by_day: dict[date | None, list[Draft]] = defaultdict(list)
    by_name: dict[str, list[Draft]] = defaultdict(list)
    ranges: list[Draft] = []
    named = [(draft, key(draft.name.text)) for draft in drafts if draft.name and not draft.rejection]
    for draft, name in sorted(named, key=lambda each: (not is_labelled(each[0].mention), -each[0].mention.score)):
        rivals = (*by_day[draft.start][:_MAX_RIVALS], *by_name[name][:_MAX_RIVALS], *ranges[:_MAX_RIVALS])
        if any(_repeats(sheet, draft, other) for other in rivals):
            draft.rejection = REPEATED
        else:
            by_day[draft.start].append(draft)
            by_name[name].append(draft)
            ranges += [draft] if draft.end else []


def _repeats(sheet: Sheet, draft: Draft, surer: Draft) -> bool:
    assert draft.name and surer.name
    mention, same_span = draft.mention, draft.name.span == surer.name.span
    is_labelled_alike = is_labelled(mention) == is_labelled(surer.mention)
    is_peer = is_labelled_alike and sheet.layout.template(draft.span) == sheet.layout.template(surer.span)
    is_prose = "prose" in mention.features
    is_within = draft.start and surer.start and surer.end and surer.start < draft.start <= surer.end
    if draft.start != surer.start and not is_within:
        is_weaker = is_prose or not is_labelled_alike or (not is_peer and "repeated" not in mention.features and not is_labelled(mention))
        return same_span and is_weaker
    if is_peer and not is_prose:
        return same_span and (not is_labelled(mention) or bool(is_within))
    one, other = key(draft.name.text), key(surer.name.text)
    return one in other or other in one or is_prose or not (is_labelled(mention) or "repeated" in mention.features)
