"""Chooses a field's value for each anchor, in three rounds that each leave fewer rivals.

The first picks among lines, before any is cut into candidates. The last sees how the whole template was rated.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pipelines.page.lines import Line
from pipelines.reading.anchors import Anchor, Anchors
from pipelines.reading.candidates import Candidate, Candidates
from pipelines.reading.entries import Entry
from pipelines.reading.looks import looks_of
from pipelines.reading.reach import Reach
from pipelines.reading.table import Groups, Indexes, Numbers, Table
from pipelines.reading.weights import Weights
from pipelines.text import key

Row = tuple[Anchor, Candidate]

_MOST_LINES, _LEAST_LINE_SCORE = 5, 0.004
_FINALISTS = 8
_WIDTH = 80  # of a line's text
_OWN_SHARE = 0.01  # of a candidate's own score, which orders the places where one text stands


class Ranking(NamedTuple):
    """The last round. `rows` are in the order of their anchors, and for each anchor the best comes first."""

    model: str
    rows: list[Row]
    table: Table
    scores: Numbers
    best: Indexes
    any_is_right: Numbers  # for each of `best`


class Lines:
    """The first round."""

    def __init__(
        self, anchors: Anchors, candidates: Candidates, weights: Weights, of: Mapping[Anchor, Entry | None]
    ) -> None:
        self._anchors, self._candidates, self._weights, self._entries = anchors, candidates, weights, of
        reach = Reach(anchors, candidates.field)
        found = [(anchor, line, relation) for anchor in of for line, relation in reach.around(anchor).items()]
        self.rows = [(anchor, line) for anchor, line, _ in found]
        self._relations = Table.of_features([relation for *_, relation in found])
        self._by_anchor = Groups(anchor for anchor, _ in self.rows)
        self.by_path = Groups(
            (anchor.template, anchors.layout.slot(line), each["nth_alike"]) for anchor, line, each in found
        )

    @cached_property
    def kept(self) -> tuple[Indexes, Table]:
        """The likeliest rows, and their features."""
        log_odds = self._weights.log_odds(f"{self._candidates.field.name}.lines", self._table, self.rows)
        scores = self._by_anchor.shares(log_odds)
        along_path = self.by_path.sum(scores) / self._table.column("anchors_alike")
        rank = self._by_anchor.rank(scores + along_path)
        kept = np.flatnonzero((rank < _MOST_LINES) & ((scores + along_path >= _LEAST_LINE_SCORE) | (rank < 2)))
        rated = {
            "line_score": scores,
            "line_behind_best": self._by_anchor.behind(log_odds),
            "line_score_along_path": along_path,
        }
        return kept, self._table.beside(Table.of_columns(rated)).take(kept)

    @cached_property
    def _described(self) -> Table:
        looks, unique = looks_of(self._anchors.page), dict[Line, int]()
        positions = [unique.setdefault(line, len(unique)) for _, line in self.rows]
        own = Table.of_features(list(map(looks.of, unique)))
        own = own.beside(Table.of_features(list(map(self._candidates.line_features, unique))))
        table = own.take(positions).beside(self._relations)
        entries = [(line.index, entry) for anchor, line in self.rows if (entry := self._entries[anchor])]
        in_entry: dict[str, ArrayLike] = {
            "lines_after_name": [index - entry.name.line.index if entry.name else 0 for index, entry in entries],
            "is_in_entry": [entry.start <= index < entry.stop for index, entry in entries],
            "entry_has_label": [self._candidates.field.name in entry.values for _, entry in entries],
        }
        return table.beside(Table.of_columns(in_entry)) if entries else table

    @cached_property
    def _table(self) -> Table:
        looks, table = looks_of(self._anchors.page), self._described
        texts = [line.folded[:_WIDTH] for _, line in self.rows]
        views = {"line": texts, "markup": [looks.markup(line) for _, line in self.rows]}
        wording = self._weights.text_scores(f"{self._candidates.field.name}.lines", views, self.rows)
        is_inside = table.column("entries_in_common_element") <= 1
        pooled: dict[str, ArrayLike] = {
            f"{name}_behind_best": self._by_anchor.behind(scores) for name, scores in wording.items()
        }
        pooled |= {
            "wording_of_lines_along_path": self.by_path.mean(wording["wording_of_line"]),
            "reach_of_path": self.by_path.size / table.column("anchors_alike"),
            "variety_of_lines_along_path": self.by_path.variety(Groups(texts)),
            "prominence_behind_best": self._by_anchor.behind(table.column("prominence") * is_inside),
            "is_inside_entry": is_inside,
        }
        return table.beside(Table.of_columns(wording | pooled))


class Choice:
    """The later rounds. `of` gives the anchors to choose for, each with its entry once it has a name."""

    def __init__(
        self, anchors: Anchors, candidates: Candidates, weights: Weights, of: Mapping[Anchor, Entry | None]
    ) -> None:
        self._candidates, self._field, self._weights, self._entries = candidates, candidates.field.name, weights, of
        self._page, self._lines = anchors.page, Lines(anchors, candidates, weights, of)

    @cached_property
    def rows(self) -> list[Row]:
        return [row for _, row in self._taken]

    @cached_property
    def first_scores(self) -> Numbers:
        return self._by_anchor.shares(self._first_log_odds)

    @cached_property
    def finalists(self) -> Indexes:
        return np.flatnonzero(self._by_anchor.rank(self.first_scores) < _FINALISTS)

    def rank(self, on_siblings: Callable[[Candidate], int]) -> Ranking:
        model, rows = f"{self._field}.second", [self.rows[row] for row in self.finalists]
        # Given the first round's features again, this one would learn its few sites by heart.
        table = self._pooled.beside(Table.of_columns({"text_on_siblings": [on_siblings(each) for _, each in rows]}))
        owners = Groups(self._by_anchor.of_row[self.finalists].tolist())
        own = owners.shares(self._weights.refined(self._first_log_odds[self.finalists], model, table, rows))
        scores = Groups(self._by_text.of_row[self.finalists].tolist()).sum(own) * (1 - _OWN_SHARE) + own * _OWN_SHARE
        order = np.lexsort((-scores, owners.of_row))
        best = np.flatnonzero(np.diff(owners.of_row[order], prepend=-1))
        table = self._first_table.take(self.finalists[order]).beside(table.take(order))
        return Ranking(model, [rows[row] for row in order], table, scores[order], best, owners.sum(own)[order][best])

    @cached_property
    def _taken(self) -> list[tuple[int, Row]]:
        """Each row, with its line's place among those kept."""
        lines = [self._lines.rows[row] for row in self._lines.kept[0]] if self._lines.rows else []
        return [(at, (anchor, each)) for at, (anchor, line) in enumerate(lines) for each in self._candidates.on(line)]

    @cached_property
    def _described(self) -> Table:
        """A candidate that serves several anchors is described once."""
        unique = dict[int, tuple[int, Candidate]]()
        positions = [unique.setdefault(id(each), (len(unique), each))[0] for _, each in self.rows]
        table = Table.of_features([self._candidates.features(each) for _, each in unique.values()])
        related = {"shares_anchors_words": [_overlap(each.folded, anchor.span.folded) for anchor, each in self.rows]}
        if names := [
            (each.folded, entry.name.folded if entry.name else "")
            for anchor, each in self.rows
            if (entry := self._entries[anchor])
        ]:
            related |= {
                "is_in_name": [text in name for text, name in names],
                "holds_name": [name in text for text, name in names],
            }
        return table.take(positions).beside(
            self._lines.kept[1].take([at for at, _ in self._taken]), Table.of_columns(related)
        )

    @cached_property
    def _first_table(self) -> Table:
        table, candidates = self._described, [candidate for _, candidate in self.rows]
        views = {
            "text": [each.folded for each in candidates],
            "context": [each.context(self._page) for each in candidates],
            "element": [f"{each.span.node.tag} {each.span.node.get('class')[-30:]}" for each in candidates],
            "ends": [f"{each.folded[:3]}\n{each.folded[-3:]}" for each in candidates],
        }
        wording = self._weights.text_scores(self._field, views, self.rows)
        text = wording["wording_of_text"]
        pooled: dict[str, ArrayLike] = {
            f"{name}_behind_best": self._by_anchor.behind(scores) for name, scores in wording.items()
        }
        pooled |= {
            "wording_behind_best_on_line": self._by_line.behind(text),
            "wording_along_path": self._by_path.mean(text),
            "reach_of_part": self._by_path.size / table.column("anchors_alike"),
            "variety_along_path": self._by_path.variety(Groups(views["text"])),
            "echoes": self._by_text.size,
            "rivals_on_line": self._by_line.size,
        }
        return table.beside(Table.of_columns(wording | pooled))

    @cached_property
    def _first_log_odds(self) -> Numbers:
        return self._weights.log_odds(f"{self._field}.first", self._first_table, self.rows)

    @cached_property
    def _pooled(self) -> Table:
        first, alike = self.first_scores, self._described.column("anchors_alike")
        is_best = (self._by_anchor.behind(first) == 0).astype(np.float32)
        spans = Groups(id(candidate) for _, candidate in self.rows)
        along_path = self._by_path.sum(first) / alike
        pooled = {
            "first_score": first,
            "first_log_odds": self._first_log_odds,
            "log_odds_behind_best": self._by_anchor.behind(self._first_log_odds),
            "behind_best": self._by_anchor.behind(first),
            "behind_best_on_line": self._by_line.behind(first),
            "score_of_line": self._by_line.sum(first),
            "score_of_text": self._by_text.sum(first),
            "score_along_path": along_path,
            "path_behind_best": self._by_anchor.behind(along_path),
            "votes_for_path": self._by_path.sum(is_best) / alike,
            "behind_other_anchor": spans.behind(first),
            "chosen_by_others": spans.sum(is_best) - is_best,
        }
        return Table.of_columns(pooled).take(self.finalists)

    @cached_property
    def _by_anchor(self) -> Groups:
        return Groups(anchor for anchor, _ in self.rows)

    @cached_property
    def _by_line(self) -> Groups:
        return Groups(at for at, _ in self._taken)

    @cached_property
    def _by_text(self) -> Groups:
        return Groups((anchor, key(candidate.text)) for anchor, candidate in self.rows)

    @cached_property
    def _by_path(self) -> Groups:
        paths = self._lines.by_path.of_row[self._lines.kept[0]].tolist()
        return Groups((paths[at], candidate.part) for at, (_, candidate) in self._taken)


def _overlap(text: str, anchor: str) -> float:
    """1 for a text that is a part of the anchor, as a town is, and less for one that only starts as a part does."""
    return 1 if text in anchor else (text[:2] in anchor or text[-3:-1] in anchor) / 2
