"""The paper's method: paths built from known pairs, the choice among them, and the check of every use."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pipelines.extractors.places.name_spans import GAP, AddressAnchors
from pipelines.extractors.places.wording import LONGEST_NAME
from pipelines.locales.address import Address
from pipelines.locales.names import name_key
from pipelines.page.lines import Line, Span
from pipelines.paths.candidates import Candidate
from pipelines.paths.path import IN_TITLE, Path
from pipelines.paths.siblings import Lesson
from pipelines.reading.contract import KnownPlace, KnownPlaces
from pipelines.text import fold, tidy

_MOST_MATCHES = 64  # more teach nothing new
_MOST_SEARCHES = 4
_LINES_SEARCHED = 20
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
        matches = [match for place, anchor in pairs[:_MOST_MATCHES] for match in self._matches_of(place, anchor)]
        own = [(place, anchor) for place, anchor in pairs[:_MOST_SEARCHES] if not place.harvested]
        return matches or [match for place, anchor in own for match in self._matches_inside(place, anchor)]

    def _matches_inside(self, place: KnownPlace, anchor: Span) -> Iterator[Match]:
        """The name inside a line that says more, as in "About NAME, in town", or that was trimmed too far."""
        layout = self._anchors.layout
        letters = fold(tidy(place.name)).replace(" ", "")
        name = re.compile(" ?".join(map(re.escape, letters)), re.IGNORECASE)
        above = layout.lines[max(anchor.line.index - _LINES_SEARCHED, 0) : anchor.line.index]
        whole = [line for line in above if name_key(line.text) == place.name_key]
        for line in filter(None, (*whole, *layout.headings_over(anchor.line), layout.title)):
            if len(line.text) <= 2 * LONGEST_NAME and (found := name.search(line.folded)) and found[0]:
                before, after = line.folded[: found.start()][::-1], line.folded[found.end() :]
                part = f"{_border(before)[::-1]}{GAP}{_border(after)}"
                paths = tuple(route._replace(part=part) for route in layout.routes(anchor.line, line))
                if span := self._anchors.walk(anchor, paths[0]):
                    yield from [Match(place, anchor, span, paths)] if name_key(span.text) == place.name_key else ()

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


def leaves_entry(name: Candidate) -> bool:
    return "other_entry" in name.features or "crosses" in name.features


def is_like_lesson(name: Candidate, lesson: Lesson, label: str) -> bool:
    """Whether the text at the end of a taught path can be a name, and stands under no new label."""
    if "other_label" in name.features and label != lesson.label:
        return False
    return name.features.keys().isdisjoint(("is_label", "generic", "directions"))


def best_reading(match: Match, anchors: AddressAnchors, template: Sequence[Span]) -> Path:
    """Of the ways to write a match's path, the one that leads most anchors to different names."""
    sample = template[:_MOST_MATCHES]
    return max(match.paths, key=lambda path: len({anchors.walk(anchor, path) for anchor in sample} - {None}))


def _border(text: str) -> str:
    """As much of the text beside a name as other entries are likely to have too: a sign, or two letters."""
    spaces = len(text) - len(text.lstrip())
    return text[: spaces + (2 if text[spaces : spaces + 1].isalnum() else 1)]


def _length(path: Path) -> tuple[bool, tuple[int, int]]:
    return path.down == IN_TITLE, path.length


def _precedence(place: KnownPlace) -> tuple[bool, str]:
    return place.harvested, place.name_key
