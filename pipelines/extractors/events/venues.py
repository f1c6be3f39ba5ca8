"""Each event's venue: its labelled value, a text near its date that reads as one, or one given once for many."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING

from pipelines.extractors.events.draft import Choice, Draft
from pipelines.extractors.events.looks import share_looks
from pipelines.extractors.events.sheet import ADDRESS, DATE, flagged, is_within, scorer_for
from pipelines.extractors.events.split_dates import is_date_piece
from pipelines.extractors.events.venue_labels import assign_venues
from pipelines.extractors.events.wording import MAX_LENGTH, aside_of, trim_venue
from pipelines.paths.candidates import Candidate, Features, Surroundings
from pipelines.paths.layout import heading_of

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Line, Span
    from pipelines.paths.anchors import Anchors

_LINES_BEFORE = 2
_LINES_AFTER = 4
_LINES_OF_ADDRESS = 4
_LINES_OF_PREFACE = 8
_MAX_GAP = 4


def choose_venues(sheet: Sheet, anchors: Anchors, templates: list[list[Draft]]) -> None:
    drafts = sorted((draft for template in templates for draft in template), key=lambda draft: draft.span.line.index)
    values, spare = assign_venues(sheet, anchors, drafts)
    for draft, value in values.items():
        _take_value(sheet, draft, value)
    scorer = scorer_for("venue")
    finder = _VenueFinder(sheet, Surroundings(anchors, scorer.hints))
    for template in templates:
        lacking = [draft for draft in template if draft not in values]
        if not (lists := [finder.candidates(draft) for draft in lacking]):
            continue
        share_looks(lists)
        scorer.rank(lists)
        for draft, candidates in zip(lacking, lists, strict=True):
            if candidates and (best := candidates[0]).score >= 0 and (span := trim_venue(sheet, best.span)):
                _take(sheet, draft, Choice(span.text, span, best), finder.below(span.line))
        lacking = [draft for draft in lacking if not draft.venue]
        if 2 * len(lacking) > len(template):
            _give_once_for_all(sheet, finder, lacking, spare if len(template) > 1 else [])


def _take_value(sheet: Sheet, draft: Draft, value: Labelled) -> None:
    """The venue is the value's first line that is not a picture, a subheading, directions or the date."""
    words, date = sheet.words, draft.span
    spans = sheet.labels.lead(value) or value.spans[:1]
    for position, span in enumerate(spans[:_LINES_OF_ADDRESS]):
        if span.line is date.line and span.start <= date.start < span.end:
            span = span.line.span(date.end, span.end)
        is_subheading = span is not spans[-1] and words.venue_heading.fullmatch(span.folded)
        is_date = DATE in value.fields and not words.beside_date.sub("", span.folded)
        if span.line.is_image or is_subheading or is_date or words.directions.match(span.folded):
            continue
        said = _said_in(sheet, span.line) if words.sentence.search(span.folded) else None
        if venue := said or trim_venue(sheet, span):
            stated = draft.group.get(ADDRESS) if draft.group else None
            below = value.spans[position + 1 : position + _LINES_OF_ADDRESS]
            if stated and 0 < stated.first - value.first <= _LINES_OF_PREFACE:
                below += stated.spans[:_LINES_OF_ADDRESS]
            _take(sheet, draft, Choice(venue.text, venue), below)
        return


def _take(sheet: Sheet, draft: Draft, venue: Choice, below: list[Span]) -> None:
    """Set the venue, with the address or else the area that follows it."""
    line, end = venue.span.line, venue.span.end
    rest = [line.span(end, min(len(line.text), end + MAX_LENGTH)), *below]
    draft.venue = venue
    draft.address = next(filter(None, map(sheet.address_in, [venue.span, *rest])), None)
    plain = (span for span in rest if not (draft.address or sheet.words.directions.search(span.folded)))
    areas = [
        span.text
        for span in plain
        if len(span.text) < MAX_LENGTH // 4 and sheet.locale.addresses.find_areas(span.folded)
    ]
    draft.where = " ".join([venue.text, *areas[:1]])


def _give_once_for_all(sheet: Sheet, finder: _VenueFinder, drafts: list[Draft], spare: list[Labelled]) -> None:
    """A schedule names its venue once, above or below its dates: under a label, in a sentence, or bare."""
    first, last = drafts[0].span.line.index, drafts[-1].span.line.index
    position = bisect_left(spare, first - _LINES_OF_PREFACE, key=lambda value: value.first)
    value = spare[position] if position < len(spare) else None
    if value and value.form != "column" and (value.first < first or 0 < value.first - last <= _LINES_OF_PREFACE):
        for draft in drafts:
            _take_value(sheet, draft, value)
        return
    above = sheet.lines[max(first - _LINES_OF_PREFACE, 0) : first]
    lines = [*reversed(above), *sheet.lines[last + 1 : last + 1 + _LINES_AFTER]]
    span = next(filter(None, (_said_in(sheet, line) for line in lines)), None)
    if not span and len(drafts) > 1 and len({draft.name for draft in drafts}) == 1:
        span = next(filter(None, map(finder.over_an_address, above)), None)
    for draft in drafts if span else ():
        assert span
        _take(
            sheet, draft, Choice(span.text, span), [] if sheet.address_in(span.line.span()) else finder.below(span.line)
        )


def _said_in(sheet: Sheet, line: Line) -> Span | None:
    """The first place at which a sentence says that something is held."""
    words, text = sheet.words, line.folded[: 4 * MAX_LENGTH]
    for found in words.venue_in_prose.finditer(text) if words.will_meet.search(text) else ():
        span = trim_venue(sheet, line.span(*found.span("venue")))
        if span and (words.venue_word.search(span.folded) or words.online.fullmatch(span.folded)):
            return span
        if span and sheet.address_in(line.span(span.start, span.end + _MAX_GAP)):
            return span
    return None


class _VenueFinder:
    def __init__(self, sheet: Sheet, surroundings: Surroundings) -> None:
        self._sheet = sheet
        self._near = surroundings
        self._described: dict[Span, Features] = {}

    def candidates(self, draft: Draft) -> list[Candidate]:
        assert draft.name
        sheet, anchor, name = self._sheet, draft.span, draft.name.span
        index = anchor.line.index
        last = max(draft.mention.stop - 1, min(name.line.index, index + _LINES_AFTER))
        lines = [
            line
            for line in sheet.lines[max(index - _LINES_BEFORE, 0) : last + _LINES_AFTER + 1]
            if not (line.is_image or sheet.labels.is_label(line) or is_date_piece(sheet, line))
        ]
        found = self._near.on_lines(anchor, lines)
        for line in lines:
            if marked := self._marked(line, draft):
                found += self._near.at(anchor, line, marked)
        for candidate in found:
            span, part = candidate.span, candidate.part
            value = sheet.labels.at(span.line, span.end - 1)
            overlaps = span.line is name.line and span.start < name.end and name.start < span.end
            is_marked = part in ("sign", "aside", "prose", "piece")
            candidate.features |= self._describe(span) | flagged(
                **{part: is_marked},
                in_name=overlaps and is_marked,
                is_name=overlaps and not is_marked,
                other_value=value
                and value is not draft.mention.label
                and is_within(value, span.line)
                and not value.first < index < value.stop
                and ADDRESS not in value.fields,
            )
        return found

    def below(self, line: Line) -> list[Span]:
        """The next lines, as long as they are short and of the same entry."""
        spans = []
        for other in self._sheet.lines[line.index + 1 : line.index + _LINES_OF_ADDRESS]:
            is_apart = (
                heading_of(other) or other.block.depth < line.block.depth - 1 or self._sheet.labels.is_label(other)
            )
            if is_apart or self._near.anchors.count(other.index, other.index + 1) or len(other.text) > MAX_LENGTH // 2:
                break
            spans.append(other.span())
        return spans

    def over_an_address(self, line: Line) -> Span | None:
        """The venue on a line that reads as one and has an address on or under it."""
        features = self._describe(line.span()) if len(line.text) <= MAX_LENGTH else {}
        is_venue = "address" in features or features.keys() >= {"venue_word", "address_below"}
        return (
            trim_venue(self._sheet, line.span())
            if is_venue and features.keys().isdisjoint(("sentence", "event_word"))
            else None
        )

    def _marked(self, line: Line, draft: Draft) -> dict[Span, str]:
        """The stretches of a line that its punctuation or its grammar sets off."""
        words, anchor, marked = self._sheet.words, draft.span, {}
        if line is anchor.line and "prose" in draft.mention.features:
            start, end = self._sheet.sentence_around(anchor)
            after = words.after_date_in_prose.match(line.folded, anchor.end)
            for bounds in ((start, anchor.start), (after.end() if after else anchor.end, end)):
                for found in words.venue_in_prose.finditer(line.folded, *bounds):
                    marked[line.span(*found.span("venue"))] = "prose"
        elif len(line.text) <= MAX_LENGTH:
            start = anchor.end if line is anchor.line else 0
            if aside := aside_of(line.span(start)):
                marked[aside] = "aside"
            if sign := words.venue_sign.search(line.folded, start):
                marked[line.span(*sign.span("venue"))] = "sign"
            elif piece := words.venue_at_end.search(line.folded, start + 2):
                marked[line.span(*piece.span("venue"))] = "piece"
        return marked

    def _describe(self, span: Span) -> Features:
        if span not in self._described:
            sheet, words, text = self._sheet, self._sheet.words, span.folded
            address = sheet.address_in(span)
            is_place = words.venue_word.search(text) or words.online.fullmatch(text)
            self._described[span] = flagged(
                bias=1,
                venue_word=is_place,
                event_word=words.event_word.search(text),
                generic=not is_place and words.generic.fullmatch(text),
                sentence=words.sentence.search(text),
                detail=not address and words.detail.search(words.venue_lead.sub("", text, 1)),
                address=address,
                area=not address and sheet.locale.addresses.find_areas(text),
                address_below=not address and any(map(sheet.address_in, self.below(span.line))),
                long=len(text) > MAX_LENGTH // 3,
            )
        return self._described[span]
