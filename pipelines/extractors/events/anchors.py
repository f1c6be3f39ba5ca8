"""From a page's dates to one anchor for each event: several dates often describe the same one."""

from __future__ import annotations

from datetime import timedelta
from itertools import groupby
from typing import TYPE_CHECKING

from pipelines.extractors.events.draft import Draft
from pipelines.extractors.events.evidence import is_labelled
from pipelines.extractors.events.sheet import DATE, END, TIME
from pipelines.locales.date import DateContext

if TYPE_CHECKING:
    from pipelines.extractors.events.mentions import Mention
    from pipelines.extractors.events.sheet import Sheet

HOPELESS = -3.0  # no name or venue can lift a date's score from here to 0

_LINES_WITH_TIME = 6
_MAX_TIME_LINE = 60
_MAX_GAP = 2
_MIN_OWN_WORDS = 3


def find_drafts(sheet: Sheet, mentions: list[Mention]) -> list[Draft]:
    groups = {value: group for group in sheet.labels.groups("event") for value in group.values}
    hopeful = [mention for mention in mentions if mention.score >= HOPELESS]
    drafts: list[Draft] = []
    for label, run in groupby(hopeful, key=lambda mention: mention.label if is_labelled(mention) else None):
        found = _of_one_label(sheet, list(run)) if label else [_draft(mention) for mention in run]
        if label and not _is_long(found):
            for draft in found:
                draft.group = groups.get(label)
        drafts += found
    for draft, following in zip(drafts, [*drafts[1:], None], strict=False):
        _complete(sheet, draft, following.span.line.index if following else len(sheet.lines))
    return drafts


def _is_long(drafts: list[Draft]) -> bool:
    """Whether a label heads a list of entries, each of which may have labels of its own."""
    return drafts[-1].span.line.index - drafts[0].span.line.index >= len(drafts)


def _draft(mention: Mention) -> Draft:
    dates = mention.dates
    return Draft(mention, dates.first, dates.last, dates.time) if dates else Draft(mention, None, None, None)


def _of_one_label(sheet: Sheet, mentions: list[Mention]) -> list[Draft]:
    """The days under one label are one event, unless each has words of its own or the language lists them so."""
    drafts = [_draft(mentions[0])]
    is_series = sheet.locale.words("events")["series_is_one_event"]
    previous = mentions[0]
    for mention in mentions[1:]:
        head, other = drafts[-1], _draft(mention)
        if not (head.start and other.start):
            continue
        last, other_last = head.end or head.start, other.end or other.start
        is_plain = mention.line.index - previous.line.index <= _MAX_GAP and not _has_words(sheet, mention)
        if head.end and head.start <= other.start <= head.end:
            head.time = head.time or (other.time if other.start == head.start else None)
        elif mention.line is previous.line or (is_plain and (is_series or other.start - last == timedelta(1))):
            head.end = other_last if other_last > last else head.end
        else:
            drafts.append(other)
        previous = mention
    return drafts


def _has_words(sheet: Sheet, mention: Mention) -> bool:
    rest = sheet.words.beside_date.sub("", mention.line.folded[mention.span.end :])
    return len(rest) >= _MIN_OWN_WORDS


def _complete(sheet: Sheet, draft: Draft, limit: int) -> None:
    """Take the time and the last day from their own labels, or the time from the lines below."""
    reader, mention = sheet.locale.dates, draft.mention
    if draft.group and draft.start and not draft.end and (value := draft.group.get(END)):
        days = reader.find_dates(value.spans[0].folded, DateContext(draft.start, day_first=sheet.context.day_first))
        draft.end = next((dates.first for dates in days if dates.first > draft.start), None)
    if draft.time:
        return
    values = [value for value in draft.group.all(TIME) if DATE not in value.fields] if draft.group else []
    texts = [f"{value.label.folded} {span.folded}" for value in values for span in value.spans[:2]]
    below = sheet.lines[mention.stop : min(limit, mention.stop + _LINES_WITH_TIME)]
    short = [line.folded for line in below if len(line.text) <= _MAX_TIME_LINE]
    nearby = " ".join(text for text in short if not sheet.words.other_time.search(text))
    draft.time = reader.find_time(" ".join(texts)) or reader.find_time(nearby)
