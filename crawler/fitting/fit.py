"""Fits a kind's models in the order in which the engine asks for them.

Every site is read, by the engine itself, until it asks for a model that is missing. That model is fitted on what all
the pages asked, once for each fold and once on the whole. Reading then goes on with the weights of each site's fold,
so a later model learns from scores as they are on sites that the earlier ones have never seen.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from crawler.fitting.corpus import FOLDS, Label, LabelledPage, LabelledSite
from crawler.fitting.labels import is_exactly, is_nearly, is_unscored, labels_at
from crawler.fitting.models import Fitted, TextFitter, fit_trees
from pipelines.page_types.definition import PageType
from pipelines.paths.cache import PathCache
from pipelines.reading.anchors import Anchor
from pipelines.reading.candidates import Candidate
from pipelines.reading.contract import NoKnownPlaces, PathOptions
from pipelines.reading.extraction import Extraction, advise
from pipelines.reading.table import Numbers, Table
from pipelines.reading.weights import Subjects, Weights

_WRITTEN = 0.6  # what a written page weighs beside a real one
_OPTIONAL = 0.3
# Features that can only count for, or only against, in any kind.
_FOR = "wording_of wording_along labelled is_stated anchor_is_stated first_score anchor_score name_score both_scores score_ votes_for share_of_scores lead_over".split()
_AGAINST = "behind_best path_behind entries_between anchors_between is_unbalanced labelled_as_other".split()


@dataclass
class Unfitted(Exception):
    model: str
    asked: Table | Mapping[str, Sequence[str]]
    subjects: Subjects


class PartlyFitted(Weights):
    def __init__(self) -> None:
        self.fitted: Fitted = {}
        super().__init__(self.fitted)

    def log_odds(self, model: str, table: Table, subjects: Subjects) -> Numbers:
        if not self.has(model):
            raise Unfitted(model, table, subjects)
        return super().log_odds(model, table, subjects)

    def text_scores(self, model: str, views: Mapping[str, Sequence[str]], subjects: Subjects) -> dict[str, Numbers]:
        if f"{model}.{next(iter(views))}" not in self.fitted:
            raise Unfitted(model, views, subjects)
        return super().text_scores(model, views, subjects)


class _Page:
    def __init__(
        self, site: LabelledSite, labelled: LabelledPage, kind: PageType, weights: Weights, cache: PathCache
    ) -> None:
        self.site, self.labels = site, [label for label in labelled.records if label["kind"] == kind.kind]
        self.extraction = Extraction(labelled.page, kind, weights, NoKnownPlaces(), (), PathOptions())
        self._cache, self._at = cache, dict[Anchor, list[Label]]()

    def learn(self) -> None:
        self._cache.learn(self.extraction.page.url, {"": self.extraction.facts})

    def extract(self) -> None:
        self.extraction.extract(advise(self.extraction.facts, self._cache.tallies("")))

    def targets(self, model: str, subjects: Subjects) -> Iterator[tuple[bool, float]]:
        """Whether each row is right, and what it weighs. The rows of a long list weigh less each."""
        field, name = model.partition(".")[0], self.extraction.finder.name_field.name
        anchors = {anchor for anchor, _ in subjects}
        sizes = Counter(anchor.template for anchor in anchors)
        for anchor in anchors - self._at.keys():
            self._at[anchor] = labels_at(anchor, self.labels)
        if field == "anchor":
            targets = [_anchor_target(self._at[anchor]) for anchor, _ in subjects]
        elif field == "accept":
            targets = [_record_target(found, self._at[anchor], name) for anchor, found in subjects]
        else:
            targets = list(self._value_targets(subjects, field, name))
        for (anchor, _), (is_right, weight) in zip(subjects, targets, strict=True):
            yield is_right, weight * sizes[anchor.template] ** -0.5 * (_WRITTEN if self.site.is_written else 1)

    def _value_targets(self, subjects: Subjects, field: str, name: str) -> Iterator[tuple[bool, float]]:
        """Only a record's anchor teaches which value to choose. A near miss is right only for want of the exact."""
        labels = {anchor: self._at[anchor] for anchor, _ in subjects}
        for entry in self.extraction.entries if field != name else ():
            named = [
                each for each in self._at.get(entry.anchor, ()) if entry.name and is_nearly(entry.name.text, each, name)
            ]
            labels[entry.anchor] = named or self._at.get(entry.anchor, [])
        exact = [any(is_exactly(found.text, label, field) for label in labels[anchor]) for anchor, found in subjects]
        near = [
            is_exact or any(is_nearly(found.text, label, field) for label in labels[anchor])
            for is_exact, (anchor, found) in zip(exact, subjects, strict=True)
        ]
        has_exact, has_near = (
            {anchor for (anchor, _), is_hit in zip(subjects, hits, strict=True) if is_hit} for hits in (exact, near)
        )
        for (anchor, _), is_exact, is_near in zip(subjects, exact, near, strict=True):
            is_known = anchor in has_near or (
                field != name
                and labels[anchor]
                and not any(
                    is_unscored(each, field) or field not in each and self.site.is_written for each in labels[anchor]
                )
            )
            yield is_near, float(bool(is_known) and (is_exact or not is_near or anchor not in has_exact))


def _anchor_target(labels: Sequence[Label]) -> tuple[bool, float]:
    return bool(labels), _OPTIONAL if labels and all(label.get("optional") for label in labels) else 1


def _record_target(found: Candidate, labels: Sequence[Label], name: str) -> tuple[bool, float]:
    right = [label for label in labels if is_unscored(label, name) or is_nearly(found.text, label, name)]
    return _anchor_target(right)


class KindFitter:
    def __init__(self, kind: PageType, sites: Sequence[LabelledSite], seed: int) -> None:
        self.folds, self.whole = [PartlyFitted() for _ in range(FOLDS)], PartlyFitted()
        self._kind, self._seed = kind, seed
        caches = {site: PathCache() for site in sites}
        self._pages = [
            _Page(site, page, kind, self.folds[site.fold(seed)], caches[site]) for site in sites for page in site.pages
        ]

    def fit(self) -> None:
        for step in (_Page.learn, _Page.extract):
            waiting = self._pages
            while asked := dict(self._asked(waiting, step)):
                model = next(iter(asked.values()))
                alike = {
                    page: each
                    for page, each in asked.items()
                    if (each.model, type(each.asked)) == (model.model, type(model.asked))
                }
                self._fit(model.model, alike)
                waiting = list(asked)

    def _asked(self, pages: Sequence[_Page], step: Callable[[_Page], None]) -> Iterator[tuple[_Page, Unfitted]]:
        for page in pages:
            try:
                step(page)
            except Unfitted as unfitted:
                yield page, unfitted.with_traceback(None)

    def _fit(self, model: str, asked: Mapping[_Page, Unfitted]) -> None:
        targets = np.array([target for page, each in asked.items() for target in page.targets(model, each.subjects)])
        is_right, weights = targets[:, 0] > 0, targets[:, 1]
        folds = np.repeat(
            [page.site.fold(self._seed) for page in asked], [len(each.subjects) for each in asked.values()]
        )
        inputs: list[Any] = [each.asked for each in asked.values()]
        fit = (
            self._tree_fitter(model, inputs)
            if isinstance(inputs[0], Table)
            else _text_fitter(model, inputs, weights > 0)
        )
        for fold, partly in enumerate([*self.folds, self.whole]):
            partly.fitted |= fit(is_right, weights * (folds != fold))

    def _tree_fitter(self, model: str, tables: Sequence[Table]) -> Callable[[Any, Numbers], Fitted]:
        table = Table(tables[0].names, np.vstack([each.values for each in tables]))
        signs = [self._sign(name) for name in table.names]
        return lambda is_right, weights: {
            f"{model}.{name}": array for name, array in fit_trees(table, is_right, weights, signs, self._seed).items()
        }

    def _sign(self, feature: str) -> int:
        name = feature.removeprefix("name_") if feature != "name_score" else feature
        if any(name.startswith(start) or name.endswith(start) for start in _AGAINST) or "behind_best" in name:
            return -1
        if name.startswith(tuple(_FOR)) and not name.startswith("labelled_"):
            return 1
        return next(
            (trait.sign for trait in self._kind.traits if name == trait.name or name.startswith(f"{trait.name}_in_")), 0
        )


def _text_fitter(
    model: str, pages: Sequence[Mapping[str, Sequence[str]]], is_used: Any
) -> Callable[[Any, Numbers], Fitted]:
    used = np.flatnonzero(is_used)
    texts = {view: [text for views in pages for text in views[view]] for view in pages[0]}
    fitters = {view: TextFitter(view, [each[row] for row in used]) for view, each in texts.items()}
    return lambda is_right, weights: {
        f"{model}.{view}": fitter.fit(is_right[used], weights[used]) for view, fitter in fitters.items()
    }
