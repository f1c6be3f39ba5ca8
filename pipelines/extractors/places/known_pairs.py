"""The paper's method: paths built from known pairs, the choice among them, and the check of every use."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pipelines.extractors.contract import KnownPlace, KnownPlaces
from pipelines.extractors.places.name_spans import AddressAnchors
from pipelines.extractors.places.names import name_key
from pipelines.locales.address import Address
from pipelines.page.lines import Line, Span
from pipelines.paths.cache import Lesson
from pipelines.paths.candidates import Candidate
from pipelines.paths.path import Path

PAIR, HARVESTED_PAIR = "pair", "harvested pair"
_MOST_MATCHES = 64  # more teach nothing new
_NEAREST = 2  # occurrences of a name, on each side of its address


class Match(NamedTuple):
    """A known pair, seen on the page. Of its `paths`, the first is counted from the top of the entry if it can be."""

    place: KnownPlace
    anchor: Span
    name: Span
    paths: tuple[Path, ...]


class PairMatcher:
    def __init__(self, anchors: AddressAnchors) -> None:
        self._anchors = anchors

    def matches(self, known: KnownPlaces) -> list[Match]:
        """One look-up for the page, so its cost does not depend on how many pairs are known."""
        sightings = self._anchors.sightings
        places: dict[str, list[KnownPlace]] = defaultdict(list)
        for place in sorted(known.at({each.address.keys.local for each in sightings.values()}), key=_precedence):
            places[place.local_key].append(place)
        pairs = [
            (place, anchor)
            for anchor, sighting in sightings.items()
            for place in places.get(sighting.address.keys.local, ())[:_MOST_MATCHES]
            if is_same_area(place, sighting.address)
        ]
        pairs.sort(key=lambda pair: pair[0].harvested)
        return [match for place, anchor in pairs[:_MOST_MATCHES] for match in self._matches_of(place, anchor)]

    def _matches_of(self, place: KnownPlace, anchor: Span) -> Iterator[Match]:
        layout = self._anchors.layout
        lines = self._lines_by_name.get(place.name_key, [])
        position = bisect_left(lines, anchor.line.index, key=lambda line: line.index)
        for line in (anchor.line, *lines[max(position - _NEAREST, 0) : position + _NEAREST]):
            parts = self._anchors.parts(anchor, line).items()
            for part, name in [(part, name) for part, name in parts if name_key(name.text) == place.name_key][:1]:
                paths = tuple(route._replace(part=part) for route in layout.routes(anchor.line, line))
                yield Match(place, anchor, name, paths)

    @cached_property
    def _lines_by_name(self) -> dict[str, list[Line]]:
        layout, found = self._anchors.layout, defaultdict(list)
        for line in filter(None, (layout.title, *layout.lines)):
            for name in {name_key(span.text) for span in self._anchors.names_on(line).values()}:
                found[name].append(line)
        return found


def is_same_area(place: KnownPlace, address: Address) -> bool:
    """Either may have left its prefecture or its municipality out."""
    stated = ((place.region, address.region), (place.municipality, address.municipality))
    return all(one == other or not (one and other) for one, other in stated)


def choose(paths: Iterable[tuple[Path, int]], rule: str) -> list[Path]:
    """Apply `PATH_CHOICE` to paths, each with how often it was built. Ties go to the one given first."""
    counts: Counter[Path] = Counter()
    for path, count in paths:
        counts[path] += count
    if rule == "all" or not counts:
        return list(counts)
    if rule == "frequent":
        return [max(counts, key=counts.__getitem__)]
    return [min(counts, key=lambda path: (_length(path), -counts[path]))]


def fault_of(candidate: Candidate, lesson: Lesson, label: str) -> str | None:
    """Why the text at the end of a taught path is not this address's name, if it is not."""
    features = candidate.features
    if "other_entry" in features or "crosses" in features:
        return "the path leaves the entry"
    if "other_label" in features and label != lesson.label:
        return "the path ends under another label"
    if "is_label" in features or "generic" in features or "directions" in features:
        return "the path ends at no name"
    return None


def best_reading(match: Match, anchors: AddressAnchors, template: Sequence[Span]) -> Path:
    """Of the ways to write a match's path, the one that leads most anchors to different names."""
    sample = template[:_MOST_MATCHES]
    return max(match.paths, key=lambda path: len({anchors.walk(anchor, path) for anchor in sample} - {None}))


def _length(path: Path) -> tuple[bool, tuple[int, int]]:
    return path.down == ("title",), path.length


def _precedence(place: KnownPlace) -> tuple[bool, str]:
    return place.harvested, place.name_key
