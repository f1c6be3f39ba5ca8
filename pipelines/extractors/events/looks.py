"""Features that a name or a venue has from its markup, or from the same spot in other entries."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import islice
from statistics import fmean
from typing import TYPE_CHECKING

from pipelines.extractors.events.sheet import flagged
from pipelines.text import key

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.lines import Line, Node, Span
    from pipelines.paths.candidates import Candidate, Features, Surroundings
    from pipelines.paths.path import Path

_LEVELS = 4
_MAX_RUNS = 12
_AREA_LIKENESS = 0.4
_MASTHEAD_LEVELS = 7
_MASTHEAD_LINES = 6
_PIN = re.compile(r"map|marker|location|place|\bpin\b")
_LARGE_FONT = re.compile(r"[4-7]|\+[1-4]")
_LARGE_STYLE = re.compile(
    r"font-weight: ?(?:bold|[6-9]00)|font-size: ?(?:(?:x+-)?large|1[2-9]\d%|1\.[2-9]|[23]\d(?:px|pt)|1[4-9]pt)"
)


def look_of(sheet: Sheet, near: Surroundings, span: Span) -> Features:
    line = span.line
    if line.index < 0:
        return {}
    parts = [line.span(run.start, run.end) for run in line.runs[:_MAX_RUNS] if span.start <= run.start < span.end]
    return flagged(
        large=any(_is_large(node) for node in islice(span.node.lineage(), _LEVELS) if node.stop - node.first <= 2),
        with_badge=len(parts) > 1 and any(_is_badge(sheet, near, part) for part in parts),
    )


def has_pin(line: Line) -> bool:
    """Whether the icon of a map pin stands before it."""
    icon = next(iter(line.block.element), None)
    is_icon = icon is not None and not icon.text and not len(icon) and line.block.stop - line.block.first == 1
    return line.text.startswith("📍") or bool(is_icon and icon is not None and _PIN.search(icon.get("class", "")))


def site_names(sheet: Sheet) -> set[str]:
    """The keys of the masthead and of the title's last piece. One with a number in it is an event's own site."""
    pieces = sheet.title_pieces[1:]
    tops = (line.span() for line in sheet.lines[:_MASTHEAD_LINES])
    mastheads = [span for span in tops if any(map(_is_header, islice(span.node.lineage(), _MASTHEAD_LEVELS)))]
    return {key(span.text) for span in (*pieces[-1:], *mastheads) if not any(map(str.isdecimal, span.text))}


def count_from_anchor(sheet: Sheet, lists: list[list[Candidate]]) -> None:
    """In a flat list, the first entry's title is no heading over the others: only its place from a date counts."""
    slots: dict[object, set[Line]] = defaultdict(set)
    outside = [
        each for found in lists for each in found if each.span.line.index >= 0 and "in_entry" not in each.features
    ]
    for candidate in outside:
        slots[sheet.layout.slot(candidate.span.line)].add(candidate.span.line)
    for candidate in outside:
        if len(slots[sheet.layout.slot(candidate.span.line)]) >= len(lists) > 1:
            candidate.routes = candidate.routes[-1:]


def without_neighbours(lists: list[list[Candidate]], votes: dict[Path, float]) -> list[list[Candidate]]:
    """Drop the lines that the list's best path gives to other dates, so that no name shifts onto its neighbour."""
    best = max(votes, key=votes.__getitem__, default=None)
    own = [{each.span.line for each in found if each.routes[0] == best} for found in lists]
    taken = set().union(*own)
    return [
        [each for each in found if each.span.line in lines or each.span.line not in taken] if lines else found
        for found, lines in zip(lists, own, strict=True)
    ]


def share_looks(lists: list[list[Candidate]]) -> None:
    """A text is likelier a place where the same spot of the other entries reads as one."""
    spots: dict[object, list[Candidate]] = defaultdict(list)
    for candidates in lists:
        for candidate in candidates:
            spots[candidate.routes[-1], candidate.part].append(candidate)
    for peers in spots.values():
        if len({peer.span for peer in peers}) > 1 and (share := fmean(map(_place_likeness, peers))):
            for peer in peers:
                peer.features["likes_are_places"] = share


def _place_likeness(candidate: Candidate) -> float:
    return 1.0 if "venue_word" in candidate.features else _AREA_LIKENESS * ("area" in candidate.features)


def _is_large(node: Node) -> bool:
    if node.tag == "font" and _LARGE_FONT.fullmatch(node.get("size")):
        return True
    return node.tag == "center" or bool(_LARGE_STYLE.search(node.get("style")))


def _is_header(node: Node) -> bool:
    is_page_header = node.tag == "header" and not any(outer.tag in ("main", "article") for outer in node.lineage())
    return is_page_header or node.get("id").lower() in ("header", "head", "logo") or node.get("href") == "/"


def _is_badge(sheet: Sheet, near: Surroundings, part: Span) -> bool:
    is_own_element = part.node is not part.line.block and not part.folded.isdecimal()
    return is_own_element and ("hint_other" in near.look(part) or bool(sheet.words.generic.fullmatch(part.folded)))
