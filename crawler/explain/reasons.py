"""The few features that decided a score, in words: those that move it most when they are given other values."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import resources

import numpy as np

from pipelines.reading.anchors import Anchor
from pipelines.reading.candidates import Candidate
from pipelines.reading.finder import Finder
from pipelines.reading.table import Numbers, Table
from pipelines.reading.weights import Weights
from pipelines.text import key

_PHRASES: dict[str, str] = tomllib.loads(resources.files(__package__).joinpath("reasons.toml").read_text("utf-8"))
_ARTICLE = re.compile("^(?:a |(?=words))")
_FEW = 3
_LEAST_EFFECT = 0.1  # in log odds


def of_a_choice(finder: Finder, field: str, anchor: Anchor, chosen: Candidate) -> Iterator[str]:
    """Against the best candidate with other words."""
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


def of_a_confidence(finder: Finder, anchor: Anchor) -> Iterator[str]:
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
    found = (hit.expand(phrase) for pattern, phrase in _PHRASES.items() if (hit := re.fullmatch(pattern, feature)))
    return next(found, f'a sign of "{feature.removeprefix("name_")}"').replace("_", " ")
