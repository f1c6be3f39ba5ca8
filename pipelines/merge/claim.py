"""A claim is what one page, one site or all sites say of one thing. Combining claims gives a claim."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Self

import orjson

from pipelines.text import digest

# Fields that are derived from one another, and so are taken from one source.
_TOGETHER = (
    ("address", "normalized_address"),
    ("location", "regions"),
    ("salary", "salary_min", "salary_max", "salary_period", "currency"),
    ("latitude", "longitude"),
)
_GROUP_OF = {name: group for group in _TOGETHER for name in group}


@dataclass(eq=False, slots=True)
class Claim:
    kind: str
    fields: dict[str, Any]
    method: str
    confidence: float
    site: str
    language: str
    url: str
    sources: list[str]
    copy_keys: list[str]
    captured: float
    first_seen: float
    last_seen: float
    address_keys: Sequence[str] | None = None  # as in AddressKeys
    link: str | None = None
    teaches: bool = False
    template: str = ""
    context: str = ""
    is_doubtful: bool = False  # under MIN_CONFIDENCE
    is_translation: bool = False  # of another claim, to which it only adds
    read_under: str = ""  # the rules that its page was read by; empty in a store of format 0001
    stated: dict[str, list[Any]] = field(default_factory=dict)  # every value of the fields that sources differ on
    revised: dict[str, float] = field(default_factory=dict)  # when a source corrected a field to its present value
    _signature: str = field(default="", init=False)  # not stored: orjson leaves out what begins with _

    @property
    def signature(self) -> str:
        self._signature = self._signature or digest(self.kind, orjson.dumps(self.fields, option=orjson.OPT_SORT_KEYS))
        return self._signature

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        """Equal texts share their memory: a long list repeats many, and its stored entries repeat them all."""
        claim = cls(**_shared(values))
        claim.fields = _shared(claim.fields)
        claim.sources, claim.copy_keys = _shared_list(*claim.sources), _shared_list(*claim.copy_keys)
        return claim


def _shared(values: dict[str, Any]) -> dict[str, Any]:
    return {name: sys.intern(value) if type(value) is str else value for name, value in values.items()}


@lru_cache
def _shared_list(*texts: str) -> list[str]:
    return list(texts)


def combine(claims: Sequence[Claim]) -> Claim:
    """The best value of each field, whatever the order of the claims. Doubtful ones count only if all are."""
    claims = [claim for claim in claims if not claim.is_doubtful] or claims
    if len(claims) == 1:
        return claims[0]
    ranked = sorted(claims, key=lambda c: (c.is_translation, -len(c.fields), -c.confidence, c.url, c.signature))
    merged = replace(
        ranked[0],
        fields={},
        stated={},
        revised={},
        sources=sorted({url for claim in claims for url in claim.sources}),
        copy_keys=sorted({key for claim in claims for key in claim.copy_keys}),
        confidence=max(claim.confidence for claim in claims),
        captured=max(claim.captured for claim in claims),
        first_seen=min(claim.first_seen for claim in claims),
        last_seen=max(claim.last_seen for claim in claims),
        teaches=any(claim.teaches for claim in claims),
    )
    names = dict.fromkeys(name for claim in ranked for name in claim.fields)
    for group in dict.fromkeys(_GROUP_OF.get(name, (name,)) for name in names):
        _take_group(merged, group, ranked)
    return merged


def _take_group(merged: Claim, group: tuple[str, ...], ranked: list[Claim]) -> None:
    name = next(name for name in group if any(name in claim.fields for claim in ranked))
    holders = [claim for claim in ranked if name in claim.fields]
    votes = Counter(str(claim.fields[name]) for claim in holders)

    def merit(claim: Claim) -> tuple[bool, bool, float, int, int]:
        value = str(claim.fields[name])
        # The fullest address has the building. Elsewhere length proves nothing, and the richest source wins a tie.
        fullness = len(claim.fields.get("normalized_address", value)) if name == "address" else 0
        is_called_off = name == "status" and value == "cancelled"
        return is_called_off, not claim.is_translation, claim.revised.get(name, 0), fullness, votes[value]

    chosen = max(holders, key=merit)
    merged.fields |= {member: chosen.fields[member] for member in group if member in chosen.fields}
    if name == "address":
        merged.address_keys = chosen.address_keys
    if name in chosen.revised:
        merged.revised[name] = chosen.revised[name]
    if len(votes) > 1:
        merged.stated[name] = list({str(claim.fields[name]): claim.fields[name] for claim in holders}.values())


def note_corrections(claims: Sequence[Claim], earlier: Claim, now: float) -> None:
    """Mark the values that a page has corrected since `earlier`, so that they win over sources that lag behind."""
    sources = set(earlier.sources)
    for claim in claims:
        was_edited = claim.url in sources and claim.captured > earlier.captured
        for name, value in claim.fields.items():
            if name not in earlier.fields:
                continue
            if value == earlier.fields[name]:
                if name in earlier.revised:
                    claim.revised[name] = earlier.revised[name]
            elif was_edited and value not in earlier.stated.get(name, ()):
                claim.revised[name] = max(now, earlier.revised.get(name, 0) + 1)  # the clock may have gone back
