"""Fits the weights of a page type's features, starting from those in its file."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from crawler.fitting.corpus import FOLDS, LabelledPage, LabelledSite
from crawler.fitting.models import Fitted
from pipelines.page_types.definition import PageType
from pipelines.page_types.scorer import TypeScorer
from pipelines.reading.table import Numbers, probability

_SPAN = 6  # the log-odds that the file's threshold is taken to stand for
_TRUST, _TRUST_IN_GATE = 1.5, 0.3  # in the file's weights; a gate has many more pages to learn from
_LEAST_PAGES = 5
_PERCENT_LOST = 2  # of the pages with records, which a gate may turn away
_LEAST_MARGIN, _OPEN = 2.5, 50
_WORTHWHILE = 0.6  # the share of the other pages that it must turn away, or else it is left open
_LEANING = 0.25  # other types are rare, and missing one costs more than marking one too many
_STEPS = 20


def fit_page_type(
    page_type: PageType, scorer: TypeScorer, sites: Sequence[LabelledSite], seed: int
) -> Iterator[Fitted]:
    """For each fold, and then for the whole."""
    is_gate = bool(page_type.traits)
    known = [
        (site.fold(seed), labelled.page, verdict)
        for site in sites
        for labelled in site.pages
        if (verdict := _verdict(page_type, labelled)) is not None
        and (not is_gate or scorer.is_cued(labelled.page, page_type.name))
    ]
    if sum(verdict for *_, verdict in known) < _LEAST_PAGES or (page_type.fields and not is_gate):
        return
    counts = np.array(
        [
            [*(each.feature.count(each.value) for each in scorer.explain(page, page_type.name, {})), -1]
            for _, page, _ in known
        ]
    )
    folds, is_of_type = np.array([fold for fold, *_ in known]), np.array([verdict for *_, verdict in known])
    prior = np.array([*page_type.stated_weights]) * _SPAN / page_type.stated_weights[-1]
    trust = _TRUST_IN_GATE if is_gate else _TRUST
    for fold in range(FOLDS + 1):
        values, wanted, weights = counts[folds != fold], is_of_type[folds != fold], prior.copy()
        for _ in range(_STEPS):  # Newton's method, damped
            chances = probability(values @ weights)
            curvature = (values.T * (chances * (1 - chances))) @ values + trust * np.eye(len(prior))
            weights -= np.linalg.solve(curvature, values.T @ (chances - wanted) + trust * (weights - prior)) / 2
            if not is_gate:  # too few pages are labelled to take away what the file accepts
                weights = np.append(np.maximum(weights, prior)[:-1], min(weights[-1], prior[-1]))
        margin = _gate_margin(values @ weights, wanted) if is_gate else _LEANING
        yield {
            "type.features": np.array(page_type.features_digest),
            "type.weights": np.append(weights, margin).round(3),
        }


def _gate_margin(log_odds: Numbers, is_of_type: NDArray[np.bool_]) -> float:
    """The score of a fitted kind is only a gate, and lets nearly all of its pages by."""
    margin = max(_LEAST_MARGIN, -float(np.percentile(log_odds[is_of_type], _PERCENT_LOST)))
    return margin if np.sum(log_odds[~is_of_type] < -margin) > _WORTHWHILE * np.sum(~is_of_type) else _OPEN


def _verdict(page_type: PageType, labelled: LabelledPage) -> bool | None:
    if labelled.types is not None:
        return None if page_type.name in labelled.optional_types else page_type.name in labelled.types
    texts = (text for label in labelled.records if label["kind"] == page_type.kind for text in label.values())
    return (
        True if any(isinstance(text, str) and len(text) > 5 and text in labelled.page.text for text in texts) else None
    )
