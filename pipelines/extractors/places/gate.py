"""Whether an address and its name are a record at all, and not a footer, a venue or a line of history."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from pipelines.extractors.places.frames import is_in_margin
from pipelines.extractors.places.induction import FEW
from pipelines.extractors.places.name_spans import AddressAnchors
from pipelines.extractors.places.outcomes import FRAME, OFFER
from pipelines.extractors.places.pick import METHODS, Pick
from pipelines.extractors.places.siblings import Verdicts, mark
from pipelines.extractors.places.template import Template
from pipelines.extractors.places.topic import Topic, is_of_other_kind
from pipelines.page.addresses import PageAddress
from pipelines.page.labelled import Labelled
from pipelines.page.lines import Line, Span
from pipelines.paths.candidates import Features
from pipelines.paths.layout import heading_of

_CARRIED_OVER = (
    "known_pair",
    "shared_pair",
    "harvested_pair",
    "declared",
    "labelled",
    "labelled_owner",
    "activity",
    "generic",
    "sentence",
)
_PLACE_NAME = ("place_ending", "place_word", "company")
_VOUCHES = (
    *_PLACE_NAME,
    "page_subject",
    "labelled",
    "labelled_owner",
    "usual_path",
    "steady",
    "pair",
    "shared_pair",
    "declared",
)
_SETS_APART = (*METHODS, "page_subject", "heading", "emphasis", "term", "link", "hint_name", "place_word")
_SURE_NAME = 8.0
_SAMPLE = 12
_REACH = 30  # characters on each side of an address
_SHORT_LINE = 30
_LEAD_LINES = 3
_DAY_REACH = 10  # lines


class Company(NamedTuple):
    """The other addresses on a page."""

    named: Counter[Template]  # the distinct ones that have a name and are not the site's frame
    on_page: int  # the same, over all templates
    in_frame: set[str]  # local keys


class Gate:
    def __init__(self, anchors: AddressAnchors) -> None:
        self._topic = Topic(anchors)
        self._anchors = anchors
        self._lines = anchors.layout.lines
        self._pattern = anchors.wording.pattern
        self._teasers: dict[Line, bool] = {}

    def features(self, pick: Pick, template: Template, verdicts: Verdicts, company: Company) -> Features:
        sighting = self._anchors.sightings[pick.candidate.anchor]
        is_list = company.named[template] > 1 and (not template.induced or len(template.induced[1]) > 1)
        is_frame = mark(sighting.address.normalized) in verdicts.frames
        context = self._context(sighting, is_list)
        # The shops of one mall share an address, but each page labels a name of its own beside it.
        is_tenant = is_frame and context["address_label"] and pick.has("labelled") and pick.has("steady")
        features: Features = {
            "bias": 1,
            "name_score": min(pick.score_without_pairs, _SURE_NAME),
            "place_name": any(map(pick.has, _PLACE_NAME)),
            "pair": pick.has("pair") or pick.has("known_pair"),
            # As 本社 is, where every shop's entry also gives its operator's address.
            "same_name": is_list and pick.has("constant") and not any(map(pick.has, ("spans_row", "steady"))),
            "list": is_list,
            "among_others": not (is_list or verdicts.vary) and company.on_page > 1,
            "siblings_vary": verdicts.vary or is_tenant,
            "directory": verdicts.vary and pick.has("steady") and (1 if context["address_label"] else 0.4),
            "only_near": not is_list and not any(map(pick.has, _VOUCHES)),
            "plain_text": verdicts.vary and not (is_list or any(map(pick.has, _SETS_APART))),
            "siblings_list": verdicts.lists and pick.has("usual_path"),
            "listing_page": self._topic.is_listing,
            "opening_hours": self._topic.has_hours,
            "page_subject": pick.candidate.features.get("page_subject", 0),
            "site_frame": is_frame and not is_tenant,
            "also_in_frame": not (is_list or is_tenant) and sighting.address.keys.local in company.in_frame,
            "teaser": self._is_teaser(template.spans[0].line),
            "off_topic": self._is_off_topic(sighting.span.line),
            "no_number": not sighting.address.has_number,
            "event_day": self._dated_share(template) * (1 if is_list else 0.7),
            "other_kinds_page": self._topic.other_kinds,
            "in_the_news": not is_list and pick.has("labelled_owner") and self._topic.is_article,
        }
        return features | {name: pick.has(name) for name in _CARRIED_OVER} | context

    def veto(self, template: Template, verdicts: Verdicts) -> str | None:
        """Why no name need be sought for a template, if that is plain already. An operator's pair reopens the case."""
        if any(not match.place.harvested for match in template.matches):
            return None
        # A labelled address that every page has may be a mall's.
        is_frame = all(mark(address) in verdicts.frames for address in template.addresses)
        if is_frame and not any(map(self._is_labelled, template.spans)):
            return FRAME
        return OFFER if len(template.addresses) <= FEW and self._topic.is_an_offer else None

    def is_unlikely(self, template: Template) -> bool:
        """Whether it is vetoed, or has one unlabelled address that is in a sentence, in a margin or for letters."""
        if len(template.spans) == 1 and not template.matches and not self._is_labelled(span := template.spans[0]):
            wording = self._wording(self._anchors.sightings[span], is_list=False)
            if max(wording["prose"], wording["mail_to"]) == 1 or self._is_teaser(span.line):
                return True
        return self.veto(template, Verdicts()) is not None

    def _context(self, sighting: PageAddress, is_list: bool) -> Features:
        value = self._anchors.labels.at(sighting.span.line, sighting.span.start)
        labels = [each for each in (value, value and value.parent) if each]
        others = [min(each.fields) for each in labels if is_of_other_kind(each.fields) and not self._heads_a_list(each)]
        # A list of venues with no dates is one of classrooms or halls.
        is_halls = is_list and not self._days and all(field.startswith("event.") for field in others)
        wording = self._wording(sighting, is_list, [each.label.folded for each in labels])
        return wording | {"other_kinds_label": bool(others) * (0.3 if is_halls else 1)}

    def _wording(self, sighting: PageAddress, is_list: bool, labels: Sequence[str] = ()) -> Features:
        """What the words around an address say that it is there for."""
        first, last = sighting.pieces[0], sighting.pieces[-1]
        before = first.line.folded[max(first.start - _REACH, 0) : first.start]
        after = last.line.folded[last.end : last.end + _REACH]
        is_labelled = self._is_labelled(first)
        above = self._short_lines_over(first.line)
        # A contact's block opens with its purpose, and a name and a postal code may come before the address.
        lead = [before, *labels, *(above[:1] if is_list or is_labelled else above)]
        is_prose = any(map(self._pattern("prose").search, (f" {before}", after)))
        is_for_letters = any(map(self._pattern("mail_to").search, lead))
        return {
            "address_label": is_labelled,
            # A remark after an address that opens its line does not make a sentence of it.
            "prose": is_prose * (0.3 if is_labelled or not first.start else 1),
            "history": not is_labelled and any(map(self._pattern("history").search, (before, *above[:1]))),
            "mail_to": is_for_letters * (0.4 if is_labelled or is_list else 1),
        }

    def _is_labelled(self, address: Span) -> bool:
        value = self._anchors.page_labels.at(address.line, address.start)
        value = value if value and "places.address" in value.fields else None
        return bool(value and address.line.index - value.first <= 2)

    def _short_lines_over(self, line: Line) -> list[str]:
        over = reversed(self._lines[max(line.index - _LEAD_LINES, 0) : line.index])
        return [each.folded for each in takewhile(lambda each: len(each.text) <= _SHORT_LINE, over)]

    def _heads_a_list(self, value: Labelled) -> bool:
        return bool(heading_of(value.label.line) and self._pattern("listing").search(value.label.folded))

    def _is_off_topic(self, line: Line) -> bool:
        return any(self._pattern("off_topic").search(each.folded) for each in self._anchors.layout.headings_over(line))

    def _is_teaser(self, line: Line) -> bool:
        if line not in self._teasers:
            over = self._anchors.layout.headings_over(line)[:2]
            is_announced = any(self._pattern("teasers").search(each.folded) for each in over if each.block.tag != "h1")
            self._teasers[line] = is_announced or is_in_margin(line.span(), len(self._lines))
        return self._teasers[line]

    def _dated_share(self, template: Template) -> float:
        """A shop may give its opening day, but in a list of events every entry has one."""
        sample = template.spans[:_SAMPLE]
        dated = sum(self._is_near_a_day(span.line) for span in sample) if self._days else 0
        return min(dated / max(len(sample) - 1, 1), 1)  # one of the addresses may be the organiser's

    def _is_near_a_day(self, line: Line) -> bool:
        return bisect_left(self._days, line.index - _DAY_REACH) < bisect_left(self._days, line.index + _DAY_REACH // 2)

    @cached_property
    def _days(self) -> list[int]:
        search = self._pattern("event_day").search
        return [line.index for line in self._lines if search(line.folded)]
