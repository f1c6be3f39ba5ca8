"""Ranking the names around the addresses of one template, from labels, schema.org data, wording and repetition."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from pipelines.extractors.places.name_features import NAME_LABELS, NameFeatures
from pipelines.extractors.places.name_spans import AddressAnchors
from pipelines.extractors.places.weights import weights
from pipelines.extractors.places.wording import LONGEST_NAME
from pipelines.page.grids import grids_of
from pipelines.page.lines import Line, Span
from pipelines.paths.candidates import Candidate, Surroundings
from pipelines.paths.path import Path

if TYPE_CHECKING:
    from pipelines.reading.contract import Scene

FEW = 3  # a template with no more anchors than this may be about the page's own subject
_SUBJECT_ODDS = {1: 1, 2: 0.8, FEW: 0.5}
_SAMPLE = 16
_CELLS = 6


class Induction:
    def __init__(self, scene: Scene, anchors: AddressAnchors, declared: Mapping[str, set[str]]) -> None:
        self._grids = grids_of(scene.page)
        self._anchors = anchors
        self._layout = anchors.layout
        self._scorer = weights().names
        self._near = Surroundings(anchors, self._scorer.hints, LONGEST_NAME)
        self._features = NameFeatures(anchors, self._near, self._grids, declared)

    def rank(self, template: Sequence[Span]) -> list[list[Candidate]]:
        """Each anchor's candidates, best first. In a long list a sample finds the paths, and the rest walk them."""
        subject = _SUBJECT_ODDS.get(len(template), 0)
        if subject and len({self._anchors.sightings[anchor].text for anchor in template}) < len(template):
            return [self.rank([anchor])[0] for anchor in template]  # one address stated twice is no list
        step = max(len(template) // _SAMPLE, 1)
        sample = dict.fromkeys([*template[:2], *template[::step], *template[-2:]])
        found = {anchor: self._around(anchor, subject) for anchor in sample}
        ranked = list(found.values())
        _mark_declared_paths(ranked)
        self._scorer.rank(ranked)
        if len(template) > len(found):
            routes = list(dict.fromkeys(each.routes[0] for candidates in ranked for each in candidates[:2]))
            ranked = [found.get(anchor) or self._along(anchor, routes) for anchor in template]
            _mark_declared_paths(ranked)
            self._scorer.rank(ranked)
        if len(template) > 1 and any([self._mark_address_first(ranked), _mark_usual_part(ranked)]):
            self._scorer.rank(ranked)
        return ranked

    def candidate_at(self, anchor: Span, name: Span, path: Path) -> Candidate:
        """The candidate that a known path ends at, however far it is."""
        line = self._layout.lines[name.line.index] if name.line.index >= 0 else name.line
        candidate = self._features.describe(self._near.at(anchor, line, {name: path.part}), subject=0)[0]
        candidate.routes = (path.route,)
        candidate.score = candidate.own_score = self._scorer.score(candidate.features)
        return candidate

    def is_page_heading(self, name: Span) -> bool:
        return any(line.index == name.line.index for line in self._features.subjects[:2])

    def title_share(self, name: Span) -> float:
        return self._features.title_share(name)

    def below(self, name: Candidate) -> list[Candidate]:
        """The names in the further rows that the address's cell spans."""
        address, own = (self._grids.locate(span.line.block) for span in (name.anchor, name.span))
        if not (address and own and "same_row" in name.features):
            return []
        grid, cell = address
        rows = range(own[1].row + own[1].height, cell.row + cell.height)
        lines = [self._layout.lines[c.first] for row in rows if (c := grid.at(row, own[1].column)) and c.node]
        found = []
        for line in dict.fromkeys(lines):
            if span := self._anchors.names_on(line).get(""):
                other = self.candidate_at(name.anchor, span, self._layout.routes(name.anchor.line, line)[0])
                other.features["lower_row"], other.score = 1, name.score
                found.append(other)
        # A second row may hold the first one's blurb instead.
        least = self._scorer.score(self._features.of_text(name.span)) - 1
        return [each for each in found if self._scorer.score(self._features.of_text(each.span)) >= max(least, 1)]

    def _around(self, anchor: Span, subject: float) -> list[Candidate]:
        lines = self._near.lines_around(anchor, before=10 if subject else 7, title=bool(subject))
        lines += [
            *self._labelled_near(anchor),
            *self._in_table(anchor),
            *(self._features.subjects if subject else ()),
        ]
        return self._features.describe(self._near.on_lines(anchor, dict.fromkeys(lines)), subject)

    def _along(self, anchor: Span, routes: Iterable[Path]) -> list[Candidate]:
        lines = dict.fromkeys(filter(None, (self._layout.follow(anchor.line, route) for route in routes)))
        candidates = self._features.describe(self._near.on_lines(anchor, lines), subject=0)
        if any(self._scorer.score(each.features) > 2 * weights().least_name_score for each in candidates):
            return candidates
        return self._around(anchor, subject=0)

    @cached_property
    def _labelled(self) -> list[int]:
        values = self._anchors.labels.values
        return sorted(value.spans[0].line.index for value in values if not value.fields.isdisjoint(NAME_LABELS))

    def _labelled_near(self, anchor: Span) -> list[Line]:
        position = bisect_left(self._labelled, anchor.line.index)
        return [self._layout.lines[index] for index in self._labelled[max(position - 2, 0) : position + 1]]

    def _in_table(self, anchor: Span) -> list[Line]:
        """The cells of its row, with those that reach down into it, and of its column where columns are entries."""
        if not (place := self._grids.locate(anchor.line.block)):
            return []
        grid, cell = place
        cells = [grid.at(cell.row, column) for column in range(min(cell.column, _CELLS))]
        if self._anchors.stands_abreast(anchor):
            rows = (0, *range(max(cell.row - _CELLS, 0), cell.row), cell.row + 1)
            cells += [grid.at(row, cell.column) for row in rows]
        return [self._layout.lines[other.first] for other in cells if other and other.node]

    def _mark_address_first(self, ranked: list[list[Candidate]]) -> bool:
        """In a flat list each name stands between two addresses. Only the list's ends tell which is its own."""
        winners = [candidates[0] for candidates in ranked if candidates]
        taken = {each.span for each in winners if "before" in each.features and "in_entry" not in each.features}
        rivals = [each for candidates in ranked for each in candidates if "after" in each.features]
        routes = Counter(route for each in rivals if each.span in taken for route in each.routes)
        if not routes:
            return False
        after = routes.most_common(1)[0][0]
        before = Counter(each.routes[0] for each in winners if each.span in taken and "after" not in each.features)
        first = self._wording_score(ranked[0], before.most_common(1)[0][0])
        if self._wording_score(ranked[-1], after) < max(first + 1, 0):
            return False
        for candidate in rivals:
            candidate.features["address_first"] = after in candidate.routes
        return True

    def _wording_score(self, candidates: list[Candidate], route: Path) -> float:
        names = [each.span for each in candidates if route in each.routes]
        return max(
            (self._scorer.score(self._near.look(name) | self._features.of_text(name)) for name in names), default=-9
        )


def _mark_declared_paths(ranked: list[list[Candidate]]) -> None:
    """schema.org data often covers only a list's first entries."""
    everyone = [each for candidates in ranked for each in candidates]
    paths = {(route, each.part) for each in everyone if "declared" in each.features for route in each.routes}
    for each in everyone if paths else ():
        each.features["declared_path"] = any((route, each.part) in paths for route in each.routes)


def _mark_usual_part(ranked: list[list[Candidate]]) -> bool:
    """Where most entries' names are one part of their line, the others' are too."""
    winners = Counter((each[0].routes[0], each[0].part) for each in ranked if each)
    (route, part), count = winners.most_common(1)[0] if winners else ((Path(), ""), 0)
    if not part or not len(ranked) > count > len(ranked) / 2:
        return False
    for candidate in chain.from_iterable(ranked):
        candidate.features["usual_part"] = candidate.part == part and route in candidate.routes
    return True
