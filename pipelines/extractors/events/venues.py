"""Each event's venue: its labelled value, a text near its date that reads as one, or one given once for many."""

from __future__ import annotations

from bisect import bisect_left
from itertools import pairwise
from typing import TYPE_CHECKING

from pipelines.extractors.events.draft import Choice, Draft
from pipelines.extractors.events.looks import share_looks
from pipelines.extractors.events.prose import venue_in_preface
from pipelines.extractors.events.sheet import ADDRESS, DATE, scorer_for
from pipelines.extractors.events.shifts import FlatListRanker
from pipelines.extractors.events.venue_candidates import LINES_OF_ADDRESS, VenueFinder
from pipelines.extractors.events.venue_labels import assign_venues
from pipelines.extractors.events.wording import MAX_LENGTH, is_room, trim_venue
from pipelines.paths.candidates import Surroundings

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Span
    from pipelines.paths.anchors import Anchors

_LINES_OF_PREFACE = 10
_LINES_OF_POSTSCRIPT = 4
_MAX_AREA_LINE = 40
_MOST_DAYS = 2  # of an event whose venue may stand well away from its dates
_RUNNERS_UP = 2


def choose_venues(sheet: Sheet, anchors: Anchors, templates: list[list[Draft]]) -> None:
    drafts = sorted((draft for template in templates for draft in template), key=lambda draft: draft.span.line.index)
    is_one_event = len({draft.name and draft.name.span for draft in drafts}) == 1
    values, spare = assign_venues(sheet, anchors, drafts)
    for draft, value in values.items():
        _take_value(sheet, draft, value)
    scorer = scorer_for("venue")
    finder, ranker = VenueFinder(sheet, Surroundings(anchors, scorer.hints)), FlatListRanker(scorer)
    for template in templates:
        lacking = [draft for draft in template if draft not in values]
        if not (lists := [finder.candidates(draft, is_one_event and len(drafts) <= _MOST_DAYS) for draft in lacking]):
            continue
        share_looks(lists)
        ranker.rank(lists)
        for draft, (best, *losers) in ((draft, found) for draft, found in zip(lacking, lists, strict=True) if found):
            if best.score >= 0 and (span := trim_venue(sheet, best.span)):
                _take(sheet, draft, Choice(span.text, span, best, tuple(losers[:_RUNNERS_UP])), finder.below(span.line))
        lacking = [draft for draft in lacking if not draft.venue]
        if 2 * len(lacking) > len(template):
            _give_once_for_all(sheet, finder, lacking, spare if len(template) > 1 else [])
    if is_one_event and not any(draft.venue for draft in drafts) and (span := finder.under_its_heading()):
        for draft in drafts:
            _take(sheet, draft, Choice(span.text, span), finder.below(span.line))
    _carry_dittos(sheet, drafts)


def _carry_dittos(sheet: Sheet, drafts: list[Draft]) -> None:
    for above, draft in pairwise(drafts):
        row = sheet.lines[draft.mention.stop : draft.mention.stop + LINES_OF_ADDRESS - 1]
        if not draft.venue and any(sheet.words.ditto.fullmatch(line.folded) for line in row):
            draft.venue, draft.where, draft.address = above.venue, above.where, above.address


def _take_value(sheet: Sheet, draft: Draft, value: Labelled) -> None:
    """The venue is the value's first line that is not a picture, a subheading, directions or the date."""
    words, date = sheet.words, draft.span
    spans = sheet.labels.lead(value) or value.spans[:1]
    for position, span in enumerate(spans[:LINES_OF_ADDRESS]):
        if span.line is date.line and span.start <= date.start < span.end:
            span = span.line.span(date.end, span.end)
        is_subheading = span is not spans[-1] and (
            words.venue_heading.fullmatch(span.folded) or _is_address_over_name(sheet, span, spans[position + 1])
        )
        is_date = DATE in value.fields and not words.beside_date.sub("", span.folded)
        if span.line.is_image or is_subheading or is_date or words.directions.match(span.folded):
            continue
        said = venue_in_preface(sheet, span.line) if words.sentence.search(span.folded) else None
        if venue := said or trim_venue(sheet, span):
            below = [*value.spans[position + 1 : position + LINES_OF_ADDRESS], *value.spans[:position]]
            stated = draft.group.get(ADDRESS) if draft.group else None
            if stated and 0 < stated.first - value.first <= _LINES_OF_PREFACE:
                below += stated.spans[:LINES_OF_ADDRESS]
            _take(sheet, draft, Choice(venue.text, venue), below)
        return


def _is_address_over_name(sheet: Sheet, span: Span, following: Span) -> bool:
    venue = trim_venue(sheet, span)
    address = sheet.address_in(venue) if venue else None
    is_only_address = (
        address and venue and address.span.start <= venue.start and not sheet.words.venue_word.search(venue.folded)
    )
    return bool(
        is_only_address and sheet.words.venue_word.search(following.folded) and not is_room(sheet, following.folded)
    )


def _take(sheet: Sheet, draft: Draft, venue: Choice, below: list[Span]) -> None:
    """Set the venue, with the address or else the area that follows it."""
    line, _, end = venue.span
    rest = [line.span(end, min(len(line.text), end + MAX_LENGTH)), *below]
    draft.venue, draft.where = venue, venue.text
    draft.address = next(filter(None, map(sheet.address_in, [venue.span, *rest])), None)
    for span in () if draft.address else rest:
        is_plain = len(span.text) <= _MAX_AREA_LINE and not sheet.words.directions.search(span.folded)
        if is_plain and sheet.locale.addresses.find_areas(span.folded):
            draft.where = f"{venue.text} {span.text}"
            break


def _give_once_for_all(sheet: Sheet, finder: VenueFinder, drafts: list[Draft], spare: list[Labelled]) -> None:
    """A schedule names its venue once, above or below its dates: under a label, in a sentence, or bare."""
    first, last = drafts[0].span.line.index, drafts[-1].span.line.index
    position = bisect_left(spare, first - _LINES_OF_PREFACE, key=lambda value: value.first)
    value = spare[position] if position < len(spare) else None
    if value and value.form != "column" and (value.first < first or 0 < value.first - last <= _LINES_OF_PREFACE):
        for draft in drafts:
            _take_value(sheet, draft, value)
        return
    above = sheet.lines[max(first - _LINES_OF_PREFACE, 0) : first]
    under = sheet.lines[last + 1 : last + 1 + _LINES_OF_POSTSCRIPT]
    span = next(filter(None, (venue_in_preface(sheet, line) for line in (*reversed(above), *under))), None)
    if not span and len(drafts) > 1 and len({draft.name and draft.name.span for draft in drafts}) == 1:
        span = next(filter(None, map(finder.with_an_address, above)), None)
    if span:
        for draft in drafts:
            _take(sheet, draft, Choice(span.text, span), finder.below(span.line))
