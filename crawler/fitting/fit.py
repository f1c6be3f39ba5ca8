"""Fits a kind's models in the order in which the engine asks for them.

Every site is read, by the engine itself, until it asks for a model that is missing. That model is fitted on what all
the pages asked, once for each fold and once on the whole. Reading then goes on with the weights of each site's fold,
so a later model learns from scores as they are on sites that the earlier ones have never seen.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, product
from typing import Any

import numpy as np

from crawler.fitting.corpus import FOLDS, Label, LabelledPage, LabelledSite
from crawler.fitting.labels import is_exactly, is_nearly, is_unscored, labels_at
from crawler.fitting.models import Fitted, NetworkFitter, Targets, TextFitter
from pipelines.page.lines import Line
from pipelines.page_types.definition import PageType
from pipelines.page_types.scorer import TypeScorer
from pipelines.paths.cache import PathCache
from pipelines.reading.anchors import Anchor
from pipelines.reading.candidates import Candidate
from pipelines.reading.contract import NoKnownPlaces, PathOptions
from pipelines.reading.extraction import Extraction, advise
from pipelines.reading.table import Groups, Numbers, Table
from pipelines.reading.weights import Subjects, Weights

_WRITTEN = 0.6  # what a written page weighs beside a real one
_OPTIONAL = 0.4  # and an optional record's name
_UNWANTED = 0.05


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


class KindPage:
    def __init__(
        self, site: LabelledSite, labelled: LabelledPage, kind: PageType, weights: Weights, cache: PathCache
    ) -> None:
        self.site, self.labels = site, [label for label in labelled.records if label["kind"] == kind.kind]
        self.extraction = Extraction(labelled.page, kind, weights, NoKnownPlaces(), (), PathOptions())
        self._is_of_type = labelled.types is None or kind.name in (*labelled.types, *labelled.optional_types)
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
            targets = [self._anchor_target(self._at[anchor]) for anchor, _ in subjects]
        elif field == "accept":
            targets = [self._record_target(found, self._at[anchor], name) for anchor, found in subjects]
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
        on_line = self.extraction.finder.candidates[field].on
        texts = [
            [each.text for each in (on_line(found) if isinstance(found, Line) else [found])] if labels[anchor] else []
            for anchor, found in subjects
        ]
        pairs = [list(product(own, labels[anchor])) for own, (anchor, _) in zip(texts, subjects, strict=True)]
        exact = [any(is_exactly(text, label, field) for text, label in own) for own in pairs]
        near = [any(is_nearly(text, label, field) for text, label in own) for own in pairs]
        has_exact, has_near = (
            {anchor for (anchor, _), is_hit in zip(subjects, hits, strict=True) if is_hit} for hits in (exact, near)
        )
        for (anchor, _), is_exact, is_near in zip(subjects, exact, near, strict=True):
            is_known = anchor in has_near or (
                field != name
                and labels[anchor]
                and not any(
                    is_unscored(each, field) or (field not in each and self.site.is_written) for each in labels[anchor]
                )
            )
            weight = _OPTIONAL if all(label.get("optional") for label in labels[anchor]) else 1
            yield is_near, weight * bool(is_known and (is_exact or not is_near or anchor not in has_exact))

    def _anchor_target(self, labels: Sequence[Label]) -> tuple[bool, float]:
        """An optional record is neither wanted nor wrong, unless it would give its page a type that it has not."""
        if labels and all(label.get("optional") for label in labels):
            return False, 0 if self._is_of_type else _UNWANTED
        return bool(labels), 1

    def _record_target(self, found: Candidate, labels: Sequence[Label], name: str) -> tuple[bool, float]:
        right = [label for label in labels if is_nearly(found.text, label, name)]
        return (
            self._anchor_target(right) if right or not any(is_unscored(each, name) for each in labels) else (False, 0)
        )


class Fitter:
    def __init__(self, kinds: Sequence[PageType], sites: Sequence[LabelledSite], seed: int) -> None:
        # For each kind, the weights of each fold and then those of the whole.
        self.weights = {kind: [PartlyFitted() for _ in range(FOLDS + 1)] for kind in kinds}
        self._seed, scorer = seed, TypeScorer({kind.name: kind for kind in kinds})
        self.pages = [
            KindPage(site, labelled, kind, self.weights[kind][site.fold(seed)], cache)
            for kind in kinds
            for site, cache in ((site, PathCache()) for site in sites)
            for labelled in site.pages
            if labelled.page.locale and scorer.is_cued(labelled.page, kind.name)
        ]

    def fit(self) -> None:
        for step in (KindPage.learn, KindPage.extract):
            waiting = self.pages
            while asked := dict(_asked(waiting, step)):
                # A kind that is ahead waits for the others, so that they are fitted as one.
                stage = _stage(*min(asked.items(), key=lambda each: len(each[0].extraction.finder.weights.arrays)))
                self._fit({page: each for page, each in asked.items() if _stage(page, each) == stage})
                waiting = list(asked)

    def _fit(self, asked: Mapping[KindPage, Unfitted]) -> None:
        is_right, weights = np.array(
            [each for page, ask in asked.items() for each in page.targets(ask.model, ask.subjects)]
        ).T
        sizes = [len(ask.subjects) for ask in asked.values()]
        used, folds = weights > 0, np.repeat([page.site.fold(self._seed) for page in asked], sizes)
        models = {(page.extraction.kind, ask.model): None for page, ask in asked.items()}
        owner = np.repeat([list(models).index((page.extraction.kind, ask.model)) for page, ask in asked.items()], sizes)
        own = [used[owner == number] for number in range(len(models))]
        inputs = [
            [ask.asked for page, ask in asked.items() if (page.extraction.kind, ask.model) == model] for model in models
        ]
        is_choice = next(iter(asked.values())).model.endswith((".lines", ".first", ".second"))
        choices = (
            Groups(anchor for ask in asked.values() for anchor, _ in ask.subjects).of_row[used] if is_choice else None
        )
        fit = _network_fitter(inputs, own, self._seed) if isinstance(inputs[0][0], Table) else _text_fitter(inputs, own)
        for fold in range(FOLDS + 1):
            for (kind, model), arrays in zip(
                models, fit(Targets(is_right[used] > 0, (weights * (folds != fold))[used], choices)), strict=True
            ):
                self.weights[kind][fold].fitted |= {f"{model}.{name}": array for name, array in arrays.items()}


def _asked(pages: Sequence[KindPage], step: Callable[[KindPage], None]) -> Iterator[tuple[KindPage, Unfitted]]:
    for page in pages:
        try:
            step(page)
        except Unfitted as unfitted:
            yield page, unfitted.with_traceback(None)


def _stage(page: KindPage, asked: Unfitted) -> tuple[str, str, bool]:
    """Equal for the models of different kinds that are fitted as one."""
    field, _, turn = asked.model.partition(".")
    role = (
        "name"
        if field == page.extraction.finder.name_field.name
        else "value"
        if field in page.extraction.kind.fields
        else field
    )
    return page.extraction.kind.name if role == "anchor" else role, turn, isinstance(asked.asked, Table)


def _network_fitter(
    inputs: Sequence[Sequence[Any]], used: Sequence[Any], seed: int
) -> Callable[[Targets], list[Fitted]]:
    tables = [
        Table(own[0].names, np.vstack([each.values for each in own])[rows])
        for own, rows in zip(inputs, used, strict=True)
    ]
    return NetworkFitter(tables, seed).fit


def _text_fitter(inputs: Sequence[Sequence[Any]], used: Sequence[Any]) -> Callable[[Targets], list[Fitted]]:
    def texts(view: str) -> list[list[str]]:
        return [
            list(compress((text for views in own for text in views[view]), rows))
            for own, rows in zip(inputs, used, strict=True)
        ]

    fitters = {view: TextFitter(view, texts(view)) for view in inputs[0][0]}
    return lambda targets: [
        dict(zip(fitters, own, strict=True))
        for own in zip(*(each.fit(targets) for each in fitters.values()), strict=True)
    ]
