"""The stretches of text that may be a field's value, and what each shows by itself."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from pipelines.page.layout import heading_of
from pipelines.page.lines import Line, Node, Span
from pipelines.page.page import Page
from pipelines.page.schema_org import stated_records
from pipelines.page_types.fields import Field
from pipelines.paths.parts import parts_beside, parts_of, parts_of_title
from pipelines.reading.anchors import Anchors
from pipelines.reading.looks import looks_of
from pipelines.reading.subject import subject_of
from pipelines.reading.words import CUT_NAMES, LONGEST, FieldWords, words_of
from pipelines.text import fold, key

_LONGEST_LINE = 300
_MOST_JOINED = 3
_MOST_IN_VALUE = 6
_CONTEXT = 12
_CUT_FEATURES = {name: f"cut_{name.replace(' ', '_')}" for name in CUT_NAMES}
_GAP = "…"
_BORDER = re.compile(r" ?(?:\w\w?|.)")


class Candidate(NamedTuple):
    span: Span
    part: str  # how it was taken from its line, so that the same can be taken from another
    text: str  # with the lines that it runs on to
    folded: str
    is_shortened: bool = False

    @property
    def line(self) -> Line:
        return self.span.line

    def context(self, page: Page) -> str:
        line, start, end = self.span
        above = page.lines[line.index - 1].folded[-_CONTEXT:] if line.index > 0 else ""
        return f"{above}\n{line.folded[max(start - _CONTEXT, 0) : start]}|{line.folded[end : end + _CONTEXT]}"


class Candidates:
    def __init__(self, anchors: Anchors, field: Field) -> None:
        self._anchors, self._page, self.field = anchors, anchors.page, field
        self._own = f"{anchors.kind.name}.{field.name}"
        self._stand_ins = {f"{anchors.kind.name}.{name}" for name in field.stand_ins}
        self._skipped = set(map(key, field.skipped_headings))
        self._on: dict[int, list[Candidate]] = {}
        self._by_part: dict[int, dict[str, Candidate]] = {}

    def on(self, line: Line) -> list[Candidate]:
        if line.index not in self._on:
            found: dict[tuple[int, str], Candidate] = {}
            parts = self._by_part[line.index] = {}
            for candidate in self._possible(line):
                parts.setdefault(candidate.part, found.setdefault((candidate.span.start, candidate.text), candidate))
            self._on[line.index] = list(found.values())
        return self._on[line.index]

    def by_part(self, line: Line) -> dict[str, Candidate]:
        """Several parts may give one candidate."""
        return self._by_part[line.index] if self.on(line) else {}

    def take(self, line: Line, part: str) -> Candidate | None:
        """The part of a line that a path ends with. A line that lacks the cut or the element counts whole."""
        if _GAP in part:
            before, _, after = map(re.escape, part.partition(_GAP))
            hit = re.search(f"{before or '^'}(.+?){after or '$'}", line.folded)
            return self.between(line.span(*hit.span(1))) if hit else None
        if line.index not in self._on and (first := next(self._possible(line, part), None)) and first.part == part:
            return first  # the rest of a long list is not cut into every candidate
        found = self.by_part(line)
        return found.get(part) or found.get(part.partition(":")[0]) or next(iter(found.values()), None)

    def between(self, span: Span) -> Candidate:
        """Any stretch of a line, known by as much of its two sides as other entries are likely to have too."""
        before, after = span.line.folded[: span.start][::-1], span.line.folded[span.end :]
        borders = (found[0] if (found := _BORDER.match(side)) else "" for side in (before, after))
        return Candidate(span, f"{next(borders)[::-1]}{_GAP}{next(borders)}", span.text, span.folded)

    def line_features(self, line: Line) -> dict[str, float]:
        value, letters = self._anchors.labels.at(line), key(line.text[:_LONGEST_LINE])
        fields, title = value.fields if value else frozenset(), subject_of(self._page).title
        anchored = sum([anchor.span.end - anchor.span.start for anchor in self._anchors.on(line)])
        return {
            "line_labelled": self._own in fields,
            "line_labelled_as_stand_in": not self._stand_ins.isdisjoint(fields),
            "line_labelled_as_other": bool(value) and self._own not in fields and self._stand_ins.isdisjoint(fields),
            "line_in_title": len(letters) > 2 and line.index >= 0 and letters in title,
            "line_starts_title": len(letters) > 2 and line.index >= 0 and title.startswith(letters),
            "line_is_stated": letters in self._stated,
            "line_beside_anchors": len(line.text) - anchored,
        }

    def features(self, candidate: Candidate) -> dict[str, float]:
        wording = dict(zip(self._words.names, self._words.features(candidate.folded), strict=True))
        return self._of_its_cut(candidate) | self._of_its_standing(candidate) | wording

    def _of_its_cut(self, candidate: Candidate) -> dict[str, float]:
        (line, start, end), (source, _, cut) = candidate.span, candidate.part.partition(":")
        link = next((node for node in islice(candidate.span.node.lineage(), 3) if node.tag == "a"), None)
        runs = [run for run in line.runs if run.start < end and start < run.end]
        joined, passage = int(source) if source.startswith("+") else 0, looks_of(self._page).passage(line)
        return {
            "is_whole": not candidate.part,
            "is_element": bool(source) and line.index >= 0,
            "is_shortened": candidate.is_shortened,
            "joined_lines": joined,
            "text_before": start,
            "text_after": len(line.text) - end,
            "share_of_line": (end - start) / len(line.text),
            "elements_spanned": len(runs),
            "glues_scripts": any(_changes_script(line.text, run.start) for run in runs[1:]),
            "cuts_a_run": bool(runs and cut) and (runs[0].start < start - 1 or runs[-1].end > end + 1),
            "leaves_lines_of_block": line.block.stop - line.block.first - 1 - joined if line.index >= 0 else 0,
            "share_of_heading": self._share_of(candidate, heading_of(line)),
            "share_of_link": self._share_of(candidate, link),
            "share_of_block": self._share_of(candidate, line.block),
            "starts_inside_passage": passage.start < line.index,
            "ends_inside_passage": line.index + joined + 1 < passage.stop,
            "runs_past_passage": line.index + joined + 1 > passage.stop,
            "joins_passage": joined > 0 and joined + 1 == len(passage),
            "holds_anchor": any(each.span.start < end and start < each.span.end for each in self._anchors.on(line)),
            **{feature: cut == name for name, feature in _CUT_FEATURES.items()},
        }

    def _of_its_standing(self, candidate: Candidate) -> dict[str, float]:
        """Under a label, in the page's title or in its schema.org data."""
        line = candidate.line
        value = self._anchors.labels.at(line, candidate.span.start)
        fields = value.fields if value else frozenset()
        is_all = value and len(value.spans) == 1 and not candidate.part
        return {
            "is_whole_value": candidate.part.partition(":")[0] == "value" or bool(is_all),
            "labelled": self._own in fields,
            "labelled_as_stand_in": not self._stand_ins.isdisjoint(fields),
            "labelled_as_other": bool(fields) and self._own not in fields and self._stand_ins.isdisjoint(fields),
            "has_general_label": bool(value and not fields),
            "line_of_value": line.index - value.spans[0].line.index if value else -1,
            "is_boxed": bool(value and value.is_boxed),
            "is_stated": key(candidate.text) in self._stated,
            **subject_of(self._page).features(candidate.text),
        }

    def reads_as_one(self, text: str) -> bool:
        """Whether a folded text has a trait that speaks for it, and none against."""
        *_, speaking_for, against = self._words.features(text)
        return "traits_for" in self._words.names and bool(speaking_for) and not against

    def _listed_from(self, line: Line) -> list[Span]:
        """The lines of a value that lists several things, such as occupations, if this is one of them."""
        value = self._anchors.labels.at(line)
        spans = value.spans[:_MOST_IN_VALUE] if self.field.is_list and value and self._own in value.fields else []
        listed = list(takewhile(lambda span: len(span.text) <= LONGEST // 2 and self.reads_as_one(span.folded), spans))
        return listed if len(listed) > 1 and line.index <= listed[-1].line.index else []

    def _is_of_another_field(self, line: Line) -> bool:
        value = self._anchors.labels.at(line)
        return self._anchors.labels.is_label(line) or bool(value and value.fields and self._own not in value.fields)

    def _share_of(self, candidate: Candidate, node: Node | None) -> float:
        """How much of an element's text it has: 1 for all, and -1 for little."""
        if not node or node.stop - node.first > _MOST_IN_VALUE or candidate.line.index < 0:
            return 0
        length = sum([len(line.text) + 1 for line in self._page.lines[node.first : node.stop]])
        return min(2 * (len(candidate.text) + 1) / max(length, 1) - 1, 1)

    def _possible(self, line: Line, only: str | None = None) -> Iterator[Candidate]:
        is_taken = line.index >= 0 and self._anchors.kind.is_declared and self._is_of_another_field(line)
        is_skipped = is_taken or len(line.text) > _LONGEST_LINE or key(line.text) in self._skipped
        for candidate in () if is_skipped else self._taken_from(line, only):
            is_short = len(candidate.text) <= LONGEST * (1 + self.field.is_list)
            if (
                is_short
                and key(candidate.text).strip("0123456789")
                and not self._words.traits.rule_out(candidate.folded)
            ):
                yield candidate

    def _taken_from(self, line: Line, only: str | None) -> Iterator[Candidate]:
        """With `only`, that part alone, and uncut."""
        if listed := self._listed_from(line):
            text = " ".join([span.text for span in listed])
            yield from [Candidate(listed[0], "value:", text, fold(text))] if listed[0].line is line else ()
            return
        for source, span in self._parts(line).items():
            if only not in (None, source):
                continue
            for cut, start, end in self._words.cuts(span.folded) if only is None else [self._words.whole(span.folded)]:
                taken = Span(line, span.start + start, span.start + end)
                is_shortened = end - start < span.end - span.start
                yield Candidate(taken, f"{source}:{cut}" if cut else source, taken.text, taken.folded, is_shortened)
        yield from self._joined(line)

    def _parts(self, line: Line) -> dict[str, Span]:
        if line.index < 0:
            return parts_of_title(line)
        parts = parts_of(line)
        for value in self._anchors.labels.between(line.index, line.index + 1)[:_MOST_JOINED]:
            if value.label.line is line and value.spans[0].line is line:
                parts["value" if "value" not in parts else f"value {len(parts)}"] = value.spans[0]
        if self._anchors.kind.anchor != "labels":
            parts |= parts_beside(line, [anchor.span for anchor in self._anchors.on(line)])
        return parts

    def _joined(self, line: Line) -> Iterator[Candidate]:
        """A name may be broken over the lines of its block."""
        block = line.block
        value = self._anchors.labels.at(line) if line.index >= 0 else None
        if value and value.spans[0].line is line and self._own in value.fields and len(value.spans) > 1:
            text = " ".join([span.text for span in value.spans[:_MOST_IN_VALUE]])
            yield Candidate(value.spans[0], "value:", text, fold(text))
        if line.index < 0 or self._anchors.on(line):
            return
        if block.stop == line.index + 1 and block.parent and block.parent.stop - block.parent.first <= _MOST_JOINED:
            block = block.parent
        in_block = min(block.stop - line.index, _MOST_JOINED if block.first == line.index else 2)
        for count in range(2, max(in_block, looks_of(self._page).passage(line).stop - line.index) + 1):
            lines = self._page.lines[line.index : line.index + count]
            if self._anchors.on(lines[-1]) or self._anchors.labels.at(lines[-1]) is not self._anchors.labels.at(line):
                return
            text, folded = " ".join([each.text for each in lines]), " ".join([each.folded for each in lines])
            _, start, end = self._words.whole(folded)
            if start < len(line.text):
                yield Candidate(line.span(start), f"+{count - 1}", text[start:end], folded[start:end])

    @cached_property
    def _words(self) -> FieldWords:
        return words_of(self._anchors.kind, self._page.language, self.field)

    @cached_property
    def _stated(self) -> set[str]:
        own = (record.fields for record in stated_records(self._page) if record.kind == self._anchors.kind.kind)
        return {key(str(fields.get(self.field.name) or "")) for fields in own}


def _changes_script(text: str, at: int) -> bool:
    """As where a name meets its gloss in another element: OSAKA大阪支店."""
    return text[at - 1].isascii() != text[at].isascii() and text[at - 1 : at + 1].isalpha()
