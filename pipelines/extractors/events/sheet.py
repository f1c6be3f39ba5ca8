"""The views of one page that every step of event extraction reads."""

from __future__ import annotations

import tomllib
from functools import cache, cached_property
from importlib import resources
from typing import TYPE_CHECKING

from pipelines.extractors.places.sightings import Sighting, addresses_of
from pipelines.locales.date import page_context
from pipelines.locales.patterns import patterns_of
from pipelines.page.labelled import labels_of
from pipelines.paths.layout import layout_of
from pipelines.paths.scorer import Scorer

if TYPE_CHECKING:
    from pipelines.extractors.contract import Scene
    from pipelines.locales import Locale
    from pipelines.page.lines import Line, Span
    from pipelines.paths.candidates import Features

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

    def address_in(self, span: Span) -> Sighting | None:
        """The first address that starts inside a span."""
        found = self._addresses.get(span.line, ())
        return next((sighting for sighting in found if span.start <= sighting.span.start < span.end), None)

    def sentence_around(self, span: Span) -> tuple[int, int]:
        """The offsets of the sentence that a span is in, as far as they lie near it."""
        text, start = span.line.folded, max(span.start - _MAX_CLAUSE, 0)
        before = [found.end() for found in self.words.full_stop.finditer(text, start, span.start)]
        after = self.words.full_stop.search(text, span.end, span.end + _MAX_CLAUSE)
        return before[-1] if before else start, after.end() if after else min(span.end + _MAX_CLAUSE, len(text))

    @cached_property
    def _addresses(self) -> dict[Line, list[Sighting]]:
        by_line: dict[Line, list[Sighting]] = {}
        for sighting in addresses_of(self.scene) if self.locale.addresses.may_hold_address(self.page.text) else ():
            by_line.setdefault(sighting.span.line, []).append(sighting)
        return by_line


def flagged(**flags: object) -> Features:
    """The features whose flags are true."""
    return {name: 1 for name, flag in flags.items() if flag}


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
