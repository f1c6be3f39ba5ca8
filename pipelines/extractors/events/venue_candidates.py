"""The texts near a date that may be its venue, with their features."""

from __future__ import annotations

import re
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from pipelines.extractors.events.looks import has_pin
from pipelines.extractors.events.prose import venues_beside
from pipelines.extractors.events.sheet import ADDRESS, flagged, href_of, is_within
from pipelines.extractors.events.wording import MAX_AREA, MAX_LENGTH, aside_of, is_room, trim_venue
from pipelines.paths.layout import heading_of

if TYPE_CHECKING:
    from pipelines.extractors.events.draft import Draft
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.lines import Line, Span
    from pipelines.paths.candidates import Candidate, Features, Surroundings

LINES_OF_ADDRESS = 4

_REACH = (2, 4)  # lines before and after
_REACH_ALONE = (4, 10)
_MAX_PIECES = 6
_PIECE = re.compile(r"[^/|]{3,}")
_MARKED = ("sign", "aside", "prose", "piece")


class VenueFinder:
    def __init__(self, sheet: Sheet, surroundings: Surroundings) -> None:
        self._sheet = sheet
        self._near = surroundings
        self._described: dict[Span, Features] = {}

    def candidates(self, draft: Draft, is_alone: bool) -> list[Candidate]:
        assert draft.name
        sheet, anchor, name = self._sheet, draft.span, draft.name.span
        index, (before, after) = anchor.line.index, _REACH_ALONE if is_alone else _REACH
        last = max(draft.mention.stop - 1, min(name.line.index, index + after))
        entry = None if is_alone else self._near.anchors.entry(anchor)
        lines = [
            line
            for line in sheet.lines[max(index - before, 0) : last + after + 1]
            if not (entry and entry.stop - entry.first > 2 and not entry.holds(line))
            and not (line.is_image or sheet.labels.is_label(line) or line in sheet.date_pieces)
        ]
        found = self._near.on_lines(anchor, lines)
        for line in lines:
            if marked := self._marked(line, draft):
                found += self._near.at(anchor, line, marked)
        for candidate in found:
            candidate.features |= self._describe(candidate.span) | self._relation(candidate, draft, name)
        return found

    def below(self, line: Line) -> list[Span]:
        """The next lines, as long as they are short and of the same entry."""
        spans = []
        for other in self._sheet.lines[line.index + 1 : line.index + LINES_OF_ADDRESS]:
            is_apart = heading_of(other) or other.block.depth < line.block.depth - 1 or len(other.text) > MAX_LENGTH / 2
            if is_apart or self._sheet.labels.is_label(other) or self._near.anchors.count(other.index, other.index + 1):
                break
            spans.append(other.span())
        return spans

    def with_an_address(self, line: Line) -> Span | None:
        """The venue on a line that has an address, or that reads as a place and has one under it."""
        features = self._describe(line.span()).keys() if len(line.text) <= MAX_LENGTH else set()
        is_venue = "address" in features or features >= {"venue_word", "address_below"} or "opens_address" in features
        return trim_venue(self._sheet, line.span()) if is_venue and not features & {"sentence", "event_word"} else None

    def under_its_heading(self) -> Span | None:
        """The place that opens a section such as アクセス, if it reads as one or an address follows it."""
        for heading, line in pairwise(self._sheet.lines):
            if heading_of(heading) and self._sheet.words.venue_section.fullmatch(heading.folded):
                features = self._describe(line.span()) if len(line.text) <= MAX_LENGTH else {}
                is_place = "address_below" in features or "venue_word" in features
                if is_place and features.keys().isdisjoint(("sentence", "detail")):
                    return trim_venue(self._sheet, line.span())
        return None

    def _opens_address(self, span: Span) -> bool:
        """Whether it is the first of the lines that `<br>` sets above an address."""
        line = span.line
        under = [other for other in self.below(line) if other.line.block is line.block]
        above = self._sheet.lines[line.index - 1]
        is_first = above.block is not line.block or not self._sheet.words.beside_date.sub("", above.folded)
        return is_first and span == line.span() and any(map(self._sheet.address_in, under))

    def _relation(self, candidate: Candidate, draft: Draft, name: Span) -> Features:
        span, is_marked = candidate.span, candidate.part in _MARKED
        value = self._sheet.labels.at(span.line, span.end - 1)
        is_apart = value and value is not draft.mention.label and not value.first < draft.span.line.index < value.stop
        overlaps = span.line is name.line and span.start < name.end and name.start < span.end
        return flagged(
            sign=candidate.part == "sign",
            prose=candidate.part == "prose",
            rest_of_prose="prose" in draft.mention.features and span.line is draft.span.line and not is_marked,
            under_date=not (is_marked or "event_word" in self._describe(span))
            and self._is_under_date(span, draft, name),
            in_name=overlaps and is_marked,
            is_name=overlaps and (not is_marked or span.text.strip() == name.text.strip()),
            other_value=value and is_apart and is_within(value, span.line) and ADDRESS not in value.fields,
        )

    def _is_under_date(self, span: Span, draft: Draft, name: Span) -> bool:
        """Bills say what, when, where. This is the first line after the date and its time, if it is a bare noun."""
        words, line, stop = self._sheet.words, span.line, draft.mention.stop
        if not 0 <= line.index - stop <= 1 or span != line.span():
            return False
        if name.line.index > draft.span.line.index or (draft.name and draft.name.has("title", "constant")):
            return False
        is_next = not any(words.beside_date.sub("", other.folded) for other in self._sheet.lines[stop : line.index])
        is_title = heading_of(line) and line.block.tag != draft.span.line.block.tag
        is_town = len(line.text) <= MAX_AREA and self._sheet.locale.addresses.find_areas(line.folded)
        return is_next and not (is_title or is_town or href_of(line) or words.no_place.search(line.folded))

    def _marked(self, line: Line, draft: Draft) -> dict[Span, str]:
        """The stretches of a line that its punctuation or its grammar sets off."""
        words, anchor, marked = self._sheet.words, draft.span, {}
        if line is anchor.line and "prose" in draft.mention.features:
            return dict.fromkeys(venues_beside(self._sheet, anchor), "prose")
        if len(line.text) > MAX_LENGTH:
            return {}
        start = anchor.end if line is anchor.line else 0
        has_name = draft.name and draft.name.span.line is line
        if has_name and (aside := aside_of(line.span(start))):
            marked[aside] = "aside"
        if sign := words.venue_sign.search(line.folded, start):
            marked[line.span(*sign.span("venue"))] = "sign"
        elif has_name and (piece := words.venue_at_end.search(line.folded, start + 2)):
            marked[line.span(*piece.span("venue"))] = "piece"
        elif line is anchor.line:
            pieces = _PIECE.finditer(line.folded, start)
            marked |= {line.span(*piece.span()): "piece" for piece in islice(pieces, _MAX_PIECES)}
        return marked

    def _describe(self, span: Span) -> Features:
        if span not in self._described:
            self._described[span] = self._features(span) | {"bias": 1}
        return self._described[span]

    def _features(self, span: Span) -> Features:
        """Those of what would be left of it as a venue."""
        sheet, words = self._sheet, self._sheet.words
        if not (venue := trim_venue(sheet, span)):
            return {"generic": 1}
        text, address = venue.folded, sheet.address_in(span)
        event_end = max((found.end() for found in words.event_word.finditer(text)), default=0)
        is_place = words.venue_word.search(text) or words.online.fullmatch(text)
        return flagged(
            venue_word=is_place,
            event_word=event_end and not words.venue_word.search(text, event_end),
            generic=words.venue_heading.fullmatch(text) or (not is_place and words.generic.fullmatch(text)),
            sentence=words.sentence.search(text) or words.full_stop.match(span.line.folded, venue.end, span.end),
            announced=words.announces.search(text),
            detail=not address and (words.detail.search(text) or words.directions.search(text)),
            pin=not span.start and has_pin(span.line),
            opens_line=not span.start,
            address=address,
            area=not address and sheet.locale.addresses.find_areas(span.folded),
            address_below=not (address or is_room(sheet, text)) and any(map(sheet.address_in, self.below(span.line))),
            opens_address=not address and self._opens_address(span),
            long=len(text) > MAX_LENGTH / 3,
        )
