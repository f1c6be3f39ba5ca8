"""Each event's venue: its labelled value, a text near its date that reads as one, or one given once for many."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from statistics import fmean
from typing import TYPE_CHECKING

from pipelines.extractors.events.draft import Choice, Draft
from pipelines.extractors.events.sheet import ADDRESS, DATE, VENUE, scorer_for
from pipelines.extractors.events.split_dates import is_date_piece
from pipelines.extractors.events.wording import MAX_LENGTH, aside_of, trim_venue
from pipelines.paths.candidates import Candidate, Features, Surroundings

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Line, Span
    from pipelines.paths.anchors import Anchors

_LINES_BEFORE = 2
_LINES_AFTER = 4
_LINES_OF_ADDRESS = 4
_LINES_OF_PREFACE = 8
_MAX_LINES_TO_LABEL = 40


def choose_venues(sheet: Sheet, anchors: Anchors, templates: list[list[Draft]]) -> None:
    drafts = sorted((draft for template in templates for draft in template), key=lambda draft: draft.span.line.index)
    values, unclaimed = _assign_labels(sheet, anchors, drafts)
    for draft, value in values.items():
        _take_value(sheet, draft, value)
    scorer = scorer_for("venue")
    finder = _VenueFinder(sheet, Surroundings(anchors, scorer.hints))
    for template in templates:
        lacking = [draft for draft in template if draft not in values and draft.name]
        lists = [finder.candidates(draft) for draft in lacking]
        if not lists:
            continue
        _share_looks(lists)
        scorer.rank(lists)
        for draft, candidates in zip(lacking, lists, strict=True):
            if candidates and (best := candidates[0]).score >= 0 and (span := trim_venue(sheet, best.span)):
                _take(sheet, draft, Choice(span.text, span, best), _lines_after(sheet, anchors, span.line))
        _give_once_for_all(sheet, template, [draft for draft in lacking if not draft.venue], unclaimed)


def _assign_labels(sheet: Sheet, anchors: Anchors, drafts: list[Draft]) -> tuple[dict[Draft, Labelled], list[Labelled]]:
    """A labelled venue goes to the dates of its group, else to the date in whose entry or after which it stands."""
    values = {draft: value for draft in drafts if draft.group and (value := draft.group.get(VENUE))}
    claimed = {value for group in sheet.labels.groups("event") if group.get(DATE) for value in group.values}
    kept_groups = {value for draft in drafts if draft.group for value in draft.group.values}
    has_list = any(draft.mention.label and not draft.group for draft in drafts)
    free = [v for v in sheet.labels.of(VENUE) if v not in kept_groups and (has_list or v not in claimed or len(drafts) == 1)]
    starts = [value.first for value in free]
    for draft, following in zip(drafts, [*drafts[1:], None], strict=False):
        index, entry = draft.span.line.index, anchors.entry(draft.span)
        stop = min(following.span.line.index if following else len(sheet.lines), index + _MAX_LINES_TO_LABEL)
        if following and following.name and index < following.name.span.line.index:
            stop = min(stop, following.name.span.line.index)
        first, stop = (entry.first, entry.stop) if entry and entry.stop - entry.first > 2 else (index, stop)
        position = bisect_left(starts, index)
        if position == len(free) or starts[position] >= stop:
            position = position - 1 if position and starts[position - 1] >= first else len(free)
        if draft not in values and position < len(free):
            values[draft] = free[position]
    taken = set(values.values())
    return values, [value for value in sheet.labels.of(VENUE) if value not in taken]


def _take_value(sheet: Sheet, draft: Draft, value: Labelled) -> None:
    spans = [span for span in sheet.labels.lead(value) or value.spans[:1] if not span.line.is_image]
    for position, span in enumerate(spans[:_LINES_OF_ADDRESS]):
        if span.line is draft.span.line and span.start <= draft.span.start < span.end:
            span = span.line.span(draft.span.end, span.end)  # under a compound label, such as date and place
        if sheet.words.directions.match(span.folded) or (DATE in value.fields and not sheet.words.venue_word.search(span.folded)):
            continue
        if venue := trim_venue(sheet, span):
            stated = draft.group.get(ADDRESS) if draft.group else None
            rest = [*(stated.spans if stated else ()), *value.spans[position + 1 :]]
            _take(sheet, draft, Choice(venue.text, venue), rest[:_LINES_OF_ADDRESS])
        return


def _take(sheet: Sheet, draft: Draft, venue: Choice, below: list[Span]) -> None:
    """Set the venue, and with it the address or the area that follows it."""
    reader, span = sheet.locale.addresses, venue.span
    rest = [span.line.span(span.end, min(len(span.line.text), span.end + MAX_LENGTH)), *below]
    telling = [
        other.text
        for other in rest
        if reader.find_addresses(other.folded) or (not sheet.words.directions.search(other.folded) and reader.find_areas(other.folded))
    ]
    draft.venue, draft.where = venue, " ".join([venue.text, *telling])
    if len(telling) == 1 and len(below) > 1 and reader.continues(below[0].folded, below[1].folded):
        draft.where = " ".join([venue.text, below[0].text, below[1].text])


def _lines_after(sheet: Sheet, anchors: Anchors, line: Line) -> list[Span]:
    """The next lines, as long as they are short and of the same entry."""
    spans = []
    for other in sheet.lines[line.index + 1 : line.index + _LINES_OF_ADDRESS]:
        if anchors.count(other.index, other.index + 1) or len(other.text) > MAX_LENGTH // 2:
            break
        spans.append(other.span())
    return spans


def _give_once_for_all(sheet: Sheet, template: list[Draft], lacking: list[Draft], unclaimed: list[Labelled]) -> None:
    """A schedule names its venue once, under a label or in a sentence, above or below its dates."""
    if not lacking or 2 * len(lacking) < len(template):
        return
    first, last = template[0].span.line.index, template[-1].span.line.index
    position = bisect_left(unclaimed, first - _LINES_OF_PREFACE, key=lambda value: value.first)
    value = unclaimed[position] if position < len(unclaimed) else None
    if value and value.first <= last + _LINES_OF_PREFACE and value.form != "column" and len(template) > 1:
        for draft in lacking:
            _take_value(sheet, draft, value)
        return
    for line in reversed(sheet.lines[max(first - _LINES_OF_PREFACE // 2, 0) : first]):
        found = sheet.words.will_meet.search(line.folded) and sheet.words.venue_in_prose.search(line.folded)
        if found and (span := trim_venue(sheet, line.span(*found.span("venue")))):
            for draft in lacking:
                _take(sheet, draft, Choice(span.text, span), [])
            return


def _share_looks(lists: list[list[Candidate]]) -> None:
    """A text is likelier a venue where the same spot of the other entries reads as one."""
    spots: dict[object, list[Candidate]] = defaultdict(list)
    for candidates in lists:
        for candidate in candidates:
            spots[candidate.routes[-1], candidate.part].append(candidate)
    for peers in spots.values():
        if len(peers) > 2:
            share = fmean(bool(peer.features.keys() & {"venue_word", "area"}) for peer in peers)
            for peer in peers:
                peer.features["likes_are_venues"] = share


class _VenueFinder:
    def __init__(self, sheet: Sheet, surroundings: Surroundings) -> None:
        self._sheet = sheet
        self._near = surroundings
        self._described: dict[Span, Features] = {}

    def candidates(self, draft: Draft) -> list[Candidate]:
        assert draft.name
        sheet, anchor, name = self._sheet, draft.span, draft.name.span
        last = max(draft.mention.stop - 1, name.line.index)
        around = sheet.lines[max(anchor.line.index - _LINES_BEFORE, 0) : last + _LINES_AFTER + 1]
        lines = [line for line in around if not (line.is_image or sheet.labels.is_label(line) or is_date_piece(sheet, line))]
        found = self._near.on_lines(anchor, lines)
        for line in lines:
            if marked := self._marked(line, draft):
                found += self._near.at(anchor, line, marked)
        for candidate in found:
            span, features = candidate.span, candidate.features
            features |= self._describe(span)
            if candidate.part in ("sign", "aside", "prose"):
                features[candidate.part] = 1
            if span.line is name.line and span.start < name.end and name.start < span.end:
                features["in_name" if candidate.part in ("sign", "aside") else "is_name"] = 1
            value = sheet.labels.at(span.line, span.start)
            if value and value is not draft.mention.label and not value.first < anchor.line.index < value.stop:
                features["other_value"] = 1
        return found

    def _marked(self, line: Line, draft: Draft) -> dict[Span, str]:
        """The stretches of a line that its punctuation or its grammar sets off."""
        words, marked = self._sheet.words, {}
        is_own = line is draft.span.line
        if is_own and "prose" in draft.mention.features:
            start, end = self._sheet.sentence_around(draft.span)
            for found in words.venue_in_prose.finditer(line.folded, start, end):
                if not found.start("venue") < draft.span.end > draft.span.start < found.end("venue"):
                    marked[line.span(*found.span("venue"))] = "prose"
        elif len(line.text) <= MAX_LENGTH:
            start = draft.span.end if is_own else 0
            if aside := aside_of(line.span(start)):
                marked[aside] = "aside"
            if found := words.venue_sign.search(line.folded, start):
                marked[line.span(*found.span("venue"))] = "sign"
        return marked

    def _describe(self, span: Span) -> Features:
        if span not in self._described:
            words, text, reader = self._sheet.words, span.folded, self._sheet.locale.addresses
            addresses = reader.find_addresses(text) if any(map(str.isdecimal, text)) else []
            flags = {
                "bias": True,
                "venue_word": words.venue_word.search(text),
                "event_word": words.event_word.search(text),
                "generic": words.generic.fullmatch(text) and not words.venue_word.search(text),
                "sentence": words.sentence.search(text),
                "detail": not addresses and words.detail.search(text),
                "address": addresses,
                "area": not addresses and reader.find_areas(text),
                "address_below": not addresses and self._has_address_below(span.line),
                "long": len(text) > MAX_LENGTH // 3,
            }
            self._described[span] = {feature: 1 for feature, flag in flags.items() if flag}
        return self._described[span]

    def _has_address_below(self, line: Line) -> bool:
        below = " ".join(span.folded for span in _lines_after(self._sheet, self._near.anchors, line))
        return any(map(str.isdecimal, below)) and bool(self._sheet.locale.addresses.find_addresses(below))
