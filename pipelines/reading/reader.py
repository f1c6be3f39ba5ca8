"""The reading of one page, step by step. The stages, a site's settling and `explain` all use these steps."""

from __future__ import annotations

from collections import ChainMap, Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from pipelines.extractors import whereabouts
from pipelines.extractors.registry import extractors_for
from pipelines.items import kind_of, load_fields
from pipelines.page.page import Page
from pipelines.page.views import hints_of
from pipelines.page_types.definition import PageType, field_labels
from pipelines.page_types.scorer import TypeScore, TypeScorer
from pipelines.paths.cache import PageFacts, PathCache
from pipelines.reading.contract import (
    Advice,
    Example,
    KnownPlaces,
    LearnedPath,
    Observation,
    PathOptions,
    Scene,
    Survey,
)

_WHEREABOUTS = "whereabouts"  # facts for all types: 会社概要 and アクセス pages are of none, yet say where things are


@dataclass(eq=False)
class Reading:
    """What is known of a page so far. Mappings are by page type."""

    scene: Scene
    keep: Collection[str]
    surveys: dict[str, Survey]
    signals: dict[str, dict[str, float]]
    scores: dict[str, TypeScore]
    facts: PageFacts = field(default_factory=dict)
    advice: dict[str, Advice] = field(default_factory=dict)
    found: dict[str, list[Observation]] = field(default_factory=dict)
    rejected: Counter[str] = field(default_factory=Counter)

    @property
    def page(self) -> Page:
        return self.scene.page

    @property
    def known(self) -> KnownPlaces:
        return self.scene.known

    @property
    def types(self) -> list[str]:
        return sorted(name for name, score in self.scores.items() if score.matched)

    @property
    def kept_types(self) -> list[str]:
        return [name for name in self.types if name in self.keep]

    @property
    def observations(self) -> list[Observation]:
        return [observation for found in self.found.values() for observation in found]


class Reader:
    def __init__(self, types: Mapping[str, PageType], options: PathOptions) -> None:
        self.types = types
        self.options = options
        self._labels = field_labels(types)
        self.scorer = TypeScorer(types)
        self.extractors = extractors_for(types)

    def score_types(
        self,
        page: Page,
        keep: Collection[str],
        known: KnownPlaces,
        region_hint: str | None = None,
        examples: Collection[Example] = (),
    ) -> Reading:
        """Find the anchors of a page that may have some, and score its types."""
        hints = hints_of(page)
        hints.labels, hints.region = self._labels, region_hint
        scene = Scene(page, self.types, known, self.options, region_hint, examples)
        candidates = self.scorer.candidates(page)
        surveys = {name: extractor.survey(scene) for name, extractor in self.extractors.items() if name in candidates}
        signals = {name: survey.signals for name, survey in surveys.items()}
        return Reading(scene, keep, surveys, signals, self.scorer.score(page, signals))

    def learn(self, reading: Reading, memory: PathCache) -> None:
        """Tell the site what the page shows. A page that is not kept still shows the site's frame."""
        reading.facts = {name: facts for name, survey in reading.surveys.items() if (facts := survey.facts)}
        if reading.surveys and (addresses := whereabouts.address_facts(reading.scene)):
            reading.facts[_WHEREABOUTS] = addresses
        memory.learn(reading.scene.page.url, reading.facts)

    def advise(self, names: Collection[str], facts: PageFacts, memory: PathCache) -> dict[str, Advice]:
        sites = {name: ChainMap(memory.tallies(name), memory.tallies(_WHEREABOUTS)) for name in names}
        return {name: self.extractors[name].advise(facts.get(name, {}), site) for name, site in sites.items()}

    def extract(self, reading: Reading, memory: PathCache) -> None:
        """Pick the records with the site's advice, which may also take a type away."""
        wanted = [name for name in reading.kept_types if name in reading.surveys]
        if not wanted:
            return
        reading.advice = self.advise(wanted, reading.facts, memory)
        findings = {name: reading.surveys[name].observe(advice) for name, advice in reading.advice.items()}
        reading.signals |= {name: found.signals for name, found in findings.items()}
        reading.scores = self.scorer.score(reading.scene.page, reading.signals)
        types = reading.types
        for name, (observations, _, rejected) in findings.items():
            reading.rejected.update(rejected)
            if name in types:
                reading.found[name] = observations
            elif observations:
                reading.rejected[f"not a {name} page"] += len(observations)

    def classify(self, reading: Reading) -> None:
        for name, observations in reading.found.items():
            self.extractors[name].classify(observations, reading.scene, reading.advice[name])
            # Only its records can tell a later export which fields an operator's own type has.
            unstated = dict.fromkeys(self.types[name].labels) if self.types[name].is_declared else {}
            for observation in observations:
                observation.fields = unstated | load_fields(observation.fields)

    def learned_paths(self, memory: PathCache) -> Iterator[tuple[str, LearnedPath]]:
        for name, extractor in self.extractors.items():
            yield from ((kind_of(name), path) for path in extractor.learned_paths(memory.tallies(name)))

    def complete(self, reading: Reading, memory: PathCache) -> Reading:
        """Every step after the survey."""
        self.learn(reading, memory)
        self.extract(reading, memory)
        self.classify(reading)
        return reading
