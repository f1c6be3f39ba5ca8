"""What each step of one kind's extraction has to say. Details are worked out only when they are shown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from pipelines.locales import read_toml
from pipelines.paths.learned import INDUCED, uses_in
from pipelines.reading.anchors import Anchor
from pipelines.reading.candidates import Candidate
from pipelines.reading.entries import Entry
from pipelines.reading.extraction import Extraction
from pipelines.reading.finder import LEAST_CONFIDENCE, Finder
from pipelines.reading.table import Numbers, Table
from pipelines.reading.weights import Weights
from pipelines.text import key

ANCHORS = {"address": "Addresses", "date": "Dates", "labels": "Runs of labels"}
LABELS, PAIRS, EXAMPLES, PATHS = "Labelled values", "Known pairs matched", "Examples", "Candidate paths"
REJECTED = "Rejected"
SECTIONS = (*ANCHORS.values(), LABELS, PAIRS, EXAMPLES, PATHS, REJECTED)
_ARTICLE = re.compile("^(?:a |(?=words))")
_FEW = 3
_LEAST_EFFECT = 0.1  # in log odds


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
    judged = zip(finder.judgement.rows, finder.judgement.scores, strict=True) if finder.judgement else ()
    for (anchor, name), score in judged:
        if anchor in rest:
            rest[anchor] = Entry(anchor, float(score), chosen={finder.name_field.name: name})
    return sorted(rest.values(), key=lambda entry: (-entry.confidence, -finder.anchor_score(entry.anchor)))


def _why_rejected(extraction: Extraction, entry: Entry) -> str:
    if entry.confidence >= LEAST_CONFIDENCE and extraction.kind.is_declared:
        return "it lacks a value that its kind needs, or repeats"
    if entry.confidence >= LEAST_CONFIDENCE:
        return "it repeats another"
    if entry.name or extraction.finder.anchor_score(entry.anchor) < LEAST_CONFIDENCE:
        return "unlikely to be a record"
    return "no name was found for it"


def _of_an_entry(section: str, extraction: Extraction, entry: Entry, verdict: str) -> Note:
    def details() -> Iterator[str]:
        finder, anchor = extraction.finder, entry.anchor
        yield f"{extraction.kind.name}: {verdict}" + (f" (confidence {entry.confidence:.2f})" if entry.name else "")
        if entry.method or entry.stated:
            yield f"  backed by: {entry.method or 'schema.org data'}"
        yield from (f"  {reason}" for reason in _reasons_for_a_confidence(finder, anchor))
        for field, found in entry.chosen.items():
            yield f"{field}: {found.text} (at {finder.use_of(field, '', anchor, found).path})"
            yield from (f"  {reason}" for reason in _reasons_for_a_choice(finder, field, anchor, found))

    return Note(section, _text_of(entry.anchor), details())


def _text_of(anchor: Anchor) -> str:
    if anchor.group and not (anchor.address or anchor.date):
        return ", ".join(value.label.text for value in anchor.group.values)
    return anchor.address.text if anchor.address else anchor.span.text


def _reasons_for_a_choice(finder: Finder, field: str, anchor: Anchor, chosen: Candidate) -> Iterator[str]:
    """The few features that move its score most, against the best candidate with other words."""
    if not (ranking := finder.rankings.get(field)):
        return
    rows = {key(found.text): row for row, (own, found) in reversed(list(enumerate(ranking.rows))) if own is anchor}
    own = rows.pop(key(chosen.text), None)
    if rows:
        other = min(rows.values())
        scores = f"{ranking.scores[other]:.2f}" + ("" if own is None else f" against {ranking.scores[own]:.2f}")
        yield f"runner-up: {ranking.rows[other][1].text} ({scores})"
    if rows and own is not None:
        table, models = ranking.table.take([own]), (f"{field}.first", ranking.model)
        effects = _effects(finder.weights, models, table, ranking.table.values[other])
        yield from (line.replace("the name", f"the {field}") for line in _strongest("ahead of it by", effects, 1))


def _reasons_for_a_confidence(finder: Finder, anchor: Anchor) -> Iterator[str]:
    """Against the typical anchor among those that the weights were fitted on."""
    judged = [own for own, _ in finder.judgement.rows] if finder.judgement else []
    if finder.judgement and anchor in judged:
        table, models = finder.judgement.table.take([judged.index(anchor)]), ["anchor", "accept"]
    elif anchor in finder.anchor_scores:
        table, models = finder.surroundings.table.take([finder.surroundings.rows.index(anchor)]), ["anchor"]
    else:
        yield "judged with the rest of its long list"
        return
    fitted = map(finder.weights.network, filter(finder.weights.has, models))
    typical = {name: value for each in fitted for name, value in zip(each.names, each.typical, strict=True)}
    effects = _effects(finder.weights, models, table, np.array([typical.get(name, 0) for name in table.names]))
    yield from (*_strongest("for", effects, 1), *_strongest("against", effects, -1))


def _effects(weights: Weights, models: Sequence[str], row: Table, others: Numbers) -> dict[str, float]:
    """By how much each phrase's features raise the row's log odds above what the other values would give."""
    phrases = np.array([_phrase(name) for name in row.names])
    distinct = sorted(set(phrases.tolist()) - {""})
    is_swapped = phrases == np.array(distinct)[:, None]
    table = Table(row.names, np.vstack([row.values, np.where(is_swapped, others, row.values)]).astype(np.float32))
    own, *swapped = np.sum([weights.log_odds(model, table, []) for model in models], axis=0)
    return {
        phrase if row.values[0, columns].any() else _ARTICLE.sub("no ", phrase): own - score
        for phrase, columns, score in zip(distinct, is_swapped, swapped, strict=True)
    }


def _strongest(lead: str, effects: dict[str, float], sign: int) -> Iterator[str]:
    ordered = sorted(effects, key=lambda phrase: -sign * effects[phrase])[:_FEW]
    if phrases := [phrase for phrase in ordered if sign * effects[phrase] >= _LEAST_EFFECT]:
        yield f"{lead}: {'; '.join(phrases)}"


@cache
def _phrase(feature: str) -> str:
    phrases: dict[str, str] = read_toml(__package__, "reasons")
    found = (hit.expand(phrase) for pattern, phrase in phrases.items() if (hit := re.fullmatch(pattern, feature)))
    return next(found, f'a sign of "{feature.removeprefix("name_")}"').replace("_", " ")
