"""Several events under one date, as in a calendar's cell or under a day's heading."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pipelines.extractors.events.draft import Choice, Draft
from pipelines.extractors.events.roles import is_labelled
from pipelines.extractors.events.sheet import href_of
from pipelines.extractors.events.wording import MAX_LENGTH, is_name, is_news, trim_name
from pipelines.paths.layout import heading_of
from pipelines.text import fold

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.lines import Line
    from pipelines.paths.anchors import Anchors

_MAX_LINES = 60
_LINES_WITH_TIME = 3


def others_of_the_day(sheet: Sheet, anchors: Anchors, template: list[Draft]) -> list[Draft]:
    """An event for each further title under a listing's dates. Talks and performers are seldom named as events."""
    days = [draft for draft in template if _heads_a_day(draft)]
    found = [_event(sheet, draft, line) for draft in days for line in _titles_like_its_own(sheet, anchors, draft)]
    found = [draft for draft in found if draft.name and not is_news(sheet, draft.name.text)]
    names = [fold(draft.name.text) for draft in found if draft.name]
    return found if 2 * sum(bool(sheet.words.event_word.search(name)) for name in names) >= len(names) else []


def _heads_a_day(draft: Draft) -> bool:
    features = draft.mention.features
    is_listed = "event_section" in features and features.keys().isdisjoint(("timetable", "billed", "prose"))
    return is_listed and not (draft.rejection or is_labelled(draft.mention))


def _titles_like_its_own(sheet: Sheet, anchors: Anchors, draft: Draft) -> list[Line]:
    assert draft.name
    own, date = draft.name.span.line, draft.span.line
    if own.index <= date.index or not (heading_of(own) or href_of(own)):
        return []
    following = anchors.neighbours(draft.span)[1]
    section = next(node for node in date.block.lineage() if node.holds(own))
    stop = min(section.stop, following.line.index if following else section.stop, date.index + _MAX_LINES)
    slot = sheet.layout.slot(own)
    return [
        line
        for line in sheet.lines[date.index + 1 : stop]
        if sheet.layout.slot(line) == slot
        and line is not own
        and bool(href_of(line)) == bool(href_of(own))
        and is_name(sheet, line.text[:MAX_LENGTH])
    ]


def _event(sheet: Sheet, day: Draft, title: Line) -> Draft:
    """It is anchored at its title, so that its venue and time are sought there."""
    mention = replace(day.mention, span=title.span(0, 0), stop=title.index + 1)
    below = " ".join(line.folded for line in sheet.lines[title.index : title.index + _LINES_WITH_TIME])
    name = trim_name(sheet, title.text[:MAX_LENGTH])
    time = sheet.locale.dates.find_time(below)
    return Draft(mention, day.start, day.end, time, name=Choice(name, title.span()) if name else None)
