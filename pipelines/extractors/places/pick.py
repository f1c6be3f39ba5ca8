"""A name chosen for an address, with the evidence for it."""

from __future__ import annotations

from dataclasses import dataclass, field

from pipelines.extractors.places.weights import weights
from pipelines.paths.cache import HARVESTED_PAIR, PAIR
from pipelines.paths.candidates import Candidate, Features

# A record's `method`, by the first of these features that its name has.
METHODS = {
    "known_pair": PAIR,
    "pair": PAIR,
    "shared_pair": "shared path",
    "declared": "schema.org",
    "declared_path": "schema.org",
    "labelled": "label",
    "labelled_owner": "label",
    "harvested_pair": HARVESTED_PAIR,
}


@dataclass(slots=True, eq=False)
class Pick:
    """A name for an address. `evidence` is what known pairs and other pages add to the candidate's own features."""

    candidate: Candidate
    evidence: Features = field(default_factory=dict)
    leans_on_harvest: bool = False

    @property
    def score(self) -> float:
        return self.candidate.score + weights().names.score(self.evidence)

    @property
    def score_without_pairs(self) -> float:
        evidence = {feature: value for feature, value in self.evidence.items() if feature not in METHODS}
        return self.candidate.score + weights().names.score(evidence)

    def has(self, feature: str) -> bool:
        return bool(self.evidence.get(feature) or self.candidate.features.get(feature))
