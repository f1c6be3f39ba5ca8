"""Whether an anchor, a candidate or a record is the one that a label describes."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from rapidfuzz.fuzz import ratio

from crawler.fitting.corpus import Label
from pipelines.locales import parse_address
from pipelines.reading.anchors import Anchor
from pipelines.text import fold, key

_ASIDE = re.compile(r"\([^()]*\)|【[^【】]*】|(?:職|募集)$")
_LEAST_RATIO = 88
_SHORTEST_INEXACT = 10
_OPENING = 15


def choices(label: Label, field: str) -> list[str]:
    value = label.get(field)
    return [each for each in (value if isinstance(value, list) else [value]) if each]


def is_unscored(label: Label, field: str) -> bool:
    return label.get(field, "") is None or (isinstance(label.get(field), list) and "" in label[field])


def is_exactly(text: str, label: Label, field: str) -> bool:
    return key(text) in map(key, choices(label, field))


def is_nearly(text: str, label: Label, field: str) -> bool:
    """A place's name must be exact. Other values may differ by an aside, and long ones by a few letters."""
    if is_exactly(text, label, field) or label["kind"] == "place":
        return is_exactly(text, label, field)
    return any(_is_similar(text, wanted) for wanted in choices(label, field))


@cache
def _is_similar(text: str, wanted: str) -> bool:
    one, other = key(text), key(wanted)
    if key(_ASIDE.sub("", fold(text))) == other or one == key(_ASIDE.sub("", fold(wanted))):
        return bool(one)
    has_same_numbers = re.sub(r"\D", "", one) == re.sub(r"\D", "", other)
    return min(len(one), len(other)) >= _SHORTEST_INEXACT and has_same_numbers and ratio(one, other) >= _LEAST_RATIO


def labels_at(anchor: Anchor, labels: Sequence[Label]) -> list[Label]:
    """The records that an anchor may belong to."""
    if anchor.address or anchor.date:
        start = anchor.value if anchor.date and anchor.date.dates else None
        return [
            label
            for label in labels
            if has_anchor({"start": start, "address": anchor.address and anchor.address.text}, label)
        ]
    text = key(" ".join(value.text for value in anchor.group.values) if anchor.group else anchor.line.text)
    stated = (
        (label, choices(label, field))
        for label in labels
        for field in label
        if field not in ("kind", "optional", "notice", "employer", "regions", "category")
    )
    found = {id(label): label for label, texts in stated if any(key(each)[:_OPENING] in text for each in texts)}
    return list(found.values()) or list(
        labels if len(labels) == 1 and (not anchor.group or len(anchor.group.values) > 1) else ()
    )


def has_anchor(fields: Mapping[str, Any], label: Label) -> bool:
    if fields.get("address") and label["kind"] != "event":
        return _local_key(fields["address"]) in map(_local_key, choices(label, "address"))
    return "start" not in label or (fields.get("start") or "") in (choices(label, "start") or [""])


@cache
def _local_key(address: str) -> str:
    return parse_address(address).keys.local
