"""A posting's title: its labelled value, or else the best of the lines around its block."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pipelines.extractors.jobs.blocks import Block, fields_of
from pipelines.extractors.jobs.candidates import TitleCandidates
from pipelines.extractors.jobs.trimming import trim
from pipelines.extractors.jobs.weights import scorer, table
from pipelines.page.labelled.looks import look

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from pipelines.extractors.jobs.sheet import Sheet
    from pipelines.extractors.jobs.words import JobWords
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Line, Span
    from pipelines.paths.candidates import Candidate

_STATED = 100.0
_RUNNERS_UP = 3


@dataclass(frozen=True, slots=True)
class Title:
    spans: list[Span]
    score: float
    candidate: Candidate | None = None  # None where a label or a table gave it
    runners_up: Sequence[Candidate] = ()

    @property
    def text(self) -> str:
        return "\n".join(span.text for span in self.spans)

    @property
    def line(self) -> Line:
        return self.spans[0].line

    @property
    def is_sure(self) -> bool:
        return bool(self.score >= table()["title"]["sure"])

    @property
    def is_doubtful(self) -> bool:
        """Whether it is only a way of hiring, or a weak choice that names no occupation."""
        features = self.candidate.features if self.candidate else {"occupation": 1}
        return "track" in features or not (self.is_sure or "occupation" in features)


def assign_titles(sheet: Sheet, blocks: list[Block], declared: Collection[str], teasers: Collection[int]) -> None:
    """Give each block its title, if it has one. `declared` are the keys of the page's schema.org titles."""
    for block in blocks:
        block.title = _stated(block, sheet.words)
    untitled = [
        (position, block) for position, block in enumerate(blocks) if not block.title or block.title.score < _STATED
    ]
    if not untitled:
        return
    candidates = TitleCandidates(sheet, blocks, declared, teasers)
    templates: dict[tuple[str, ...], list[tuple[Block, list[Candidate]]]] = defaultdict(list)
    for position, block in untitled:
        opening = sorted(fields_of(block.values[0])) if block.values else []
        templates[sheet.layout.template(block.anchor), *opening].append((block, candidates.of(position)))
    for template in templates.values():
        scorer().rank([ranked for _, ranked in template])
        for block, ranked in template:
            if ranked and ranked[0].score >= _score_to_beat(block, ranked[0]):
                block.title = Title([ranked[0].span], ranked[0].score, ranked[0], ranked[1 : 1 + _RUNNERS_UP])


def _score_to_beat(block: Block, candidate: Candidate) -> float:
    if not block.title:
        return float(table()["title"]["least"])
    return block.title.score if candidate.features.get("occupation") else _STATED


def _stated(block: Block, words: JobWords) -> Title | None:
    for value in block.values:
        if "title" in fields_of(value) and (spans := _title_lines(value, words)):
            names_work = any(words.is_occupation(span.folded) or words.category(span.folded) for span in spans)
            return Title(spans, _STATED if names_work else table()["title"]["labelled"])
    span = trim(block.heading, words) if block.heading else None
    if span and words.is_occupation(span.folded):
        return Title([span], _STATED)
    names = [value.spans[0] for value in block.values if value.form == "column" and "job.name" in value.fields]
    return Title(names[:1], table()["title"]["labelled"]) if names else None


def _title_lines(value: Labelled, words: JobWords) -> list[Span]:
    """The lines of a value that name occupations, without notes or descriptions."""
    lines = [span for span in value.spans if not span.folded.startswith(("※", "*"))]
    brief = [
        span
        for span in lines
        if len(span.text) <= words.longest_title and not words.find("prose", span.folded.rstrip("。!"))
    ]
    if "duties" in fields_of(value):
        # In 職種・仕事内容 a description follows each title, so a further title looks and ends like the first.
        others = [
            span for span in brief[1:] if look(span.line) == look(brief[0].line) and span.text[-1] == brief[0].text[-1]
        ]
        spans = [span for span in brief[:1] if span is lines[0]] + others
    else:
        spans = [span for span in brief if span is lines[0] or _is_listed_with(span, lines[0], words)]
    if len(spans) == 1:
        span = trim(spans[0], words)
        return [span] if span and (words.is_occupation(span.folded) or not words.is_generic(span.folded)) else []
    return spans


def _is_listed_with(span: Span, first: Span, words: JobWords) -> bool:
    """Whether a later line of a value is one more occupation."""
    if not span.folded[0].isalpha() and not first.folded[0].isalpha():  # both are numbered or bulleted
        return True
    names_work = words.is_occupation(span.folded) or words.category(span.folded)
    return bool(names_work) and not words.find("descriptions", span.folded)
