"""What each step of one kind's extraction has to say. Details are worked out only when they are shown."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crawler.explain import reasons
from pipelines.paths.learned import INDUCED, uses_in
from pipelines.reading.anchors import Anchor
from pipelines.reading.entries import Entry
from pipelines.reading.extraction import Extraction
from pipelines.reading.finder import LEAST_CONFIDENCE

ANCHORS = {"address": "Addresses", "date": "Dates", "labels": "Runs of labels"}
LABELS, PAIRS, EXAMPLES, PATHS = "Labelled values", "Known pairs matched", "Examples", "Candidate paths"
REJECTED = "Rejected"
SECTIONS = (*ANCHORS.values(), LABELS, PAIRS, EXAMPLES, PATHS, REJECTED)


class Note(NamedTuple):
    section: str
    subject: str
    details: Iterable[str] = ()


def notes_of(extraction: Extraction, min_confidence: float) -> Iterator[Note]:
    kind, taught = extraction.kind, extraction.taught
    for entry in extraction.entries:
        verdict = "accepted" if entry.confidence >= min_confidence else f"withheld, under {min_confidence:g}"
        yield _of_an_entry(ANCHORS[kind.anchor], extraction, entry, verdict)
    for entry in _rejected(extraction):
        yield _of_an_entry(REJECTED, extraction, entry, _why_rejected(extraction, entry))
    for match in taught.pairs:
        yield Note(PAIRS, f"{match.found[0].text}, {_text_of(match.anchor)} ({match.method})")
    for example, matches in taught.examples:
        found = [f"{match.field}: found at {match.found[0].line.text}" for match in matches]
        yield Note(EXAMPLES, f"{kind.name}: {', '.join(example.fields.values())}", found or ["it matches nothing"])
    induced = (uses_in(tally) for topic, tally in extraction.facts.items() if topic.startswith(INDUCED))
    counted = ((use, use.method, n["hits"], n["hits"] + n["misses"]) for uses in induced for use, n in uses.items())
    for use, method, hits, count in (*taught.attempts, *counted):
        verdict = f"fits {hits} of {count}" if hits else "failed its checks on this page"
        yield Note(PATHS, f"{kind.name}.{use.field}: {use.path} ({method}) {verdict}", [use.xpath])


def _rejected(extraction: Extraction) -> list[Entry]:
    """The anchors that have no entry, the likeliest first, each with its best name if one was sought."""
    finder, accepted = extraction.finder, {entry.anchor for entry in extraction.entries}
    rest = {anchor: Entry(anchor, 0) for anchor in finder.anchors.all if anchor not in accepted}
    for (anchor, name), score in (
        zip(finder.judgement.rows, finder.judgement.scores, strict=True) if finder.judgement else ()
    ):
        if anchor in rest:
            rest[anchor] = Entry(anchor, float(score), chosen={finder.name_field.name: name})
    return sorted(rest.values(), key=lambda entry: (-entry.confidence, -finder.anchor_score(entry.anchor)))


def _why_rejected(extraction: Extraction, entry: Entry) -> str:
    if entry.confidence >= LEAST_CONFIDENCE:
        return (
            "it lacks a value that its kind needs, or repeats" if extraction.kind.is_declared else "it repeats another"
        )
    if entry.name or extraction.finder.anchor_score(entry.anchor) < LEAST_CONFIDENCE:
        return "unlikely to be a record"
    return "no name was found for it"


def _of_an_entry(section: str, extraction: Extraction, entry: Entry, verdict: str) -> Note:
    def details() -> Iterator[str]:
        finder, anchor = extraction.finder, entry.anchor
        yield f"{extraction.kind.name}: {verdict}" + (f" (confidence {entry.confidence:.2f})" if entry.name else "")
        if entry.method or entry.stated:
            yield f"  backed by: {entry.method or 'schema.org data'}"
        yield from (f"  {reason}" for reason in reasons.of_a_confidence(finder, anchor))
        for field, found in entry.chosen.items():
            yield f"{field}: {found.text} (at {finder.use_of(field, '', anchor, found).path})"
            yield from (f"  {reason}" for reason in reasons.of_a_choice(finder, field, anchor, found))

    return Note(section, _text_of(entry.anchor), details())


def _text_of(anchor: Anchor) -> str:
    if anchor.group and not (anchor.address or anchor.date):
        return ", ".join(value.label.text for value in anchor.group.values)
    return anchor.address.text if anchor.address else anchor.span.text
