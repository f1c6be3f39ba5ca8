"""What a date's label, or the words right beside it, say it is: the event's own date or some other."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pipelines.extractors.events.sheet import DATE, END, NAME, SUBJECT, TIME, VENUE, href_of, is_within
from pipelines.paths.layout import heading_of

if TYPE_CHECKING:
    from pipelines.extractors.events.mentions import Mention
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.labelled import Labelled

SURE, LABELLED, OTHER, UNRELATED = "sure_label", "date_label", "other_date", "other_label"

_MAX_LEAD_IN = 20
_MAX_BULLET = 2
_MAX_GAP = 10  # characters between a word such as "deadline" and its date


def role_of(sheet: Sheet, mention: Mention, before: str, after: str, follows_a_date: bool) -> str | None:
    """`before` and `after` are the rest of its clause."""
    role = _by_label(sheet, mention, mention.label) if mention.label else None
    value = mention.label.spans[0] if mention.label else None
    opens_value = value and value.line is mention.line and mention.span.start - value.start <= _MAX_BULLET
    if role == OTHER or (role == SURE and opens_value):
        return role
    words, next_line = sheet.words, sheet.lines[mention.stop : mention.stop + 1]
    named = [found for found in words.other_date.finditer(before) if len(before) - found.end() <= _MAX_GAP]
    if (named and not words.event_word.search(before, named[-1].end())) or words.other_date_after.match(after):
        return OTHER
    if not after and next_line and words.nothing_on.fullmatch(next_line[0].folded):
        return OTHER
    if role in (SURE, LABELLED) or follows_a_date:
        return role
    lead = before.strip() or _line_above(sheet, mention)
    if not before.strip() and words.lead_in.search(lead) and not words.event_word.search(lead):
        return OTHER
    return LABELLED if words.date_word.search(lead) and not words.other_date.search(lead) else role


def is_labelled(mention: Mention) -> bool:
    return SURE in mention.features or LABELLED in mention.features


def _by_label(sheet: Sheet, mention: Mention, label: Labelled) -> str | None:
    words, text = sheet.words, label.label.folded
    is_inside = is_within(label, mention.line)
    if DATE in label.fields or (TIME in label.fields and is_inside):
        if (
            label.parent
            and words.other_date.search(label.parent.label.folded)
            and is_within(label.parent, mention.line)
        ):
            return UNRELATED
        if words.sure_label.search(text):
            return SURE
        return OTHER if words.other_date.search(text) else LABELLED
    if heading_of(label.label.line) and words.other_date.search(text):
        return OTHER
    if not is_inside or label.fields & {NAME, SUBJECT, VENUE} or words.neutral_label.search(text):
        return None
    return OTHER if END in label.fields or words.other_date.search(text) else UNRELATED


def _line_above(sheet: Sheet, mention: Mention) -> str:
    """The line above, if it may be a label that the label reader does not know, such as 【一次先行】."""
    above = sheet.lines[mention.line.index - 1] if mention.line.index else None
    if not above or len(above.text) > _MAX_LEAD_IN or above.block.tag == "li" or href_of(above):
        return ""
    return above.folded if (above.block.parent or above.block).holds(mention.line) else ""
