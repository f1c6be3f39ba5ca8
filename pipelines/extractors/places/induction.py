"""Ranking the names around the addresses of one template, from labels, schema.org data, wording and repetition."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from pipelines.extractors.places.name_spans import HEAD, JOINED, AddressAnchors
from pipelines.extractors.places.names import name_key
from pipelines.extractors.places.weights import weights
from pipelines.extractors.places.wording import LONGEST_NAME
from pipelines.page.grids import grids_of
from pipelines.page.lines import Line, Span
from pipelines.paths.candidates import Candidate, Features, Surroundings
from pipelines.paths.layout import heading_of
from pipelines.paths.path import Path
from pipelines.text import key

if TYPE_CHECKING:
    from pipelines.extractors.contract import Scene

FEW = 3  # a template with no more anchors than this may be about the page's own subject
_SAMPLE = 16
_CELLS = 6
_NAME_LABELS = {"places.name": "labelled", "places.owner": "labelled_owner"}
_NOISE = frozenset(("generic", "sentence", "directions", "area", "person", "reading", "foreign", "listing_of_things"))


class Induction:
    def __init__(self, scene: Scene, anchors: AddressAnchors, declared: Mapping[str, set[str]]) -> None:
        """`declared` gives the name keys that schema.org data states for each local address key."""
        self._grids = grids_of(scene)
        self._anchors = anchors
        self._layout = anchors.layout
        self._declared = declared
        self._scorer = weights().names
        self._near = Surroundings(anchors, self._scorer.hints, LONGEST_NAME)
        self._looks: dict[Span, Features] = {}

    def rank(self, template: Sequence[Span]) -> list[list[Candidate]]:
        """Each anchor's candidates, best first. In a long list a sample finds the paths, and the rest walk them."""
        is_subject = len(template) <= FEW
        if is_subject and len({self._anchors.sightings[anchor].text for anchor in template}) < len(template):
            return [self.rank([anchor])[0] for anchor in template]  # one address stated twice is no list
        step = max(len(template) // _SAMPLE, 1)
        sample = dict.fromkeys([*template[:2], *template[::step], *template[-2:]])
        found = {anchor: self._around(anchor, is_subject) for anchor in sample}
        ranked = list(found.values())
        self._scorer.rank(ranked)
        if len(template) > len(found):
            routes = list(dict.fromkeys(each.routes[0] for candidates in ranked for each in candidates[:2]))
            ranked = [found.get(anchor) or self._along(anchor, routes) for anchor in template]
            self._scorer.rank(ranked)
        if len(template) > 1 and self._mark_address_first(ranked):
            self._scorer.rank(ranked)
        return ranked

    def candidate_at(self, anchor: Span, name: Span, path: Path) -> Candidate:
        """The candidate that a known path ends at, however far it is."""
        line = self._layout.lines[name.line.index] if name.line.index >= 0 else name.line
        candidate = self._described(self._near.at(anchor, line, {name: path.part}), is_subject=False)[0]
        candidate.routes = (path.route,)
        candidate.score = candidate.own_score = self._scorer.score(candidate.features)
        return candidate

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
        least = self._scorer.score(self._looks[name.span]) - 1
        return [each for each in found if self._scorer.score(self._looks[each.span]) >= max(least, 1)]

    def _around(self, anchor: Span, is_subject: bool) -> list[Candidate]:
        lines = self._near.lines_around(anchor, before=10 if is_subject else 7, title=is_subject)
        lines += [*self._labelled_near(anchor), *self._in_table(anchor), *(self._subjects if is_subject else ())]
        return self._described(self._near.on_lines(anchor, dict.fromkeys(lines)), is_subject)

    def _along(self, anchor: Span, routes: Iterable[Path]) -> list[Candidate]:
        lines = dict.fromkeys(filter(None, (self._layout.follow(anchor.line, route) for route in routes)))
        candidates = self._described(self._near.on_lines(anchor, lines), is_subject=False)
        if any(self._scorer.score(each.features) > 2 * weights().least_name_score for each in candidates):
            return candidates
        return self._around(anchor, is_subject=False)

    def _described(self, candidates: list[Candidate], is_subject: bool) -> list[Candidate]:
        for candidate in candidates:
            features, name = candidate.features, candidate.span
            address = self._anchors.sightings[candidate.anchor].address
            features |= self._look(name, candidate.part)
            if "other_label" in features and self._shares_value(candidate):
                del features["other_label"]
            if "tr" in candidate.routes[0].up and "tr" in candidate.routes[0].down and self._spans_row(candidate):
                for feature in ("other_entry", "crosses"):
                    features.pop(feature, None)
                features |= {"spans_row": 1, "same_row": 1, "in_entry": 1, "distance": 1}
            if len(town := address.keys.local[:2]) == 2 and town.isalpha() and town in name.folded:
                features["names_its_town"] = 1
            if self._declared and name_key(name.text) in self._declared.get(address.keys.local, ()):
                features["declared"] = 1
            if is_subject:
                features["page_subject"] = self._title_share(name) * (0.6 if "title" in features else 1)
                features["page_heading"] = "h1" in features and name.line in self._subjects[:2]
        return candidates

    def _look(self, name: Span, part: str) -> Features:
        if name not in self._looks:
            features = self._looks[name] = self._anchors.wording.traits(name.folded) | self._label_features(name)
            line = self._layout.lines[name.line.index]
            whole = self._anchors.names_on(line).get("")
            # Trimming is not cutting: a line's whole name is no part of it.
            features["part"] = name.line.index >= 0 and part not in ("", "before", "after", JOINED)
            features[HEAD] = part.endswith(HEAD)
            if part == JOINED:
                halves = (line, self._layout.lines[line.index + 1])
                features["joined"] = -3 if any(self._is_noise(half.span(), name) for half in halves) else 1
            elif features["part"] and whole and whole != name:
                rest = (line.span(whole.start, name.start), line.span(name.end, whole.end))
                shed = [each for each in rest if key(each.text)]
                features["sheds_noise"] = bool(shed) and all(self._is_noise(each, name) for each in shed)
        return self._looks[name]

    def _is_noise(self, beside: Span, name: Span) -> bool:
        """Whether a text beside a name is no part of it, by its wording or its markup."""
        wording, text = self._anchors.wording, beside.folded
        if beside.node is not name.node and "hint_other" in self._near.look(beside).keys() - self._near.look(name):
            return True
        traits = set(wording.traits(text.strip(" ()/|:-~")))
        if "foreign" in wording.traits(name.folded) or "place_word" in traits:
            traits.discard("foreign")
        return bool(traits & _NOISE) or bool(wording.pattern("never").search(text.strip()))

    def _label_features(self, name: Span) -> Features:
        if name.line.index < 0:
            return {}
        labels, line = self._anchors.labels, self._layout.lines[name.line.index]
        value = labels.at(line, name.start)
        if labels.is_label(line) or ((last := labels.at(line)) and last.label.line is line and not value):
            return {"is_label": 1}
        if not value or (value.spans[0].line is not line and value.form not in ("row", "column")):
            return {}
        if named := [feature for field, feature in _NAME_LABELS.items() if field in value.fields]:
            return {named[0]: 1} if len(value.spans) <= FEW else {}
        return {} if heading_of(value.label.line) else {"other_label": 1}

    def _shares_value(self, candidate: Candidate) -> bool:
        """Whether the label is over the name and the address both, as 事業所 is over a list of offices."""
        labels = self._anchors.labels
        value = labels.at(self._layout.lines[candidate.span.line.index], candidate.span.start)
        return bool(value and value.spans[0].line.index <= candidate.anchor.line.index < value.stop)

    def _title_share(self, name: Span) -> float:
        """1 for a name that opens the title or is one of its pieces, and less for one that is only in it."""
        text = key(name.text)
        if text in self._title_pieces:
            return 1.0 if text == self._title_pieces[0] else 0.6
        look = self._near.look(name)
        return 0.8 if look.get("opens_title") else 0.4 * look.get("in_title", 0)

    @cached_property
    def _title_pieces(self) -> list[str]:
        title = self._layout.title
        return [key(piece.text) for piece in self._layout.parts(title).values()] if title else []

    @cached_property
    def _subjects(self) -> list[Line]:
        """The lines that may name what the whole page is about."""
        lines, first = self._layout.lines, self._title_pieces[0] if self._title_pieces else ""
        headings = [line for line in lines if (heading := heading_of(line)) and heading.tag in ("h1", "h2")]
        start = self._layout.title.folded[:2] if self._layout.title else ""
        titled = [line for line in lines if first and start in line.folded[:8] and key(line.text) == first]
        return [*headings[:4], *titled[:2]]

    @cached_property
    def _labelled(self) -> list[int]:
        values = self._anchors.labels.values
        return sorted(value.spans[0].line.index for value in values if not value.fields.isdisjoint(_NAME_LABELS))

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

    def _spans_row(self, candidate: Candidate) -> bool:
        """Whether its cell reaches down into the anchor's row."""
        own, other = (self._grids.locate(span.line.block) for span in (candidate.anchor, candidate.span))
        return bool(own and other and own[0] is other[0] and 0 < own[1].row - other[1].row < other[1].height)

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
        return max((self._scorer.score(self._near.look(name) | self._looks[name]) for name in names), default=-9)
