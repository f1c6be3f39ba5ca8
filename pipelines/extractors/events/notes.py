"""Why each date gave an event or did not, for `scrapy explain`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pipelines.extractors.events.sheet import scorer_for
from pipelines.reading.contract import Note

if TYPE_CHECKING:
    from pipelines.extractors.events.draft import Choice, Draft
    from pipelines.extractors.events.mentions import Mention
    from pipelines.extractors.events.reader import TextReading
    from pipelines.paths.candidates import Candidate


def notes_on(reading: TextReading) -> Iterator[Note]:
    for draft in reading.kept():
        days = f"{draft.start or 'no day'}{f' to {draft.end}' if draft.end else ''}"
        yield Note("dates", draft.span.text, f"{days}, an event's date {_evidence(draft.mention)}")
        for field, choice in (("name", draft.name), ("venue", draft.venue)):
            if choice:
                yield from _on_choice(field, choice, draft)
    for mention, reason in reading.rejections():
        yield Note("rejected", mention.span.text, f"{reason} {_evidence(mention)}")


def _on_choice(field: str, choice: Choice, draft: Draft) -> Iterator[Note]:
    purpose = f"the {field} for {draft.span.text}"
    if not choice.candidate:
        yield Note("labels", choice.text, f"{purpose}, as the page states it outright")
        return
    yield Note("paths", choice.text, f"won as {purpose} {_standing(field, choice.candidate)}")
    for loser in choice.losers:
        yield Note("paths", loser.span.text, f"lost as {purpose} {_standing(field, loser)}")


def _standing(field: str, candidate: Candidate) -> str:
    return f"by {candidate.path}, induced ({candidate.score:+.1f}: {scorer_for(field).reasons(candidate.features)})"


def _evidence(mention: Mention) -> str:
    return f"({mention.score:+.1f}: {scorer_for('date').reasons(mention.features)})"
