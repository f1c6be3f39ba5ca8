"""Events. Each hangs on a date; its name and venue are labelled, or chosen among the text around it."""

from __future__ import annotations

from collections.abc import Iterable

from pipelines.extractors import whereabouts
from pipelines.extractors.events.survey import WHERE, EventSurvey
from pipelines.reading.contract import Advice, Facts, LearnedPath, Observation, Scene, Tallies
from pipelines.text import fold

__all__ = ["EventExtractor"]


class EventExtractor:
    def survey(self, scene: Scene) -> EventSurvey:
        return EventSurvey(scene)

    def advise(self, facts: Facts, site: Tallies) -> Advice:
        return whereabouts.advise(facts, site)

    def classify(self, observations: list[Observation], scene: Scene, advice: Advice) -> None:
        """Fill `region` and `address`. With no venue, an event is where its name says, or else at the site's own."""
        texts = [observation.fields.pop(WHERE) for observation in observations]
        found = whereabouts.locate(texts, scene, advice)
        roams = any(found[text].source not in (None, "own address") for text in texts if text)
        for observation, text in zip(observations, texts, strict=True):
            fields, place = observation.fields, found[text]
            if not place.regions or not text:
                areas = scene.page.locale.addresses.find_areas(fold(fields["name"])) if scene.page.locale else []
                if areas and areas[0].region != place.region:
                    place = whereabouts.Whereabouts((areas[0].region,))
                elif roams and not areas:
                    continue
            if fields["region"] in (None, place.region):
                fields["region"], fields["address"] = place.region, fields["address"] or place.address

    def learned_paths(self, site: Tallies) -> Iterable[LearnedPath]:
        """None: paths are voted on within a page, and carrying them to other pages gained nothing."""
        return ()
