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
from pipelines.extractors.events.sheet import Sheet, href_of, scorer_for
from pipelines.extractors.events.venues import choose_venues
from pipelines.page.urls import Base
from pipelines.paths.anchors import Anchors
from pipelines.text import fold, key

if TYPE_CHECKING:
    from datetime import date

    from pipelines.extractors.events.mentions import Mention

OTHER_DATE = "a deadline, sale or posting date"
NO_SIGN = "no sign of an event"
NO_NAME = "no name for the date"
REPEATED = "the same event again"

_MAX_SAME_DAY = 50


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
        self._drop_repeats()
        if kept := [draft for draft in self.drafts if not draft.rejection]:
            choose_venues(sheet, *self._arrange(kept))

    def _arrange(self, drafts: list[Draft]) -> tuple[Anchors, list[list[Draft]]]:
        templates: dict[tuple[str, bool, bool], list[Draft]] = defaultdict(list)
        for draft in drafts:
            is_prose = "prose" in draft.mention.features
            templates[self.sheet.layout.template(draft.span), is_labelled(draft.mention), is_prose].append(draft)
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
            features["weak_name"] = bool(name.candidate and name.candidate.features.keys() & {"generic", "sentence", "site_name"})
            draft.mention.score = scorer.score(features)
        for draft in template:
            draft.rejection = NO_NAME if not draft.name else NO_SIGN if draft.mention.score < 0 else None

    def _drop_repeats(self) -> None:
        """A page often says a date again: in a heading, in a sentence, or day by day."""
        kept: dict[date | None, list[Draft]] = defaultdict(list)
        ranges: list[Draft] = []
        for draft in sorted((each for each in self.drafts if not each.rejection), key=lambda each: -each.mention.score):
            if any(_repeats(draft, other) for other in (*kept[draft.start][:_MAX_SAME_DAY], *ranges[:_MAX_SAME_DAY])):
                draft.rejection = REPEATED
            else:
                kept[draft.start].append(draft)
                ranges += [draft] if draft.end else []


def _repeats(draft: Draft, surer: Draft) -> bool:
    assert draft.name and surer.name
    if draft.start != surer.start and not (draft.start and surer.start and surer.end and surer.start < draft.start <= surer.end):
        return False
    one, other = key(draft.name.text), key(surer.name.text)
    if is_labelled(draft.mention) == is_labelled(surer.mention) and "prose" not in draft.mention.features:
        is_same_kind = draft.span.line.block.tag == surer.span.line.block.tag and draft.span.line is not surer.span.line
        return one == other and not (is_same_kind and draft.name.span != surer.name.span)
    return one in other or other in one or "prose" in draft.mention.features or "repeated" not in draft.mention.features


def _event(draft: Draft, base: Base | None) -> Event:
    assert draft.name
    mention, name, venue = draft.mention, draft.name.text, draft.venue
    if venue and venue.candidate and "in_name" in venue.candidate.features:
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
        month=f"{period.year}-{period.month:02}" if period and period.year else None,
    )
