"""A name chosen for an address, with the evidence for it."""

from __future__ import annotations

from dataclasses import dataclass, field

from pipelines.extractors.places.siblings import Verdicts, mark
from pipelines.extractors.places.weights import weights
from pipelines.extractors.places.wording import Wording
from pipelines.page.lines import Span
from pipelines.paths.candidates import Candidate, Features
from pipelines.paths.siblings import HARVESTED_PAIR, PAIR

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
    unwrapped: Span | None = None  # the name itself, where the candidate is a heading that says more

    @property
    def score(self) -> float:
        return self.candidate.score + weights().names.score(self.evidence)

    @property
    def score_without_pairs(self) -> float:
        evidence = {feature: value for feature, value in self.evidence.items() if feature not in METHODS}
        return self.candidate.score + weights().names.score(evidence)

    def has(self, feature: str) -> bool:
        return bool(self.evidence.get(feature, 0) + self.candidate.features.get(feature, 0))

    def unwrap(self, name: Span, wording: Wording, title_share: float) -> None:
        """Take `name` for the candidate's text, and weigh its wording and its share of the title instead."""
        self.unwrapped = name
        old, new = wording.traits(self.candidate.span.folded), wording.traits(name.folded)
        self.evidence |= {trait: new.get(trait, 0) - old.get(trait, 0) for trait in old | new}
        self.evidence["page_subject"] = max(title_share - self.candidate.features["page_subject"], 0)

    def compare(self, verdicts: Verdicts, is_first: bool) -> None:
        """Add what sibling pages show. Only a page's first address can be its subject's."""
        way, text = way_and_text(self.candidate)
        self.evidence["site_frame"] = is_frame = mark(way + text) in verdicts.constants
        self.evidence["steady"] = is_steady = is_first and not is_frame and mark(way) in verdicts.steady
        if is_steady and self.has("page_subject"):
            self.evidence["steady_subject"] = 1
            # It differs from page to page, so it is no fault that the page's other addresses lead to it too.
            self.evidence["subject_of_all"] = self.has("constant")


def way_and_text(candidate: Candidate) -> tuple[str, str]:
    """Roughly where a text is, whatever lies between. One page's name may be in every page's menu."""
    route = candidate.routes[0]
    return " ".join((*route.down[-2:], route.mark, candidate.part)), candidate.span.folded
