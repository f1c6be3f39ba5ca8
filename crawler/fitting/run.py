"""The whole of `scrapy fit`: fit every type that has labels, write the weights, and measure them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from crawler.fitting.corpus import FOLDS, LabelledSite
from crawler.fitting.figures import Figure, measure
from crawler.fitting.fit import Fitter
from crawler.fitting.models import Fitted
from crawler.fitting.page_types import fit_page_type
from pipelines.errors import TadoruError
from pipelines.page_types.definition import PageType, field_labels, load_page_types
from pipelines.page_types.scorer import TypeScorer
from pipelines.reading.contract import PathOptions
from pipelines.reading.reader import Reader

_LEAST_OWNERS = 2 * FOLDS


def fit_all(types: Mapping[str, PageType], sites: Sequence[LabelledSite], folders: Sequence[Path], seed: int) -> None:
    """`folders` has one for the weights of each fold, and then one for those of the whole."""
    labels, scorer = field_labels(types), TypeScorer(types)
    owners = defaultdict(set)
    for site in sites:
        for labelled in site.pages:
            labelled.page.field_labels = labels
            for label in labelled.records:
                owners[label["kind"]].add(site.owner)
    kinds = [
        each
        for each in types.values()
        if len(owners[each.kind]) >= _LEAST_OWNERS and next(iter(each.fields.values())).choose
    ]
    if not kinds:
        raise TadoruError(f"too few labels: a kind is fitted on records from {_LEAST_OWNERS} sites or more")
    fitter = Fitter(kinds, sites, seed)
    fitter.fit()
    for page_type in types.values():
        of_records: list[Fitted] = [each.fitted for each in fitter.weights.get(page_type, ())]
        of_pages = list(fit_page_type(page_type, scorer, sites, seed)) if of_records or not page_type.traits else []
        for fold, folder in enumerate(folders if of_records or of_pages else ()):
            folder.mkdir(parents=True, exist_ok=True)
            arrays = {name: array for each in (of_records, of_pages) if each for name, array in each[fold].items()}
            np.savez_compressed(folder / f"{page_type.kind}.npz", allow_pickle=False, **arrays)


def measure_folds(
    own_types: Sequence[str], sites: Sequence[LabelledSite], folders: Sequence[Path], min_confidence: float, seed: int
) -> Iterator[Figure]:
    readers = [Reader(load_page_types([*own_types, str(folder)]), PathOptions()) for folder in folders[:FOLDS]]
    real = [site for site in sites if not site.is_written] or sites
    return measure({site: readers[site.fold(seed)] for site in real}, min_confidence, seed)
