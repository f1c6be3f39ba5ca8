"""A posting's title: its labelled value, or else the best of the lines around its block.

| Feature | Meaning |
|---|---|
| `occupation`, `names_work`, `track` | ends in an occupation; has one elsewhere; names a way of hiring, such as 新卒 |
| `declared` | is the title in the page's schema.org data |
| `prose`, `long`, `figures`, `organisation` | reads as a sentence; is long; has a long number; names a company |
| `bulleted` | its line starts with a symbol or a bracket |
| `in_value` | lies in a labelled value |
"""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pipelines.extractors.jobs.blocks import Block, fields_of
from pipelines.extractors.jobs.weights import scorer, table
from pipelines.extractors.jobs.words import JobWords, lowered
from pipelines.page.labelled.marks import bullet
from pipelines.paths.anchors import Anchors
from pipelines.paths.candidates import Candidate, Features, Surroundings
from pipelines.text import key

if TYPE_CHECKING:
    from collections.abc import Collection

    from pipelines.extractors.jobs.sheet import Sheet
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Line, Span

_LABELLED = 100.0
_LINES_BEFORE = 12
_BLOCKS_OF_ONE_POSTING = 6  # the first few blocks may all belong to the page's own title
_MAX_PAGE_LINES = 6
_ORNAMENT = re.compile(r"[^\w(【\[<〈《「.]*(?:(?:\d{1,2}[.)、 ]|0\d|\(\d\)|[①-⑳]) ?)?")
_TRAILER = re.compile(r" ?※.*|[ ■□◆◇●○★☆▼▽▶►>→:|/!。-]{1,8}$")
_WRAPPED = re.compile(r"[(【\[<〈《「≪] ?([^()【】\[\]<>〈〉《》「」]+?) ?[)】\]>〉》」≫]?")
_GLOSS = re.compile(r"[A-Za-z][A-Za-z &/-]{3,}")
_FIGURES = re.compile(r"\d{3}|\d[,:/]\d")


@dataclass(frozen=True, slots=True)
class Title:
    spans: list[Span]
    score: float
    candidate: Candidate | None = None  # None where a label or a table gave it

    @property
    def text(self) -> str:
        return "\n".join(span.text for span in self.spans)

    @property
    def line(self) -> Line:
        return self.spans[0].line

    @property
    def is_sure(self) -> bool:
        return bool(self.score >= table()["title"]["sure"])


class Titles:
    def __init__(self, sheet: Sheet, blocks: list[Block], declared: Collection[str], teasers: Collection[int]) -> None:
        self._sheet = sheet
        self._words = sheet.words
        self._blocks = blocks
        self._declared = {key(title) for title in declared}
        self._teasers = teasers
        self._parts: dict[int, dict[Span, tuple[str, Features]]] = {}

    def assign(self) -> None:
        """Give each block its title, if it has one."""
        for block in self._blocks:
            block.title = self._stated(block)
        if all(block.title for block in self._blocks):
            return
        layout = self._sheet.layout
        near = Surroundings(Anchors(layout, [block.anchor for block in self._blocks]), scorer().hints)
        page_lines = self._page_lines()
        templates: dict[tuple[str, ...], list[tuple[Block, list[Candidate]]]] = defaultdict(list)
        for position, block in enumerate(self._blocks):
            if not block.title:
                lines = self._lines_before(near, position) + (page_lines if position < _BLOCKS_OF_ONE_POSTING else [])
                candidates = [each for line in dict.fromkeys(lines) for each in self._on_line(near, block, line)]
                opening = sorted(fields_of(block.values[0])) if block.values else []
                templates[layout.template(block.anchor), *opening].append((block, candidates))
        for template in templates.values():
            scorer().rank([candidates for _, candidates in template])
            for block, candidates in template:
                if candidates and candidates[0].score >= table()["title"]["least"]:
                    block.title = Title([candidates[0].span], candidates[0].score, candidates[0])

    def _stated(self, block: Block) -> Title | None:
        for value in block.values:
            if "title" in fields_of(value) and (spans := self._title_lines(value)):
                return Title(spans, _LABELLED)
        span = block.heading and trim(block.heading, self._words)
        return Title([span], _LABELLED) if span and self._words.is_occupation(span.folded) else None

    def _title_lines(self, value: Labelled) -> list[Span]:
        """The lines of a value that name occupations, without the description or notes that follow."""
        words, spans = self._words, []
        for span in value.spans[: 1 if "duties" in fields_of(value) else None]:
            is_title = len(span.text) <= words.longest_title and not words.find("prose", span.folded.rstrip("。!"))
            names_work = words.is_occupation(span.folded) or words.category(span.folded)
            if not is_title or (spans and (span.folded.startswith(("※", "*")) or not names_work)):
                break
            spans.append(span)
        if len(spans) == 1:
            return [span] if (span := trim(spans[0], words)) else []
        return spans

    def _lines_before(self, near: Surroundings, position: int) -> list[Line]:
        block, previous = self._blocks[position], self._blocks[position - 1] if position else None
        floor = (previous.values[-1].first + 1 if previous.values else previous.first) if previous else 0
        headings = self._sheet.layout.headings_over(block.anchor.line)
        nearby = near.lines_around(block.anchor, _LINES_BEFORE, after=0)
        lines = [line for line in nearby if floor <= line.index < block.first or line in headings]
        has_own_text = block.anchor.start > 0 or not block.values or not block.values[0].label.text
        return lines + [block.anchor.line] * has_own_text

    def _page_lines(self) -> list[Line]:
        """The lines that may name a page's only posting, wherever they are."""
        sheet = self._sheet
        title = key(sheet.page.title)
        lines = [
            line
            for line in sheet.lines
            if 2 < len(line.text) <= self._words.longest_title
            and line.index not in self._teasers
            and (sheet.levels.get(line.index) == 1 or line.text in sheet.page.title or self._is_declared(line.text))
            and not self._words.is_generic(line.folded)
        ]
        lines.sort(key=lambda line: not self._words.is_occupation(line.folded))
        return lines[:_MAX_PAGE_LINES] + ([sheet.layout.title] if title and sheet.layout.title else [])

    def _is_declared(self, text: str) -> bool:
        return bool(self._declared) and key(text) in self._declared

    def _on_line(self, near: Surroundings, block: Block, line: Line) -> list[Candidate]:
        if line is block.anchor.line and block.values:
            salary = self._sheet.pay_lines.get(line.index)
            end = block.anchor.start or (lowered(line.folded).find(salary.term) if salary and salary.term else 0)
            parts = self._described({"before": line.span(0, end)} if end > 0 else {})
        else:
            if line.index not in self._parts:
                is_label = line.index >= 0 and self._sheet.labels.is_label(line)
                self._parts[line.index] = {} if is_label else self._described(self._sheet.layout.parts(line))
            parts = self._parts[line.index]
        candidates = near.at(block.anchor, line, {span: name for span, (name, _) in parts.items()}) if parts else []
        for candidate in candidates:
            candidate.features |= parts[candidate.span][1]
        return candidates

    def _described(self, parts: dict[str, Span]) -> dict[Span, tuple[str, Features]]:
        described: dict[Span, tuple[str, Features]] = {}
        for name, part in parts.items():
            span = trim(part, self._words) if part.end - part.start <= 2 * self._words.longest_title else None
            if span and span not in described and (features := self._features(span)):
                described[span] = name, features | {"part": bool(name)}
        return described

    def _features(self, span: Span) -> Features | None:
        words, text, line = self._words, span.folded, span.line
        if not 2 <= len(text) <= words.longest_title or words.is_generic(text):
            return None
        is_occupation = words.is_occupation(text)
        return {
            "occupation": is_occupation,
            "names_work": not is_occupation and bool(words.category(text)),
            "track": not is_occupation and bool(words.find("tracks", text)),
            "declared": self._is_declared(text),
            "prose": bool(words.find("prose", text)),
            "long": len(text) > words.longest_title * 0.6,
            "figures": bool(_FIGURES.search(text)),
            "organisation": not is_occupation and bool(words.find("organisations", text)),
            "bulleted": line.index >= 0 and bullet(line) not in ("", "・", "※", "(", "-"),
            "in_value": line.index >= 0 and line.index not in self._sheet.levels and bool(self._sheet.labels.at(line)),
        }


def trim(span: Span, words: JobWords) -> Span | None:
    """A title without its bullet, number, brackets, English gloss and words such as 募集要項."""
    line, start, end = span
    text = lowered(line.folded)
    last = line.runs[-1]
    if start < last.start < end and not text[start : last.start].isascii() and _GLOSS.fullmatch(text, last.start, end):
        end = last.start
    if line.index < 0 and (rest := words.pattern("title_ends").search(text, start + 1, end)):
        end = rest.start()
    while True:
        before = start, end
        for pattern in (_ORNAMENT, words.title_prefix):
            start = found.end() if (found := pattern.match(text, start, end)) else start
        if inner := _WRAPPED.fullmatch(text, start, end):
            start, end = inner.span(1)
        for pattern in (_TRAILER, words.title_suffix):
            end = found.start() if (found := pattern.search(text, start, end)) else end
        if (start, end) == before:
            return line.span(start, end) if start < end else None
