"""A page's reading in the form that the store keeps, and its observations back out of it."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import fields
from types import MappingProxyType
from typing import Any

import orjson

from pipelines.known import StoredPlaces
from pipelines.merge.claim import Claim
from pipelines.merge.copies import copy_key
from pipelines.merge.expiry import expires_at, move_to_next_day
from pipelines.reading.contract import Advice, Example, Observation
from pipelines.reading.reader import Reading
from pipelines.store.pages import pack_values, unpack_values
from pipelines.store.schema import AnyRow
from pipelines.text import digest

NOTHING_READ: Mapping[str, Any] = MappingProxyType(
    {"types": [], "records": 0}
    | dict.fromkeys(("language", "observations", "rejected", "copy_key", "facts", "basis", "expires_at"))
)
CLAIM_COLUMNS = ("url", "site", "observations", "language", "copy_key", "captured", "seen", "basis")
_OBSERVED = [field.name for field in fields(Observation)]


def reading_columns(reading: Reading, rules: str, run_id: str, min_confidence: float) -> dict[str, Any]:
    page, observations, known = reading.page, reading.observations, reading.known
    assert isinstance(known, StoredPlaces)
    basis: dict[str, Any] = {"rules": rules}
    if known.local_keys or known.name_keys:
        asked = {"at": sorted(known.local_keys), "named": sorted(known.name_keys)}
        basis |= {"asked": asked, "answers": known.answers, "answered_in": run_id}
    if reading.examples:
        unmatched = [[example.fields, missing] for example, missing in reading.unmatched_examples]
        basis |= {"examples": examples_digest(reading.examples), "unmatched": unmatched}
    if reading.advice:
        basis |= {"advised": list(reading.advice), "advice": advice_digest(reading.advice)}
    stated = ({name: getattr(observation, name) for name in _OBSERVED} for observation in observations)
    sure = [observation for observation in observations if observation.confidence >= min_confidence]
    ends = [expires_at(Claim(each.kind, each.fields, "", 0, "", page.language, "", [], [], 0, 0, 0)) for each in sure]
    return {
        "language": page.language,
        "types": reading.types,
        "records": len(sure),
        "expires_at": max(filter(None, ends), default=None) if all(ends) else None,
        "observations": pack_values(stated),
        "rejected": dict(reading.rejected) or None,
        "copy_key": copy_key(page.text, sure),
        "facts": orjson.dumps(reading.facts).decode() if reading.facts else None,
        "basis": basis,
    }


def examples_digest(examples: Collection[Example]) -> str | None:
    return digest(repr(examples)) if examples else None


def advice_digest(advice: Mapping[str, Advice]) -> str:
    return digest(orjson.dumps(advice, option=orjson.OPT_SORT_KEYS, default=list))


def claims_of(page: AnyRow, min_confidence: float, now: float | None) -> Iterator[Claim]:
    """`page` has the CLAIM_COLUMNS. Without `now`, a recurring event is as it stood when the page was last seen."""
    source = {"site": page.site, "language": page.language, "url": page.url, "sources": [page.url]}
    source |= {"copy_keys": [page.copy_key] if page.copy_key else []}
    source |= {"captured": page.captured, "first_seen": page.captured, "last_seen": page.seen}
    for observed in unpack_values(page.observations):
        claim = Claim.from_json(observed | source | {"read_under": page.basis["rules"]})
        claim.is_doubtful = claim.confidence < min_confidence
        move_to_next_day(claim, now or page.seen)
        yield claim
