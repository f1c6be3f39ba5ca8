"""Picks a page's records with the paths that its site has so far."""

from pipelines.harvest.visit import Visit
from pipelines.items import PageItem
from pipelines.stages.stage import Stage


class Extract(Stage):
    def advance(self, item: PageItem, visit: Visit) -> None:
        if item.reading:
            visit.reader.extract(item.reading, visit.memory)
