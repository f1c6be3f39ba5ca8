"""The texts that may be a block's title, with features of their wording.

| Feature | Meaning |
|---|---|
| `occupation`, `names_work`, `track` | ends in an occupation; has one elsewhere; names a way of hiring, such as 新卒 |
| `plain` | none of those three |
| `declared`, `named` | is the title in the page's schema.org data; is under a label such as 名称 |
| `is_announced`, `is_tab` | is what a sentence says is wanted; is the tab of the block's panel |
| `prose`, `long`, `figures`, `organisation` | reads as a sentence; is long; has a long number; names a company |
| `length`, `gloss` | log2 of its length; is in Latin letters on a page in another script |
| `bulleted`, `in_value` | its line starts with a symbol or a bracket; lies in a labelled value |
| `subheading` | is a way of hiring under a heading that names the occupation |
| `closed` | is a heading whose section has ended at a higher one |
"""

from __future__ import annotations

import re
from functools import cached_property
from itertools import islice
from math import log2
from typing import TYPE_CHECKING

from pipelines.extractors.jobs.tabs import Tabs
from pipelines.extractors.jobs.trimming import trim
from pipelines.extractors.jobs.weights import scorer
from pipelines.extractors.jobs.words import lowered
from pipelines.page.labelled.looks import bullet
from pipelines.paths.anchors import Anchors
from pipelines.paths.candidates import Candidate, Features, Surroundings
from pipelines.text import key

if TYPE_CHECKING:
    from collections.abc import Collection, Mapping

    from pipelines.extractors.jobs.blocks import Block
    from pipelines.extractors.jobs.sheet import Sheet
    from pipelines.page.lines import Line, Span

_Parts = dict["Span", tuple[str, Features]]

_LINES_BEFORE = 12
_BLOCKS_OF_ONE_POSTING = 6  # the first few blocks may all belong to the page's own title
_MAX_PAGE_LINES = 6
_MAX_ANNOUNCING = 20
_MAX_SENTENCE = 400
_FARTHEST = 3.5  # as `distance`; beyond it, one line is as far as another
_FIGURES = re.compile(r"\d{3}|\d[,:/]\d")


class TitleCandidates:
    def __init__(self, sheet: Sheet, blocks: list[Block], declared: Collection[str], teasers: Collection[int]) -> None:
        self._sheet = sheet
        self._words = sheet.words
        self._blocks = blocks
        self._declared = declared
        self._teasers = teasers
        self._near = Surroundings(Anchors(sheet.layout, [block.anchor for block in blocks]), scorer().hints)
        self._has_glosses = bool(sheet.locale.words("labels")["borrows"])
        self._tabs = Tabs(sheet.lines)
        self._parts: dict[int, _Parts] = {}

    def of(self, position: int) -> list[Candidate]:
        block = self._blocks[position]
        headings = self._sheet.layout.headings_over(block.anchor.line)
        lines = self._lines_before(position, headings)
        lines += [value.spans[0].line for value in block.values if "job.name" in value.fields]
        if position < _BLOCKS_OF_ONE_POSTING:
            lines += self._page_lines
        found = self._at(block, block.anchor.line, self._described(self._beside(block)))
        if tab := self._tabs.name(block.anchor.line):
            found += self._at(block, tab.line, self._described({"tab": tab}))
        for line in dict.fromkeys(lines):
            candidates = self._at(block, line, self._parts_of(line)) if line is not block.anchor.line else []
            if self._is_closed(line, headings):
                for candidate in candidates:
                    candidate.features["closed"] = 1
            found += candidates
        if any(self._words.is_occupation(heading.folded) for heading in headings):
            for candidate in found:
                candidate.features["subheading"] = candidate.features.get("track", 0)
        return found

    def _lines_before(self, position: int, headings: list[Line]) -> list[Line]:
        block, previous = self._blocks[position], self._blocks[position - 1] if position else None
        floor = (previous.values[-1].first + 1 if previous.values else previous.first) if previous else 0
        nearby = self._near.lines_around(block.anchor, _LINES_BEFORE, after=0)
        return [line for line in nearby if floor <= line.index < block.first or line in headings]

    def _is_closed(self, line: Line, headings: list[Line]) -> bool:
        levels = self._sheet.levels
        level = levels.get(line.index, 0)
        return any(over.index > line.index and levels[over.index] < level for over in headings)

    @cached_property
    def _page_lines(self) -> list[Line]:
        """The lines that may name a page's only posting, wherever they are."""
        sheet = self._sheet
        lines = [line for line in sheet.lines if sheet.may_name_page(line) or self._is_declared(line.text)]
        lines = [line for line in lines if line.index not in self._teasers]
        lines.sort(key=lambda line: (not self._words.is_occupation(line.folded), line.index not in sheet.levels))
        announcements = [
            line for line in islice(sheet.lines_with("announcing"), _MAX_ANNOUNCING) if self._announced(line)
        ]
        return [*lines[:_MAX_PAGE_LINES], *announcements[:2], *filter(None, [sheet.layout.title])]

    def _announced(self, line: Line) -> Span | None:
        if not self._words.find("announcing", sentence := line.folded[:_MAX_SENTENCE]):
            return None
        found = self._words.patterns.announcement.search(sentence)
        return line.span(*found.span("title")) if found and self._words.is_occupation(found["title"]) else None

    def _is_declared(self, text: str) -> bool:
        return bool(self._declared) and len(text) <= _MAX_SENTENCE and key(text) in self._declared

    def _beside(self, block: Block) -> dict[str, Span]:
        """What a block's first line has before its label or its pay, or all of it if it is only a heading."""
        line = block.anchor.line
        if not block.values:
            return self._sheet.layout.parts(line)
        salary = self._sheet.pay_lines.get(line.index) if not block.values[0].label.text else None
        end = lowered(line.folded).find(salary.term, 0, salary.start) if salary and salary.term else block.anchor.start
        return {"before": line.span(0, end)} if end > 0 else {}

    def _at(self, block: Block, line: Line, parts: _Parts) -> list[Candidate]:
        names = {span: name for span, (name, _) in parts.items()}
        candidates = self._near.at(block.anchor, line, names) if parts else []
        for candidate in candidates:
            candidate.features |= parts[candidate.span][1]
            candidate.features["distance"] = min(candidate.features.get("distance", 0), _FARTHEST)
        return candidates

    def _parts_of(self, line: Line) -> _Parts:
        if line.index not in self._parts:
            parts = {} if self._sheet.is_label(line) else self._sheet.layout.parts(line)
            if parts and line.index >= 0 and len(line.runs) > 1:
                parts = parts | {"last": line.span(line.runs[-1].start)}
            announced = self._announced(line)
            self._parts[line.index] = self._described(parts | ({"announced": announced} if announced else {}))
        return self._parts[line.index]

    def _described(self, parts: Mapping[str, Span]) -> _Parts:
        described: _Parts = {}
        for name, part in parts.items():
            span = trim(part, self._words) if part.end - part.start <= 2 * self._words.longest_title else None
            if span and span not in described and (features := self._wording(span)):
                features |= self._setting(span.line) | {"part": bool(name), f"is_{name}": 1}
                described[span] = name, features
        return described

    def _wording(self, span: Span) -> Features | None:
        words, text = self._words, span.folded
        if not 2 <= len(text) <= words.longest_title:
            return None
        if words.is_occupation(text):
            kind = "track" if words.is_only_staff(text) else "occupation"
        elif words.find("tracks", text):
            kind = "track"
        elif words.is_generic(text):
            return None
        else:
            kind = "names_work" if words.category(text) else "plain"
        return {
            kind: 1,
            "declared": self._is_declared(text),
            "prose": bool(words.find("prose", text)),
            "gloss": self._has_glosses and text.isascii(),
            "length": log2(len(text)),
            "long": len(text) > words.longest_title * 0.6,
            "figures": bool(_FIGURES.search(text)) and kind != "track",
            "organisation": kind != "occupation" and bool(words.find("organisations", text)),
        }

    def _setting(self, line: Line) -> Features:
        if line.index < 0:
            return {}
        value = self._sheet.value_at(line)
        is_named = bool(value and "job.name" in value.fields and value.spans[0].line is line)
        may_name = not value or value.fields & {"job.name", "job.title"} or line.index in self._sheet.levels
        return {
            "bulleted": bullet(line) not in ("", "・", "※", "(", "-"),
            "named": is_named,
            "in_value": not may_name,
        }
