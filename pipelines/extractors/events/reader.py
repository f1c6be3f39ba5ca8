"""The events that a page's text states: dates, then names, then a last look at each date, then venues."""

from __future__ import annotations

from collections import defaultdict
from math import exp
from typing import TYPE_CHECKING

from pipelines.extractors.events.anchors import find_drafts
from pipelines.extractors.events.billing import billing_of
from pipelines.extractors.events.draft import Draft, Event
from pipelines.extractors.events.evidence import is_hopeful, weigh_dates, weigh_names
from pipelines.extractors.events.mentions import find_mentions
from pipelines.extractors.events.names import choose_names
from pipelines.extractors.events.repeats import IN_PASSING, REPEATED, drop_repeats, join_days
from pipelines.extractors.events.roles import OTHER, is_labelled
from pipelines.extractors.events.same_day import others_of_the_day
from pipelines.extractors.events.sheet import Sheet, href_of
from pipelines.extractors.events.venues import choose_venues
from pipelines.extractors.events.wording import without_venue
from pipelines.page.urls import Base
from pipelines.paths.anchors import Anchors

if TYPE_CHECKING:
    from pipelines.extractors.events.mentions import Mention

OTHER_DATE = "a deadline, sale or posting date"
NO_SIGN = "a date with no sign of an event"
NO_NAME = "a date with no name"

_FEW = 60
_BATCH = 400  # of a longer list, so that not all its candidates are held at once
_MOST_CONFIDENT = 0.97


def _is_billed_range(mention: Mention) -> bool:
    """The dates of a whole festival, which are no entry of the programme below them."""
    return mention.features.keys() >= {"billed", "range"} and not is_labelled(mention)


class TextReading:
    """`mentions` are all the dates, and `drafts` those that were tried as events."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.mentions = find_mentions(sheet)
        self._billing = billing_of(sheet) if self.mentions else None
        weigh_dates(sheet, self.mentions, bool(self._billing))
        self.drafts = find_drafts(sheet, self.mentions)
        if self.drafts:
            self._name_and_judge()
        if kept := self.kept():
            choose_venues(sheet, *self._arrange(kept))
            join_days(kept)

    def kept(self) -> list[Draft]:
        return [draft for draft in self.drafts if not draft.rejection]

    def events(self) -> list[Event]:
        kept = self.kept()
        base = Base(self._sheet.page.url) if len(kept) > 1 else None
        return [self._event(draft, base) for draft in kept]

    def rejections(self) -> list[tuple[Mention, str]]:
        unlikely = (mention for mention in self.mentions if not is_hopeful(mention))
        tried = {draft.mention: draft.rejection for draft in self.drafts if draft.rejection}
        return list(({each: OTHER_DATE if OTHER in each.features else NO_SIGN for each in unlikely} | tried).items())

    def _name_and_judge(self) -> None:
        anchors, templates = self._arrange(self.drafts)
        choose_names(self._sheet, self._billing, anchors, templates)
        for template in templates:
            weigh_names(self._sheet, template)
        for draft in self.drafts:
            draft.rejection = NO_NAME if not draft.name else NO_SIGN if draft.mention.score < 0 else None
        drop_repeats(self._sheet, self.drafts)
        self._name_again(templates)
        if others := [other for each in templates for other in others_of_the_day(self._sheet, anchors, each)]:
            self.drafts = sorted([*self.drafts, *others], key=lambda draft: draft.span.line.index)

    def _name_again(self, templates: list[list[Draft]]) -> None:
        """The dates just dropped may have stood between the others and their names.

        A list's own dates stay as anchors, since they part its entries whether or not they are events.
        """
        lists = (template for template in templates if not all(draft.rejection for draft in template))
        drafts = [
            draft
            for template in lists
            for draft in template
            if draft.rejection not in (REPEATED, IN_PASSING)
            or (draft.name and draft.name.has("in_entry") and "repeated" in draft.mention.features)
        ]
        if 0 < len(drafts) <= min(_FEW, len(self.drafts) - 1):
            names = [draft.name for draft in drafts]
            choose_names(
                self._sheet, self._billing, *self._arrange(sorted(drafts, key=lambda draft: draft.span.line.index))
            )
            for draft, name in zip(drafts, names, strict=True):
                draft.name = draft.name or name

    def _arrange(self, drafts: list[Draft]) -> tuple[Anchors, list[list[Draft]]]:
        """The drafts as anchors, and by template."""
        templates: dict[object, list[Draft]] = defaultdict(list)
        for draft in drafts:
            mention, label = draft.mention, draft.mention.label
            place = label.label.text if label and label.form == "column" else self._sheet.template(draft.span)
            templates[place, is_labelled(mention), "prose" in mention.features, _is_billed_range(mention)].append(draft)
        batches = [each[start : start + _BATCH] for each in templates.values() for start in range(0, len(each), _BATCH)]
        return Anchors(self._sheet.layout, dict.fromkeys(draft.span for draft in drafts)), batches

    def _event(self, draft: Draft, base: Base | None) -> Event:
        assert draft.name
        mention, name, venue, period = draft.mention, draft.name, draft.venue, draft.mention.period
        href = href_of(name.span.line, name.span.node) if base and not name.has("title", "constant") else None
        # A title with a place in it stays whole; the rest of a date's line is parted into name and venue.
        shares_text = venue and venue.has("in_name") and not name.has("heading", "hint_title")
        return Event(
            without_venue(self._sheet, name.text, venue.text) if venue and shares_text else name.text,
            draft.start,
            draft.end,
            draft.time,
            venue.text if venue else None,
            draft.where,
            "label" if is_labelled(mention) else "date",
            round(min(1 / (1 + exp(-mention.score / 2)), _MOST_CONFIDENT), 2),
            link=base.resolve(href) if base and href else None,
            month=f"{period.year}-{period.month:02}" if period and period.year and period.month else None,
            address=draft.address.text if draft.address else None,
            region=draft.address.address.region if draft.address else None,
        )
