"""Which of a posting's labelled values gives a field, and how much of it."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import TYPE_CHECKING

from pipelines.extractors.jobs.blocks import STAND_INS
from pipelines.page.lines import common_ancestor

if TYPE_CHECKING:
    from collections.abc import Iterable

    from pipelines.extractors.jobs.postings import Posting
    from pipelines.extractors.jobs.sheet import Sheet
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Line, Span

_JOINT = re.compile("[・/&]")
_WRITTEN = ("title", "duties", "location", "requirements", "salary", "employment_type")


def value_of(posting: Posting, name: str) -> Labelled | None:
    """The first value, but a plain label's before a stand-in's, a detail inside another value, or a compound's."""
    values = posting.values.get(name, ())
    sections = {value.parent for value in values if value.is_boxed and value.parent and _is_topic(value.parent)}
    values = [value for value in values if value not in sections]
    # What the page says before a posting starts yields to the posting's own words.
    values = [value for value in values if value.is_boxed or value.first >= posting.first] or values
    return min(values, key=_vagueness, default=None)


def _is_topic(value: Labelled) -> bool:
    """A heading such as 賃金・手当 over a table only says what its rows are about."""
    return not value.is_boxed and bool(_JOINT.search(value.label.folded))


def spans_of(sheet: Sheet, posting: Posting, name: str) -> list[Span]:
    """A field's value, up to where another of the posting's fields or the next posting starts."""
    value = value_of(posting, name)
    if not value or value.is_boxed:
        return list(value.spans) if value else []
    others = (value_of(posting, other) for other in _WRITTEN if other != name)
    starts = [posting.stop, *(other.first for other in others if other)]
    stop = min([value.stop, *(start for start in starts if start > value.spans[0].line.index)])
    first, *rest = value.spans
    rest = [span for span in rest if not span.line.is_image]
    return [first, *takewhile(lambda span: span.line.index < stop and not _closes(sheet, value, span.line), rest)]


def _closes(sheet: Sheet, value: Labelled, line: Line) -> bool:
    """Whether a line such as お気軽にお電話ください follows a value that has no element to itself."""
    if line.folded.startswith("※") or line.block.tag == "li" or not sheet.words.find("closings", line.folded):
        return False
    label = value.label.line.block
    if line.block is value.spans[0].line.block:
        return line.block is label and not (label.tag in ("td", "dd") and label.first == value.first)
    return common_ancestor(label, line.block).first < value.first


def text_of(spans: Iterable[Span]) -> str | None:
    return "\n".join(span.text for span in spans) or None


def _vagueness(value: Labelled) -> tuple[bool, bool, bool]:
    own = [field for field in value.fields if field.startswith("job.")]
    return any(field in STAND_INS for field in own), value.parent is not None and not value.is_boxed, len(own) > 1
