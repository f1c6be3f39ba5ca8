"""Joining blocks into postings: one may span several tables, and one table may serve several."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

from pipelines.extractors.jobs.blocks import Block, fields_of
from pipelines.extractors.jobs.sharing import share_terms
from pipelines.page.labelled.looks import look
from pipelines.text import key

if TYPE_CHECKING:
    from collections.abc import Collection

    from pipelines.extractors.jobs.sheet import Sheet
    from pipelines.extractors.jobs.titles import Title
    from pipelines.page.labelled import Labelled

# Two postings differ in one of the first. The others also repeat within one, as the sections of its text.
_TELLING = frozenset({"title", "salary", "location", "employment_type"})
_CORE = _TELLING | {"duties", "requirements"}
_LIST_SEPARATOR = re.compile("[・、,，/／\n]")


@dataclass(slots=True, eq=False)
class Posting:
    """`own` is the block that gave its title, and `start` and `stop` bound the lines that are no other's."""

    own: Block
    blocks: list[Block] = field(default_factory=list)
    values: dict[str, list[Labelled]] = field(default_factory=dict)
    shared: set[str] = field(default_factory=set)  # the fields that it has from terms common to several
    start: int = 0
    stop: int = 0

    @property
    def title(self) -> Title | None:
        return self.own.title

    @property
    def first(self) -> int:
        return min(self.own.first, self.title.line.index) if self.title else self.own.first

    def add(self, block: Block) -> None:
        self.blocks.append(block)
        for value in block.values:
            for name in fields_of(value):
                self.values.setdefault(name, []).append(value)
        if block.title and self._is_retitled_by(block.title):
            self.own = block

    def _is_retitled_by(self, title: Title) -> bool:
        """A heading further down counts only if it is sure, or if all so far was a preamble."""
        if not self.own.fields & _CORE and not (self.title and self.title.is_sure):
            return not self.title or title.score > self.title.score
        return title.is_sure and (not self.title or title.score > self.title.score)


def join_blocks(sheet: Sheet, blocks: list[Block], teasers: Collection[int]) -> list[Posting]:
    postings: list[Posting] = []
    headings = {
        key(block.title.text) for block in blocks if block.title and block.title.candidate and block.title.is_sure
    }
    for block in blocks:
        if not postings or _starts_another(sheet, postings[-1], block):
            postings.append(Posting(block))
        postings[-1].add(block)
        if _is_first_listed(postings[-1], block, headings):
            postings[-1].own = block
    for posting, following in pairwise(postings):
        is_after = following.first > posting.blocks[-1].first
        posting.stop = following.start = following.first if is_after else following.blocks[0].first
    if postings:
        postings[-1].stop = min((index for index in teasers if index > postings[-1].first), default=len(sheet.lines))
    if len(postings) > 1:
        share_terms(sheet, postings)
    return _join_namesakes(postings)


def _join_namesakes(postings: list[Posting]) -> list[Posting]:
    """Join postings of one title that state different things, as an index and its details or two tables do."""
    kept = []
    latest: dict[str, Posting] = {}
    for posting in postings:
        title = key(posting.title.text) if posting.title else ""
        earlier = latest.get(title)
        if title and earlier and not _stated(earlier) & _stated(posting):
            earlier.values |= {
                name: posting.values[name]
                for name in _stated(posting) | (posting.values.keys() - earlier.values.keys())
            }
            if not earlier.own.values:
                earlier.own, earlier.blocks = posting.own, posting.blocks
                earlier.start, earlier.stop = posting.start, posting.stop
        else:
            latest[title] = posting
            kept.append(posting)
    return kept


def _stated(posting: Posting) -> set[str]:
    return (posting.values.keys() & _CORE) - posting.shared - {"title"}


def _starts_another(sheet: Sheet, posting: Posting, block: Block) -> bool:
    if block.is_entry and posting.blocks[-1].is_entry:
        return True
    repeated = block.fields & _CORE & posting.values.keys()
    differing = {name for name in repeated if not _is_restated(posting, block, name)}
    parallel = {name for name in repeated if _is_parallel(posting.values[name][0], _first(block, name))}
    old, new = posting.title, block.title
    if old and new and new.line is not old.line and (not new.candidate or new.line.index > posting.blocks[-1].first):
        is_peer = old.line.index >= 0 and look(old.line) == look(new.line)
        if key(old.text) == key(new.text):
            return bool(differing - {"duties"}) or (is_peer and len(repeated) > 1)
        if is_peer and (repeated or (old.is_sure and new.is_sure)):
            return True
        if new.is_sure and differing and (differing & _TELLING or len(differing | parallel) > 1):
            return True
    if "title" in differing:
        return True
    # With no new title, it takes the same labels again and other terms under them.
    return bool(parallel & differing & _TELLING) and (len(parallel) > 1 or _is_under_track(sheet, block))


def _is_under_track(sheet: Sheet, block: Block) -> bool:
    """Whether a block has a line such as パート above it, as one way of hiring for an occupation does."""
    above = sheet.lines[max(block.first - 1, 0)]
    return not sheet.value_at(above) and bool(sheet.words.find("tracks", above.folded))


def _is_first_listed(posting: Posting, block: Block, headings: set[str]) -> bool:
    """Whether a page that opens with 営業職・一般事務 goes on to a heading for each, and this is the first."""
    if not (posting.title and block.title) or block is posting.own:
        return False
    listed = headings.intersection(map(key, _LIST_SEPARATOR.split(posting.title.text)))
    return len(listed) > 1 and key(block.title.text) in listed


def _first(block: Block, name: str) -> Labelled:
    return next(value for value in block.values if name in fields_of(value))


def _is_parallel(one: Labelled, other: Labelled) -> bool:
    """Whether two labels are written and styled alike, as those of two postings are."""
    return key(one.label.text) == key(other.label.text) and look(one.label.line) == look(other.label.line)


def _is_restated(posting: Posting, block: Block, name: str) -> bool:
    """Whether a summary and the details below it say the same."""
    old, new = posting.values[name][0], _first(block, name)
    return key(old.spans[0].text) in key(new.text) or key(new.spans[0].text) in key(old.text)
