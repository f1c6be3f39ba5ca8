"""The texts around a date that may be its event's name, with their features."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pipelines.extractors.events.draft import Choice, Draft
from pipelines.extractors.events.looks import count_from_anchor, look_of, share_looks, site_names, without_neighbours
from pipelines.extractors.events.prose import names_beside, names_in_preface
from pipelines.extractors.events.roles import SURE, is_labelled
from pipelines.extractors.events.sheet import NAME, SUBJECT, VENUE, flagged, is_within, scorer_for
from pipelines.extractors.events.shifts import FlatListRanker
from pipelines.extractors.events.wording import MAX_LENGTH, describe_name, is_unclosed, trim_name
from pipelines.paths.candidates import Candidate, Features, Surroundings
from pipelines.paths.layout import heading_of
from pipelines.text import fold, key

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Line, Span

_LINES_BEFORE = 5
_LINES_BEFORE_ALONE = 14  # a page about one event says more between its name and its date
_LINES_AFTER = 4
_LINES_TO_LABEL = 25
_MAX_TITLE_LINES = 3
_NO_TITLE = ("generic", "vague", "sentence", "detail", "subtitle", "venue_word", "area", "short")
_RUNNERS_UP = 2
_LEAST_IF_SURE = -2.0  # a date that is surely an event's is worth a doubtful name


def _has_address(sheet: Sheet, name: str, features: Features) -> bool:
    may_have = features.keys().isdisjoint(("event_word", "generic", "sentence")) and any(map(str.isdecimal, name))
    return may_have and bool(sheet.locale.addresses.find_addresses(fold(name)))


class NameFinder:
    def __init__(self, sheet: Sheet, billing: Span | None, surroundings: Surroundings) -> None:
        self._sheet = sheet
        self._billing = billing
        self._near = surroundings
        self._ranker = FlatListRanker(scorer_for("name"))
        self._read: dict[Span, tuple[str, Features]] = {}
        self._usable: dict[Line, bool] = {}
        self._site_names = site_names(sheet)
        self._first_in_title = next((key(piece.text) for piece in sheet.title_pieces[:-1]), None)
        self._top_headings = [line for line in sheet.lines if line.block.tag == "h1"][:2]

    def choose(self, drafts: list[Draft], is_alone: bool) -> list[Choice | None]:
        lists = [self._candidates(draft, is_alone) for draft in drafts]
        if lists:
            count_from_anchor(self._sheet, lists)
            share_looks(lists)
            lists = without_neighbours(lists, self._ranker.rank(lists))
        return [
            self._best(found)
            if found and found[0].score >= (_LEAST_IF_SURE if SURE in draft.mention.features else 0)
            else None
            for draft, found in zip(drafts, lists, strict=True)
        ]

    def _best(self, ranked: list[Candidate]) -> Choice:
        best = ranked[0]
        return Choice(self._name_in(best.span)[0], best.span, best, tuple(ranked[1 : 1 + _RUNNERS_UP]))

    def _candidates(self, draft: Draft, is_alone: bool) -> list[Candidate]:
        sheet, anchor, mention = self._sheet, draft.span, draft.mention
        before = _LINES_BEFORE_ALONE if is_alone else _LINES_BEFORE
        after = mention.stop - anchor.line.index + _LINES_AFTER - 1
        lines = self._near.lines_around(anchor, before, after, title=True) + (self._top_headings if is_alone else [])
        lines += self._headings_below(anchor)
        top = self._top_of_labels(draft)
        if top:
            lines += sheet.lines[max(top - 2, 0) : top]
        lines = [line for line in dict.fromkeys(lines) if self._is_usable(line)]
        found = self._near.on_lines(anchor, lines)
        if "prose" in mention.features and (spans := names_beside(sheet, anchor)):
            found += self._near.at(anchor, anchor.line, dict.fromkeys(spans, "prose"))
        for line in lines if is_alone else ():
            if 0 <= line.index < anchor.line.index and (spans := names_in_preface(sheet, line)):
                found += self._near.at(anchor, line, dict.fromkeys(spans, "preface"))
        found = [candidate for candidate in found if self._name_in(candidate.span)[0]]
        headings = sheet.layout.headings_over(anchor.line)
        is_billed = is_alone and anchor == self._near.anchors.spans[0]
        for candidate in found:
            candidate.features |= self._name_in(candidate.span)[1] | self._relation(
                candidate, draft, headings, top, is_billed
            )
        return found

    def _headings_below(self, anchor: Span) -> list[Line]:
        """In a card that starts with its date, badges and times may stand before the title."""
        entry, start = self._near.anchors.entry(anchor), anchor.line.index + 1
        lines = self._sheet.lines[start : min(entry.stop, start + _LINES_BEFORE_ALONE)] if entry else []
        return [line for line in lines if heading_of(line) or "hint_title" in self._near.look(line.span())][:2]

    def _top_of_labels(self, draft: Draft) -> int | None:
        """The first line of the run of labelled values that a date is in."""
        label = draft.mention.label
        if not label or label.form == "column" or not is_labelled(draft.mention):
            return None
        top, lines = label.first, self._sheet.lines
        while top and label.first - top < _LINES_TO_LABEL and (above := self._sheet.labels.at(lines[top - 1])):
            if (
                above.form != label.form
                or above.stop > label.first
                or above.label.line.block.tag != lines[top].block.tag
            ):
                break
            top = above.first
        return top

    def _relation(
        self, candidate: Candidate, draft: Draft, headings: list[Line], top: int | None, is_billed: bool
    ) -> Features:
        span, mention, general = candidate.span, draft.mention, candidate.features
        index = mention.line.index
        value = self._sheet.labels.at(span.line, span.start) if span.line.index >= 0 else None
        is_apart = value and value is not mention.label and not value.first < index < value.stop
        is_apart = is_apart and value and is_within(value, span.line) and not self._only_heads(value)
        return flagged(
            billed=is_billed and span == self._billing,
            is_title=is_billed and span.line.index >= 0 and key(span.text) == self._first_in_title,
            in_force=span.line in headings,
            over_labels=top and span.line.index == top - 1,
            in_prose=candidate.part == "prose",
            in_date_value=draft.group
            and not draft.group.is_entry
            and value is mention.label
            and span.line is mention.line,
            rest_of_prose="prose" in mention.features and span.line is mention.line and candidate.part != "prose",
            below_label=top is not None and span.line.index > index and "same_row" not in general,
            name_value=value and is_apart and NAME in value.fields and value.first <= index + _LINES_AFTER,
            subject_value=value
            and is_apart
            and SUBJECT in value.fields
            and value.spans[0].line is span.line
            and (value.form == "column" or len(value.spans) == 1),
            venue_value=value and VENUE in value.fields and is_within(value, span.line),
            other_value=value and is_apart and NAME not in value.fields and not heading_of(span.line),
        )

    def _only_heads(self, value: Labelled) -> bool:
        """Whether a label is just a section's heading, such as 概要, under which a name may well stand."""
        is_neutral = SUBJECT in value.fields or self._sheet.words.neutral_label.search(value.label.folded)
        return bool(is_neutral and heading_of(value.label.line))

    def _name_in(self, span: Span) -> tuple[str, Features]:
        """The name that a span gives, and what its words say of it."""
        if span not in self._read:
            sheet, text = self._sheet, self._whole_title(span)
            name = trim_name(sheet, text)
            features = describe_name(sheet, name, text) | look_of(sheet, self._near, span) if name else {}
            self._read[span] = (
                name,
                features
                | flagged(
                    bias=1,
                    blurb=self._is_blurb(span),
                    site_name=key(name) in self._site_names,
                    host=self._near.look(span).get("in_title") and sheet.words.host.search(fold(name)),
                    address=_has_address(sheet, name, features),
                ),
            )
        return self._read[span]

    def _is_blurb(self, span: Span) -> bool:
        """Whether it is a describing phrase right under a title. An `<h1>` or `<h2>` may only name the host."""
        sheet, line = self._sheet, span.line
        if line.index <= 0 or len(line.text) > MAX_LENGTH or not sheet.words.blurb.match(line.folded):
            return False
        above = sheet.lines[line.index - 1]
        outer, own, value = heading_of(above), heading_of(line), sheet.labels.at(above)
        if (own and not (outer and "h2" < outer.tag < own.tag)) or self._near.look(span).get("in_title"):
            return False
        is_beside = (line.block.parent or line.block).holds(above) and len(above.text) <= MAX_LENGTH
        if not (is_beside and self._is_usable(above)) or above.is_image or (value and not self._only_heads(value)):
            return False
        is_title = describe_name(sheet, above.text, above.text).keys().isdisjoint(_NO_TITLE)
        is_date = self._near.anchors.count(above.index, line.index)
        return is_title and not is_date and key(above.text) not in self._site_names

    def _whole_title(self, span: Span) -> str:
        """A title that `<br>` breaks is one name. A label further on the line ends it."""
        line, labels = span.line, self._sheet.labels
        if line.index < 0:
            return span.text
        for later in labels.between(line.index, line.index + 1) if labels.at(line) else ():
            if later.label.line is line and span.start <= later.label.start < span.end:
                return line.text[span.start : later.label.start]
        block, anchors = line.block, self._near.anchors
        is_title = heading_of(line) is block or "hint_title" in self._near.look(span)
        if is_title and span == line.span() and 1 < block.stop - block.first <= _MAX_TITLE_LINES:
            lines = self._sheet.lines[block.first : block.stop]
            if not anchors.count(block.first, block.stop) and all(other.block is block for other in lines):
                return " ".join(other.text for other in lines if not other.is_image)[:MAX_LENGTH]
        if is_unclosed(span.folded) and span.end == len(line.text) and line.index + 1 < block.stop:
            return f"{span.text} {self._sheet.lines[line.index + 1].text}"[:MAX_LENGTH]
        return span.text

    def _is_usable(self, line: Line) -> bool:
        if line not in self._usable:
            sheet = self._sheet
            self._usable[line] = line.index < 0 or not (sheet.labels.is_label(line) or line in sheet.date_pieces)
        return self._usable[line]
