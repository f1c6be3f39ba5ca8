"""What an extractor is given and what it gives back.

A page is read in two steps. `Extractor.survey` looks at the page alone and states *facts*: counts
under named topics. The facts of all of a site's pages are summed, `Extractor.advise` draws
conclusions from the sums, and `Survey.observe` picks the records with that advice. Sums have no
order, so neither has the result: a page whose advice has changed by the site's end is read again.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

if TYPE_CHECKING:
    from pipelines.locales.address import AddressKeys
    from pipelines.page.page import Page
    from pipelines.page_types.definition import PageType

Facts = dict[str, dict[str, int]]
Tallies = Mapping[str, Mapping[str, int]]
Advice = dict[str, Any]  # JSON


@dataclass(slots=True)
class Observation:
    """One record as one page states it."""

    kind: str
    fields: dict[str, Any]  # JSON, named as in `pipelines.items`
    method: str
    confidence: float
    address_keys: AddressKeys | None = None
    link: str | None = None  # the page that a list entry leads to
    teaches: bool = False  # sure enough, with no help from a harvested pair, to become one
    template: str = ""  # equal for the records of one site that one path reads
    context: str = ""  # the text around it, to judge it by


class Example(NamedTuple):
    """A record that the operator vouches for. It teaches a path for each of its fields."""

    kind: str
    url: str
    fields: Mapping[str, str]


class KnownPlace(NamedTuple):
    name: str
    address: str
    name_key: str
    local_key: str
    region: str | None
    municipality: str | None
    harvested: bool = False


class KnownPlaces(Protocol):
    """The operator's pairs, and those harvested from other sites before this run. Ask once for a whole page."""

    def at(self, local_keys: Collection[str]) -> list[KnownPlace]: ...

    def named(self, name_keys: Collection[str]) -> list[KnownPlace]: ...


@dataclass(frozen=True, slots=True)
class PathOptions:
    choice: Literal["shortest", "frequent", "all"] = "shortest"
    sharing: bool = True
    induction: bool = True


class Note(NamedTuple):
    """One step of an extractor's reasoning, for `scrapy explain`."""

    section: Literal["addresses", "dates", "labels", "pairs", "paths", "rejected"]
    subject: str
    detail: str


class LearnedPath(NamedTuple):
    """A row of a site's path cache."""

    hierarchy: str
    template: str
    path: str
    method: str
    hits: int
    misses: int
    pages: int


@dataclass(eq=False)
class Scene:
    """A page and all else that its extractors may look at."""

    page: Page
    types: Mapping[str, PageType]
    known: KnownPlaces
    options: PathOptions = field(default_factory=PathOptions)
    region_hint: str | None = None
    examples: Collection[Example] = ()  # those of this page
    shared: dict[Any, Any] = field(default_factory=dict)  # views that several extractors need, made once


class Findings(NamedTuple):
    observations: list[Observation]
    signals: dict[str, float]  # what the anchors showed, for the page-type scorer
    rejected: Mapping[str, int]  # anchors that gave no record, by reason


class Survey(Protocol):
    """A page's anchors and their candidates."""

    @property
    def facts(self) -> Facts:
        """What the page tells its siblings. An empty topic only asks what they know."""

    @property
    def signals(self) -> dict[str, float]:
        """As in `Findings`, but before any advice: it errs toward keeping the page."""

    def observe(self, advice: Advice) -> Findings: ...

    def explain(self, advice: Advice) -> Iterable[Note]:
        """The reasoning of `observe`, from the same code."""


class Extractor(Protocol):
    def survey(self, scene: Scene) -> Survey: ...

    def advise(self, facts: Facts, site: Tallies) -> Advice:
        """Conclusions for the page that stated `facts`. `site` includes them.

        Give verdicts, not counts: every change in the advice costs a second reading of the page.
        """

    def classify(self, observations: list[Observation], scene: Scene, advice: Advice) -> None:
        """Fill the derived fields: region, month, category, salary figures."""

    def learned_paths(self, site: Tallies) -> Iterable[LearnedPath]: ...
