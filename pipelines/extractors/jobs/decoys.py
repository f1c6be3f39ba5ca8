"""What has a posting's labels and is none: teasers, search facets, interviews, closed postings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pipelines.extractors.jobs.sheet import MAX_HEADING, Sheet

if TYPE_CHECKING:
    from pipelines.extractors.jobs.blocks import Block
    from pipelines.extractors.jobs.postings import Posting
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Line

TEASER = "job: among similar or recommended postings"
FRAME = "job: in a menu, sidebar or footer"
STORY = "job: in an interview, FAQ or search form"
CLOSED = "job: the page says that there is no opening"

_FRAME_TAGS = ("nav", "aside", "footer")
_MIN_FACET_LINKS = 3
_MAX_NOTICE = 120


class Decoys:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.teasers = self._sections("teasers", headings_only=False)
        self._stories = self._sections("stories", headings_only=True)
        title = sheet.page.title
        self._is_story = bool(sheet.words.find("stories", title)) and not sheet.words.title_suffix.search(title[:8])
        self._closed = self._closed_lines()

    def reason(self, block: Block) -> str | None:
        """Why a block is no part of a posting."""
        if block.first in self.teasers:
            return TEASER
        if any(node.tag in _FRAME_TAGS for node in block.anchor.line.block.lineage()) and not self._is_full(block):
            return FRAME
        is_story = self._is_story or block.first in self._stories
        if (is_story and not self._is_full(block)) or (block.values and all(map(_is_facet, block.values[:2]))):
            return STORY
        return None

    def is_closed(self, posting: Posting) -> bool:
        return posting.blocks[0].first in self._closed or posting.own.first in self._closed

    def _is_full(self, block: Block) -> bool:
        return len(block.fields) >= 3 and bool(block.fields & {"salary", "employment_type"})

    def _sections(self, subject: str, headings_only: bool) -> set[int]:
        """The lines that are introduced by a word of one of the locale's lists."""
        sheet = self._sheet
        covered: set[int] = set()
        for line in (sheet.lines[index] for index in sheet.levels) if headings_only else sheet.lines:
            is_new = len(line.text) <= MAX_HEADING and line.index not in covered
            if is_new and sheet.words.find(subject, line.folded) and self._introduces(line):
                covered.update(range(line.index, sheet.section_end(line)))
        return covered

    def _introduces(self, line: Line) -> bool:
        if line.index in self._sheet.levels:
            return True
        is_control = any(node.tag in ("a", "button", "li", "td", "dd") for node in line.runs[0].node.lineage())
        return not is_control and not self._sheet.labels.at(line)

    def _closed_lines(self) -> set[int]:
        """A notice covers the section that it stands in, but not one after it that has its own heading."""
        sheet = self._sheet
        covered: set[int] = set()
        for line in sheet.lines if sheet.words.find("no_openings", sheet.page.text) else ():
            if (
                len(line.text) <= _MAX_NOTICE
                and line.index not in covered
                and sheet.words.find("no_openings", line.folded)
            ):
                over = [line] if line.index in sheet.levels else sheet.layout.headings_over(line)
                top = over[0] if over else sheet.lines[0]
                covered.update(range(top.index, sheet.section_end(top) if over else len(sheet.lines)))
        return covered


def _is_facet(value: Labelled) -> bool:
    """A value that is only a row of links narrows a search."""
    runs = [run for span in value.spans for run in span.line.runs if run.start >= span.start]
    return len(runs) >= _MIN_FACET_LINKS and all(run.node.tag in ("a", "label") for run in runs)
