"""The stretches of text around an anchor, each with the features that any kind of record can weigh.

| Feature | Meaning |
|---|---|
| `before`, `after`, `same_line`, `title` | where it is from the anchor; `title` is a piece of `<title>` |
| `distance`, `steps` | log2 of the lines between, and of the nodes that the path passes |
| `in_entry`, `other_entry` | in the largest element that holds no other anchor; in that of a neighbour |
| `crosses` | another anchor stands between |
| `on_anchor` | its line has another anchor |
| `opens_entry` | the first text of the element that holds both |
| `same_row`, `same_column` | in another cell of the anchor's table |
| `transposed` | in its column, in a table where each column has an anchor |
| `closed_heading` | a heading whose section ends before the anchor |
| `past_heading` | no heading itself, and a heading stands between |
| `heading`, `h1`, `nearest_heading` | in a heading; `nearest_heading` is the last one in force at the anchor |
| `link`, `emphasis`, `term`, `image` | in `<a>`; in `<b>` and the like; in `<dt>`, `<th>` or `<caption>`; alt text |
| `part`, `glued` | less than its line; made of several text nodes |
| `later_line` | not the first `<br>` run of another block |
| `frame` | in `<nav>`, `<footer>` or `<aside>`, while the anchor is not |
| `in_title`, `opens_title` | `<title>` contains it; starts with it |
| `hint_NAME` | its class or id has a word from the weights' `[hints] NAME` list |
| `varies`, `constant` | set by the scorer: its path leads to different texts, or always the same |
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from math import log2

from pipelines.page.lines import Line, Node, Span, common_ancestor
from pipelines.paths.anchors import Anchors
from pipelines.paths.layout import HEADINGS, heading_of
from pipelines.paths.path import Path
from pipelines.text import key

Features = dict[str, float]

_TAG_FEATURES = {
    "a": "link",
    "img": "image",
    **dict.fromkeys(HEADINGS, "heading"),
    **dict.fromkeys(("b", "strong", "big", "em"), "emphasis"),
    **dict.fromkeys(("dt", "th", "caption", "legend", "summary"), "term"),
}
_FRAME_TAGS = frozenset(("nav", "footer", "aside"))
_LEVELS_LOOKED_UP = 12


@dataclass(slots=True, eq=False)
class Candidate:
    anchor: Span
    span: Span
    routes: tuple[Path, ...]  # the ways to its line; after a vote, the best first
    part: str
    features: Features
    own_score: float = 0.0
    score: float = 0.0  # with the votes of the template's other anchors

    @property
    def path(self) -> Path:
        return self.routes[0]._replace(part=self.part)


class Surroundings:
    """Lists the candidates of a page's anchors. What a span is like in itself is worked out once."""

    def __init__(self, anchors: Anchors, hints: Mapping[str, re.Pattern[str]], longest: int = 120) -> None:
        self.anchors = anchors
        self.layout = anchors.layout
        self._hints = hints
        self._longest = longest
        self._title = key(self.layout.title.text) if self.layout.title else ""
        self._looks: dict[Span, Features] = {}
        self._framed: dict[Node, bool] = {}

    def around(self, anchor: Span, before: int = 8, after: int = 3, title: bool = False) -> list[Candidate]:
        return self.on_lines(anchor, self.lines_around(anchor, before, after, title))

    def lines_around(self, anchor: Span, before: int = 8, after: int = 3, title: bool = False) -> list[Line]:
        """The nearby lines, the headings in force, and the lines that open the elements around the anchor."""
        lines, index = self.layout.lines, anchor.line.index
        found = dict.fromkeys(lines[max(index - before, 0) : index + after + 1])
        found.update(dict.fromkeys(self.layout.headings_over(anchor.line)))
        for node in islice(anchor.line.block.lineage(), _LEVELS_LOOKED_UP):
            found.update(dict.fromkeys(lines[node.first : min(node.first + 2, index)]))
            if self.anchors.count(node.first, node.stop) > 1:
                break
        if title and self.layout.title:
            found[self.layout.title] = None
        return list(found)

    def on_lines(self, anchor: Span, lines: Iterable[Line]) -> list[Candidate]:
        """A candidate for each distinct part of each line."""
        candidates = []
        for line in lines:
            names: dict[Span, str] = {}
            for name, span in self.anchors.parts(anchor, line).items():
                if span.end - span.start <= self._longest:
                    names.setdefault(span, name)
            candidates += self.at(anchor, line, names) if names else []
        return candidates

    def at(self, anchor: Span, line: Line, parts: Mapping[Span, str]) -> list[Candidate]:
        """Candidates for given spans of one line, each with its part's name."""
        routes = self.layout.routes(anchor.line, line)
        position = self._position(anchor, line, routes[0])
        candidates = [Candidate(anchor, span, routes, name, position | self.look(span)) for span, name in parts.items()]
        if line is anchor.line:
            for candidate in candidates:
                candidate.features["before" if candidate.span.start < anchor.start else "after"] = 1
        return candidates

    def look(self, span: Span) -> Features:
        """The features that do not depend on the anchor."""
        if span not in self._looks:
            line = span.line
            features = self._looks[span] = self._markup(span) if line.index >= 0 else {}
            if span.end - span.start < len(line.text):
                features["part"] = 1
            if len(line.runs) > 1 and sum(run.start < span.end and run.end > span.start for run in line.runs) > 1:
                features["glued"] = 1
            if self._title and len(text := key(span.text)) > 1 and text in self._title:
                features["in_title"] = 1
                features["opens_title"] = self._title.startswith(text)
        return self._looks[span]

    def in_frame(self, node: Node) -> bool:
        if node not in self._framed:
            self._framed[node] = any(outer.tag in _FRAME_TAGS for outer in node.lineage())
        return self._framed[node]

    def _markup(self, span: Span) -> Features:
        features: Features = {}
        names = []
        # Past its block, only wrappers of this one line and the next level say what a span is.
        for node in islice(span.node.lineage(), _LEVELS_LOOKED_UP):
            if node.tag in _TAG_FEATURES:
                features[_TAG_FEATURES[node.tag]] = 1
            if node.depth <= span.line.block.depth and node.stop - node.first > 2 and node is not span.line.block:
                break
            names += [node.get("class"), node.get("id"), node.get("itemprop")]
        if (heading := heading_of(span.line)) and heading.tag == "h1":
            features["h1"] = 1
        if words := " ".join(names).strip().lower():
            features.update({f"hint_{name}": 1 for name, pattern in self._hints.items() if pattern.search(words)})
        return features

    def _position(self, anchor: Span, line: Line, route: Path) -> Features:
        origin = anchor.line
        if line.index < 0:
            return {"title": 1}
        if line is origin:
            return {"same_line": 1, "in_entry": 1}
        low, high = sorted((origin.index, line.index))
        top = common_ancestor(origin.block, line.block)
        entry = self.anchors.entry(anchor)
        neighbour = self.anchors.neighbours(anchor)[line.index > origin.index]
        other_entry = neighbour and self.anchors.entry(neighbour)
        headings = self.layout.headings_over(origin)
        opener = self.layout.lines[top.first]
        in_cell = "td" in route.down or "th" in route.down
        same_column = in_cell and top.tag in ("tbody", "table") and not route.column
        transposed = same_column and self.anchors.stands_abreast(anchor)
        flags = {
            "before" if line.index < origin.index else "after": True,
            "in_entry": entry and entry.holds(line),
            "other_entry": other_entry and other_entry.holds(line),
            "crosses": self.anchors.count(low + 1, high, self.layout.column(origin) if transposed else None),
            "on_anchor": self.anchors.count(line.index, line.index + 1),
            "opens_entry": line.index == top.first + (opener.is_image and not (line.is_image or heading_of(opener))),
            "same_row": in_cell and top.tag == "tr",
            "same_column": same_column,
            "transposed": transposed,
            "past_heading": headings and line.index < headings[0].index and not heading_of(line),
            "nearest_heading": headings and heading_of(headings[0]) is heading_of(line),
            "closed_heading": line.index < origin.index and heading_of(line) and line not in headings,
            "later_line": route.line,
            "frame": self.in_frame(line.block) and not self.in_frame(origin.block),
        }
        features: Features = {name: 1 for name, flag in flags.items() if flag}
        features["distance"] = log2(abs(route.nth) or 1) if transposed else log2(high - low)
        features["steps"] = log2(1 + len(route.up) + len(route.down))
        return features
