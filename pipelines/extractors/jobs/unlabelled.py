"""Requirements and workplaces that have no label of their own."""

from __future__ import annotations

from itertools import dropwhile, takewhile
from typing import TYPE_CHECKING

from pipelines.extractors.jobs.tags import MAX_TAG_LINE, is_place, unadorned
from pipelines.page.labelled.looks import is_control, look
from pipelines.text import key

if TYPE_CHECKING:
    import re
    from collections.abc import Iterator

    from pipelines.extractors.jobs.postings import Posting
    from pipelines.extractors.jobs.sheet import Sheet
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Line, Span

_REACH = 4  # lines beyond a block's own values
_MAX_CARD_LINES = 12


def requirements(sheet: Sheet, posting: Posting) -> list[Span]:
    """Rows such as 学歴 and 年齢; in a posting with few labels, the lines that say who may apply."""
    if rows := [span for row in _rows(sheet, posting, sheet.words.patterns.background) for span in row.spans]:
        return rows
    title = posting.title
    if not title or title.line.index < 0 or any(value.is_boxed for value in posting.own.values):
        return []

    def is_demand(line: Line) -> bool:
        is_free = not (line.index in sheet.levels or line.index in sheet.pay_lines or sheet.value_at(line))
        is_plain = is_free and len(line.text) <= MAX_TAG_LINE and not (is_control(line) or sheet.is_label(line))
        return is_plain and bool(sheet.words.patterns.demand.search(line.folded))

    start = title.line.index + 1
    card = sheet.lines[start : min(posting.stop, start + _MAX_CARD_LINES)]
    return [unadorned(line.span()) for line in takewhile(is_demand, dropwhile(lambda line: not is_demand(line), card))]


def workplace(sheet: Sheet, posting: Posting) -> list[Span]:
    """A row such as 場所 or 配属先, if it names a place and not a department."""
    for row in _rows(sheet, posting, sheet.words.patterns.whereabouts):
        if is_place(sheet, row.spans[0]) or sheet.words.patterns.premises.search(row.spans[0].folded):
            return row.spans
    return []


def _rows(sheet: Sheet, posting: Posting, label: re.Pattern[str]) -> Iterator[Labelled]:
    """The values of no job field that stand among a posting's own, in the same style, under such a label."""
    blocks = [posting.own] if posting.own.is_entry else posting.blocks
    styles = {(value.form, look(value.label.line)) for block in blocks for value in block.values}
    for row in sheet.labels.between(blocks[0].first - _REACH, blocks[-1].stop + _REACH):
        if label.match(key(row.label.text)) and (row.form, look(row.label.line)) in styles and _is_in(posting, row):
            yield row


def _is_in(posting: Posting, row: Labelled) -> bool:
    if posting.own.is_entry:  # its cells have one parent, if it is a row
        is_row = row.form == "column"
        return is_row and row.spans[0].line.block.parent is posting.own.anchor.line.block.parent
    return posting.start <= row.first < posting.stop and not (row.parent and row.parent.is_boxed)
