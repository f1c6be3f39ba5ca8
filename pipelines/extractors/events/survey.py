"""One page's events, as the reading steps ask for them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pipelines.extractors import whereabouts
from pipelines.extractors.events.declared import METHOD, declared_events, reconcile
from pipelines.extractors.events.glance import may_announce
from pipelines.extractors.events.notes import notes_on
from pipelines.extractors.events.reader import TextReading
from pipelines.extractors.events.sheet import Sheet
from pipelines.page.schema_org import declared_kinds
from pipelines.reading.contract import Advice, Facts, Findings, Note, Observation, Scene

if TYPE_CHECKING:
    from pipelines.extractors.events.draft import Event

WHERE = "where"  # a field that only lasts until the observation is classified
DENIED = "schema.org data that the page does not bear out"


class EventSurvey:
    def __init__(self, scene: Scene) -> None:
        page = scene.page
        self._declared = declared_events(scene) if "event" in declared_kinds(page) else []
        self._text = (
            TextReading(Sheet(scene, page.locale))
            if page.locale and (self._declared or may_announce(page, page.locale))
            else None
        )
        self._events = self._text.events() if self._text else []
        self._denied = 0
        if self._declared:
            days = {mention.dates.first for mention in self._text.mentions if mention.dates} if self._text else set()
            self._events, self._denied = reconcile(self._events, self._declared, page.text, days)
        self.facts: Facts = whereabouts.ask([event.where for event in self._events], scene) if self._events else {}
        self.signals = {
            "records": float(len(self._events)),
            "labelled": float(sum(event.method == "label" for event in self._events)),
        }

    def observe(self, advice: Advice) -> Findings:
        rejected = Counter(reason for _, reason in (self._text.rejections() if self._text else ()))
        rejected.update([DENIED] * self._denied)
        return Findings([_observation(event) for event in self._events], self.signals, rejected)

    def explain(self, advice: Advice) -> Iterator[Note]:
        for event in self._declared:
            yield Note("dates", str(event.start), f"{METHOD}: {event.name}")
        if self._denied:
            yield Note("rejected", f"{self._denied} declared", DENIED)
        if self._text:
            yield from notes_on(self._text)


def _observation(event: Event) -> Observation:
    fields = {
        "name": event.name,
        "start": event.start and event.start.isoformat(),
        "end": event.end and event.end.isoformat(),
        "start_time": event.time,
        "venue": event.venue,
        "address": event.address,
        "region": event.region,
        "month": f"{event.start:%Y-%m}" if event.start else event.month,
        WHERE: event.where,
    }
    return Observation("event", fields, event.method, event.confidence, link=event.link)
