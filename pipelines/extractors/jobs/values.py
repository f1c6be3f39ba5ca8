"""Which of a posting's labelled values gives a field, and how much of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pipelines.extractors.jobs.blocks import STAND_INS

if TYPE_CHECKING:
    from collections.abc import Iterable

    from pipelines.extractors.jobs.postings import Posting
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Span

_WRITTEN = ("title", "duties", "location", "requirements", "salary", "employment_type")


def value_of(posting: Posting, name: str) -> Labelled | None:
    """The first value, but a plain label's before a stand-in's, a detail inside another value, or a compound's."""
    return min(posting.values.get(name, ()), key=_vagueness, default=None)


def spans_of(posting: Posting, name: str) -> list[Span]:
    """A field's value, up to where another of the posting's fields or the next posting starts."""
    value = value_of(posting, name)
    if not value or value.is_boxed:
        return list(value.spans) if value else []
    others = (value_of(posting, other) for other in _WRITTEN if other != name)
    starts = [posting.stop, *(other.first for other in others if other)]
    stop = min([value.stop, *(start for start in starts if start > value.spans[0].line.index)])
    return [span for span in value.spans if span.line.index < stop]


def text_of(spans: Iterable[Span]) -> str | None:
    return "\n".join(span.text for span in spans) or None


def _vagueness(value: Labelled) -> tuple[bool, bool, bool]:
    own = [field for field in value.fields if field.startswith("job.")]
    return any(field in STAND_INS for field in own), value.parent is not None and not value.is_boxed, len(own) > 1
