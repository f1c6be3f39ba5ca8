"""Dates that a layout spreads over several spans, lines or cells: 7 | 14 | 2026 Tue."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from pipelines.extractors.events.sheet import href_of
from pipelines.page.grids import grids_of
from pipelines.page.lines import common_ancestor
from pipelines.paths.layout import heading_of

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.lines import Line

_MAX_LINES = 9
_MAX_LEVELS = 3
_DAYS_IN_WEEK = 7
_YEAR = re.compile(r"(?:19|20)\d\d\D?")
_NUMBER = re.compile(r"\d\d?[./]?")
DOTTED = re.compile(r"\d\d?\.\d\d")  # a date only where it has a line to itself
_FIGURE = re.compile(r"\d{1,3}|\W")
_DIGITS = re.compile(r"\d+")
_DASHES = ("~", "-", "to")


def is_only_a_figure(sheet: Sheet, line: Line) -> bool:
    """Whether a line is a short number with nothing near it that could make it a day, as in a table of scores."""
    if not _FIGURE.fullmatch(line.folded):
        return False
    cell = line.block if line.block.tag == "td" else grids_of(sheet.scene.page).cell_node(line.block)
    if cell and cell.first == line.index and cell.stop > line.index + 1:
        return False
    below = sheet.lines[line.index + 1 : line.index + 3]
    return not any(other in sheet.date_pieces and not _FIGURE.fullmatch(other.folded) for other in below)


def is_in_list_of_years(sheet: Sheet, line: Line) -> bool:
    """Whether a line is a link to a year, above another year, as in a menu of archives."""
    pair = sheet.lines[line.index : line.index + 2]
    return all(_YEAR.fullmatch(each.folded) for each in pair) and not heading_of(line) and bool(href_of(line))


def pieces_from(sheet: Sheet, first: Line) -> list[list[str]]:
    """The text nodes of each line, from this one on, that can be parts of one date or range."""
    found: list[list[str]] = []
    words, numbers, weekdays = sheet.words, 0, 0
    for line in sheet.lines[first.index : first.index + _MAX_LINES]:
        if line not in sheet.date_pieces or not _are_close(first, line):
            break
        pieces = [piece for run in line.runs for piece in line.folded[run.start : run.end].split()]
        if line.folded.startswith(_DASHES) or (found and found[-1][-1].endswith(_DASHES)):
            numbers = weekdays = 0
        numbers += sum(len(digits) <= 2 for piece in pieces for digits in _DIGITS.findall(piece))
        numbers += sum(bool(words.month_name.search(piece)) for piece in pieces)
        weekdays += sum(bool(words.weekday.fullmatch(piece) and not words.unit.fullmatch(piece)) for piece in pieces)
        if found and (numbers > 2 or weekdays > 1):
            break
        found.append(pieces)
    return found


def as_one_text(sheet: Sheet, pieces: list[str]) -> tuple[str, int | None]:
    """The pieces in an order that a date reader knows, and the year if it stood apart."""
    if any(piece.startswith(_DASHES) or piece.endswith(_DASHES) for piece in pieces):
        return " ".join(pieces), None
    year = weekday = None
    rest: list[str] = []
    for piece in pieces:
        is_unit = sheet.words.unit.fullmatch(piece) and rest and rest[-1].isdecimal() and len(pieces) > 3
        if _YEAR.fullmatch(piece):
            year = int(piece[:4])
        elif not is_unit and (named := sheet.words.weekday.fullmatch(piece)):
            weekday = named["name"]
        elif rest or any(map(str.isdecimal, piece)) or sheet.words.month_name.match(piece):
            rest.append(piece.replace(".", "/") if DOTTED.fullmatch(piece) else piece)
    if len(rest) == 2 and all(map(_NUMBER.fullmatch, rest)) and (year or weekday):
        rest = ["/".join(piece.rstrip("./") for piece in rest)]
    return " ".join(rest) + (f" ({weekday})" if weekday else ""), year


def calendar_day(sheet: Sheet, line: Line) -> int | None:
    """The number that opens a cell of a month's grid, if the cell has more in it and is of that month."""
    if not (line.folded.isdecimal() and len(line.text) <= 2):
        return None
    place = grids_of(sheet.scene.page).locate(line.block)
    if not place:
        return None
    (grid, cell), day = place, int(line.folded)
    if len(grid.rows[cell.row]) != _DAYS_IN_WEEK or cell.first != line.index or cell.stop == line.index + 1:
        return None
    week = (day - 1) // _DAYS_IN_WEEK
    return day if -1 < cell.row - week < 4 else None


def _are_close(first: Line, line: Line) -> bool:
    top = common_ancestor(first.block, line.block)
    if heading_of(first) and not heading_of(line) and not _NUMBER.fullmatch(first.folded):
        return False  # a month's heading over its first entry
    return top.tag not in ("tbody", "table") and max(first.block.depth, line.block.depth) - top.depth <= _MAX_LEVELS
