"""Which lines a page labels as addresses. Its labels are not read at all unless it has the word for one."""

from __future__ import annotations

from functools import cached_property

from pipelines.page.labelled import Labelled, labels_of
from pipelines.page.lines import Line
from pipelines.reading.contract import Scene


class AddressLabels:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def at(self, line: Line, offset: int | None = None) -> Labelled | None:
        value = labels_of(self._scene).at(line, offset) if self._may_have_one else None
        return value if value and "places.address" in value.fields else None

    @cached_property
    def _may_have_one(self) -> bool:
        text = "".join([line.folded for line in self._scene.page.lines]).replace(" ", "").lower()
        languages = self._scene.types["places"].labels["address"].values()
        return any(label.strip("*").replace(" ", "").lower() in text for labels in languages for label in labels)
