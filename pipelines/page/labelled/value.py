"""A label, its value, and the group of values that describe one thing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from pipelines.page.lines import Span

MAX_VALUE_LINES = 60

# row: the cell beside its label. column: a cell under a header row. block: the label has a line of its own
# (dl, div grid, heading). The others share a line with their label.
Form = Literal["row", "column", "block", "bracket", "colon", "markup", "space"]


@dataclass(slots=True, eq=False)
class Mark:
    """A label. `fields` is None for a text that only has a label's punctuation."""

    label: Span
    fields: frozenset[str] | None
    form: Form
    start: int  # of its bullet or bracket
    rest: int  # where the line goes on after it
    stop: int  # the line after its last
    is_phrase: bool = False  # a heading that only contains a label, and may as well be a name

    @property
    def is_alone(self) -> bool:
        return self.form == "block"


@dataclass(slots=True, eq=False)
class Labelled:
    """`fields` are such as "job.salary"; a general label has none. There is a span for each line, at least one."""

    label: Span
    fields: frozenset[str]
    spans: list[Span]
    form: Form
    parent: Labelled | None = None  # the value that this one stands inside

    @property
    def text(self) -> str:
        return "\n".join(span.text for span in self.spans)

    @property
    def is_boxed(self) -> bool:
        """Whether a cell or a `<dd>` says where it ends, so that its end is no guess."""
        return self.form in ("row", "column") or (self.form == "block" and self.label.line.block.tag == "dt")

    @property
    def first(self) -> int:
        """The line on which it starts: that of its label, unless the label heads a column."""
        return (self.spans[0] if self.form == "column" else self.label).line.index

    @property
    def stop(self) -> int:
        return self.spans[-1].line.index + 1


@dataclass(slots=True, eq=False)
class Group:
    """The values of one posting, event or place, in page order."""

    values: list[Labelled]
    is_entry: bool = False  # one row of a header-row table, or one column of a transposed table
    heading: Span | None = None  # an entry's own unlabelled header cell

    @property
    def first(self) -> int:
        return min(value.first for value in self.values)

    @property
    def stop(self) -> int:
        return max(value.stop for value in self.values)
