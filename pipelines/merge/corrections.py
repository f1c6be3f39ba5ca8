"""What the operator's word makes of a merged record, and of its siblings: the records of the same template."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple, Self

from pipelines.items import name_field
from pipelines.locales import locale_for, parse_address
from pipelines.locales.salary import overall
from pipelines.merge.claim import Claim
from pipelines.text import digest, fold

OK, DROP, DROP_ALL = "ok", "drop", "drop all"
METHOD = "corrected"

_remembered_digest = lru_cache(digest)
_ODDS = 9  # by which a verdict moves its siblings


class Review(StrEnum):
    SETTLED = "settled"  # by its own verdict or by a sibling's
    DROPPED = "dropped"
    SIBLING_DROPPED = "a sibling was dropped"
    PAGE_CHANGED = "the page has changed"


class Verdict(NamedTuple):
    word: str
    confidence: float  # of the judged record, as it was read

    def vote_on(self, sibling: float) -> int:
        """`ok` says little of a sibling that is far less likely, and `drop` little of one that is far likelier."""
        return int(sibling >= self.confidence / 3) if self.word == OK else -(sibling <= self.confidence + 1 / 2)


@dataclass
class Correction:
    """All that the operator has said of one record."""

    id: str
    made_at: float = 0
    verdict: str | None = None
    same_as: str | None = None
    pinned: dict[str, Any] = field(default_factory=dict)
    was: dict[str, Any] | None = None  # the fields as the pages stated them then; None until the next merge
    # The rest is the record as its pages give it now.
    stated: dict[str, Any] = field(default_factory=dict)
    confidence: float = 0
    kind: str = ""
    site: str = ""
    url: str = ""
    template: str | None = None

    @property
    def is_dropped(self) -> bool:
        return self.verdict in (DROP, DROP_ALL)

    @property
    def pinned_name(self) -> str | None:
        return None if self.is_dropped else self.pinned.get(name_field(self.stated))

    @property
    def changed(self) -> list[str]:
        """What the pages state differently now, of the pinned fields and those that say which thing it is."""
        identity = (name_field(self.stated), "address", *(() if "recurrence" in self.stated else ("start",)))
        watched = dict.fromkeys((*self.pinned, *(identity if self.verdict else ())))
        return [name for name in watched if self.was and self.was.get(name) != self.stated.get(name)]

    def observe(self, claim: Claim) -> None:
        """A page that comes round to the operator's value has not changed under it."""
        self.stated, self.confidence, self.template = claim.fields, claim.confidence, site_template(claim)
        self.kind, self.site, self.url = claim.kind, claim.site, claim.url
        agreed = {name: value for name, value in self.pinned.items() if claim.fields.get(name) == value}
        self.was = (self.was or claim.fields) | agreed

    def absorb(self, other: Self) -> None:
        """Two corrected records have turned out to be one. The later word wins."""
        first, last = sorted((self, other), key=lambda each: each.made_at)
        self.verdict, self.same_as = last.verdict or first.verdict, last.same_as or first.same_as
        self.pinned, self.was, self.made_at = first.pinned | last.pinned, None, last.made_at

    def apply(self, claim: Claim) -> tuple[Claim, Review]:
        review = Review.PAGE_CHANGED if self.changed else Review.DROPPED if self.is_dropped else Review.SETTLED
        fields = claim.fields | dict(_derived(self.pinned, claim)) | self.pinned
        cleared = {name for name, value in fields.items() if value is None and claim.fields.get(name, 0) is not None}
        fields = {name: value for name, value in fields.items() if name not in cleared}
        corrected = replace(claim, fields=fields, method=METHOD if self.pinned else claim.method)
        return replace(corrected, confidence=float(not self.is_dropped), is_doubtful=self.is_dropped), review


def site_template(claim: Claim) -> str | None:
    return _remembered_digest(claim.site, claim.kind, claim.template) if claim.template else None


def joined(target: Claim, other: Claim) -> Claim:
    """The record that the operator named keeps its values, and gains those that it lacks."""
    return replace(
        target,
        fields=other.fields | target.fields,
        sources=sorted({*target.sources, *other.sources}),
        confidence=max(target.confidence, other.confidence),
        is_doubtful=target.is_doubtful and other.is_doubtful,
        first_seen=min(target.first_seen, other.first_seen),
        last_seen=max(target.last_seen, other.last_seen),
    )


def follow(claim: Claim, verdicts: Mapping[Verdict, int], min_confidence: float) -> tuple[Claim, Review | None]:
    """A record with no verdict of its own, after those on its siblings. One that is shown stays shown, unless asked."""
    if any(each.word == DROP_ALL for each in verdicts):
        return replace(claim, confidence=0, is_doubtful=True), Review.DROPPED
    if not (balance := sum(each.vote_on(claim.confidence) * count for each, count in verdicts.items())):
        return claim, None
    if balance < 0 and not claim.is_doubtful:
        return claim, Review.SIBLING_DROPPED
    odds = _ODDS if balance > 0 else 1 / _ODDS
    confidence = round(claim.confidence * odds / (1 + claim.confidence * (odds - 1)), 2)
    confidence = max(confidence, min_confidence) if balance > 0 else confidence
    return replace(claim, confidence=confidence, is_doubtful=balance < 0), Review.SETTLED


def _derived(pinned: dict[str, Any], claim: Claim) -> Iterator[tuple[str, Any]]:
    """The fields that follow from pinned ones."""
    if "start" in pinned and claim.kind == "event":
        yield "month", (pinned["start"] or "")[:7] or None
    if pinned.get("address"):
        address = parse_address(pinned["address"])
        names = ("region", "municipality", "postal_code") if claim.kind == "place" else ("region",)
        yield from ((name, part) for name in names if (part := getattr(address, name)))
        if claim.kind == "place":
            yield "normalized_address", address.normalized
    if claim.kind == "job" and (locale := locale_for(claim.language)):
        if areas := locale.addresses.find_areas(fold(pinned.get("location") or "")):
            yield "regions", list(dict.fromkeys(area.region for area in areas))
        if "salary" in pinned:
            pay = overall(locale.salaries.find_salaries(fold(pinned["salary"] or "")))
            figures = (pay.minimum, pay.maximum, pay.period, pay.currency) if pay else (None,) * 4
            yield from zip(("salary_min", "salary_max", "salary_period", "currency"), figures, strict=True)
