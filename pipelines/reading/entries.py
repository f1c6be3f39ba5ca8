"""The part of a page that is about one record, and the values that it states."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from pipelines.page.labelled import Labelled
from pipelines.page.labelled.looks import is_control
from pipelines.page.lines import Span
from pipelines.page_types.fields import Field
from pipelines.page_types.section import compiled
from pipelines.reading.anchors import Anchor, Anchors
from pipelines.reading.candidates import Candidate
from pipelines.reading.looks import looks_of
from pipelines.reading.words import LONGEST
from pipelines.text import key

_FURTHEST_NAME = 40  # lines; a name from further off heads the page, not the entry
_MOST_UNLABELLED = 3
_FEW = 12  # entries, of which every pair is compared


@dataclass(slots=True, eq=False)
class Entry:
    anchor: Anchor
    confidence: float
    method: str = ""
    chosen: dict[str, Candidate] = field(default_factory=dict)  # by field; the name is first
    start: int = 0
    stop: int = 0
    values: dict[str, list[Span]] = field(default_factory=dict)  # the fields that were not chosen
    stated: dict[str, Any] = field(default_factory=dict)  # by schema.org data
    vouched: Mapping[str, str] = field(default_factory=dict)  # by the operator's example

    @property
    def name(self) -> Candidate | None:
        return next(iter(self.chosen.values()), None)


def without_repeats(entries: Sequence[Entry], anchors: Anchors) -> list[Entry]:
    """A page often states one record twice, or goes on with it in a second block. The surest statement stays."""
    kept: dict[str, list[Entry]] = {}
    names = {entry: key(entry.name.text) if entry.name else "" for entry in entries}
    for entry in sorted(entries, key=lambda entry: -entry.confidence):
        name = names[entry]
        keys = (name, entry.anchor.value, *["any"] * (len(entries) <= _FEW))
        rivals = [other for each in keys for other in kept.get(each, ())[:_FURTHEST_NAME]]
        namesakes = [other for other in rivals if name in names[other] or names[other] in name]
        if not any(_repeats(entry, other, anchors) for other in namesakes):
            for each in keys:
                kept.setdefault(each, []).append(entry)
    return sorted(
        {entry for alike in kept.values() for entry in alike},
        key=lambda entry: (entry.anchor.position, entry.anchor.line.index),
    )


def _repeats(entry: Entry, other: Entry, anchors: Anchors) -> bool:
    """Of two entries, one of whose names holds the other."""
    one, two = entry.anchor, other.anchor
    are_rows = one.template == two.template and one.line is not two.line
    if one.address:
        return one.value == two.value
    if one.date and two.date and one.date.dates and two.date.dates:
        days, others = one.date.dates, two.date.dates
        overlap = max(days.first, others.first) <= min(days.last or days.first, others.last or others.first)
        is_second_show = are_rows and days.first == others.first and entry.name != other.name
        return overlap and not is_second_show
    if one.date or not (entry.name and key(entry.name.text)):
        return one.value == two.value
    # Blocks of one layout that state the same things are two records, unless one is the other's copy for phones.
    labels = [{key(value.label.text) for value in each.group.values} if each.group else set() for each in (one, two)]
    headings = [[line.text for line in anchors.layout.headings_over(each.line)[:2]] for each in (one, two)]
    is_copy = one.value == two.value and headings[0] == headings[1]
    return is_copy or not (are_rows and (labels[0] & labels[1] or entry.name != other.name))


def set_bounds(entries: Sequence[Entry], anchors: Anchors) -> None:
    """Neighbours part where the tree holds them together least. The outermost end as the others do."""
    joints, cores = anchors.layout.joints, list(_cores(entries))
    depths, headings = [], set(anchors.layout.headings)

    def looseness(joint: int) -> tuple[int, bool]:
        return joints[joint], joint + 1 not in headings or joint in headings

    for (before, (_, end)), (after, (start, _)) in pairwise(zip(entries, cores, strict=True)):
        between = range(min(end, start) - 1, start) if start else range(1)
        before.stop = after.start = min(reversed(between), key=looseness) + 1 if joints else 0
        depths.append(joints[after.start - 1] if joints else 0)
    first, last, (start, stop) = entries[0], entries[-1], cores[-1]
    first.start = cores[0][0]
    while first.start and joints[first.start - 1] > (depths[0] if depths else -1):
        first.start -= 1
    floor = depths[-1] if depths else -1
    # With no element around each entry, the last runs on to the end of what holds them all.
    inner = joints[start : stop - 1]
    is_flat = bool(depths) and (not inner or min(inner + joints[entries[-2].start : entries[-2].stop - 1]) <= floor)
    last.stop = _end_of(stop, floor - is_flat, last, anchors)
    for entry in entries:
        entry.start = min(entry.start, entry.anchor.line.index)
        entry.stop = max(entry.stop, entry.anchor.line.index + 1)


def _end_of(stop: int, floor: int, entry: Entry, anchors: Anchors) -> int:
    """Where the tree parts the lines at the depth of `floor`, or the footer starts."""
    lines, joints, is_footer = anchors.page.lines, anchors.layout.joints, looks_of(anchors.page).is_footer
    in_footer = is_footer(entry.anchor.line)
    while stop < len(lines) and joints[stop - 1] > floor and (in_footer or not is_footer(lines[stop])):
        stop += 1
    return stop


def _cores(entries: Sequence[Entry]) -> Iterator[tuple[int, int]]:
    """The lines from an anchor to its name, unless the name is shared or lies beyond a neighbour."""
    lines = [-1, *(entry.anchor.line.index for entry in entries), 1 << 30]
    users = Counter(entry.name.line for entry in entries if entry.name)
    for previous, entry, following in zip(lines, entries, lines[2:], strict=False):
        at, stop = entry.anchor.line.index, entry.anchor.stop
        name = entry.name.line.index if entry.name and users[entry.name.line] == 1 else at
        is_own = previous < name < following and abs(name - at) <= _FURTHEST_NAME
        yield (min(name, at), max(name + 1, stop)) if is_own else (at, stop)


def without_borrowed(chosen: dict[Anchor, Candidate], entries: Sequence[Entry]) -> dict[Anchor, Candidate]:
    """Where entries state a value each, one that states none does not take its neighbour's."""
    inside = {
        each.anchor: found.line
        for each in entries
        if (found := chosen.get(each.anchor)) and each.start <= found.line.index < each.stop
    }
    owned = set(inside.values())
    return {
        anchor: found
        for anchor, found in chosen.items()
        if len(owned) < 2 or anchor in inside or anchor.row or found.line not in owned
    }


def fill_values(entries: Sequence[Entry], anchors: Anchors) -> None:
    """A value that stands apart from every entry serves those that lack the field."""
    kind, labels = anchors.kind, anchors.labels
    apart = [*labels.between(0, entries[0].start), *labels.between(entries[-1].stop, len(anchors.page.lines))]
    shared = _by_field(apart if kind.anchor == "labels" and len(entries) > 1 else [])
    for entry in entries:
        group = entry.anchor.row
        own = _by_field(group.values if group else labels.between(entry.start, entry.stop))
        entry.values = {}
        for name, each in kind.fields.items():
            value = _best(each, kind.name, own, entry) or (
                None if each.choose == "always" else _best(each, kind.name, shared, entry)
            )
            if spans := _spans(value, entry, anchors) if value else _unlabelled(each, entry, anchors):
                entry.values[name] = spans


def _by_field(values: Sequence[Labelled]) -> dict[str, list[Labelled]]:
    found: dict[str, list[Labelled]] = {}
    for value in values:
        for name in value.fields:
            found.setdefault(name, []).append(value)
    return found


def _best(wanted: Field, type_name: str, values: dict[str, list[Labelled]], entry: Entry) -> Labelled | None:
    """A plain label's value comes before a compound's, and before a detail inside another value."""
    group = entry.anchor.group.values if entry.anchor.group else []
    for name in (wanted.name, *wanted.stand_ins):
        if found := values.get(f"{type_name}.{name}"):
            topics = {value.parent for value in found if value.is_boxed and value.parent and not value.parent.is_boxed}
            return min(
                found,
                key=lambda value: (
                    value in topics,
                    value.parent is not None and not value.is_boxed,
                    value not in group,
                    sum(each.startswith(type_name) for each in value.fields),
                ),
            )
    return None


def _spans(value: Labelled, entry: Entry, anchors: Anchors) -> list[Span]:
    """Where no cell bounds a value, it ends with its entry."""
    first, *rest = value.spans
    stop = entry.stop if first.line.index < entry.stop and not value.is_boxed else value.stop
    return [
        first,
        *(span for span in rest if span.line.index < stop and not span.line.is_image and not is_control(span.line)),
    ]


def _unlabelled(wanted: Field, entry: Entry, anchors: Anchors) -> list[Span]:
    kind, anchor = anchors.kind, entry.anchor
    if kind.is_declared and wanted is next((f for f in kind.fields.values() if f.read.endswith(kind.anchor)), None):
        return list(anchor.address.pieces) if anchor.address else [anchor.span]
    if not (pattern := wanted.pattern.get(anchors.page.language)):
        return []
    lines = anchors.page.lines[entry.start : entry.stop]
    free = (
        line for line in lines if len(line.text) <= LONGEST and not anchors.labels.at(line) and not is_control(line)
    )
    return [line.span() for line in free if compiled(pattern).search(line.folded)][:_MOST_UNLABELLED]
