"""Whether some values are a job posting. Courses, contests and tenders also have 応募資格 and a deadline."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pipelines.extractors.jobs.weights import table
from pipelines.text import fold

if TYPE_CHECKING:
    from collections.abc import Mapping

    from pipelines.extractors.jobs.postings import Posting
    from pipelines.extractors.jobs.sheet import Sheet

_MAX_TERMS = 2
# A posting shows one of each of the first two sets, and all of one below. An athlete has a position and a salary too.
_OF_HIRING = frozenset({"declared", "recruiting", "occupation", "terms", "employment_type"})
# A page of benefits has the labels too, but none of these.
_OF_ONE_JOB = frozenset({"title", "figures", "location", "employment_type", "duties", "declared"})
_ESSENTIALS = (
    {"declared"},
    {"salary"},
    {"location"},
    {"employment_type", "duties"},
    {"requirements", "terms"},
    {"requirements", "labelled_title"},
    {"requirements", "employment_type"},
    {"requirements", "duties", "occupation"},
    {"occupation", "jargon", "invitation"},
    {"profile", "duties", "occupation"},
)


def evidence_of(
    sheet: Sheet, posting: Posting, fields: Mapping[str, str | None], is_declared: bool, is_alone: bool
) -> float:
    signs: dict[str, float] = dict.fromkeys(posting.values, 1)
    signs |= {name: 1 for name in ("title", "location", "salary", "employment_type") if fields[name]}
    signs |= {
        "terms": min(len(posting.values.get("terms", ())), _MAX_TERMS),
        "figures": bool(sheet.locale.salaries.find_salaries(fold(fields["salary"] or ""))),
        "occupation": sheet.words.is_occupation(fold(fields["title"] or "")),
        "recruiting": sheet.is_recruiting,
        "invitation": sheet.invites,
        "labelled_title": "title" in posting.values,
        "jargon": is_alone and (sheet.is_recruiting or sheet.invites) and sheet.has_jargon,
        "entry": posting.own.is_entry,
        "declared": is_declared,
    }
    shown = {name for name, count in signs.items() if count}
    if not (shown & _OF_HIRING and shown & _OF_ONE_JOB and any(essential <= shown for essential in _ESSENTIALS)):
        return 0
    weights: dict[str, float] = table()["evidence"]
    return sum(weights.get(name, 0) * count for name, count in signs.items())


def confidence(evidence: float, has_sure_title: bool) -> float:
    """An order among records, not a measured probability."""
    return round(min(0.4 + 0.06 * evidence, 0.98) - (0 if has_sure_title else 0.2), 2)
