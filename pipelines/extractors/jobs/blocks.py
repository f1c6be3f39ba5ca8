"""The anchors of postings: runs of labelled values, and pay that has no label."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from pipelines.extractors.jobs.sheet import MAX_HEADING, Sheet
from pipelines.page.labelled import Group, Labelled
from pipelines.page.labelled.looks import is_choice, is_control, look

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from pipelines.extractors.jobs.titles import Title
    from pipelines.page.lines import Line, Span

STAND_INS = {"job.rate": "salary", "job.workplace": "location"}

_RATE = frozenset({"job.rate"})
_MAX_BESIDE_PAY = 30  # characters; a line with more around its figures is prose


@dataclass(eq=False)
class Block:
    """Values with no heading or title between them. One with no values stands on a heading alone."""

    anchor: Span
    values: list[Labelled] = field(default_factory=list)
    is_entry: bool = False
    heading: Span | None = None
    title: Title | None = None

    @property
    def first(self) -> int:
        return self.anchor.line.index

    @cached_property
    def stop(self) -> int:
        return max((value.stop for value in self.values), default=self.first + 1)

    @cached_property
    def fields(self) -> set[str]:
        return {name for value in self.values for name in fields_of(value)}


def fields_of(value: Labelled) -> frozenset[str]:
    """Its job fields, by their bare names."""
    return _bare_names(value.fields)


@lru_cache(maxsize=1024)
def _bare_names(fields: frozenset[str]) -> frozenset[str]:
    return frozenset(STAND_INS.get(name, name.removeprefix("job.")) for name in fields if name.startswith("job."))


def find_blocks(sheet: Sheet) -> list[Block]:
    groups = sheet.labels.groups("job")
    taken = _lines_of([value for group in groups if not group.is_entry for value in group.values if _is_leaf(value)])
    blocks = [block for group in groups if not group.is_entry for block in _split(sheet, group)]
    blocks += _entries(sheet, [group for group in groups if group.is_entry and group.first not in taken])
    if any("job.salary" in value.fields for block in blocks for value in block.values):
        # Beside a proper salary, a lone 年収 is an example.
        blocks = [block for block in blocks if [value.fields for value in block.values] != [_RATE]]
    elif sheet.is_recruiting or sheet.is_board:
        blocks += _bare_pay(sheet)
    return sorted(blocks, key=lambda block: block.first)


def _entries(sheet: Sheet, groups: list[Group]) -> Iterator[Block]:
    """A block for each row or column, except that the rows of a pay scale make one value."""
    scale = None
    for group in groups:
        value, heading = group.values[0], group.heading
        names_work = heading and (
            sheet.words.is_occupation(heading.folded) or sheet.words.find("employment_types", heading.folded)
        )
        if names_work or any(fields_of(each) != {"salary"} for each in group.values):
            yield Block(value.spans[0], group.values, True, heading)
            continue
        if not (scale and scale.label == value.label):
            scale = replace(value, spans=[])
            yield Block(value.label, [scale])
        scale.spans += [heading, *value.spans] if heading else value.spans


def _is_leaf(value: Labelled) -> bool:
    """Whether what it holds is only its own detail. A heading such as 待遇 may have a table of postings."""
    names = fields_of(value)
    return not names & {"title", "duties"} and (value.is_boxed or names != {"terms"})


def _lines_of(values: list[Labelled]) -> set[int]:
    return {span.line.index for value in values for span in value.spans}


def _split(sheet: Sheet, group: Group) -> Iterator[Block]:
    """A new block starts after any line that belongs to no value and is a heading or an occupation."""
    block = None
    for value in group.values:
        if value.form == "block" and sheet.is_title(value.label.line, value.fields):
            continue
        if "title" in fields_of(value):
            is_section = value.form == "block" and any(span.line.index in sheet.levels for span in value.spans[1:])
            is_detail = value.parent and fields_of(value.parent) and _is_leaf(value.parent)
            if is_section or is_detail or not (lead := sheet.labels.lead(value)):
                continue
            value = replace(value, spans=lead)
        between: Sequence[Line] = sheet.lines[block.values[-1].stop : value.first] if block else []
        is_divided = any(_divides(sheet, line, value.label.line) for line in between)
        if block and not is_divided and not _opens_section(sheet, value, block):
            block.values.append(value)
        else:
            yield (block := Block(value.spans[0] if value.form == "column" else value.label, [value]))


def _opens_section(sheet: Sheet, value: Labelled, block: Block) -> bool:
    """Whether a label is a heading above the one that a block stands under, as 待遇 after the last occupation is."""
    level = sheet.levels.get(value.first)
    if not level:
        return False
    over = [block.anchor.line] if block.first in sheet.levels else sheet.layout.headings_over(block.anchor.line)
    return bool(over) and level < sheet.levels[over[0].index]


def _divides(sheet: Sheet, line: Line, next_label: Line) -> bool:
    if len(line.text) > MAX_HEADING:
        return False
    is_heading = line.index in sheet.levels or line.block.tag == "caption"
    if sheet.is_label(line):  # a general label among the posting's own is one more of them
        return (is_heading and look(line) != look(next_label)) or bool(sheet.words.find("common", line.folded))
    if is_heading:
        return True
    is_other_row = line.block.tag in ("th", "td", "dt", "dd") and not line.block.get("colspan")
    if is_other_row or sheet.value_at(line):
        return False
    return bool(sheet.words.is_occupation(line.folded) or sheet.words.find("common", line.folded))


def _bare_pay(sheet: Sheet) -> Iterator[Block]:
    """Short lines of pay under no label. Lines that follow one another are one value."""
    indexes = [
        index
        for index, salary in sheet.pay_lines.items()
        if len((line := sheet.lines[index]).text) - (salary.end - salary.start) <= _MAX_BESIDE_PAY
        and not sheet.value_at(line)
        and not (is_choice(line) or is_control(line))
    ]
    for previous, index in pairwise([-2, *indexes]):
        span = sheet.lines[index].span()
        if index > previous + 1 or span.line.block is not sheet.lines[previous].block:
            value = Labelled(span.line.span(0, 0), _RATE, [], "space")
            yield Block(span, [value])
        value.spans.append(span)
