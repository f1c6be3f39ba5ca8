"""The paper's method: paths built from what the operator knows, the choice among them, and the check of every use."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pipelines.locales.address import Address
from pipelines.locales.names import name_key
from pipelines.page.lines import Line
from pipelines.paths.path import IN_TITLE, Path
from pipelines.paths.walk import follow, paths_between
from pipelines.reading.anchors import Anchor, Anchors, stated_value
from pipelines.reading.candidates import Candidate, Candidates
from pipelines.reading.contract import Example, KnownPlace, KnownPlaces
from pipelines.text import fold, tidy

PAIR, HARVESTED_PAIR, EXAMPLE = "pair", "harvested pair", "example"

_MOST_MATCHES = 64  # more teach nothing new
_NEAR = 60  # lines
_NEAREST = 3  # occurrences of a value


class Match(NamedTuple):
    """A known value, seen on the page by its anchor."""

    anchor: Anchor
    field: str
    method: str
    found: list[Candidate]  # nearest first


def match_pairs(anchors: Anchors, names: Candidates, known: KnownPlaces) -> Iterator[Match]:
    """One look-up for the page, so its cost does not depend on how many pairs are known."""
    addresses = {anchor: anchor.address.address for anchor in anchors.all if anchor.address}
    places: dict[str, list[KnownPlace]] = {}
    for place in sorted(
        known.at({address.keys.local for address in addresses.values()}), key=lambda each: each.harvested
    ):
        places.setdefault(place.local_key, []).append(place)
    for anchor, address in addresses.items():
        for place in places.get(address.keys.local, ())[:_MOST_MATCHES]:
            if _is_same_area(place, address) and (found := _occurrences(place.name, anchor, anchors, names)):
                yield Match(anchor, names.field.name, HARVESTED_PAIR if place.harvested else PAIR, found)
                break


def match_example(example: Example, anchors: Anchors, candidates: Mapping[str, Candidates]) -> list[Match]:
    """Its anchor is the one that has its date or address, and the most of its values nearest."""
    value = stated_value(example.fields)
    fitting = [anchor for anchor in anchors.all if _has_value(anchor, value)]
    options = [
        [
            Match(anchor, name, EXAMPLE, found)
            for name in candidates
            if (text := example.fields.get(name)) and (found := _occurrences(text, anchor, anchors, candidates[name]))
        ]
        for anchor in fitting[: _MOST_MATCHES * _NEAREST]
    ]
    return min(
        options,
        key=lambda matches: (-len(matches), sum(_distance(each.anchor, each.found[0].line) for each in matches)),
        default=[],
    )


def paths_of(match: Match, anchors: Anchors) -> Iterator[tuple[Path, Candidate]]:
    """For each occurrence, the way of writing its path that leads most of the template to different lines."""
    alike = anchors.taught_alike(match.anchor)[:_MOST_MATCHES]
    for found in match.found:
        ways = paths_between(anchors.layout, match.anchor.line, found.line)
        best = max(ways, key=lambda way: len({follow(anchors.layout, anchor.line, way) for anchor in alike} - {None}))
        yield best._replace(part=found.part), found


def choose_paths(counts: Counter[Path], rule: str) -> list[Path]:
    """Apply `PATH_CHOICE` to paths, each with how often it was built."""
    ordered = sorted(counts, key=lambda path: (path.down == IN_TITLE, path.length, -counts[path], path))
    if rule == "frequent":
        ordered.sort(key=lambda path: -counts[path])
    return ordered if rule == "all" else ordered[:1]


def walk(path: Path, of: Iterable[Anchor], anchors: Anchors, candidates: Candidates) -> dict[Anchor, Candidate]:
    """The text at a path's end, for each anchor from which it leads to one that is no label."""
    lines = ((anchor, follow(anchors.layout, anchor.line, path)) for anchor in of)
    return {
        anchor: found
        for anchor, line in lines
        if line
        and not (line.index >= 0 and anchors.labels.is_label(line))
        and (found := candidates.take(line, path.part))
    }


def checked(walked: dict[Anchor, Candidate], alike: Sequence[Anchor]) -> dict[Anchor, Candidate]:
    """A path must fit half of the template. Where entries have a text each, it must not reach a neighbour's."""
    nearest: dict[Line, Anchor] = {}
    for anchor in sorted(walked, key=lambda anchor: -_distance(anchor, walked[anchor].line)):
        nearest[walked[anchor].line] = anchor
    if 2 * len(walked) < len(alike):
        return {}
    if 2 * len(nearest) <= len(walked):
        return walked
    return {anchor: found for anchor, found in walked.items() if nearest[found.line].line is anchor.line}


def _has_value(anchor: Anchor, value: str) -> bool:
    if anchor.address and value:
        return value.endswith(anchor.address.address.keys.local)
    return not anchor.date or not value or anchor.value == value


def _occurrences(text: str, anchor: Anchor, anchors: Anchors, candidates: Candidates) -> list[Candidate]:
    """As a candidate, or failing that inside a line that says more, as in "About NAME, in town"."""
    at, layout, first_line = anchor.line.index, anchors.layout, text.strip().partition("\n")[0]
    wanted = name_key(first_line)
    near = dict.fromkeys(
        [*layout.lines[max(at - _NEAR, 0) : anchor.stop + _NEAR], *layout.headings_over(anchor.line), *layout.subjects]
    )
    lines = sorted(
        (line for line in near if wanted and wanted[:2] in name_key(line.text)),
        key=lambda line: _distance(anchor, line),
    )
    keys = (name_key(text), wanted)
    found = [each for line in lines for each in [c for c in candidates.on(line) if name_key(c.text) in keys][:1]]
    letters = re.compile(" ?".join(map(re.escape, fold(tidy(first_line)).replace(" ", ""))), re.IGNORECASE)
    inside = (candidates.between(line.span(*hit.span())) for line in lines if (hit := letters.search(line.folded)))
    return (found or list(inside))[:_NEAREST]


def _distance(anchor: Anchor, line: Line) -> float:
    """In lines. Of two as near, the one above is the likelier."""
    return abs(line.index - anchor.line.index + 0.25) if line.index >= 0 else 10 * _NEAR


def _is_same_area(place: KnownPlace, address: Address) -> bool:
    """Either may have left its prefecture or its municipality out."""
    stated = ((place.region, address.region), (place.municipality, address.municipality))
    return all(one == other or not (one and other) for one, other in stated)
