"""The place extractor: a page's addresses and its schema.org data, read as one survey."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pipelines.extractors.places import siblings
from pipelines.extractors.places.frames import text_above_footer
from pipelines.extractors.places.outcomes import FRAME, LONE
from pipelines.extractors.places.records import place
from pipelines.extractors.places.structured import TEMPLATE, Declared, declared_places
from pipelines.extractors.places.survey import AddressSurvey
from pipelines.extractors.places.untranslated import TaughtSurvey
from pipelines.locales.names import name_key
from pipelines.page.addresses import addresses_of
from pipelines.paths.siblings import learned_paths
from pipelines.reading.contract import (
    Advice,
    Facts,
    Findings,
    LearnedPath,
    Note,
    Observation,
    Scene,
    Survey,
    Tallies,
)
from pipelines.text import fold, tidy

_DECLARED_CONFIDENCE = 0.95


class PlaceExtractor:
    def survey(self, scene: Scene) -> Survey:
        page = scene.page
        declared = declared_places(scene) if scene.options.induction else []
        if not page.locale:
            return PlaceSurvey(scene, TaughtSurvey(scene), declared)
        sightings = addresses_of(scene.page) if page.locale.addresses.may_hold_address(text_above_footer(page)) else []
        return PlaceSurvey(scene, AddressSurvey(scene, sightings, declared) if sightings else None, declared)

    def advise(self, facts: Facts, site: Tallies) -> Advice:
        return siblings.advise(facts, site)

    def classify(self, observations: list[Observation], scene: Scene, advice: Advice) -> None:
        """Nothing is left to derive: the region comes with the address."""

    def learned_paths(self, site: Tallies) -> Iterable[LearnedPath]:
        return learned_paths(site)


class PlaceSurvey:
    """The page's own text comes first. schema.org data adds the places that the text did not give."""

    def __init__(self, scene: Scene, text: Survey | None, declared: Sequence[Declared]) -> None:
        self._scene = scene
        self._text = text
        self._declared = declared

    @property
    def facts(self) -> Facts:
        addresses = {each.address.normalized for each in self._declared}
        may_be_frame = 0 < len(addresses) <= siblings.MOST_IN_FRAME
        compared = siblings.comparisons(self._scene.page, TEMPLATE, addresses) if may_be_frame else {}
        return compared | (self._text.facts if self._text else {})

    @property
    def signals(self) -> dict[str, float]:
        signals = self._text.signals if self._text else {}
        return signals | {"records": signals.get("records", 0) + len(self._declared)}

    def observe(self, advice: Advice) -> Findings:
        found, signals, rejected = self._text.observe(advice) if self._text else ([], {}, {})
        phones = {each.address.keys.local: each.phone for each in self._declared}
        for record in found:
            if record.address_keys and not record.fields["phone"]:
                record.fields["phone"] = self._phone(phones.get(record.address_keys.local, ""))
        outcomes = list(self._declared_outcomes(found, advice))
        found = [*found, *(self._record(each) for each, rejection in outcomes if not rejection)]
        reasons = Counter(rejected) + Counter(rejection for _, rejection in outcomes if rejection)
        return Findings(found, signals | {"records": len(found)}, reasons)

    def explain(self, advice: Advice) -> Iterator[Note]:
        yield from self._text.explain(advice) if self._text else ()
        found = self._text.observe(advice).observations if self._text else []
        for each, rejection in self._declared_outcomes(found, advice):
            detail = f"{each.name}, in schema.org data"
            yield (
                Note("rejected", each.text, f"{rejection}: {detail}")
                if rejection
                else Note("addresses", each.text, detail)
            )

    def _declared_outcomes(self, found: list[Observation], advice: Advice) -> Iterator[tuple[Declared, str | None]]:
        """Each declared place that is not among `found`, with the reason if it is no record."""
        verdicts = siblings.verdicts_on(TEMPLATE, advice)
        addresses = {each.address_keys.local for each in found if each.address_keys}
        names = {name_key(each.fields["name"]) for each in found} if self._declared else set()
        organizations = {each.address.normalized for each in self._declared if each.is_organization}
        for each in self._declared:
            if each.address.keys.local in addresses or name_key(each.name) in names:
                continue
            if siblings.mark(each.address.normalized) in verdicts.frames:
                yield each, FRAME
            elif not verdicts.vary and self._is_the_sites_own(each, organizations):
                yield each, LONE
            else:
                yield each, None

    def _is_the_sites_own(self, declared: Declared, organizations: set[str]) -> bool:
        page = self._scene.page
        if declared.is_organization:
            return len(organizations) == 1
        if len(self._declared) > 1 or not page.locale:
            return False
        footer = fold(tidy(page.text[len(text_above_footer(page)) :]))
        return any(
            each.keys.local == declared.address.keys.local for each in page.locale.addresses.find_addresses(footer)
        )

    def _phone(self, text: str) -> str:
        locale = self._scene.page.locale
        return (text and locale and locale.addresses.find_phone(fold(text))) or text

    def _record(self, declared: Declared) -> Observation:
        address = declared.address
        record = place(
            declared.name,
            declared.text,
            address,
            postal_code=address.postal_code or declared.postal_code.lstrip("〒 "),
            phone=self._phone(declared.phone),
            method=TEMPLATE,
            confidence=_DECLARED_CONFIDENCE,
        )
        record.teaches = address.has_number
        return record
