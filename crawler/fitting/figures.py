"""Figures on folds: each site is read with weights that were fitted on no site of its owner."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from crawler.fitting.corpus import Label, LabelledSite
from crawler.fitting.labels import choices, has_anchor, is_nearly, is_unscored
from pipelines.paths.cache import PathCache
from pipelines.reading.contract import NoKnownPlaces, Observation
from pipelines.reading.reader import Reader, Reading
from pipelines.text import key

_RESAMPLES = 500

Counts = dict[str, dict[LabelledSite, Counter[str]]]  # right, given, wanted and claimed, by measure and site


class Figure(NamedTuple):
    """Precision is pooled, and recall is a mean over sites. Each has its 90% interval, from resampling owners."""

    measure: str
    labels: int
    precision: tuple[float, ...]
    recall: tuple[float, ...]
    claimed: float  # the mean confidence


def measure(readers: Mapping[LabelledSite, Reader], min_confidence: float, seed: int) -> Iterator[Figure]:
    counts: Counts = defaultdict(lambda: defaultdict(Counter))
    for site, reader in readers.items():
        cache = PathCache()
        readings = [reader.score_types(labelled.page, reader.types, NoKnownPlaces()) for labelled in site.pages]
        for reading in readings:
            reader.learn(reading, cache)
        for reading in readings:
            reader.extract(reading, cache)
            reader.classify(reading)
        _count_types(counts, site, readings)
        found = [each for reading in readings for each in reading.observations if each.confidence >= min_confidence]
        for kind in (kind for kind in reader.types.values() if kind.traits or kind.is_declared):
            name, labels = (
                next(iter(kind.fields)),
                [each for page in site.pages for each in page.records if each["kind"] == kind.kind],
            )
            counts[f"{site.language} {kind.kind} {name}"][site] = _count_records(
                [each for each in found if each.kind == kind.kind], labels, name
            )
    return (
        _figure(name, sites, seed)
        for name, sites in sorted(counts.items())
        if any(each["wanted"] for each in sites.values())
    )


def _count_types(counts: Counts, site: LabelledSite, readings: Sequence[Reading]) -> None:
    for labelled, reading in zip(site.pages, readings, strict=True):
        for name in (
            {*reading.types, *labelled.types} - {*labelled.optional_types} if labelled.types is not None else ()
        ):
            is_given, is_wanted = name in reading.types, name in (labelled.types or ())
            counts[f"type {name}"][site].update(right=is_given and is_wanted, given=is_given, wanted=is_wanted)


def _count_records(found: Sequence[Observation], labels: Sequence[Label], name: str) -> Counter[str]:
    """What several pages state counts once, as it does after merging."""
    identity = ("start", "address" if name == "name" and not any("start" in each for each in labels) else "start")
    free = {
        tuple(key("".join(choices(label, field)[:1])) for field in (name, *identity, "salary")): label
        for label in reversed(labels)
    }
    unique = {tuple(key(str(each.fields.get(field))) for field in (name, *identity, "salary")): each for each in found}
    counts = Counter(wanted=sum(not (label.get("optional") or is_unscored(label, name)) for label in free.values()))
    for record in unique.values():
        fitting = [
            at
            for at, label in free.items()
            if has_anchor(record.fields, label)
            and (is_unscored(label, name) or is_nearly(record.fields.get(name) or "", label, name))
        ]
        label = free.pop(min(fitting, key=lambda at: bool(free[at].get("optional")))) if fitting else {}
        if not (label.get("optional") or is_unscored(label, name)):
            counts.update(right=bool(label), given=1, claimed=round(100 * record.confidence))
    return counts


def _figure(name: str, sites: Mapping[LabelledSite, Counter[str]], seed: int) -> Figure:
    by_owner: dict[str, list[list[float]]] = defaultdict(list)
    for site, each in sites.items():
        by_owner[site.owner].append(
            [each["right"], each["given"], each["right"] / max(each["wanted"], 1), each["wanted"] > 0]
        )
    owners = np.array([np.sum(rows, axis=0) for rows in by_owner.values()])
    samples = owners[np.random.default_rng(seed).integers(len(owners), size=(_RESAMPLES, len(owners)))].sum(axis=1)
    totals = np.vstack([owners.sum(axis=0), samples])
    precision, recall = (
        (float(shares[0]), *np.percentile(shares[1:], [5, 95]).tolist())
        for shares in (totals[:, ::2] / np.maximum(totals[:, 1::2], 1)).T
    )
    whole = sum(sites.values(), Counter())
    return Figure(name, whole["wanted"], precision, recall, whole["claimed"] / max(100 * whole["given"], 1))
