"""Adds the paths that a page shows to its site's path cache."""

from pipelines.harvest.visit import Visit
from pipelines.items import PageItem
from pipelines.stages.stage import Stage


class LearnPaths(Stage):
    def advance(self, item: PageItem, visit: Visit) -> None:
        if item.reading:
            visit.reader.learn(item.reading, visit.memory)
