"""The stretches of one line that can stand for a value, each under a name that a path can end with.

| Name | Stretch |
|---|---|
| (empty) | the whole line |
| `a`, `b`, `span.name` | the first inline element of that tag and class; `span#2` is the second |
| `text` | the first text outside those elements |
| `before`, `after` | what stands on either side of an anchor in the same line |
"""

from __future__ import annotations

import re

from pipelines.page.lines import Line, Node, Span

MAX_RUNS = 12  # more than this is prose, or a row of links
_NUMBERS = re.compile(r"\d+")
_EDGE = " :|/,;-~・、=>"
_TITLE_PIECE = re.compile(r"(?:(?!\s[-:/]+\s|::)[^|│┃»«<>≫★☆◆■])+")


def class_of(node: Node) -> str:
    """The element's first class, less any numbers, which differ from entry to entry."""
    names = node.get("class").split(None, 1)
    return _NUMBERS.sub("", names[0]) if names else ""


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


def parts_beside(anchor: Span, start: int, end: int) -> dict[str, Span]:
    """The parts of an anchor's own line, between the offsets at which its neighbours end and start."""
    line, parts = anchor.line, {}
    for side, bounds in (("before", (start, anchor.start)), ("after", (anchor.end, end))):
        if span := trimmed(line, *bounds):
            parts[side] = span
            if 1 < len(line.runs) <= MAX_RUNS:
                parts.update({f"{side} {name}": part for name, part in _inline_parts(line, *bounds).items()})
    return parts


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
