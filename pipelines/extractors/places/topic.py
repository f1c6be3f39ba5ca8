"""What a whole page is about, by its title and its labels."""

from __future__ import annotations

from functools import cached_property

from pipelines.extractors.places.name_spans import AddressAnchors
from pipelines.paths.layout import heading_of

_OTHER_KINDS = ("job.", "event.")
_PAY = ("job.salary", "job.rate")


def is_of_other_kind(fields: frozenset[str]) -> bool:
    kinds = {f"{field.partition('.')[0]}." for field in fields}
    return "places." not in kinds and not kinds.isdisjoint(_OTHER_KINDS)


class Topic:
    def __init__(self, anchors: AddressAnchors) -> None:
        self._anchors = anchors
        self._pattern = anchors.wording.pattern

    @cached_property
    def is_listing(self) -> bool:
        title = self._anchors.layout.title
        return any(map(self._pattern("listing").search, (title.folded if title else "", *self._headings)))

    @cached_property
    def is_article(self) -> bool:
        return any("sentence" in self._anchors.wording.traits(heading) for heading in self._headings)

    @cached_property
    def has_hours(self) -> bool:
        return any(self._pattern("hours").search(value.label.folded) for value in self._anchors.labels.values)

    @cached_property
    def other_kinds(self) -> float:
        """From 0 to 1: how many different fields of a job or an event the page has labels for."""
        fields = {min(value.fields) for value in self._anchors.labels.values if is_of_other_kind(value.fields)}
        most = max(sum(field.startswith(kind) for field in fields) for kind in _OTHER_KINDS)
        return min(max(most - 1, 0) / 2, 1)

    @cached_property
    def is_an_offer(self) -> bool:
        """Whether it announces a job, an event, a flat or a product. Such pages state an address each, as shops' do."""
        return self._is_a_job() or self._is_an_event() or self._count_wares_labels() > 1

    def _is_a_job(self) -> bool:
        """A shop's page may have a vacancy too, but then it has its hours, and its title is not about the job."""
        layout = self._anchors.layout
        if not any(map(self._anchors.labels.of, _PAY)):
            return False
        subjects = [piece.folded for piece in layout.parts(layout.title).values()][:1] if layout.title else []
        is_titled = any(map(self._pattern("vacancy").search, subjects + self._headings))
        return is_titled or (self.other_kinds == 1 and not self.has_hours)

    def _is_an_event(self) -> bool:
        labels = self._anchors.labels
        if len(dates := labels.of("event.date")) != 1:
            return False
        is_first = dates[0].first < self._anchors.spans[0].line.index
        is_held = is_first and self._pattern("held").search(dates[0].label.folded)
        return bool(is_held or (labels.of("event.venue") and not self.has_hours))

    @cached_property
    def _headings(self) -> list[str]:
        lines = self._anchors.layout.lines
        return [line.folded for line in lines if (heading := heading_of(line)) and heading.tag == "h1"][:2]

    def _count_wares_labels(self) -> int:
        """They are in no type's vocabulary, so any line that is one, or opens with one and a mark, counts."""
        found = (self._pattern("wares").match(line.folded) for line in self._anchors.layout.lines)
        return len({label[0] for label in found if label and not label.string[label.end() :][:1].isalnum()})
