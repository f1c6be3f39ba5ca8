"""Cutting a title out of the words and symbols around it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from pipelines.extractors.jobs.words import JobWords, lowered

if TYPE_CHECKING:
    from pipelines.page.lines import Span

_ORNAMENT = re.compile(r"[^\w(【\[<〈《「.]*(?:(?:\d{1,2}[.)、 ](?!\d)|0\d|\(\d\)|[①-⑳]) ?)?")
_TRAILER = re.compile(r" ?※.*|[ ■□◆◇●○★☆▼▽▶►→:|/!。+-]{1,8}$(?<![a-z]\+\+)")
_WRAPPED = re.compile(r"[(【\[<〈《「≪] ?([^()【】\[\]<>〈〉《》「」]+?) ?[)】\]>〉》」≫]?")
_GLOSS = re.compile(r"[a-z][a-z &/-]{3,}")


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
        ending = words.patterns.after_occupation.search(text, start, end)
        if ending and words.is_occupation(text[start : ending.start()]):
            end = ending.start()
        if (start, end) == before:
            return line.span(start, end) if start < end else None
