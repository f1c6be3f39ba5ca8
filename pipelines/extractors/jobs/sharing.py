"""Terms that a page states once for several postings."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from pipelines.extractors.jobs.blocks import Block, fields_of
from pipelines.page.lines import common_ancestor

if TYPE_CHECKING:
    from collections.abc import Mapping

    from pipelines.extractors.jobs.postings import Posting
    from pipelines.extractors.jobs.sheet import Sheet
    from pipelines.page.labelled import Labelled

_SHARED = frozenset({"location", "salary", "requirements", "employment_type", "deadline", "terms"})


def share_terms(sheet: Sheet, postings: list[Posting]) -> None:
    """Fill the fields that each of several postings lacks."""
    _share(sheet, postings[::-1], after=True)
    _share(sheet, postings, after=False)
    for posting, following in pairwise(postings):
        if posting.title and following.title and posting.title.line is following.title.line:
            above = {
                name: values for name, values in posting.values.items() if values[0].first < posting.blocks[-1].first
            }
            _fill(following, above)  # 正社員 and パート under one occupation
    closing = _closing_terms(postings)
    for posting in postings:
        _fill(posting, closing)


def _fill(posting: Posting, common: Mapping[str, list[Labelled]]) -> None:
    for name in common.keys() - posting.values.keys():
        posting.values[name] = common[name]
        posting.shared.add(name)


def _closing_terms(postings: list[Posting]) -> dict[str, list[Labelled]]:
    """What only the last posting states, below all that the others do, is said of them all.

    Its requirements and the rows of its own table are not.
    """
    *others, last = postings
    usual = {name for posting in others for name in posting.values} - {"terms"}
    if not usual:
        return {name: last.values[name] for name in last.values.keys() & _SHARED}
    end = max((last.values[name][0].first for name in usual & last.values.keys()), default=last.stop)
    names = (last.values.keys() & _SHARED) - usual - {"requirements"}
    names -= {name for value in last.own.values if value.is_boxed for name in fields_of(value)}
    return {name: last.values[name] for name in names if last.values[name][0].first > end}


def _share(sheet: Sheet, postings: list[Posting], after: bool) -> None:
    """Pass terms that stand apart from a posting on to the next postings that lack them."""
    common: dict[str, list[Labelled]] = {}
    for posting in postings:
        for block in posting.blocks:
            if (
                block is not posting.own
                and (block.first > posting.own.first) == after
                and _is_apart(sheet, posting, block)
            ):
                for name in block.fields.intersection(_SHARED):
                    common[name] = [value for value in block.values if name in fields_of(value)]
        _fill(posting, common)


def _is_apart(sheet: Sheet, posting: Posting, block: Block) -> bool:
    """Whether a block is outside the section of the posting that it follows or leads."""
    title = posting.title
    if not title or block.first < posting.first or posting.own.is_entry:
        return True
    before = sheet.lines[max(block.first - 3, 0) : block.first]
    if any(sheet.words.find("common", line.folded) for line in before):
        return True
    if title.line.index in sheet.levels and block.first >= sheet.section_end(title.line):
        return True
    own = common_ancestor(title.line.block, sheet.lines[posting.own.stop - 1].block)
    return not own.holds(block.anchor.line) and not title.candidate
