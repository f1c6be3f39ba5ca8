"""A field of a type: its labels and, for a type with no extractor of its own, how its value is read."""

from __future__ import annotations

import re
from dataclasses import dataclass

from pipelines.items import COMMON_FIELDS
from pipelines.page_types.section import Section, Words

READINGS = ("text", "line", "date", "last_date", "time", "address", "region", "phone", "pay", "link")

_NAME = re.compile("[a-z][a-z0-9_]{0,39}")
_TAKEN = ("id", "kind", "change", "records", *COMMON_FIELDS)
# Expiry and the filters read these fields in records of every kind.
_USUAL_READINGS = {"deadline": "last_date", "end": "last_date", "start": "date", "region": "region"}


@dataclass(frozen=True)
class Field:
    labels: Words
    read: str = "text"
    required: bool = False
    falls_back_to_heading: bool = False
    skipped_headings: tuple[str, ...] = ()


def parse_labels(section: Section) -> Field:
    """A field of places, job or event, whose extractor knows how to read it."""
    section.allow("labels")
    return Field(section.words("labels"))


def parse_field(name: str, section: Section) -> Field:
    section.allow("labels", "read", "required", "fallback", "skip_headings")
    if not _NAME.fullmatch(name):
        raise section.fault("a field's name is a column's: up to 40 lower-case letters, digits and _, a letter first")
    if name in _TAKEN:
        raise section.fault(f"the name '{name}' is taken (as are all of {', '.join(_TAKEN)})")
    field = Field(
        section.words("labels"),
        section.choice("read", READINGS, _USUAL_READINGS.get(name, "text")),
        section.take("required", bool, False),
        bool(section.choice("fallback", ("heading",), "")),
        tuple(word for words in section.words("skip_headings").values() for word in words),
    )
    if not field.falls_back_to_heading and not any(field.labels.values()):
        raise section.fault('a field needs labels, or fallback = "heading"')
    if field.skipped_headings and not field.falls_back_to_heading:
        raise section.fault('skip_headings needs fallback = "heading"')
    return field
