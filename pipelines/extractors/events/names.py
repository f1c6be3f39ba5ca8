"""Each event's name: its labelled value, or else the best text around its date."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pipelines.extractors.events.draft import Choice, Draft
from pipelines.extractors.events.name_candidates import NameFinder
from pipelines.extractors.events.sheet import NAME, scorer_for
from pipelines.extractors.events.wording import MAX_LENGTH, is_name, trim_name
from pipelines.paths.candidates import Surroundings
from pipelines.text import fold

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.lines import Span
    from pipelines.paths.anchors import Anchors

_LINES_UNDER_DATE = 4
_LINES_TO_LABEL = 25


def choose_names(sheet: Sheet, billing: Span | None, anchors: Anchors, templates: list[list[Draft]]) -> None:
    finder = NameFinder(sheet, billing, Surroundings(anchors, scorer_for("name").hints, MAX_LENGTH))
    for drafts in templates:
        for draft in drafts:
            draft.name = _labelled_name(sheet, draft)
        unnamed = [draft for draft in drafts if not draft.name]
        for draft, name in zip(unnamed, finder.choose(unnamed, len(drafts) == 1), strict=True):
            draft.name = name
        # A schedule gives one name above all its dates, too far from most of them to win there.
        bare = [
            draft
            for draft in unnamed
            if not draft.name or draft.name.has("constant", "billed") or _is_under_subtitle(sheet, draft)
        ]
        if len(drafts) > 1 and 2 * len(bare) > len(drafts) and (name := finder.choose(bare[:1], True)[0]):
            for draft in bare:
                draft.name = name


def _labelled_name(sheet: Sheet, draft: Draft) -> Choice | None:
    """A bare "title" or "name" below the date may be that of one talk, or of the organiser."""
    value = draft.group.get(NAME) if draft.group else None
    if not value or value is draft.mention.label or abs(value.first - draft.span.line.index) > _LINES_TO_LABEL:
        return None
    is_below = value.form != "column" and value.first > draft.span.line.index + _LINES_UNDER_DATE
    if is_below and not sheet.words.sure_name_label.search(value.label.folded):
        return None
    spans = [span for span in sheet.labels.lead(value) if not span.line.is_image]
    more = [span for span in spans[1:2] if span.line.block is spans[0].line.block and is_name(sheet, span.text)]
    name = trim_name(sheet, " ".join(span.text for span in (*spans[:1], *more))[:MAX_LENGTH])
    return Choice(name, spans[0]) if name and not sheet.words.generic.fullmatch(fold(name)) else None


def _is_under_subtitle(sheet: Sheet, draft: Draft) -> bool:
    """Whether its date is headed as one part of an event, such as DAY 2."""
    index = draft.span.line.index
    above = sheet.lines[index - 1]
    return bool(index and sheet.words.subtitle.fullmatch(above.folded)) and not (
        draft.name and draft.name.has("event_word", "hint_title", "announced")
    )
