"""From a page's dates to one anchor for each event: several dates may be one event's."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from datetime import timedelta
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from pipelines.extractors.events.draft import Draft
from pipelines.extractors.events.evidence import is_hopeful
from pipelines.extractors.events.roles import is_labelled
from pipelines.extractors.events.sheet import DATE, END, TIME

if TYPE_CHECKING:
    from pipelines.extractors.events.mentions import Mention
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.labelled import Group
    from pipelines.page.lines import Span

_LINES_WITH_TIME = 6
_MAX_TIME_LINE = 60
_MAX_GAP = 2
_MIN_OWN_WORDS = 3


def find_drafts(sheet: Sheet, mentions: list[Mention]) -> list[Draft]:
    groups: dict[Span, list[Group]] = defaultdict(list)  # a cell that spans rows is in the group of each
    for group in sheet.labels.groups("event"):
        for value in group.values:
            groups[value.spans[0]].append(group)
    hopeful = [mention for mention in mentions if is_hopeful(mention)]
    drafts: list[Draft] = []
    for label, run in groupby(hopeful, key=lambda mention: mention.label if is_labelled(mention) else None):
        together = list(run)
        found = _of_one_label(sheet, together) if label else list(map(_draft, together))
        if label and label.spans[0] in groups and not _is_list_of_entries(found):
            found = [replace(draft, group=group) for group in groups[label.spans[0]] for draft in found]
        drafts += found
    for draft, following in zip(drafts, [*drafts[1:], None], strict=False):
        _complete(sheet, draft, following.span.line.index if following else len(sheet.lines))
    return drafts if sheet.has_series else [each for draft in drafts for each in _day_by_day(draft)]


def _draft(mention: Mention) -> Draft:
    dates = mention.dates
    if dates and "until" in mention.features:
        return Draft(mention, None, dates.first, None)
    return Draft(mention, dates.first, dates.last, dates.time) if dates else Draft(mention, None, None, None)


def _day_by_day(draft: Draft) -> list[Draft]:
    listed = draft.mention.dates.listed if draft.mention.dates else ()
    return [replace(draft, start=day, end=None) for day in listed] or [draft]


def _is_list_of_entries(drafts: list[Draft]) -> bool:
    """Whether other lines, which may have labels of their own, stand between the dates under one label."""
    return drafts[-1].span.line.index - drafts[0].span.line.index >= len(drafts)


def _of_one_label(sheet: Sheet, mentions: list[Mention]) -> list[Draft]:
    """The days under one label are one event, unless each has words of its own or the language lists them so."""
    drafts = [_draft(mentions[0])]
    for previous, mention in pairwise(mentions):
        head, other = drafts[-1], _draft(mention)
        if not (head.start and other.start):
            head.end = head.end or other.end  # a range that a line break splits
            continue
        last, other_last = head.end or head.start, other.end or other.start
        gap = mention.line.index - previous.line.index
        is_plain = not gap or (gap <= _MAX_GAP and not _has_words(sheet, mention))
        is_session = not gap or sheet.words.session.search(mention.line.folded, 0, mention.span.start)
        if head.start <= other.start <= last and (head.end or is_plain):
            head.time = head.time or (other.time if other.start == head.start else None)
        elif is_plain and ((sheet.has_series and is_session) or other.start - last == timedelta(1)):
            head.end = other_last if other_last > last else head.end
        else:
            drafts.append(other)
    return drafts


def _has_words(sheet: Sheet, mention: Mention) -> bool:
    return len(sheet.words.beside_date.sub("", mention.line.folded[mention.span.end :])) >= _MIN_OWN_WORDS


def _complete(sheet: Sheet, draft: Draft, limit: int) -> None:
    """Take the time and the last day from their own labels, or the time from the lines below."""
    reader, mention = sheet.locale.dates, draft.mention
    if draft.group and draft.start and not draft.end and (value := draft.group.get(END)):
        days = reader.find_dates(value.spans[0].folded, sheet.context._replace(today=draft.start))
        draft.end = next((dates.first for dates in days if dates.first > draft.start), None)
    if draft.time:
        return
    values = [value for value in draft.group.all(TIME) if DATE not in value.fields] if draft.group else []
    labelled = " ".join(f"{value.label.folded} {span.folded}" for value in values for span in value.spans[:2])
    below = sheet.lines[mention.stop : min(limit, mention.stop + _LINES_WITH_TIME)]
    short = (line.folded for line in below if len(line.text) <= _MAX_TIME_LINE)
    nearby = " ".join(text for text in short if not sheet.words.other_time.search(text))
    draft.time = reader.find_time(labelled) or reader.find_time(nearby)
