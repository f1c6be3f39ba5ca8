"""One page's places: names for its addresses, the gate, and its schema.org data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from pipelines.extractors.places import notes
from pipelines.extractors.places.entries import Entries, link_of
from pipelines.extractors.places.frames import is_in_footer
from pipelines.extractors.places.gate import Company, Gate
from pipelines.extractors.places.induction import Induction
from pipelines.extractors.places.known_pairs import PairMatcher
from pipelines.extractors.places.name_spans import AddressAnchors
from pipelines.extractors.places.outcomes import (
    FRAME,
    NO_NAME,
    Outcome,
    confidence_of,
    drop_restatements,
    give_each_name_once,
    rejection_for,
)
from pipelines.extractors.places.pick import Pick
from pipelines.extractors.places.records import place
from pipelines.extractors.places.siblings import Verdicts, mark, verdicts_on
from pipelines.extractors.places.structured import Declared
from pipelines.extractors.places.template import Template
from pipelines.extractors.places.weights import weights
from pipelines.locales.names import name_key
from pipelines.page.addresses import PageAddress
from pipelines.reading.contract import Advice, Facts, Findings, Note, Observation, Scene


class AddressSurvey:
    def __init__(self, scene: Scene, sightings: Sequence[PageAddress], declared: Sequence[Declared] = ()) -> None:
        self._scene = scene
        self._anchors = anchors = AddressAnchors(scene, sightings)
        self._gate = Gate(anchors)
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
        self._in_footer = [each for each in sightings if anchors.layout.template(each.span) not in self._templates]
        for match in PairMatcher(anchors).matches(scene.known) if self._templates else ():
            if template := self._templates.get(anchors.layout.template(match.anchor)):
                template.matches.append(match)

    @cached_property
    def facts(self) -> Facts:
        page = self._scene.page
        facts: Facts = {}
        for each in self._templates.values():
            facts |= each.facts(page, with_names=not self._gate.is_unlikely(each))
        return facts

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
        rejected.update(FRAME for _ in self._in_footer)
        # A record's address that is stated again, as in a sidebar, opens no entry of its own.
        kept = {each.sighting.address.keys.local for each in outcomes if not each.rejection}
        own = [each for each in outcomes if not (each.rejection and each.sighting.address.keys.local in kept)]
        entries = Entries(self._anchors, [each.pick.candidate for each in own if each.pick])
        found = [self._record(each, each.pick, entries) for each in outcomes if each.pick and not each.rejection]
        return Findings(found, self.signals | {"records": len(found)}, rejected)

    def explain(self, advice: Advice) -> Iterator[Note]:
        for sighting in self._anchors.sightings.values():
            yield notes.on_address(sighting)
        for sighting in self._in_footer:
            yield Note("rejected", sighting.text, FRAME)
        for name, template in self._templates.items():
            yield from notes.on_template(template, verdicts_on(name, advice))
        yield from map(notes.on_outcome, self._outcomes(advice))

    def _outcomes(self, advice: Advice) -> list[Outcome]:
        outcomes = [
            each
            for name, template in self._templates.items()
            for each in self._named(template, verdicts_on(name, advice))
        ]
        if self._scene.options.choice != "all":
            give_each_name_once(outcomes)
        self._apply_gate(outcomes, advice)
        drop_restatements(outcomes)
        return sorted(outcomes, key=lambda each: (each.sighting.span.line.index, each.sighting.span.start))

    def _named(self, template: Template, verdicts: Verdicts) -> list[Outcome]:
        sightings = self._anchors.sightings
        if veto := self._gate.veto(template, verdicts):
            return [Outcome(sightings[span], template, None, veto) for span in template.spans]
        return [
            Outcome(sightings[span], template, pick, None if pick else NO_NAME)
            for span, picks in template.picks(verdicts)
            for pick in picks or (None,)
        ]

    def _apply_gate(self, outcomes: list[Outcome], advice: Advice) -> None:
        verdicts = {template: verdicts_on(name, advice) for name, template in self._templates.items()}
        framed = {each for each in outcomes if mark(each.sighting.address.normalized) in verdicts[each.template].frames}
        named = {(o.template, o.sighting.address.normalized) for o in outcomes if not (o.rejection or o in framed)}
        company = Company(
            Counter(template for template, _ in named),
            len({address for _, address in named}),
            {each.address.keys.local for each in (*self._in_footer, *(outcome.sighting for outcome in framed))},
        )
        for each in outcomes:
            if each.pick and not each.rejection:
                each.gate = self._gate.features(each.pick, each.template, verdicts[each.template], company)
                if weights().gate.score(each.gate) <= 0:
                    each.rejection = rejection_for(each.gate)

    def _record(self, outcome: Outcome, pick: Pick, entries: Entries) -> Observation:
        name, address, locale = pick.candidate, outcome.sighting.address, self._scene.page.locale
        gate, limits = outcome.gate or {}, weights()
        record = place(
            (pick.unwrapped or name.span).text,
            outcome.sighting.text,
            address,
            postal_code=address.postal_code or entries.postal_code(name),
            phone=entries.phone(name, locale.addresses) if locale else None,
            method=outcome.template.method_of(pick),
            confidence=confidence_of(pick, gate),
        )
        record.link = link_of(name.span, self._scene.page.url)
        unaided = confidence_of(Pick(name, pick.evidence | {"harvested_pair": 0}), gate | {"harvested_pair": 0})
        record.teaches = unaided >= limits.trusted and address.has_number and not pick.leans_on_harvest
        return record
