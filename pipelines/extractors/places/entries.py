"""The rest of a place's entry: its phone, its postal code and its link."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from urllib.parse import urljoin

from pipelines.extractors.places.frames import is_in_footer
from pipelines.extractors.places.name_spans import AddressAnchors
from pipelines.locales.address import AddressReader
from pipelines.page.lines import Line, Span, common_ancestor
from pipelines.paths.candidates import Candidate

_REACH = 16  # lines on each side of an address
_HAS_DIGITS = re.compile(r"\d{3}")


class Entries:
    """An entry ends where its element does, or where the next name or address stands."""

    def __init__(self, anchors: AddressAnchors, chosen: Sequence[Candidate]) -> None:
        self._anchors = anchors
        self._lines = anchors.layout.lines
        self._name_lines = {each.span.line.index for each in chosen}

    def texts(self, name: Candidate) -> Iterator[str]:
        """The entry's lines that have numbers, likeliest first, each with its label."""
        anchor = name.anchor
        previous, following = self._anchors.neighbours(anchor)
        end = following.start if following and following.line is anchor.line else None
        yield anchor.line.folded[anchor.end : end]
        if not (previous and previous.line is anchor.line):
            yield anchor.line.folded[: anchor.start]
        lines = self._column(anchor) if "transposed" in name.features else (*self._below(name), *self._above(name))
        for line in lines:
            if _HAS_DIGITS.search(line.folded):
                value = self._anchors.labels.at(line)
                is_apart = value and value.label.line is not line and value.spans[0].line is line
                yield f"{value.label.folded} {line.folded}" if value and is_apart else line.folded

    def phone(self, name: Candidate, reader: AddressReader) -> str | None:
        texts = chain(self.texts(name), self._labelled_anywhere() if name.features.get("page_subject") else ())
        return next(filter(None, map(reader.find_phone, filter(None, texts))), None)

    def postal_code(self, name: Candidate) -> str | None:
        """One that stands apart from its address, as in a column of its own."""
        found = next(filter(None, map(self._anchors.wording.pattern("postal_code").search, self.texts(name))), None)
        return found[1] if found else None

    def _labelled_anywhere(self) -> Iterator[str]:
        """A page about one place is all one entry."""
        for value in self._anchors.labels.values if len(self._name_lines) == 1 else ():
            if not is_in_footer(value.spans, len(self._lines)):
                yield f"{value.label.folded} {value.spans[0].folded}"

    def _below(self, name: Candidate) -> Iterator[Line]:
        index = (name.span if "lower_row" in name.features else name.anchor).line.index
        box = common_ancestor(name.anchor.line.block, name.span.line.block)
        entry = self._anchors.entry(name.anchor)
        stop = entry.stop if entry and entry.holds(name.span.line) else box.stop
        if box.stop - box.first == 1:  # the name is on the address's line, and the entry may go on in the next block
            stop = max(stop, entry.stop if entry and entry is not box else box.parent.stop if box.parent else 0)
        for line in self._lines[index + 1 : min(stop, index + _REACH)]:
            if self._starts_another(line, name):
                return
            yield line

    def _above(self, name: Candidate) -> Iterator[Line]:
        index, entry = name.anchor.line.index, self._anchors.entry(name.anchor)
        is_boxed = entry and entry.holds(name.span.line) and entry.stop - entry.first <= 2 * _REACH
        first = entry.first if entry and is_boxed else name.span.line.index if name.span.line.index >= 0 else index
        for line in reversed(self._lines[max(first, index - _REACH) : index]):
            if self._starts_another(line, name):
                return
            yield line

    def _starts_another(self, line: Line, name: Candidate) -> bool:
        is_named = line.index in self._name_lines and line.index != name.span.line.index
        return is_named or self._anchors.count(line.index, line.index + 1) > 0

    def _column(self, anchor: Span) -> list[Line]:
        layout, index = self._anchors.layout, anchor.line.index
        table = next(node for node in anchor.line.block.lineage() if node.tag == "table")
        nearby = self._lines[max(table.first, index - _REACH**2) : min(table.stop, index + _REACH**2)]
        column = [line for line in nearby if layout.column(line) == layout.column(anchor.line)]
        below = [line for line in column if line.index > index]
        return [*below[: _REACH // 2], *[line for line in column if line.index < index][:-3:-1]]


def link_of(name: Span, url: str) -> str | None:
    """Where a linked name leads."""
    link = next((node for node in islice(name.node.lineage(), 6) if node.tag == "a"), None)
    if link and (href := link.get("href").strip()) and not href.startswith("#"):
        with suppress(ValueError):
            target = urljoin(url, href).partition("#")[0]
            return target if target.startswith(("http://", "https://")) else None
    return None
