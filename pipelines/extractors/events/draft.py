"""An event while it is being put together."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pipelines.extractors.events.mentions import Mention
    from pipelines.page.addresses import PageAddress
    from pipelines.page.labelled import Group
    from pipelines.page.lines import Span
    from pipelines.paths.candidates import Candidate


class Choice(NamedTuple):
    """A field's text, where it stands, and the candidate that won it; None if the page states it outright."""

    text: str
    span: Span
    candidate: Candidate | None = None
    losers: tuple[Candidate, ...] = ()

    def has(self, *features: str) -> bool:
        return bool(self.candidate and any(map(self.candidate.features.get, features)))


@dataclass(slots=True, eq=False)
class Draft:
    mention: Mention
    start: date | None
    end: date | None
    time: str | None
    group: Group | None = None  # the labelled values that its date is one of
    name: Choice | None = None
    venue: Choice | None = None
    where: str = ""  # the venue, with any area that the page names after it
    address: PageAddress | None = None
    rejection: str | None = None

    @property
    def span(self) -> Span:
        return self.mention.span


@dataclass(slots=True)
class Event:
    """What a page states of one event, from its text or its schema.org data."""

    name: str
    start: date | None
    end: date | None
    time: str | None
    venue: str | None
    where: str
    method: str
    confidence: float
    link: str | None = None
    month: str | None = None  # when the day is not given
    address: str | None = None
    region: str | None = None
