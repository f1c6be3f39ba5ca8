"""What a kind's file says of its fields, and of the traits that speak for or against a record."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from pipelines.items import COMMON_FIELDS
from pipelines.page_types.section import Patterns, Section, Words, unknown

READINGS = ("text", "line", "date", "last_date", "time", "address", "region", "phone", "pay", "link")
AROUND_THE_ANCHOR = ("label", "before", "after", "line", "above", "below", "near", "headings", "title", "page")

_NAME = re.compile("[a-z][a-z0-9_]{0,39}")
_TAKEN = ("id", "kind", "change", "records", *(name for name in COMMON_FIELDS if name not in ("latitude", "longitude")))
# Expiry and the filters read these fields in records of every kind.
_USUAL_READINGS = {"deadline": "last_date", "end": "last_date", "start": "date", "region": "region"}


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    labels: Words
    read: str
    required: bool
    is_added: bool  # by the operator, to a built-in kind
    output: bool  # False for one that is only evidence
    is_list: bool  # a value of several lines that each read as one is taken whole
    choose: str  # when it is chosen among the candidates: "always", "unlabelled" or never
    stand_ins: tuple[str, ...]  # the fields whose values serve where it has none
    skipped_headings: tuple[str, ...]
    pattern: Patterns  # in a line that states it with no label
    lead: Patterns  # taken off a candidate's front
    tail: Patterns  # and off its end
    cuts: Words  # patterns whose first group is a further candidate


@dataclass(frozen=True, eq=False)
class Trait:
    name: str
    places: tuple[str, ...]  # a chosen field, or one of AROUND_THE_ANCHOR
    sign: int  # 1 if it speaks for a record, and -1 if against
    rules_out: bool  # whatever the weights say: for what is certain, and too rare to be fitted on
    pattern: Patterns


def parse_field(name: str, section: Section, others: Collection[str]) -> Field:
    keys = "added labels read required output list choose fallback stand_ins skip_headings pattern lead tail cuts"
    section.allow(*keys.split())
    if not _NAME.fullmatch(name):
        raise section.fault("a field's name is a column's: up to 40 lower-case letters, digits and _, a letter first")
    if name in _TAKEN:
        raise section.fault(f"the name '{name}' is taken (as are all of {', '.join(_TAKEN)})")
    falls_back = section.choice("fallback", ("heading",), "")
    field = Field(
        name,
        section.words("labels"),
        section.choice("read", READINGS, _USUAL_READINGS.get(name, "text")),
        section.take("required", bool, False),
        section.take("added", bool, False),
        section.take("output", bool, True),
        section.take("list", bool, False),
        section.choice("choose", ("always", "unlabelled"), "unlabelled" if falls_back else ""),
        _names(section, "stand_ins", others),
        tuple(word for words in section.words("skip_headings").values() for word in words),
        section.patterns("pattern"),
        section.patterns("lead"),
        section.patterns("tail"),
        section.words("cuts"),
    )
    if not (field.choose or field.pattern or any(field.labels.values())):
        raise section.fault('a field needs labels, or fallback = "heading"')
    if field.skipped_headings and not field.choose:
        raise section.fault('skip_headings needs fallback = "heading"')
    return field


def parse_trait(name: str, section: Section, fields: Collection[str]) -> Trait:
    places = _names(section, "in", (*AROUND_THE_ANCHOR, "name", *fields))
    counts = section.choice("counts", ("for", "against", "never"), "")
    patterns = {language: pattern for language, pattern in section.values.items() if language not in ("in", "counts")}
    return Trait(
        name,
        places,
        {"for": 1, "": 0}.get(counts, -1),
        counts == "never",
        Section({name: patterns}, section.place).patterns(name),
    )


def _names(section: Section, key: str, choices: Collection[str]) -> tuple[str, ...]:
    names = tuple(map(str, section.take(key, list, [])))
    for name in names:
        if name not in choices:
            raise section.fault(f"{key}: {unknown('name', name, choices)}")
    return names
