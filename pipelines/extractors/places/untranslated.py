"""Places on a page whose language has no locale. With no address finder, a known pair shows where addresses stand."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from pipelines.extractors.places.siblings import address_slots, slots_in
from pipelines.extractors.places.survey import AddressSurvey
from pipelines.extractors.places.wording import LONGEST_NAME
from pipelines.locales.lone_address import parse_address
from pipelines.locales.names import name_key
from pipelines.page.addresses import PageAddress
from pipelines.page.lines import Line
from pipelines.paths.layout import layout_of
from pipelines.paths.siblings import topic_of
from pipelines.reading.contract import Advice, Facts, Findings, Note, Scene
from pipelines.text import digest, key

_MOST_TEMPLATES = 16
_LIKE_AN_ADDRESS = re.compile(r"(?=.*\d)(?=.*[^\W\d]{2}).{8,160}$")


class TaughtSurvey:
    """Every line in the slot of a known address, here or on a sibling page, is taken for an address."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._layout = layout_of(scene.page)
        self._lines = [line for line in scene.page.lines if _LIKE_AN_ADDRESS.match(line.folded)]
        self._slots = {self._slot(line) for line in self._known_addresses()}

    @cached_property
    def facts(self) -> Facts:
        if not self._lines:
            return {}
        url = self._scene.page.url
        # The templates are asked about before it is known which of them hold addresses.
        templates = list(dict.fromkeys(self._layout.template(line.span()) for line in self._lines))[:_MOST_TEMPLATES]
        questions: Facts = {topic_of(url, template): {} for template in templates}
        return questions | address_slots(url, self._slots) | self._survey({}).facts

    @property
    def signals(self) -> dict[str, float]:
        return {"records": len(self._lines)}

    def observe(self, advice: Advice) -> Findings:
        return self._survey(advice).observe(advice)

    def explain(self, advice: Advice) -> Iterator[Note]:
        return self._survey(advice).explain(advice)

    def _survey(self, advice: Advice) -> AddressSurvey:
        slots = self._slots | (slots_in(advice) if self._scene.options.sharing else set())
        lines = [line for line in self._lines if self._slot(line) in slots] if slots else []
        return AddressSurvey(
            self._scene, [PageAddress((line.span(),), line.text, parse_address(line.text)) for line in lines]
        )

    def _known_addresses(self) -> list[Line]:
        if not self._lines:
            return []
        parts = (span for line in self._layout.lines for span in self._layout.parts(line).values())
        names = {name_key(span.text) for span in parts if span.end - span.start <= LONGEST_NAME}
        addresses = {key(place.address) for place in self._scene.known.named(names) if not place.harvested}
        return [line for line in self._lines if key(line.text) in addresses] if addresses else []

    def _slot(self, line: Line) -> str:
        return digest(self._layout.template(line.span()), *map(str, self._layout.slot(line)[1:]))
