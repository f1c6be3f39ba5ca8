"""Derives region, month, category and salary figures, and cleans each record's values."""

from pipelines.harvest.visit import Visit
from pipelines.items import PageItem
from pipelines.stages.stage import Stage


class Classify(Stage):
    def advance(self, item: PageItem, visit: Visit) -> None:
        if item.reading:
            visit.reader.classify(item.reading)
