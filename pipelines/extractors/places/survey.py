"""One page's places: names for its addresses, the gate, and its schema.org data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp

from pipelines.extractors.contract import Advice, Facts, Findings, Note, Observation, Scene
from pipelines.extractors.places.entries import Entries, link_of
from pipelines.extractors.places.frames import is_in_footer
from pipelines.extractors.places.gate import Gate
from pipelines.extractors.places.induction import Induction
from pipelines.extractors.places.known_pairs import PairMatcher
from pipelines.extractors.places.name_spans import AddressAnchors
from pipelines.extractors.places.names import name_key
from pipelines.extractors.places.records import place
from pipelines.extractors.places.siblings import mark, verdicts_on
from pipelines.extractors.places.sightings import Sighting
from pipelines.extractors.places.structured import Declared
from pipelines.extractors.places.template import Pick, Template
from pipelines.extractors.places.weights import weights
from pipelines.paths.candidates import Features

_AGAIN = "address stated again"
_REASONS = {
    "site_frame": "address of the site's frame",
    "prose": "address in a sentence",
    "history": "address in a history",
    "mail_to": "address for letters",
    "other_kinds_label": "address of a job or an event",
    "other_kinds_page": "address of a job or an event",
    "activity": "address of a job or an event",
    "teaser": "address in a margin or a teaser",
}


@dataclass(slots=True)
class Outcome:
    """What became of an address."""

    sighting: Sighting
    template: Template
    pick: Pick | None
    rejection: str | None = None
    gate: Features | None = None


class AddressSurvey:
    def __init__(self, scene: Scene, sightings: Sequence[Sighting], declared: Sequence[Declared] = ()) -> None:
        self._scene = scene
        self._anchors = anchors = AddressAnchors(scene, sightings)
        self._gate = Gate(scene, anchors)
        names: dict[str, set[str]] = {}
        for each in declared:
            if not each.is_organization:
                names.setdefault(each.address.keys.local, set()).add(name_key(each.name))
        induction = Induction(scene, anchors, names)
        self._templates = {
            name: Template(name, spans, anchors, induction, scene.options)
            for name, spans in anchors.by_template().items()
            if not is_in_footer(spans, len(anchors.layout.lines))
        }
        for match in PairMatcher(anchors).matches(scene.known) if self._templates else ():
            if template := self._templates.get(anchors.layout.template(match.anchor)):
                template.matches.append(match)

    @cached_property
    def facts(self) -> Facts:
        url = self._scene.page.url
        return {topic: counts for each in self._templates.values() for topic, counts in each.facts(url).items()}

    @property
    def signals(self) -> dict[str, float]:
        return {
            "records": sum(len(each.spans) for each in self._templates.values()),
            "addresses": len(self._anchors.spans),
            "addresses_at_one_path": max((len(each.addresses) for each in self._templates.values()), default=0),
        }

    def observe(self, advice: Advice) -> Findings:
        outcomes = self._outcomes(advice)
        rejected = Counter(each.rejection for each in outcomes if each.rejection)
        if framed := len(self._anchors.spans) - sum(len(each.spans) for each in self._templates.values()):
            rejected[_REASONS["site_frame"]] += framed
        entries = Entries(
            self._anchors, [each.pick.candidate for each in outcomes if each.pick and each.rejection != _AGAIN]
        )
        found = [self._record(each, each.pick, entries) for each in outcomes if each.pick and not each.rejection]
        return Findings(found, self.signals | {"records": len(found)}, rejected)

    def explain(self, advice: Advice) -> Iterator[Note]:
        for span, sighting in self._anchors.sightings.items():
            template = self._anchors.layout.template(span)
            yield Note("addresses", sighting.text, f"{sighting.address.normalized} at {template}")
            if template not in self._templates:
                yield Note("rejected", sighting.text, "in the page's footer")
        for name, template in self._templates.items():
            for match in template.matches:
                yield Note("pairs", match.place.name, f"{match.place.address}: {match.paths[0]}")
            results = [(each, len(template.walk(each))) for each, _ in template.taught(verdicts_on(name, advice))]
            for lesson, hits in filter(None, (*results, template.induced)):
                yield Note("paths", str(lesson.path), f"{lesson.method}: {hits} of {len(template.spans)} at {name}")
        for outcome in self._outcomes(advice):
            yield _note(outcome)

    def _outcomes(self, advice: Advice) -> list[Outcome]:
        outcomes = [
            Outcome(self._anchors.sightings[span], template, pick, None if pick else "address with no name")
            for name, template in self._templates.items()
            for span, picks in template.picks(verdicts_on(name, advice))
            for pick in [*picks] or [None]
        ]
        if self._scene.options.choice != "all":
            _give_each_name_once(outcomes)
        self._apply_gate(outcomes, advice)
        _drop_restatements(outcomes)
        return sorted(outcomes, key=lambda each: (each.sighting.span.line.index, each.sighting.span.start))

    def _apply_gate(self, outcomes: list[Outcome], advice: Advice) -> None:
        verdicts = {template: verdicts_on(name, advice) for name, template in self._templates.items()}
        named = {
            (each.template, street)
            for each in outcomes
            if not each.rejection
            and mark(street := each.sighting.address.keys.street) not in verdicts[each.template].frames
        }
        in_template, on_page = Counter(template for template, _ in named), len({street for _, street in named})
        for each in outcomes:
            if each.pick and not each.rejection:
                template = each.template
                each.gate = self._gate.features(each.pick, template, verdicts[template], in_template[template], on_page)
                if weights().gate.score(each.gate) <= 0:
                    reasons = (reason for feature, reason in _REASONS.items() if each.gate[feature])
                    each.rejection = next(reasons, "lone address")

    def _record(self, outcome: Outcome, pick: Pick, entries: Entries) -> Observation:
        name, address, locale = pick.candidate, outcome.sighting.address, self._scene.page.locale
        gate, limits = outcome.gate or {}, weights()
        record = place(
            name.span.text,
            outcome.sighting.text,
            address,
            postal_code=address.postal_code or entries.postal_code(name),
            phone=entries.phone(name, locale.addresses) if locale else None,
            method=outcome.template.method_of(pick),
            confidence=_confidence(pick, gate),
        )
        record.link = link_of(name.span, self._scene.page.url)
        unaided = _confidence(Pick(name, pick.evidence | {"harvested_pair": 0}), gate | {"harvested_pair": 0})
        record.teaches = unaided >= limits.trusted and address.has_number and not pick.leans_on_harvest
        return record


def _give_each_name_once(outcomes: list[Outcome]) -> None:
    """A name belongs to the address that it fits best, unless its cell spans the rows of several."""
    taken = set()
    for each in sorted(outcomes, key=lambda each: -each.pick.score if each.pick else 0):
        if each.pick and not each.pick.has("spans_row"):
            name = each.pick.candidate.span
            spot = (name.line.index, name.start if name.line is each.sighting.span.line else 0)
            if spot in taken:
                each.rejection = "address with no name"
            taken.add(spot)


def _drop_restatements(outcomes: list[Outcome]) -> None:
    """An address that a page states again in another template, as under a map, is no second place."""
    kept: dict[Template, list[Outcome]] = {}
    for each in outcomes:
        if not each.rejection:
            kept.setdefault(each.template, []).append(each)
    stated: set[str] = set()
    for group in sorted(kept.values(), key=lambda group: -sum(each.pick.score for each in group if each.pick)):
        again = [each for each in group if each.sighting.address.keys.local in stated]
        # A list of its own may well share an address or two with another.
        for each in again if 3 * len(again) > 2 * len(group) else ():
            each.rejection = _AGAIN
        stated.update(each.sighting.address.keys.local for each in group)


def _confidence(pick: Pick, gate: Features) -> float:
    """Both margins squashed into 0.5 to 1. It orders records, and is not a measured probability."""
    margin = min((pick.score - weights().least_name_score) * 0.8, weights().gate.score(gate) * 1.2)
    return round(min(1 / (1 + exp(-max(margin, 0))), 0.99), 2)


def _note(outcome: Outcome) -> Note:
    pick, text = outcome.pick, outcome.sighting.text
    if not pick:
        return Note("rejected", text, outcome.rejection or "")
    name = f"{pick.candidate.span.text} by {pick.candidate.path}"
    reasons = f"name {pick.score:.1f} ({weights().names.reasons(pick.candidate.features | pick.evidence)})"
    if outcome.gate:
        reasons += f"; record {weights().gate.score(outcome.gate):.1f} ({weights().gate.reasons(outcome.gate)})"
    if outcome.rejection:
        return Note("rejected", text, f"{outcome.rejection}: {name}; {reasons}")
    return Note("pairs", text, f"{name}; {reasons}")
