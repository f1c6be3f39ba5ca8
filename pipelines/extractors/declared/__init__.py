"""The records of a type that has only its file: each group of labelled values is one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from pipelines.extractors.declared.things import Things
from pipelines.extractors.declared.values import ValueReader
from pipelines.page.labelled import Group
from pipelines.page_types.definition import PageType
from pipelines.reading.contract import Advice, Facts, Findings, LearnedPath, Note, Observation, Scene, Tallies

_LEAST_CONFIDENCE = 0.6  # it rises with the share of the fields that are labelled
_MOST_CONFIDENCE = 0.95


class DeclaredExtractor:
    """It reads each page alone, so it has no facts to share and takes no advice."""

    def __init__(self, page_type: PageType) -> None:
        self._type = page_type

    def survey(self, scene: Scene) -> DeclaredSurvey:
        return DeclaredSurvey(scene, self._type)

    def advise(self, facts: Facts, site: Tallies) -> Advice:
        return {}

    def classify(self, observations: list[Observation], scene: Scene, advice: Advice) -> None:
        """No field is derived."""

    def learned_paths(self, site: Tallies) -> Iterable[LearnedPath]:
        return ()


class DeclaredSurvey:
    def __init__(self, scene: Scene, page_type: PageType) -> None:
        self._type = page_type
        self._observations: list[Observation] = []
        self._rejected: Counter[str] = Counter()
        self._notes: list[Note] = []
        if locale := scene.page.locale:
            self._reader, self._things = ValueReader(scene, locale), Things(scene, page_type.name)
            for group in self._things.groups:
                self._read(group)
        self.facts: Facts = {}
        filled = Counter(name for observation in self._observations for name in observation.fields)
        self.signals: dict[str, float] = {"records": len(self._observations), **filled}

    def observe(self, advice: Advice) -> Findings:
        return Findings(self._observations, self.signals, self._rejected)

    def explain(self, advice: Advice) -> Iterator[Note]:
        yield from self._notes

    def _read(self, group: Group) -> None:
        subject = group.values[0].spans[0].text
        labelled = {name: value for name in self._type.fields if (value := self._labelled(name, group)) is not None}
        fields = {name: labelled[name] if name in labelled else self._headed(name, group) for name in self._type.fields}
        missing = [name for name, field in self._type.fields.items() if field.required and fields[name] is None]
        if missing or len(labelled) < self._type.min_values:
            cause = f"no {missing[0]}" if missing else "too few labelled values"
            self._rejected[f"{self._type.name} with {cause}"] += 1
            self._notes.append(Note("rejected", subject, f"{cause}: it has {', '.join(labelled) or 'none'}"))
            return
        confidence = _LEAST_CONFIDENCE + (_MOST_CONFIDENCE - _LEAST_CONFIDENCE) * len(labelled) / len(fields)
        stated = {name: value for name, value in fields.items() if value is not None}
        self._observations.append(Observation(self._type.name, stated, "label", round(confidence, 2)))

    def _labelled(self, name: str, group: Group) -> Any:
        field, reading = f"{self._type.name}.{name}", self._type.fields[name].read
        for value in group.all(field) or self._things.common.all(field):
            if (read := self._reader.read(reading, value.spans)) is not None:
                return read
            self._notes.append(Note("rejected", value.text, f"{name} is read as {reading}, and this holds none"))
        return None

    def _headed(self, name: str, group: Group) -> Any:
        field = self._type.fields[name]
        heading = self._things.heading(group, field.skipped_headings) if field.falls_back_to_heading else None
        if not heading:
            return None
        self._notes.append(Note("labels", heading.text, f"{name} has no label, and falls back to this heading"))
        return self._reader.read(field.read, [heading])
