"""The views of one page that every step of event extraction reads."""

from __future__ import annotations

import tomllib
from functools import cache, cached_property
from importlib import resources
from typing import TYPE_CHECKING

from pipelines.locales.date import page_context
from pipelines.locales.patterns import patterns_of
from pipelines.page.addresses import PageAddress, addresses_of
from pipelines.page.grids import grids_of
from pipelines.page.labelled import Labelled, labels_of
from pipelines.paths.layout import Layout, layout_of
from pipelines.paths.scorer import Scorer

if TYPE_CHECKING:
    from pipelines.locales import Locale
    from pipelines.page.lines import Line, Node, Span
    from pipelines.paths.candidates import Features
    from pipelines.reading.contract import Scene

NAME, SUBJECT, VENUE, ADDRESS = "event.name", "event.subject", "event.venue", "event.address"
DATE, END, TIME = "event.date", "event.end", "event.time"

_MAX_CLAUSE = 150
_LEVELS_IN_LINK = 5
_SURE_LINES = 3
_MAX_DATE_PIECE = 32


class Sheet:
    def __init__(self, scene: Scene, locale: Locale) -> None:
        self.scene = scene
        self.page = scene.page
        self.locale = locale
        self.words = patterns_of(locale, "events")
        self.lines = scene.page.lines
        self.labels = labels_of(scene.page)
        self.has_series: bool = locale.words("events")["series_is_one_event"]
        self.context = page_context(scene.page)

    def template(self, date: Span) -> str:
        """Equal for the dates of one list. What wraps a date inside its table cell often varies, and does not count."""
        tags = self.layout.template(date)
        cell = grids_of(self.scene.page).cell_node(date.line.block)
        return tags.rpartition(f"/{cell.tag}")[0] if cell and cell.stop - cell.first <= _SURE_LINES else tags

    def address_in(self, span: Span) -> PageAddress | None:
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
    def layout(self) -> Layout:
        return layout_of(self.page)

    @cached_property
    def date_pieces(self) -> frozenset[Line]:
        """The lines that hold nothing but a date or a part of one."""
        is_piece = self.words.date_piece.fullmatch
        return frozenset(line for line in self.lines if len(line.text) <= _MAX_DATE_PIECE and is_piece(line.folded))

    @cached_property
    def title_pieces(self) -> list[Span]:
        return list(self.layout.parts(self.layout.title).values()) if self.layout.title else []

    @cached_property
    def _addresses(self) -> dict[Line, list[PageAddress]]:
        by_line: dict[Line, list[PageAddress]] = {}
        for sighting in addresses_of(self.scene.page) if self.locale.addresses.may_hold_address(self.page.text) else ():
            by_line.setdefault(sighting.span.line, []).append(sighting)
        return by_line


def flagged(**flags: object) -> Features:
    """The features whose flags are true."""
    return {name: 1 for name, flag in flags.items() if flag}


@cache
def scorer_for(choice: str) -> Scorer:
    """The scorer of `date`, `name` or `venue`."""
    return Scorer(tomllib.loads((resources.files(__package__) / "weights.toml").read_text("utf-8"))[choice])


def href_of(line: Line, node: Node | None = None) -> str | None:
    """Where the link around a node leads; by default, around the line's first text."""
    for outer in (node or line.runs[0].node).lineage():
        if outer.tag == "a":
            return outer.get("href") or None
        if line.block.depth - outer.depth > _LEVELS_IN_LINK:
            break
    return None


def is_within(value: Labelled, line: Line) -> bool:
    """Whether a line surely belongs to a value. Outside a cell, a value may have run on into the next entry."""
    lines_below = line.index - value.spans[0].line.index
    is_cell = value.form in ("row", "column") or value.label.line.block.tag == "dt"
    return is_cell or lines_below < (_SURE_LINES if value.form == "block" else 1)
