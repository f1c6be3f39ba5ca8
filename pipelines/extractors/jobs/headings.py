"""Anchors with no values: occupations that a page names only in a heading."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from pipelines.extractors.jobs.blocks import Block
from pipelines.extractors.jobs.sheet import MAX_HEADING, Sheet
from pipelines.page.labelled.looks import look

if TYPE_CHECKING:
    from pipelines.page.lines import Line, Span

_MAX_LIST, _MAX_BLURB = 60, 6  # lines of a list of occupations, and of one of them


def main_heading(sheet: Sheet) -> list[Block]:
    """A page with neither labels nor a line of pay may still be one posting in prose."""
    if not sheet.is_recruiting:
        return []
    lines = (line for line in sheet.lines if sheet.may_name_page(line) and sheet.words.is_occupation(line.folded))
    line = min(lines, key=lambda line: sheet.levels.get(line.index, 9), default=None)
    return [Block(line.span(), heading=line.span())] if line else []


def occupation_headings(sheet: Sheet) -> list[Block]:
    """The largest set of headings that name occupations and look alike, if there are several."""
    peers = defaultdict(list)
    for index in sheet.levels:
        line = sheet.lines[index]
        if len(line.text) <= MAX_HEADING and sheet.words.is_occupation(line.folded) and not sheet.is_label(line):
            peers[look(line)].append(Block(line.span(), heading=line.span()))
    largest = max(peers.values(), key=len, default=[])
    return largest if len(largest) > 1 else []


def listed_above(sheet: Sheet, block: Block, title: Line) -> list[Block]:
    """The occupations that are named above a block in the style of its title, if there are several."""
    names: list[Span] = []
    for line in reversed(sheet.lines[max(block.first - _MAX_LIST, 0) : block.first]):
        if names and (names[-1].line.index - line.index > _MAX_BLURB or sheet.is_label(line)):
            break
        if look(line) != look(title):
            continue
        name = line.span(0, line.runs[0].end)
        if sheet.words.is_occupation(name.folded) and not sheet.words.is_only_staff(name.folded):
            names.append(name)
        elif names:
            break
    return [Block(name, heading=name) for name in reversed(names)] if len(names) > 1 else []
