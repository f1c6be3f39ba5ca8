"""A date may head several events, as in a calendar's cell. The titles after the first look as it does."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pipelines.page.lines import common_ancestor
from pipelines.reading.anchors import Anchors
from pipelines.reading.candidates import Candidates
from pipelines.reading.entries import Entry
from pipelines.reading.looks import looks_of

_MOST = 8  # more are the sessions of a timetable
_LIKELY, _UNLIKELY = 0.9, 0.45  # of the first one's confidence, by whether a title reads as an event's


def further_entries(entries: Sequence[Entry], anchors: Anchors, names: Candidates) -> Iterator[Entry]:
    layout, lines = anchors.layout, anchors.page.lines
    named = {entry.name.line for entry in entries if entry.name}
    for entry in entries:
        anchor, name = entry.anchor, entry.name
        if not (anchor.date and name and name.line.index >= anchor.stop):
            continue
        look, (previous, following) = looks_of(anchors.page).of(name.line), anchors.neighbours(anchor)
        is_title = look["is_heading"] or look["is_link"] or look["has_naming_class"] or bool(anchor.row)
        if not (is_title and (neighbour := following or previous)):
            continue
        # The day ends with the next date, or with the element that holds the list.
        stop = following.line.index if following else common_ancestor(anchor.line.block, neighbour.line.block).stop
        alike = layout.by_slot[layout.slot(name.line)]
        later = [lines[index] for index in alike[bisect_right(alike, name.line.index) : bisect_right(alike, stop - 1)]]
        for line in later if len(later) < _MOST and not anchors.count(name.line.index + 1, stop) else ():
            if line not in named and (found := names.take(line, name.part)) and found.text != name.text:
                own = replace(anchor, span=line.span(0, 0), stop=line.index + 1, label=None, row=None)
                share = _LIKELY if anchor.row or names.reads_as_one(found.folded) else _UNLIKELY
                yield Entry(own, entry.confidence * share, entry.method, {names.field.name: found})
