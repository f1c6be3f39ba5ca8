"""Dates that a layout spreads over several spans, lines or cells: 7 | 14 | 2026 Tue."""

import re
from dataclasses import replace

from pipelines.locales.date import DateContext, Dates, Period, infer_year
from pipelines.page.dates.calendar import Calendar, PageDate, is_link
from pipelines.page.grids import grids_of
from pipelines.page.layout import heading_level
from pipelines.page.lines import Line, common_ancestor
from pipelines.page.page import Page

_MAX_PIECE = 32
_MAX_LINES = 9
_MAX_LEVELS = 3
_DAYS_IN_WEEK = 7
_YEAR = re.compile(r"(?:19|20)\d\d\D?")
_NUMBER = re.compile(r"\d\d?[./]?")
_DOTTED = re.compile(r"\d\d?\.\d\d")  # a date only where it has a line to itself
_FIGURE = re.compile(r"\d{1,3}|\W")
_DIGITS = re.compile(r"\d+")
_OPENING_WEEKDAY = re.compile(r"(?:MON|TUE|WED|THU|FRI|SAT|SUN)(?![A-Za-z])|\([月火水木金土日]\)")
_DASHES = ("~", "-", "to")


class SplitDates:
    """`pieces` are the lines that hold nothing but a date or a part of one."""

    def __init__(self, page: Page, calendar: Calendar) -> None:
        self._lines, self._grids, self._calendar, self._words = page.lines, grids_of(page), calendar, calendar.words
        is_piece = self._words.piece.fullmatch
        self.pieces = frozenset(line for line in page.lines if len(line.text) <= _MAX_PIECE and is_piece(line.folded))

    def is_no_date(self, line: Line) -> bool:
        """A year in a menu of archives, or a short number with nothing near it that could make it a day."""
        below = self._lines[line.index + 1 : line.index + 3]
        if not _FIGURE.fullmatch(line.folded):
            are_years = all(_YEAR.fullmatch(each.folded) for each in (line, *below[:1]))
            return are_years and not heading_level(line) and is_link(line)
        cell = line.block.cell
        if cell and cell.first == line.index and cell.stop > line.index + 1:
            return False
        has_rest = any(other in self.pieces and not _FIGURE.fullmatch(other.folded) for other in below)
        return not (has_rest or self._weekday_below(line))

    def read(self, line: Line, context: DateContext) -> list[PageDate]:
        calendar, month = self._calendar, context.period.month
        if month and (day := self._day_in_grid(line)) and (first := infer_year(month, day, None, context)):
            return [PageDate(line.span(), Dates(0, len(line.text), first, has_weekday=True), line.index + 1)]
        rows = self._rows_from(line)
        pieces = [piece for row in rows for piece in row]
        pieces += self._weekday_below(line) if len(pieces) == 1 and _NUMBER.fullmatch(line.folded) else []
        if len(pieces) < 2 and not _DOTTED.fullmatch(line.folded):
            return []
        has_weekday = any(self._words.weekday.fullmatch(piece) for row in rows[1:] for piece in row)
        names_month = has_weekday and not is_link(line) and calendar.reader.find_period(line.folded)
        if names_month and not calendar.read(line.folded, context):
            return []  # it may head a whole list, and the weekday will say if it is this entry's month
        below = self._lines[line.index + len(rows) : line.index + len(rows) + 1]
        named = calendar.reader.find_period("".join(pieces)) if len(pieces) == 2 and line.folded.isdecimal() else None
        if named and any(
            each in self.pieces and calendar.read(each.folded, context._replace(period=named)) for each in below
        ):
            return []  # 4 | 月 before a day is April, not Monday the 4th
        text, year = self._as_one_text(pieces)
        found = calendar.read(text, context._replace(period=Period(year, month)) if year else context)
        if len(found) != 1:
            return []
        return [PageDate(line.span(), replace(found[0], has_year=True) if year else found[0], line.index + len(rows))]

    def extend(self, head: PageDate, tail: PageDate) -> bool:
        """Two split dates side by side are a range whose dash is drawn by style. Says whether they were joined."""
        first, last, one, other = head.dates, tail.dates, head.span.line, tail.span.line
        are_split = head.stop == other.index and min(head.stop - one.index, tail.stop - other.index) > 1
        if not (are_split and first and last and not first.last and first.first < last.first):
            return False
        if common_ancestor(one.block, other.block).stop != tail.stop:
            return False
        head.dates, head.stop = replace(first, last=last.first), tail.stop
        return True

    def _weekday_below(self, line: Line) -> list[str]:
        """One that opens the next line, though other words follow it."""
        below = self._lines[line.index + 1 : line.index + 2]
        return [found[0] for other in below if (found := _OPENING_WEEKDAY.match(other.folded))]

    def _rows_from(self, first: Line) -> list[list[str]]:
        """The text nodes of each line, from this one on, that can be parts of one date or range."""
        found: list[list[str]] = []
        words, numbers, weekdays = self._words, 0, 0
        for line in self._lines[first.index : first.index + _MAX_LINES]:
            if line not in self.pieces or not _are_close(first, line):
                break
            pieces = [piece for run in line.runs for piece in line.folded[run.start : run.end].split()]
            if line.folded.startswith(_DASHES) or (found and found[-1][-1].endswith(_DASHES)):
                numbers = weekdays = 0
            numbers += sum(len(digits) <= 2 for piece in pieces for digits in _DIGITS.findall(piece))
            numbers += sum(bool(words.month_name.search(piece)) for piece in pieces)
            weekdays += sum(
                bool(words.weekday.fullmatch(piece) and not words.unit.fullmatch(piece)) for piece in pieces
            )
            if found and (numbers > 2 or weekdays > 1):
                break
            found.append(pieces)
        return found

    def _as_one_text(self, pieces: list[str]) -> tuple[str, int | None]:
        """The pieces in an order that a date reader knows, and the year if it stood apart."""
        if any(piece.startswith(_DASHES) or piece.endswith(_DASHES) for piece in pieces):
            return " ".join(pieces), None
        year = weekday = None
        rest: list[str] = []
        for piece in pieces:
            is_unit = self._words.unit.fullmatch(piece) and rest and rest[-1].isdecimal() and len(pieces) > 3
            if _YEAR.fullmatch(piece):
                year = int(piece[:4])
            elif not is_unit and (named := self._words.weekday.fullmatch(piece)):
                weekday = named["name"]
            elif rest or any(map(str.isdecimal, piece)) or self._words.month_name.match(piece):
                rest.append(piece.replace(".", "/") if _DOTTED.fullmatch(piece) else piece)
        if len(rest) == 2 and all(map(_NUMBER.fullmatch, rest)) and (year or weekday):
            rest = ["/".join(piece.rstrip("./") for piece in rest)]
        return " ".join(rest) + (f" ({weekday})" if weekday else ""), year

    def _day_in_grid(self, line: Line) -> int | None:
        """The number that opens a cell of a month's grid, if the cell has more in it and is of that month."""
        if not (line.folded.isdecimal() and len(line.text) <= 2 and (place := self._grids.get(line.block.cell))):
            return None
        (grid, cell), day = place, int(line.folded)
        if len(grid.rows[cell.row]) != _DAYS_IN_WEEK or cell.first != line.index or cell.stop == line.index + 1:
            return None
        return day if -1 < cell.row - (day - 1) // _DAYS_IN_WEEK < 4 else None


def _are_close(first: Line, line: Line) -> bool:
    top = common_ancestor(first.block, line.block)
    if heading_level(first) and not heading_level(line) and not _NUMBER.fullmatch(first.folded):
        return False  # a month's heading over its first entry
    cell = first.block
    if cell.tag == "th" and (cell.get("rowspan") or cell.stop - cell.first > 1) and line.block is not cell:
        return False  # or beside its first row
    return top.tag not in ("tbody", "table") and max(first.block.depth, line.block.depth) - top.depth <= _MAX_LEVELS
