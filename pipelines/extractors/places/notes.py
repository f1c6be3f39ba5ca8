"""The extractor's reasoning in words, for `scrapy explain`."""

from __future__ import annotations

from collections.abc import Iterator

from pipelines.extractors.places.outcomes import Outcome
from pipelines.extractors.places.siblings import Verdicts
from pipelines.extractors.places.template import Template
from pipelines.extractors.places.weights import weights
from pipelines.page.addresses import PageAddress
from pipelines.paths.siblings import Lesson
from pipelines.reading.contract import Note

_SOURCES = {
    "pair": "a known pair on this page",
    "shared_pair": "a known pair on a sibling page",
    "harvested_pair": "a pair harvested from another site",
}
_LOSERS = 3


def on_address(sighting: PageAddress) -> Note:
    address = sighting.address
    stated = [address.postal_code, address.region or "no region", address.municipality]
    return Note("addresses", sighting.text, ", ".join(filter(None, stated)))


def on_template(template: Template, verdicts: Verdicts) -> Iterator[Note]:
    """Its known pairs, then each path that was used or lost."""
    total = f"of {len(template.spans)} at {template.name}"
    taught = template.taught(verdicts)
    used = {lesson.path for lesson, _ in taught}
    for match in template.matches:
        yield Note("pairs", match.place.name, f"{match.place.address}, by {match.paths[0]}")
    for lesson, feature in taught:
        yield Note("paths", str(lesson.path), f"from {_SOURCES[feature]}: reaches {len(template.walk(lesson))} {total}")
    for path in dict.fromkeys(match.paths[0] for match in template.matches if used.isdisjoint(match.paths)):
        yield Note("paths", str(path), "lost: from a known pair, but PATH_CHOICE took another")
    for lesson in (Lesson.loads(text) for text, _ in verdicts.taught):
        if lesson.path not in used:
            yield Note(
                "paths", str(lesson.path), f"lost: from a sibling page, fits {len(template.walk(lesson))} {total}"
            )
    if template.induced:
        lesson, hits = template.induced
        yield Note("paths", str(lesson.path), f"induced ({lesson.method}): the best for {len(hits)} {total}")
        best, *rivals = template.ranked[hits[0].anchor]
        for rival in rivals[:_LOSERS]:
            scores = f"{rival.score:.1f} against {best.score:.1f} ({weights().names.reasons(rival.features)})"
            yield Note("paths", str(rival.path), f"lost: {rival.span.text} scores {scores}")


def on_outcome(outcome: Outcome) -> Note:
    pick, text = outcome.pick, outcome.sighting.text
    if not pick:
        return Note("rejected", text, outcome.rejection or "")
    reasons = weights().names.reasons(pick.candidate.features | pick.evidence)
    detail = f"{pick.candidate.span.text} by {pick.candidate.path}; name {pick.score:.1f} ({reasons})"
    if outcome.gate:
        detail += f"; record {weights().gate.score(outcome.gate):.1f} ({weights().gate.reasons(outcome.gate)})"
    if outcome.rejection:
        return Note("rejected", text, f"{outcome.rejection}: {detail}")
    return Note("addresses", text, f"named {detail}")
