"""The stages that read a page. Each is one step of the `Reader`, which a re-read and `explain` take too."""

from pipelines.harvest.visit import Visit
from pipelines.reading.reader import Reading
from pipelines.stages.stage import Stage


class BuildPaths(Stage):
    """Builds the DOM paths from a page's anchors to their candidates, and adds them to the site's path cache."""

    def process_page(self, reading: Reading, visit: Visit) -> None:
        visit.reader.learn(reading, visit.path_cache)


class Extract(Stage):
    """Chooses each anchor's fields with the paths that the site has so far, and accepts or rejects the record."""

    def process_page(self, reading: Reading, visit: Visit) -> None:
        visit.reader.extract(reading, visit.path_cache)


class Classify(Stage):
    """Runs each kind's item loader, which cleans the values and derives region, month, category and pay."""

    def process_page(self, reading: Reading, visit: Visit) -> None:
        visit.reader.classify(reading)
        self.stats.inc_value("anchors/rejected", reading.rejected.total())
        for observation in reading.observations:
            self.stats.inc_value(f"anchors/accepted/{observation.kind}")
