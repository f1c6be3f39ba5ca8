"""Each event's name: its labelled value, or else the best text around its date."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pipelines.extractors.events.draft import Choice, Draft
from pipelines.extractors.events.evidence import is_labelled
from pipelines.extractors.events.sheet import NAME, VENUE, scorer_for
from pipelines.extractors.events.split_dates import is_date_piece
from pipelines.extractors.events.wording import MAX_LENGTH, describe_name, trim_name
from pipelines.paths.candidates import Candidate, Features, Surroundings
from pipelines.paths.layout import heading_of
from pipelines.text import key

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.lines import Line, Span
    from pipelines.paths.anchors import Anchors

_LINES_BEFORE = 6
_LINES_BEFORE_ALONE = 14  # a page about one event says more between its name and its date
_LINES_AFTER = 4
_MAX_TITLE_LINES = 3


def choose_names(sheet: Sheet, anchors: Anchors, templates: list[list[Draft]]) -> None:
    scorer = scorer_for("name")
    finder = _NameFinder(sheet, Surroundings(anchors, scorer.hints, MAX_LENGTH))
    for drafts in templates:
        for draft in drafts:
            draft.name = _labelled_name(sheet, draft)
        unnamed = [draft for draft in drafts if not draft.name]
        lists = [finder.candidates(draft, len(drafts) == 1) for draft in unnamed]
        if lists:
            scorer.rank(lists)
        for draft, candidates in zip(unnamed, lists, strict=True):
            if candidates and (best := candidates[0]).score >= 0:
                draft.name = Choice(finder.read(best.span)[0], best.span, best)


def _labelled_name(sheet: Sheet, draft: Draft) -> Choice | None:
    value = draft.group.get(NAME) if draft.group else None
    spans = sheet.labels.lead(value) if value else []
    if not spans or value is draft.mention.label:
        return None
    lines = [span for span in spans[:2] if span.line.block is spans[0].line.block and not span.line.is_image]
    if len(lines) == 2 and describe_name(sheet, lines[1].text).keys() & {"sentence", "detail", "generic", "long"}:
        del lines[1]
    name = trim_name(sheet, " ".join(span.text for span in lines or spans[:1])[:MAX_LENGTH])
    return Choice(name, spans[0]) if name else None


class _NameFinder:
    def __init__(self, sheet: Sheet, surroundings: Surroundings) -> None:
        self._sheet = sheet
        self._near = surroundings
        self._read: dict[Span, tuple[str, Features]] = {}
        self._usable: dict[Line, bool] = {}
        title = sheet.layout.title
        pieces = [key(piece.text) for piece in sheet.layout.parts(title).values()] if title else []
        self._site_name = pieces[-1] if len(pieces) > 1 else None

    def candidates(self, draft: Draft, is_alone: bool) -> list[Candidate]:
        anchor, mention = draft.span, draft.mention
        before = _LINES_BEFORE_ALONE if is_alone else _LINES_BEFORE
        after = mention.stop - anchor.line.index + _LINES_AFTER - 1
        lines = self._near.lines_around(anchor, before, after, title=True)
        found = self._near.on_lines(anchor, filter(self._is_usable, lines))
        if "prose" in mention.features and (spans := dict.fromkeys(self._in_prose(anchor), "prose")):
            found += self._near.at(anchor, anchor.line, spans)
        headings = self._sheet.layout.headings_over(anchor.line)
        found = [candidate for candidate in found if self.read(candidate.span)[0]]
        for candidate in found:
            features, span = candidate.features, candidate.span
            features |= self.read(span)[1]
            value = self._sheet.labels.at(span.line, span.start) if span.line.index >= 0 else None
            flags = {
                "in_force": span.line in headings,
                "in_prose": candidate.part == "prose",
                "rest_of_prose": "prose" in mention.features and span.line is anchor.line and candidate.part != "prose",
                "below_label": is_labelled(mention) and "after" in features and not features.keys() & {"same_row", "same_line"},
                "name_value": value and NAME in value.fields,
                "venue_value": value and VENUE in value.fields,
                "other_value": value and NAME not in value.fields and value is not mention.label and value.form != "column"
                and not (value.first < anchor.line.index < value.stop),
            }
            features |= {name: 1 for name, flag in flags.items() if flag}
        return found

    def read(self, span: Span) -> tuple[str, Features]:
        """The name that a span gives, and what its words say of it."""
        if span not in self._read:
            text = self._whole_title(span)
            name = trim_name(self._sheet, text)
            features = describe_name(self._sheet, name) if name else {}
            features["bias"] = 1
            if key(name) == self._site_name:
                features["site_name"] = 1
            if self._sheet.words.announces.search(text):
                features["announced"] = 1
            self._read[span] = name, features
        return self._read[span]

    def _whole_title(self, span: Span) -> str:
        """A title that `<br>` breaks is one name. A label further on the line ends it."""
        line, labels = span.line, self._sheet.labels
        if line.index < 0:
            return span.text
        later = labels.at(line)
        if later and later.label.line is line and span.start < later.label.start < span.end:
            return line.text[span.start : later.label.start]
        block, anchors = line.block, self._near.anchors
        is_title = heading_of(line) is block or "hint_title" in self._near.look(span)
        if is_title and span == line.span() and 1 < block.stop - block.first <= _MAX_TITLE_LINES:
            lines = self._sheet.lines[block.first : block.stop]
            if not anchors.count(block.first, block.stop) and all(other.block is block for other in lines):
                return " ".join(other.text for other in lines if not other.is_image)[:MAX_LENGTH]
        return span.text

    def _is_usable(self, line: Line) -> bool:
        if line not in self._usable:
            sheet = self._sheet
            self._usable[line] = line.index < 0 or not (sheet.labels.is_label(line) or is_date_piece(sheet, line))
        return self._usable[line]

    def _in_prose(self, anchor: Span) -> list[Span]:
        """What the sentence of a date quotes, or says is held."""
        line, words = anchor.line, self._sheet.words
        start, end = self._sheet.sentence_around(anchor)
        matches = [*words.quoted.finditer(line.folded[start:end]), *words.name_in_prose.finditer(line.folded[start:end])]
        spans = (line.span(start + found.start("name"), start + found.end("name")) for found in matches)
        return [span for span in spans if span.end <= anchor.start or span.start >= anchor.end]
