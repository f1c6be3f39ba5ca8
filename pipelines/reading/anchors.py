"""What records hang on: a page's addresses, its dates, or its runs of labelled values."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pipelines.locales import parse_address
from pipelines.page.addresses import PageAddress, addresses_of
from pipelines.page.dates import PageDate, dates_of
from pipelines.page.labelled import Group, Labelled, labels_of
from pipelines.page.layout import heading_level, layout_of
from pipelines.page.lines import Line, Span, common_ancestor
from pipelines.page.page import Page
from pipelines.page_types.definition import PageType
from pipelines.page_types.section import compiled
from pipelines.reading.words import LONGEST
from pipelines.text import key

_MOST_WEIGHED = 120  # of one template; the path that they agree on is walked from the rest
_SAMPLE = 30
_MOST_TEMPLATES = 150  # further ones count as one, which bounds the work on any page
_LINES_IN_CELL = 3
_WIDEST_GAP = 25  # lines between two values of one record


@dataclass(slots=True, eq=False)
class Anchor:
    span: Span
    stop: int  # the line after its last
    value: str  # equal for anchors that state one thing
    features: dict[str, float] = field(default_factory=dict)
    address: PageAddress | None = None
    date: PageDate | None = None
    group: Group | None = None
    label: Labelled | None = None
    row: Group | None = None  # of a table that has an entry in each row, or in each column
    template: str = ""
    position: int = 0  # among the page's anchors
    ordinal: int = 0  # among its template's
    line: Line = field(init=False)

    def __post_init__(self) -> None:
        self.line = self.span.line


class Anchors:
    """A page's anchors for one kind, in page order."""

    def __init__(self, page: Page, kind: PageType, found: Sequence[Anchor]) -> None:
        self.page, self.kind, self.layout, self.labels = page, kind, layout_of(page), labels_of(page)
        self.all = sorted(found, key=lambda anchor: (anchor.line.index, anchor.span.start))
        self.templates: dict[str, list[Anchor]] = {}
        self._lines = [anchor.line.index for anchor in self.all]
        for position, anchor in enumerate(self.all):
            anchor.label = None if anchor.group else self.labels.at(anchor.line, anchor.span.start)
            if anchor.group and anchor.group.is_entry:
                anchor.row = anchor.group
            elif anchor.label:
                anchor.row = self.labels.row_of(anchor.label)
            anchor.position, anchor.template = position, self._template(anchor)
            if anchor.template not in self.templates and len(self.templates) >= _MOST_TEMPLATES:
                anchor.template = "various"
            anchor.ordinal = len(alike := self.templates.setdefault(anchor.template, []))
            alike.append(anchor)

    def weighed(self) -> list[Anchor]:
        """All of a short list, and an even sample of a long one."""
        steps = {
            name: len(alike) // _SAMPLE if len(alike) > _MOST_WEIGHED else 1 for name, alike in self.templates.items()
        }
        return [anchor for anchor in self.all if anchor.ordinal % steps[anchor.template] == 0]

    def count(self, first: int, stop: int) -> int:
        """The anchors in a range of lines."""
        return bisect_left(self._lines, stop) - bisect_left(self._lines, first)

    def on(self, line: Line) -> list[Anchor]:
        return self.all[bisect_left(self._lines, line.index) : bisect_left(self._lines, line.index + 1)]

    def neighbours(self, anchor: Anchor) -> tuple[Anchor | None, Anchor | None]:
        """The anchors before and after it in its template."""
        alike, at = self.templates[anchor.template], anchor.ordinal
        return alike[at - 1] if at else None, alike[at + 1] if at + 1 < len(alike) else None

    def has_own_element(self, anchor: Anchor, line: Line) -> bool:
        """Whether an element holds an anchor and a line, but not the anchor's neighbours."""
        top = common_ancestor(anchor.line.block, line.block)
        return not any(top.holds(each.line) for each in self.neighbours(anchor) if each)

    def _template(self, anchor: Anchor) -> str:
        """Equal for the anchors of one list. What wraps an anchor inside its table cell often varies."""
        tags, mark, column, _ = self.layout.slot(anchor.line)
        cell = anchor.line.block.cell
        if cell and cell.stop - cell.first <= _LINES_IN_CELL:
            tags, mark = self.layout.position(cell)[0], ""
        column = 0 if anchor.row and anchor.row.values[0].form == "row" else column
        return f"{tags} {mark} {column} {key(anchor.label.label.text) if anchor.label else ''}"


def find_anchors(page: Page, kind: PageType) -> list[Anchor]:
    if kind.anchor == "address":
        return list(map(address_anchor, addresses_of(page)))
    if kind.anchor == "date":
        return [_date_anchor(page, found) for found in dates_of(page)]
    return _label_anchors(page, kind)


def address_anchor(found: PageAddress) -> Anchor:
    address = found.address
    features: dict[str, float] = {
        "has_number": address.has_number,
        "has_postal_code": bool(address.postal_code),
        "has_region": bool(address.region),
        "has_building": bool(address.keys.building),
    }
    return Anchor(found.span, found.pieces[-1].line.index + 1, address.keys.street, features, address=found)


def stated_value(fields: Mapping[str, Any]) -> str:
    """The value of the anchor that a schema.org record has."""
    return str(fields.get("start") or (parse_address(fields["address"]).keys.street if fields.get("address") else ""))


def _date_anchor(page: Page, found: PageDate) -> Anchor:
    dates = found.dates
    features: dict[str, float] = {
        "has_day": bool(dates),
        "is_ahead": bool(dates and (dates.last or dates.first) > page.captured.date()),
        "is_in_url": bool(dates and f"{dates.first:%Y%m%d}" in re.sub(r"\D", "", page.url)),
        "has_year": bool(dates and (dates.has_year or dates.recurrence)),
        "has_weekday": bool(dates and (dates.has_weekday or dates.recurrence)),
        "has_time": bool(dates and dates.time),
        "is_weekend": bool(dates and dates.first.weekday() >= 5),
        "days": (dates.last - dates.first).days if dates and dates.last else 0,
        "recurs": bool(dates and dates.recurrence),
    }
    value = dates.first.isoformat() if dates else found.span.folded
    return Anchor(found.span, found.stop, value, features, date=found)


def _label_anchors(page: Page, kind: PageType) -> list[Anchor]:
    """Runs of the kind's labels; lines that state a field with no label; failing both, the main heading."""
    groups = labels_of(page).groups(kind.name)
    if kind.is_declared:
        return [_group_anchor(kind, group) for group in _without_common_terms(groups)]
    anchors = [_group_anchor(kind, run) for group in groups for run in _runs(page, group)]
    covered = {index for anchor in anchors for index in range(anchor.line.index, anchor.stop)}
    pattern = compiled(kind.anchor_pattern.get(page.language))
    lines = [
        line
        for line in page.lines
        if line.index not in covered and len(line.text) <= LONGEST and pattern.search(line.folded)
    ]
    if not anchors:
        lines = lines or [line for line in page.lines if heading_level(line) == 1][-1:] or page.lines[:1]
    return anchors + [Anchor(line.span(), line.index + 1, line.folded, _field_features(kind, [])) for line in lines]


def _without_common_terms(groups: Sequence[Group]) -> Sequence[Group]:
    """What is stated once, before or after several records, is left for the entries' bounds to place."""
    stated = Counter(name for group in groups for name in {name for value in group.values for name in value.fields})
    repeated = [value for group in groups for value in group.values if any(stated[name] > 1 for name in value.fields)]
    if not repeated:
        return groups
    start, stop = min(value.first for value in repeated), max(value.stop for value in repeated)
    inner = (g if g.is_entry else Group([value for value in g.values if start <= value.first < stop]) for g in groups)
    return [group for group in inner if group.values]


def _runs(page: Page, group: Group) -> Iterator[Group]:
    """A heading that is no label, or a long stretch with no label, may start another record."""
    labels, headings, run = labels_of(page), layout_of(page).headings, group.values[:1]
    for value in group.values[1:]:
        start, stop = max(each.stop for each in run), value.first
        between = headings[bisect_left(headings, start) : bisect_left(headings, stop)]
        is_parted = stop - start > _WIDEST_GAP or not all(labels.is_label(page.lines[index]) for index in between)
        if is_parted and not group.is_entry:
            yield Group(run)
            run = []
        run.append(value)
    yield Group(run, group.is_entry, group.heading)


def _group_anchor(kind: PageType, group: Group) -> Anchor:
    first = group.values[0]
    span = first.spans[0] if group.is_entry else first.label
    value = key(" ".join(value.spans[0].text for value in group.values))
    return Anchor(span, group.stop, value, _field_features(kind, group.values, group.is_entry), group=group)


def _field_features(kind: PageType, values: Sequence[Labelled], is_entry: bool = False) -> dict[str, float]:
    stated = Counter(name for value in values for name in value.fields)
    has = {f"has_{name}": stated[f"{kind.name}.{name}"] for name in kind.fields}
    return has | {
        "share_of_fields": sum(map(bool, has.values())) / len(has),
        "is_row": is_entry,
        "boxed_values": sum(value.is_boxed for value in values),
        "value_length": sum(len(value.text) for value in values) / max(len(values), 1),
    }
