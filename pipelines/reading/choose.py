"""Chooses a field's value for each anchor. The second of two rounds sees how the first rated the whole template."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pipelines.reading.anchors import Anchor, Anchors
from pipelines.reading.candidates import Candidate, Candidates
from pipelines.reading.looks import Look, looks_of
from pipelines.reading.reach import Reach, Relation
from pipelines.reading.table import Groups, Indexes, Numbers, Table
from pipelines.reading.weights import Weights
from pipelines.text import key

Row = tuple[Anchor, Candidate]

_FINALISTS = 8
_ALMOST = 0.99


class Ranking(NamedTuple):
    """The last round. `rows` are in the order of their anchors, and for each anchor the best comes first."""

    model: str
    rows: list[Row]
    table: Table
    scores: Numbers
    best: Indexes


class Choice:
    def __init__(
        self, anchors: Anchors, candidates: Candidates, weights: Weights, of: Mapping[Anchor, Candidate | None]
    ) -> None:
        """`of` gives the anchors to choose for, each with its name if that has been chosen."""
        self.candidates, self.rows = candidates, list[Row]()
        self._anchors, self._field, self._weights, self._names = anchors, candidates.field, weights, of
        self._relations: list[Relation] = []
        self._relation_of_row: list[int] = []
        reach = Reach(anchors, candidates.field)
        for anchor in of:
            for line, relation in reach.around(anchor).items():
                found = self.candidates.on(line)
                self.rows += [(anchor, candidate) for candidate in found]
                self._relation_of_row += [len(self._relations)] * len(found)
                self._relations.append(relation)

    @cached_property
    def first_scores(self) -> Numbers:
        return self._by_anchor.shares(self._first_log_odds)

    @cached_property
    def _first_log_odds(self) -> Numbers:
        return self._weights.log_odds(f"{self._field.name}.first", self._first_table, self.rows)

    @cached_property
    def finalists(self) -> Indexes:
        return np.flatnonzero(self._by_anchor.rank(self.first_scores) < _FINALISTS)

    def rank(self, site_features: Callable[[Sequence[Row]], Table] | None) -> Ranking:
        model, rows = f"{self._field.name}.second", [self.rows[row] for row in self.finalists]
        table = self._second_table.beside(site_features(rows)) if site_features else self._second_table
        owners = self._by_anchor.of_row[self.finalists]
        scores = Groups(owners.tolist()).shares(self._weights.log_odds(model, table, rows))
        # A text that stands in several places has the sum of their scores.
        scores = Groups(self._by_text.of_row[self.finalists].tolist()).sum(scores) * _ALMOST + scores * (1 - _ALMOST)
        order = np.lexsort((-scores, owners))
        best = np.flatnonzero(np.diff(owners[order], prepend=-1))
        return Ranking(model, [rows[row] for row in order], table.take(order), scores[order], best)

    @cached_property
    def _described(self) -> Table:
        """A candidate that serves several anchors is described once."""
        looks, unique = looks_of(self._anchors.page), dict[int, tuple[int, Candidate]]()
        positions = [unique.setdefault(id(candidate), (len(unique), candidate))[0] for _, candidate in self.rows]
        own = [(*self.candidates.features(each), *looks.of(each.line)) for _, each in unique.values()]
        relations = Table.of_rows(Relation._fields, self._relations).take(self._relation_of_row)
        table = Table.of_rows((*self.candidates.names, *Look._fields), own).take(positions).beside(relations)
        return table.beside(self._beside_name()) if any(self._names.values()) else table

    def _beside_name(self) -> Table:
        pairs = [(candidate, self._names[anchor] or candidate) for anchor, candidate in self.rows]
        return Table.of_columns(
            {
                "lines_after_name": [candidate.line.index - name.line.index for candidate, name in pairs],
                "is_in_name": [candidate.folded in name.folded for candidate, name in pairs],
                "holds_name": [name.folded in candidate.folded for candidate, name in pairs],
            }
        )

    @cached_property
    def _first_table(self) -> Table:
        looks, lines, table = looks_of(self._anchors.page), self._anchors.page.lines, self._described
        candidates = [candidate for _, candidate in self.rows]
        views = {
            "text": [each.folded for each in candidates],
            "markup": [looks.markup(each.span.node) if each.line.index >= 0 else "title" for each in candidates],
            "context": [
                f"{lines[each.line.index - 1].folded[-12:] if each.line.index > 0 else ''}\n{each.context}"
                for each in candidates
            ],
        }
        wording = self._weights.text_scores(self._field.name, views, self.rows)
        text, path = wording["wording_of_text"], self._by_path
        prominence, is_inside = table.column("prominence"), table.column("entries_in_common_element") <= 1
        pooled = {f"{name}_behind_best": self._by_anchor.behind(scores) for name, scores in wording.items()}
        pooled |= {
            "wording_behind_best_on_line": self._by_line.behind(text),
            "wording_along_path": path.mean(text),
            "reach_of_path": path.size / table.column("anchors_alike"),
            "variety_along_path": path.variety(Groups(each.text for each in candidates)),
            "echoes": self._by_text.size,
            "prominence_behind_best": self._by_anchor.behind(prominence * is_inside),
            "is_inside_entry": is_inside,
            "shares_anchors_words": [_overlap(each.folded, anchor.span.folded) for anchor, each in self.rows],
        }
        return table.beside(Table.of_columns(wording | pooled))

    @cached_property
    def _second_table(self) -> Table:
        first, alike = self.first_scores, self._described.column("anchors_alike")
        is_best = (self._by_anchor.behind(first) == 0).astype(np.float32)
        spans = Groups(id(candidate) for _, candidate in self.rows)
        along_path = self._by_path.sum(first) / alike
        pooled = {
            "first_score": first,
            "first_log_odds": self._first_log_odds,
            "log_odds_behind_best": self._by_anchor.behind(self._first_log_odds),
            "behind_best": self._by_anchor.behind(first),
            "share_of_scores": first / self._by_anchor.sum(first),
            "behind_best_on_line": self._by_line.behind(first),
            "score_of_line": self._by_line.sum(first),
            "score_of_text": self._by_text.sum(first),
            "score_along_path": along_path,
            "path_behind_best": self._by_anchor.behind(along_path),
            "votes_for_path": self._by_path.sum(is_best) / alike,
            "behind_other_anchor": spans.behind(first),
            "chosen_by_others": spans.sum(is_best) - is_best,
        }
        return self._first_table.beside(Table.of_columns(pooled)).take(self.finalists)

    @cached_property
    def _by_anchor(self) -> Groups:
        return Groups(anchor.position for anchor, _ in self.rows)

    @cached_property
    def _by_line(self) -> Groups:
        return Groups(self._relation_of_row)

    @cached_property
    def _by_text(self) -> Groups:
        return Groups((anchor.position, key(candidate.text)) for anchor, candidate in self.rows)

    @cached_property
    def _by_path(self) -> Groups:
        slot, relations = self._anchors.layout.slot, map(self._relations.__getitem__, self._relation_of_row)
        return Groups(
            (anchor.template, slot(candidate.line), candidate.part, relation.nth_alike)
            for (anchor, candidate), relation in zip(self.rows, relations, strict=True)
        )


def _overlap(text: str, anchor: str) -> float:
    """1 for a text that is a part of the anchor, as a town is, and less for one that only starts as a part does."""
    return 1 if text in anchor else (text[:2] in anchor or text[-3:-1] in anchor) / 2
