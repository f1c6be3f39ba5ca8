"""The addresses on a page: joined where they run over several lines, and completed from what is around them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from pipelines.locales import Locale
from pipelines.locales.address import Address, Area
from pipelines.locales.regions import find_region
from pipelines.page.grids import grids_of
from pipelines.page.labelled import Labelled, labels_of
from pipelines.page.layout import Slot, heading_of, layout_of
from pipelines.page.lines import Line, Span, common_ancestor
from pipelines.page.page import Page, view
from pipelines.text import fold

_MOST_LINES = 5
_MOST_AREAS = 3
_SHORTEST = 4
_DIGIT = re.compile(r"\d")
_LONG_NUMBER = re.compile(r"\d[\d()-]{7}")
_STANDS_OUT = ("a", "b", "strong", "dt", "th", "img")


@dataclass(frozen=True, slots=True, eq=False)
class PageAddress:
    """An address where a page states it. `pieces` has a span for each of its lines."""

    pieces: tuple[Span, ...]
    text: str
    address: Address

    @property
    def span(self) -> Span:
        return self.pieces[0]


@view
def addresses_of(page: Page) -> list[PageAddress]:
    """In page order."""
    return _Finder(page, page.locale).find() if page.locale else []


@view
def stated_areas(page: Page) -> list[Area]:
    """The areas that hold for a whole page: those in its title, and its seed's region."""
    hint = find_region(page.region_hint or "")
    titled = page.locale.addresses.find_areas(fold(page.title)) if page.locale else []
    return [*titled[:_MOST_AREAS], *([Area(hint.code)] if hint else [])]


class _Finder:
    def __init__(self, page: Page, locale: Locale) -> None:
        self._page = page
        self._reader = locale.addresses
        self._lines = page.lines
        self._layout = layout_of(page)
        self._labels = labels_of(page)
        self._grids = grids_of(page)
        self._dittos = frozenset(locale.words("labels")["dittos"])
        self._joint = locale.words("labels")["line_joint"]
        self._areas_in = cache(locale.addresses.find_areas)

    def find(self) -> list[PageAddress]:
        """First the addresses that stand by themselves, since they are the context of the rest."""
        # A file's source has gathered each address into one cell of a labelled column, so no other need be searched.
        column = [(line,) for line in self._lines if self._page.is_file and self._is_in_address_column(line)]
        found = {passage: self._read(passage) for passage in column or self._passages()}
        addresses = [each for read in found.values() for each in read]
        common = self._common_areas(addresses)
        slots = self._address_slots(addresses)
        if not column:
            taken = {line.index for passage in found for line in passage}
            found |= {(self._lines[index],): [] for index in self._placed_as_addresses(slots) - taken}
        for passage, read in found.items():
            if not (read and all(each.address.municipality for each in read)):
                found[passage] = self._read_again(passage, common, slots) or read
            elif len(read) == 1:
                found[passage] = [self._to_the_values_end(read[0])]
        return list(self._with_dittos(found))

    def _labelled(self, line: Line, offset: int | None = None) -> Labelled | None:
        value = self._labels.at(line, offset)
        return value if value and "places.address" in value.fields else None

    def _is_in_address_column(self, line: Line) -> bool:
        return line.block.tag == "td" and bool(self._labelled(line))

    def _passages(self) -> Iterator[tuple[Line, ...]]:
        """Each line that may start an address, with those that carry it on."""
        stop = 0
        for first in self._lines:
            if first.index >= stop and self._reader.may_start_address(text := first.folded):
                stop, limit = first.index + 1, min(first.index + _MOST_LINES, len(self._lines))
                while stop < limit and self._runs_on(self._lines[stop - 1], text, self._lines[stop]):
                    text, stop = f"{text} {self._lines[stop].folded}", stop + 1
                yield tuple(self._lines[first.index : stop])

    def _placed_as_addresses(self, slots: dict[Slot, float]) -> set[int]:
        """The lines that a label, a slot or a ditto mark may make an address, however they are worded."""
        return {
            *(value.spans[0].line.index for value in self._labels.of("places.address")),
            *(index for slot in slots for index in self._layout.by_slot[slot]),
            *(line.index for line in self._lines if line.folded.lower() in self._dittos),
        }

    def _runs_on(self, last: Line, text: str, line: Line) -> bool:
        if line.block is not last.block:
            depth = common_ancestor(last.block, line.block).depth
            if max(last.block.depth, line.block.depth) - depth > 2 or heading_of(last) or heading_of(line):
                return False
        stands_out = line.runs[0].node.tag in _STANDS_OUT and line.runs[0].node is not last.runs[-1].node
        if stands_out or not self._reader.continues(text, line.folded):
            return False
        is_whole = any(address.has_number and address.region for address in self._reader.find_addresses(text))
        if last.block.cell is line.block.cell:
            return not (is_whole and self._names_the_next(line))
        # Cells may hold an address's parts, but what follows a whole one is another field.
        value = self._labels.at(line)
        return not is_whole and not (value and value.fields)

    def _names_the_next(self, line: Line) -> bool:
        """Alone between two addresses, a line that reads as the first one's building is the second one's name."""
        following = [each.folded for each in self._lines[line.index + 1 : line.index + 3] if each.block is line.block]
        found = self._reader.find_addresses(text := " ".join(following))
        return bool(found) and not any(map(str.isalpha, text[: found[0].start]))

    def _read(self, passage: Sequence[Line], near: Sequence[Area] = ()) -> list[PageAddress]:
        text = " ".join([line.folded for line in passage])
        if len(text) < _SHORTEST or not self._reader.may_start_address(text):
            return []
        return [
            _placed(passage, start, address, self._joint)
            for start, end in pairwise((0, *_number_joints(passage), len(text)))
            for address in self._reader.find_addresses(text[start:end], near)
        ]

    def _read_again(self, passage: Sequence[Line], common: list[Area], slots: dict[Slot, float]) -> list[PageAddress]:
        line = passage[0]
        text = " ".join([each.folded for each in passage])
        value = self._labelled(line)
        start = value.spans[0].start if value and value.spans[0].line is line else None
        is_labelled = start is not None
        share = slots.get(self._layout.slot(line), 0)
        if not (is_labelled or share or (_DIGIT.search(text) and self._reader.may_start_address(text))):
            return []
        near = list(dict.fromkeys([*self._areas_over(line), *common]))
        found = self._read(passage, near) if near else []
        is_partial = len(found) == 1 and not found[0].address.region
        if (is_partial or not found) and (is_labelled or share):
            text = text[start or 0 :]
            address = self._reader.read_address(text, near)
            # Among other texts, one with no number counts only if it is all of its line.
            is_all = address and not address.has_number and address.start <= 2 and address.end == len(text)
            if address and (is_labelled or share > 1 / 2 or is_all):
                return [_placed(passage, start or 0, address, self._joint)]
        return found

    def _to_the_values_end(self, placed: PageAddress) -> PageAddress:
        """What follows an address in a value labelled as one is its building, even with no word such as ビル."""
        span, value = placed.span, self._labelled(placed.span.line, placed.span.start)
        if not value or len(placed.pieces) > 1:
            return placed
        end = next(run.end for run in span.line.runs if run.end >= span.end)
        address = self._reader.read_address(span.line.folded[span.start : end]) if end > span.end else None
        if not address or address.keys.street != placed.address.keys.street:
            return placed
        return _placed((span.line,), span.start, replace(address, postal_code=placed.address.postal_code), "")

    def _common_areas(self, addresses: list[PageAddress]) -> list[Area]:
        counts = Counter(Area(a.region, a.municipality) for each in addresses if (a := each.address).region)
        return [*stated_areas(self._page), *(area for area, _ in counts.most_common(_MOST_AREAS))]

    def _areas_over(self, line: Line) -> list[Area]:
        """Those named by the first cell of its row and by its headings."""
        over = self._layout.headings_over(line)
        if (place := self._grids.get(line.block.cell)) and (first := place[0].at(place[1].row, 0)) and first.node:
            over = [self._lines[first.first], *over]
        return [area for heading in over for area in self._areas_in(heading.folded)[:_MOST_AREAS]]

    def _address_slots(self, addresses: list[PageAddress]) -> dict[Slot, float]:
        """The share of addresses among the lines of each slot that has one. A single address is no majority."""
        filled = Counter(self._layout.slot(each.span.line) for each in addresses if each.span.start <= 2)
        return {slot: count / (len(self._layout.by_slot[slot]) + (count == 1)) for slot, count in filled.items()}

    def _with_dittos(self, found: dict[tuple[Line, ...], list[PageAddress]]) -> Iterator[PageAddress]:
        previous = None
        for (line, *_), read in sorted(found.items(), key=lambda each: each[0][0].index):
            if read:
                yield from read
                previous = read[-1]
            elif previous and line.folded.lower() in self._dittos and self._is_under(line, previous.span.line):
                yield replace(previous, pieces=(line.span(),))

    def _is_under(self, line: Line, other: Line) -> bool:
        return line.block.tag == other.block.tag and self._layout.column(line) == self._layout.column(other)


def _number_joints(passage: Sequence[Line]) -> Iterator[int]:
    """Where two elements' numbers touch, as an address's and a phone's do when only style keeps them apart."""
    offset = 0
    for line in passage:
        for run in line.runs[1:]:
            if line.folded[run.start - 1].isdecimal() and _LONG_NUMBER.match(line.folded, run.start):
                yield offset + run.start
        offset += len(line.text) + 1


def _placed(passage: Sequence[Line], offset: int, address: Address, joint: str) -> PageAddress:
    """`address` has the offsets of the passage's lines, joined by spaces, from `offset` on."""
    pieces = []
    start, end = offset + address.start, offset + address.end
    for line in passage:
        if start < len(line.text) and end > 0:
            pieces.append(line.span(max(start, 0), min(end, len(line.text))))
        start, end = start - len(line.text) - 1, end - len(line.text) - 1
    return PageAddress(tuple(pieces), joint.join([piece.text.rstrip(joint) for piece in pieces]), address)
