"""The paper's method: paths built from what the operator knows, the choice among them, and the check of every use."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pipelines.locales import parse_address
from pipelines.locales.address import Address
from pipelines.locales.names import name_key
from pipelines.page.addresses import PageAddress
from pipelines.page.labelled.looks import is_control
from pipelines.page.lines import Line, common_ancestor
from pipelines.page.page import Page
from pipelines.paths.path import Path
from pipelines.paths.walk import follow, paths_between
from pipelines.reading.anchors import Anchor, Anchors, address_anchor, stated_value
from pipelines.reading.candidates import Candidate, Candidates
from pipelines.reading.contract import Example, KnownPlace, KnownPlaces
from pipelines.text import fold, key, tidy

PAIR, HARVESTED_PAIR, EXAMPLE = "pair", "harvested pair", "example"
# The parts of a value that keeps its brackets, of one that fills its element, and of one that fills its label's cell.
WHOLE, BLOCK, VALUE = "whole", "block", "value"

_MOST_MATCHES = 64  # more teach nothing new
_NEAR = 60  # lines
_NEAREST = 3  # occurrences of a value
_MOST_JOINED = 3  # lines
_JOINED = re.compile(r"\+\d")
_BRACKET = re.compile(r"[(【\[《≪〔<「『]")
_LIKE_AN_ADDRESS = re.compile(r"(?=.*\d)(?=.*[^\W\d]{2}).{8,160}$")


class Match(NamedTuple):
    """A known value, seen on the page by its anchor."""

    anchor: Anchor
    field: str
    method: str
    found: list[Candidate]  # nearest first


def possible_addresses(page: Page) -> list[Anchor]:
    """For a language with no locale. Only a known pair can show which of these lines are addresses."""
    lines = (line for line in page.lines if _LIKE_AN_ADDRESS.match(line.folded))
    return [address_anchor(PageAddress((line.span(),), line.text, parse_address(line.text))) for line in lines]


def match_pairs(anchors: Anchors, names: Candidates, known: KnownPlaces) -> Iterator[Match]:
    """One look-up for the page, so its cost does not depend on how many pairs are known."""
    addresses = {anchor: anchor.address.address for anchor in anchors.all if anchor.address}
    places: dict[str, list[KnownPlace]] = {}
    for place in sorted(known.at({each.keys.local for each in addresses.values()}), key=lambda each: each.harvested):
        places.setdefault(place.local_key, []).append(place)
    for anchor, address in addresses.items():
        matches = [
            Match(anchor, names.field.name, HARVESTED_PAIR if place.harvested else PAIR, found)
            for place in places.get(address.keys.local, ())[:_MOST_MATCHES]
            if _is_same_area(place, address) and (found := _occurrences(place.name, anchor, anchors, names))
        ]
        yield from sorted(matches, key=lambda match: (match.method != PAIR, distance(match)))[:1]


def match_example(
    example: Example, anchors: Anchors, candidates: Mapping[str, Candidates], scores: Mapping[Anchor, float]
) -> list[Match]:
    """Its anchor is the one that has its date or address, and the most of its other values nearest."""
    value = stated_value(example.fields)
    fitting = [anchor for anchor in anchors.all if has_value(anchor, value)]
    fitting = fitting or [anchor for anchor, score in scores.items() if anchor.date and score >= 1 / 2]  # it has moved
    options = [
        [
            Match(anchor, name, EXAMPLE, found)
            for name in candidates
            if name != anchors.kind.anchor
            and (found := _occurrences(example.fields.get(name) or "", anchor, anchors, candidates[name]))
        ]
        for anchor in fitting[: _MOST_MATCHES * _NEAREST]
    ]
    return min(options, key=lambda matches: (-len(matches), sum(_apart(each, anchors) for each in matches)), default=[])


def _apart(match: Match, anchors: Anchors) -> float:
    """The next entry may be fewer lines away, but it is in another element or another column."""
    one, other, column = match.anchor.line, match.found[0].line, anchors.layout.column
    top = common_ancestor(one.block, other.block)
    return distance(match) + top.stop - top.first + 2 * abs(column(one) - column(other))


def distance(match: Match) -> float:
    return _distance(match.anchor, match.found[0].line)


def paths_of(
    match: Match, alike: Sequence[Anchor], anchors: Anchors, candidates: Candidates
) -> Iterator[tuple[Path, Candidate]]:
    """For each occurrence, the way of writing its path that leads most of the template to different lines."""
    layout, sample = anchors.layout, alike[:_MOST_MATCHES]
    for found in match.found:
        ways = paths_between(layout, match.anchor.line, found.line)
        best = max(ways, key=lambda way: len({follow(layout, anchor.line, way) for anchor in sample} - {None}))
        yield best._replace(part=_part_of(found, anchors, candidates), label=_label_of(found, anchors)), found


def _part_of(found: Candidate, anchors: Anchors, candidates: Candidates) -> str:
    """An element or a side of the anchor carries over better than a cut. An event's name may take more lines."""
    block = found.line.block
    lines = anchors.page.lines[block.first : min(block.stop, block.first + _MOST_JOINED + 1)]
    is_name = candidates.field is next(iter(anchors.kind.fields.values()))
    if is_name and anchors.kind.anchor == "date" and key("".join(line.text for line in lines)) == key(found.text):
        return BLOCK
    parts = [part for part, each in candidates.by_part(found.line).items() if each is found]
    part = min(parts, key=lambda part: ":" in part, default=found.part)
    return part or (WHOLE if _BRACKET.search(found.folded) else "")


def choose_paths(commonest_first: Sequence[Path], rule: str) -> list[Path]:
    """Apply `PATH_CHOICE`."""
    if rule == "shortest":
        return sorted(commonest_first, key=lambda path: path.length)[:1]
    return list(commonest_first if rule == "all" else commonest_first[:1])


def walk(path: Path, of: Iterable[Anchor], anchors: Anchors, candidates: Candidates) -> dict[Anchor, Candidate]:
    """The text at a path's end, for each anchor from which it leads to one that is no label."""
    lines = ((anchor, follow(anchors.layout, anchor.line, path)) for anchor in of)
    return {
        anchor: found
        for anchor, line in lines
        if line
        and not (line.index >= 0 and anchors.labels.is_label(line))
        and (found := _joined(line, path.part, anchors) or candidates.take(line, path.part))
    }


def checked(path: Path, walked: dict[Anchor, Candidate], anchors: Anchors, field: str) -> dict[Anchor, Candidate]:
    """A path must end under no new label. Where each entry has one, not at a neighbour's."""
    own, is_name = f"{anchors.kind.name}.{field}", field == next(iter(anchors.kind.fields))
    walked = {
        anchor: found
        for anchor, found in walked.items()
        if _label_of(found, anchors, own) in (own, path.label, "" if is_name else own)
    }
    nearest = {
        walked[anchor].line: anchor.line
        for anchor in sorted(walked, key=lambda anchor: -_distance(anchor, walked[anchor].line))
    }
    if 2 * len(nearest) <= len(walked) and anchors.kind.anchor != "address":  # a heading over several dates
        return walked
    return {anchor: found for anchor, found in walked.items() if nearest[found.line] is anchor.line}


def is_labelled(found: Candidate, anchors: Anchors, field: str) -> bool:
    """Whether it is on the first line of a value that has the field's own label."""
    value = anchors.labels.at(found.line, found.span.end - 1)
    return bool(value and f"{anchors.kind.name}.{field}" in value.fields and value.spans[0].line is found.line)


def _label_of(found: Candidate, anchors: Anchors, own: str = "") -> str:
    """`own` if it has that field's label. One on a line above may only end the entry before, and does not count."""
    value = anchors.labels.at(found.line, found.span.end - 1)
    if value and own in value.fields:
        return own
    return key(value.label.text) if value and (value.is_boxed or value.label.line is found.line) else ""


def has_value(anchor: Anchor, value: str) -> bool:
    if anchor.address and value:
        return value.endswith(anchor.address.address.keys.local)
    days = anchor.date.dates.listed if anchor.date and anchor.date.dates else ()
    return not anchor.date or not value or value in (anchor.value, *map(str, days))


def _occurrences(text: str, anchor: Anchor, anchors: Anchors, candidates: Candidates) -> list[Candidate]:
    """As a candidate, or run over several blocks, or failing that inside a line that says more."""
    at, layout = anchor.line.index, anchors.layout
    if not (wanted := name_key(text)):
        return []
    near = [*layout.lines[max(at - _NEAR, 0) : anchor.stop + _NEAR], *layout.headings_over(anchor.line)]
    lines = sorted(
        (line for line in {*near, *layout.subjects} if wanted[:2] in name_key(line.text)),
        key=lambda line: _distance(anchor, line),
    )
    letters = re.compile(" ?".join(map(re.escape, fold(tidy(text)).replace(" ", ""))), re.IGNORECASE)
    found: list[Candidate] = []
    inside: list[Candidate] = []
    for line in lines:
        joined = (_joined(line, part, anchors) for part in (VALUE, "+1", "+2"))
        found += [each for each in (*candidates.on(line), *joined) if each and name_key(each.text) == wanted][:1]
        if hit := letters.search(line.folded):
            inside.append(candidates.between(line.span(*hit.span())))
    if len(anchors.templates[anchor.template]) == 1:  # a page about one thing mentions it in many a longer text
        found = [each for each in found if not each.is_shortened] or found
    outside_menus = ([each for each in some if not _is_in_menu(each.line, anchor, anchors)] for some in (found, inside))
    return next(filter(None, (*outside_menus, found, inside)), [])[:_NEAREST]


def _is_in_menu(line: Line, anchor: Anchor, anchors: Anchors) -> bool:
    """A menu names every sibling, so a path into it would give them all this page's value."""
    alike = anchors.layout.by_slot.get(anchors.layout.slot(line), ())
    return len(alike) >= 2 * len(anchors.templates[anchor.template]) and is_control(line)


def _joined(line: Line, part: str, anchors: Anchors) -> Candidate | None:
    """A line with the next few, for a part such as `+1`, or with the rest of its block or labelled value."""
    if part == VALUE:
        value = anchors.labels.at(line)
        is_first = value and value.spans[0].line is line and len(value.spans) > 1
        return Candidate(value.spans[0], part, value.text, fold(value.text)) if value and is_first else None
    stop = line.block.stop if part == BLOCK else line.index + 1 + int(part[1:] if _JOINED.fullmatch(part) else 0)
    if line.index < 0 or not 1 < stop - line.index <= _MOST_JOINED:
        return None
    lines = anchors.page.lines[line.index : stop]
    text, folded = " ".join(each.text for each in lines), " ".join(each.folded for each in lines)
    return None if anchors.count(line.index + 1, stop) else Candidate(line.span(), part, text, folded)


def _distance(anchor: Anchor, line: Line) -> float:
    """In lines. Of two as near, the one above is the likelier."""
    return abs(line.index - anchor.line.index + 0.25) if line.index >= 0 else 10 * _NEAR


def _is_same_area(place: KnownPlace, address: Address) -> bool:
    """Either may have left its prefecture or its municipality out."""
    stated = ((place.region, address.region), (place.municipality, address.municipality))
    return all(one == other or not (one and other) for one, other in stated)
