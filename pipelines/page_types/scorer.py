"""Scores a page's types: the weights of the features that hold are summed, and compared with a threshold."""

from collections.abc import Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

from pipelines.items import kind_of
from pipelines.page.page import Page
from pipelines.page.schema_org import declared_kinds
from pipelines.page_types.definition import PageType
from pipelines.page_types.evidence import Evidence, cost
from pipelines.page_types.features import Feature
from pipelines.page_types.lexicon import Lexicon

Signals = Mapping[str, Mapping[str, float]]  # by type

_ROUNDING = 1e-9


class TypeScore(NamedTuple):
    """Scoring stops once the verdict is certain, so `score` may lack features. `TypeScorer.explain` gives them all."""

    score: float
    matched: bool


class FeatureResult(NamedTuple):
    feature: Feature
    value: float
    points: float
    words: list[str]


class _Step(NamedTuple):
    feature: Feature
    hopeless_below: float  # a score from which this feature and the rest cannot reach the threshold
    certain_from: float  # one from which they cannot take it under


class TypeScorer:
    def __init__(self, types: Mapping[str, PageType]) -> None:
        self.types = types
        self._steps = {name: _plan(kind) for name, kind in types.items()}
        self._lexicons: dict[str, Lexicon] = {}
        self._evidence: WeakKeyDictionary[Page, Evidence] = WeakKeyDictionary()

    def may_hold(self, page: Page, name: str) -> bool:
        """Whether a kind's records are worth seeking. The gate knows only pages in a locale's language."""
        evidence = self._evidence_of(page)
        if kind_of(name) in declared_kinds(page):
            return True
        is_cued = bool(self.types[name].fields) and self._is_cued(self.types[name], page, evidence)
        return is_cued and (not page.locale or page.is_file or self._score(name, page, evidence, None).matched)

    def is_likely(self, page: Page, name: str) -> bool:
        """For a fitted kind whose records are not sought, and so cannot settle it."""
        return (
            self.may_hold(page, name)
            and sum(each.points for each in self.explain(page, name, {}))
            >= self.types[name].threshold + self.types[name].margin
        )

    def score(self, page: Page, signals: Signals) -> dict[str, TypeScore]:
        evidence = self._evidence_of(page)
        # A fitted kind's own score is only a gate. Its records settle whether a page is of it.
        return {
            name: TypeScore(0, bool(signals.get(name))) if kind.traits else self._score(name, page, evidence, signals)
            for name, kind in self.types.items()
        }

    def explain(self, page: Page, name: str, signals: Signals) -> list[FeatureResult]:
        """Every feature of a type, in its file's order."""
        evidence = self._evidence_of(page)
        values = ((feature, _value(feature, page, evidence, signals)) for feature in self.types[name].features)
        return [
            FeatureResult(each, value, each.points(value), sorted(evidence.words(page, each))) for each, value in values
        ]

    def is_cued(self, page: Page, name: str) -> bool:
        return self._is_cued(self.types[name], page, self._evidence_of(page))

    def _is_cued(self, kind: PageType, page: Page, evidence: Evidence) -> bool:
        if not evidence.in_text.keys().isdisjoint(kind.cues.get(page.language, ())):
            return True
        if kind.name == "places":
            return not page.locale or page.locale.addresses.may_hold_address(page.text)
        return bool(page.locale) and not any(kind.cues.values())

    def _score(self, name: str, page: Page, evidence: Evidence, signals: Signals | None) -> TypeScore:
        """With no signals yet, each is taken at its best."""
        score = 0.0
        for feature, hopeless_below, certain_from in self._steps[name]:
            if not hopeless_below <= score < certain_from:
                break
            if signals is None and feature.kind == "signal":
                score += max(feature.full_weight, 0)
            else:
                score += feature.points(_value(feature, page, evidence, signals or {}))
        return TypeScore(score, score >= self.types[name].threshold - _ROUNDING)

    def _evidence_of(self, page: Page) -> Evidence:
        evidence = self._evidence.get(page)
        if evidence is None:
            language = page.language if page.locale else ""
            if language not in self._lexicons:
                self._lexicons[language] = Lexicon(self.types.values(), language)
            lexicon = self._lexicons[language]
            evidence = self._evidence[page] = Evidence(lexicon, language, lexicon.count(page.text))
        return evidence


def _value(feature: Feature, page: Page, evidence: Evidence, signals: Signals) -> float:
    if feature.kind != "signal":
        return evidence.value(page, feature)
    owner, _, signal = feature.subject.partition(".")
    return signals[owner].get(signal, 0) if owner in signals else 0


def _plan(kind: PageType) -> list[_Step]:
    """Cheap features first, and among equals those that can settle the most."""
    ordered = sorted(kind.features, key=lambda feature: (cost(feature), -feature.full_weight))
    steps = []
    for position, feature in enumerate(ordered):
        rest = [later.full_weight for later in ordered[position:]]
        gain, loss = sum(max(weight, 0) for weight in rest), sum(min(weight, 0) for weight in rest)
        steps.append(_Step(feature, kind.threshold - gain - _ROUNDING, kind.threshold - loss - _ROUNDING))
    return steps
