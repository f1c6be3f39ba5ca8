"""The views of one page that every step of event extraction reads."""

from __future__ import annotations

import tomllib
from functools import cache
from importlib import resources
from typing import TYPE_CHECKING

from pipelines.locales.date import page_context
from pipelines.locales.patterns import patterns_of
from pipelines.page.labelled import labels_of
from pipelines.paths.layout import layout_of
from pipelines.paths.scorer import Scorer

if TYPE_CHECKING:
    from pipelines.extractors.contract import Scene
    from pipelines.locales import Locale
    from pipelines.page.lines import Line, Span

NAME, DATE, END, TIME, VENUE, ADDRESS = (f"event.{field}" for field in "name date end time venue address".split())
_MAX_CLAUSE = 150


class Sheet:
    def __init__(self, scene: Scene, locale: Locale) -> None:
        self.scene = scene
        self.page = scene.page
        self.locale = locale
        self.words = patterns_of(locale, "events")
        self.lines = scene.page.lines
        self.layout = layout_of(scene.page, scene.shared)
        self.labels = labels_of(scene)
        self.context = page_context(scene.page)

    def sentence_around(self, span: Span) -> tuple[int, int]:
        """The offsets of the sentence that a span is in, as far as they lie near it."""
        text, start = span.line.folded, max(span.start - _MAX_CLAUSE, 0)
        before = [found.end() for found in self.words.full_stop.finditer(text, start, span.start)]
        after = self.words.full_stop.search(text, span.end, span.end + _MAX_CLAUSE)
        return before[-1] if before else start, after.end() if after else min(span.end + _MAX_CLAUSE, len(text))


@cache
def scorer_for(choice: str) -> Scorer:
    """The scorer of `date`, `name` or `venue`."""
    return Scorer(tomllib.loads((resources.files(__package__) / "weights.toml").read_text("utf-8"))[choice])


def href_of(line: Line) -> str | None:
    """Where the link around a line's first text leads."""
    for node in line.runs[0].node.lineage():
        if node.tag == "a":
            return node.get("href") or None
        if line.block.depth - node.depth > 5:
            break
    return None
