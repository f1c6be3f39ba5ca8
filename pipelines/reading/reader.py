"""The reading of one page, step by step. The stages, a site's end, `explain` and fitting all take these steps.

A page first states *facts*: counts under named topics. A site's facts are summed in its path cache, and each page
takes *advice* from the sums. Sums have no order, so neither has the result: a page whose advice has changed by the
site's end is read again.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from pipelines import loaders
from pipelines.page.page import Page
from pipelines.page_types.definition import PageType, field_labels
from pipelines.page_types.scorer import TypeScore, TypeScorer
from pipelines.paths.cache import PageFacts, PathCache
from pipelines.paths.learned import LearnedPath, learned_paths
from pipelines.reading.contract import Advice, Example, KnownPlaces, Observation, PathOptions
from pipelines.reading.extraction import Extraction, advise
from pipelines.reading.frame import frame_advice, frame_facts
from pipelines.reading.long_tables import LongTable
from pipelines.reading.weights import load_weights

_SITE, _CONSULTED = "site", "consulted"  # the loaders' facts, and which of them a page asked for
_FRAME = "frame"
_LONE_PLACE = 0.8
_PARTS_SCORED = 4


@dataclass(eq=False)
class Reading:
    """What is known of a page so far. Mappings are by page type."""

    page: Page
    keep: Collection[str]
    known: KnownPlaces
    examples: Collection[Example]
    sought: list[str] = field(default_factory=list)  # the kept kinds that the page may hold
    signals: dict[str, Counter[str]] = field(default_factory=dict)
    scores: dict[str, TypeScore] = field(default_factory=dict)
    extractions: dict[str, Extraction] = field(default_factory=dict)
    site: loaders.SiteFacts = field(init=False)
    facts: PageFacts = field(default_factory=dict)
    advice: dict[str, Advice] = field(default_factory=dict)
    observations: list[Observation] = field(default_factory=list)
    rejected: Counter[str] = field(default_factory=Counter)

    @property
    def types(self) -> list[str]:
        """Until the records are extracted, a kind that is sought is taken to be there."""
        return sorted(name for name, score in self.scores.items() if score.matched)

    @property
    def kept_types(self) -> list[str]:
        return [name for name in self.types if name in self.keep]

    @property
    def unmatched_examples(self) -> list[tuple[Example, list[str]]]:
        """Each with the fields that the page does not show: all of them, if it matches nothing."""
        return [each for extraction in self.extractions.values() for each in extraction.taught.unmatched]


class Reader:
    def __init__(self, types: Mapping[str, PageType], options: PathOptions) -> None:
        self.types, self.options = types, options
        self.scorer = TypeScorer(types)
        self.weights = {name: load_weights(each.weights) for name, each in types.items()}
        self._labels = field_labels(types)

    def score_types(
        self,
        page: Page,
        keep: Collection[str],
        known: KnownPlaces,
        region_hint: str | None = None,
        examples: Collection[Example] = (),
    ) -> Reading:
        """One scan of the text, and no walk through the tree."""
        page.field_labels, page.region_hint = self._labels, region_hint
        reading, taught = Reading(page, keep, known, examples), {example.kind for example in examples}
        parts = list(islice(page.parts(), _PARTS_SCORED))
        for name, kind in self.types.items():
            if name in keep and (kind.kind in taught or any(self.scorer.may_hold(part, name) for part in parts)):
                reading.sought.append(name)
            elif name not in keep and kind.traits and self.scorer.is_likely(page, name):
                reading.signals[name] = Counter(records=1)
        reading.scores = self.scorer.score(page, reading.signals) | dict.fromkeys(reading.sought, TypeScore(0, True))
        return reading

    def learn(self, reading: Reading, path_cache: PathCache) -> None:
        """Build the page's paths, and tell the site what the page shows."""
        page = reading.page
        if (
            "places" in reading.sought
            and self.options.sharing
            and not reading.examples
            and (frame := frame_facts(page))
        ):
            reading.facts[_FRAME] = frame
            path_cache.learn(page.url, reading.facts)
            reading.advice = self.advise([_FRAME], reading.facts, path_cache)
            if reading.advice[_FRAME]["is_all"]:
                reading.sought.remove("places")
                reading.scores["places"] = TypeScore(0, False)
        reading.extractions = {name: self._extraction(name, page, reading) for name in reading.sought}
        reading.facts |= {name: facts for name, each in reading.extractions.items() if (facts := each.facts)}
        if page.locale and (reading.sought or loaders.is_about_site(page)) and (facts := loaders.site_facts(page)):
            reading.facts[_SITE] = facts
        path_cache.learn(page.url, reading.facts)

    def advise(self, names: Collection[str], facts: PageFacts, path_cache: PathCache) -> dict[str, Advice]:
        advice = {name: advise(facts.get(name, {}), path_cache.tallies(name)) for name in names if name in self.types}
        if _FRAME in names:
            advice[_FRAME] = frame_advice(facts[_FRAME], path_cache.tallies(_FRAME))
        if _SITE in names:
            advice[_SITE] = loaders.site_answers(facts[_CONSULTED], path_cache.tallies(_SITE))
        return advice

    def extract(self, reading: Reading, path_cache: PathCache) -> None:
        """Choose and accept the entries, with the site's advice."""
        reading.advice |= self.advise(reading.sought, reading.facts, path_cache)
        for name, extraction in reading.extractions.items():
            extraction.extract(reading.advice[name], has_frame=reading.advice.get(_FRAME, {}).get("has_some", False))
        reading.site = loaders.SiteFacts(path_cache.tallies(_SITE), reading.known.named)

    def classify(self, reading: Reading) -> None:
        """Load the entries as records, which settles the page's types."""
        if not reading.sought:
            return
        found = {name: list(self._observations(name, reading)) for name in reading.sought}
        for name, observations in found.items():
            sure = [each for each in observations if each.confidence >= 1 / 2]
            if len(sure) == 1 and sure[0].address_keys and sure[0].confidence < _LONE_PLACE:
                sure = []  # more often a site's own address than a directory's page for one place
            reading.signals[name] = Counter(
                signal for each in sure for signal in ("records", *filter(each.fields.get, each.fields))
            )
        reading.scores = self.scorer.score(reading.page, reading.signals)
        for name, observations in found.items():
            if reading.signals[name] and name not in reading.types:
                reading.rejected[f"not a {name} page"] += len(observations)
            else:
                reading.observations += observations
        if reading.site.answers:
            reading.facts[_CONSULTED], reading.advice[_SITE] = (
                {topic: {} for topic in reading.site.answers},
                reading.site.answers,
            )

    def learned_paths(self, path_cache: PathCache) -> Iterator[tuple[str, LearnedPath]]:
        for name, kind in self.types.items():
            yield from ((kind.kind, path) for path in learned_paths(path_cache.tallies(name)))

    def complete(self, reading: Reading, path_cache: PathCache) -> Reading:
        """Every step after the types are scored."""
        self.learn(reading, path_cache)
        self.extract(reading, path_cache)
        self.classify(reading)
        return reading

    def _extraction(self, name: str, page: Page, reading: Reading) -> Extraction:
        return Extraction(page, self.types[name], self.weights[name], reading.known, reading.examples, self.options)

    def _observations(self, name: str, reading: Reading) -> Iterator[Observation]:
        """The further parts of a long table are read in turn, so that only one is in memory."""
        extraction = reading.extractions[name]
        yield from extraction.observations(reading.site)
        reading.rejected += extraction.rejected
        table: LongTable | None = None
        for part in islice(reading.page.parts(), 1, None):
            if not (found := table and table.read(part, reading.site)):
                extraction = self._extraction(name, part, reading)
                extraction.extract(advise({}, {}))
                found = list(extraction.observations(reading.site))
                reading.rejected += extraction.rejected
                table = None if reading.examples else LongTable.judged_by(part, self.types[name], found)
            yield from found
