"""The events that a page's text states: dates, then names, then venues, then a last look at each."""

from __future__ import annotations

from collections import defaultdict
from math import exp
from typing import TYPE_CHECKING

from pipelines.extractors.events.anchors import HOPELESS, find_drafts
from pipelines.extractors.events.draft import Draft, Event
from pipelines.extractors.events.evidence import is_labelled, weigh
from pipelines.extractors.events.mentions import find_mentions
from pipelines.extractors.events.names import choose_names
from pipelines.extractors.events.repeats import drop_repeats
from pipelines.extractors.events.sheet import Sheet, href_of, scorer_for
from pipelines.extractors.events.venues import choose_venues
from pipelines.page.urls import Base
from pipelines.paths.anchors import Anchors
from pipelines.text import fold

if TYPE_CHECKING:
    from pipelines.extractors.events.mentions import Mention

OTHER_DATE = "a deadline, sale or posting date"
NO_SIGN = "no sign of an event"
NO_NAME = "no name for the date"

_FEW = 12


class TextReading:
    """`mentions` are all the dates, and `drafts` those that were tried as events."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.mentions = find_mentions(sheet)
        weigh(sheet, self.mentions)
        self.drafts = find_drafts(sheet, self.mentions)
        if self.drafts:
            self._fill()

    def events(self) -> list[Event]:
        base = Base(self.sheet.page.url)
        kept = [draft for draft in self.drafts if not draft.rejection]
        return [_event(draft, base if len(kept) > 1 else None) for draft in kept]

    def rejections(self) -> list[tuple[Mention, str]]:
        unlikely = (mention for mention in self.mentions if mention.score < HOPELESS)
        return [
            *((mention, OTHER_DATE if "other_date" in mention.features else NO_SIGN) for mention in unlikely),
            *((draft.mention, draft.rejection) for draft in self.drafts if draft.rejection),
        ]

    def _fill(self) -> None:
        sheet = self.sheet
        anchors, templates = self._arrange(self.drafts)
        choose_names(sheet, anchors, templates)
        for template in templates:
            self._judge(template)
        drop_repeats(sheet, self.drafts)
        kept = [draft for draft in self.drafts if not draft.rejection]
        if 0 < len(kept) < len(self.drafts):
            anchors, templates = self._arrange(kept)
            if len(kept) <= _FEW:
                # The dates just dropped stood between these and their names.
                names = [draft.name for draft in kept]
                choose_names(sheet, anchors, templates)
                for draft, name in zip(kept, names, strict=True):
                    draft.name = draft.name or name
        if kept:
            choose_venues(sheet, anchors, templates)

    def _arrange(self, drafts: list[Draft]) -> tuple[Anchors, list[list[Draft]]]:
        templates: dict[object, list[Draft]] = defaultdict(list)
        for draft in drafts:
            mention, label = draft.mention, draft.mention.label
            place = label.label.text if label and label.form == "column" else self.sheet.layout.template(draft.span)
            templates[place, is_labelled(mention), "prose" in mention.features].append(draft)
        return Anchors(self.sheet.layout, [draft.span for draft in drafts]), list(templates.values())

    def _judge(self, template: list[Draft]) -> None:
        """A date's name has the last word, and so have those of its list: one of news reads as news."""
        words, scorer = self.sheet.words, scorer_for("date")
        named = [(draft, draft.name) for draft in template if draft.name]
        news = {draft for draft, name in named if words.not_an_event.search(fold(name.text))}
        told = {draft for draft, name in named if words.news_wording.search(name.span.folded)}
        events = {draft for draft, name in named if words.event_word.search(fold(name.text))} - news
        for draft, name in named:
            features = draft.mention.features
            features["names_are_events"] = len(events) / len(named)
            features["names_are_news"] = len(news | told) / len(named)
            features["name_is_news"] = draft in news
            features["weak_name"] = name.has("generic", "sentence", "site_name")
            if 2 * len(events) >= len(named):
                features.pop("no_event_words", None)
            draft.mention.score = scorer.score(features)
        for draft in template:
            draft.rejection = NO_NAME if not draft.name else NO_SIGN if draft.mention.score < 0 else None


def _event(draft: Draft, base: Base | None) -> Event:
    assert draft.name
    mention, name, venue = draft.mention, draft.name.text, draft.venue
    if venue and venue.has("in_name"):
        name = name[: name.rfind(venue.text)].rstrip(" (（@＠").removesuffix(" at") if venue.text in name[1:] else name
    href = href_of(draft.name.span.line) if base and draft.name.span.line.index >= 0 else None
    period = mention.period
    return Event(
        name,
        draft.start,
        draft.end,
        draft.time,
        venue.text if venue else None,
        draft.where,
        "label" if is_labelled(mention) else "date",
        round(min(1 / (1 + exp(-mention.score / 2)), 0.97), 2),
        link=base.resolve(href) if base and href else None,
        month=f"{period.year}-{period.month:02}" if period and period.year and period.month else None,
        address=draft.address.text if draft.address else None,
        region=draft.address.address.region if draft.address else None,
    )
