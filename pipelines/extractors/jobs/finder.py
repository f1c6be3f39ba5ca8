"""From a page's lines to its postings: find the blocks, drop the decoys, title the rest and join them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pipelines.extractors.jobs.blocks import Block, find_blocks
from pipelines.extractors.jobs.decoys import FRAME, STORY, Decoys
from pipelines.extractors.jobs.headings import listed_above, main_heading, occupation_headings
from pipelines.extractors.jobs.postings import Posting, join_blocks
from pipelines.extractors.jobs.titles import assign_titles
from pipelines.page.labelled.looks import is_control

if TYPE_CHECKING:
    from collections.abc import Collection

    from pipelines.extractors.jobs.sheet import Sheet


class Finder:
    """`rejections` has the text and the reason of each anchor that was set aside."""

    def __init__(self, sheet: Sheet, declared_titles: Collection[str]) -> None:
        self._sheet = sheet
        self._declared = declared_titles
        self.decoys = Decoys(sheet)
        self.rejections: list[tuple[str, str]] = []

    def postings(self) -> list[Posting]:
        blocks = self._titled(find_blocks(self._sheet)) or self._titled(main_heading(self._sheet))
        if not blocks:
            return []
        blocks = sorted([*self._occupations_served(blocks), *blocks], key=lambda block: block.first)
        return join_blocks(self._sheet, self._without_sidebar(blocks), self.decoys.teasers)

    def _occupations_served(self, blocks: list[Block]) -> list[Block]:
        """The page's one set of terms may be common to occupations that have only a heading each."""
        titles = {block.title.line: block.title for block in blocks if block.title and block.title.is_sure}
        if not titles:
            return self._titled(occupation_headings(self._sheet))
        title, *others = titles.values()
        if others or not title.candidate or not 0 <= title.line.index < blocks[0].first:
            return []
        if is_control(title.line) or not any(map(title.candidate.features.get, ("heading", "emphasis"))):
            return []
        if listed := self._titled(listed_above(self._sheet, blocks[0], title.line)):
            for block in blocks:
                block.title = None
        return listed

    def _titled(self, found: list[Block]) -> list[Block]:
        blocks = [block for block in found if self._keeps(block, self.decoys.reason(block))]
        if not blocks:
            return []
        assign_titles(self._sheet, blocks, self._declared, self.decoys.teasers)
        stories = self.decoys.stories(blocks)
        return [block for block in blocks if self._keeps(block, STORY if block in stories else None)]

    def _without_sidebar(self, blocks: list[Block]) -> list[Block]:
        """A sidebar may hold the main posting's summary. With titles of its own, it holds other postings."""
        aside = {
            block
            for block in blocks
            if block.title and any(node.tag == "aside" for node in block.title.line.block.lineage())
        }
        is_beside = len(aside) < len(blocks)
        return [block for block in blocks if self._keeps(block, FRAME if is_beside and block in aside else None)]

    def _keeps(self, block: Block, reason: str | None) -> bool:
        if reason:
            self.rejections.append((block.anchor.line.text, reason))
        return not reason
