"""The stretches of one line that can stand for a value, each under a name that a path can end with.

| Name | Stretch |
|---|---|
| (empty) | the whole line |
| `a`, `b`, `span.name` | the first inline element of that tag and class; `span#2` is the second |
| `text` | the first text outside those elements |
| `before`, `after` | what stands before the line's first anchor, and after each |
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from pipelines.page.layout import class_of
from pipelines.page.lines import Line, Node, Span

MAX_RUNS = 12  # more than this is prose, or a row of links
_EDGE = " :|/,;-~・、=>"
_TITLE_PIECE = re.compile(r"(?:(?!\s[-:/]+\s|::)[^|│┃»«<>≫★☆◆■])+")


def trimmed(line: Line, start: int, end: int) -> Span | None:
    """The stretch without the spaces and separators at its ends, if anything is left."""
    text = line.folded[start:end]
    start += len(text) - len(text.lstrip(_EDGE))
    end -= len(text) - len(text.rstrip(_EDGE))
    return Span(line, start, end) if start < end else None


def parts_of(line: Line) -> dict[str, Span]:
    parts = {"": line.span()}
    if len(line.runs) <= MAX_RUNS:
        parts.update(_inline_parts(line, 0, len(line.text)))
    return parts


def parts_beside(line: Line, anchors: Sequence[Span]) -> dict[str, Span]:
    """What a line has between its anchors."""
    edges = [0, *(edge for anchor in anchors for edge in (anchor.start, anchor.end)), len(line.text)]
    gaps = list(pairwise(edges))[::2] if anchors else []
    spans = {f"after {number}" if number else "before": trimmed(line, *gap) for number, gap in enumerate(gaps)}
    return {name: span for name, span in spans.items() if span}


def parts_of_title(title: Line) -> dict[str, Span]:
    """The pieces between a title's separators, numbered from 1."""
    pieces = (trimmed(title, *piece.span()) for piece in _TITLE_PIECE.finditer(title.folded))
    return {str(number): span for number, span in enumerate(filter(None, pieces), 1)}


def _inline_parts(line: Line, start: int, end: int) -> dict[str, Span]:
    extents: dict[Node, tuple[int, int]] = {}
    for run in line.runs:
        if run.end <= start or run.start >= end:
            continue
        node = run.node
        if node is line.block:
            extents.setdefault(node, (run.start, run.end))
        for _ in range(MAX_RUNS):
            if node is line.block or not node.parent:
                break
            extents[node] = (extents.get(node, run)[0], run.end)
            node = node.parent
    parts: dict[str, Span] = {}
    for node, (first, last) in extents.items():
        name = "text" if node is line.block else f"{node.tag}.{class_of(node)}".rstrip(".")
        if span := trimmed(line, max(first, start), min(last, end)):
            parts.setdefault(f"{name}#2" if name in parts else name, span)
    return parts
