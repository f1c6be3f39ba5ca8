"""What has a posting's labels and is none: teasers, search facets, interviews, closed postings."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from pipelines.extractors.jobs.blocks import Block, fields_of
from pipelines.extractors.jobs.sheet import MAX_HEADING, Sheet
from pipelines.text import fold, key

if TYPE_CHECKING:
    from collections.abc import Iterable

    from pipelines.extractors.jobs.postings import Posting
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Line

TEASER = "job: among similar or recommended postings"
FRAME = "job: in a menu, sidebar or footer"
STORY = "job: in an interview, FAQ or search form"
CLOSED = "job: the page says that there is no opening"

_MIN_FACET_LINKS, _MAX_FACET_LINKS = 3, 20
_PROFILE_LINES = 7
_MAX_NOTICE = 120


class Decoys:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        title = fold(sheet.page.title)
        self._is_story = sheet.words.is_story(title) and not sheet.words.find("title_prefixes", title[:8])

    @cached_property
    def teasers(self) -> set[int]:
        """The lines under a heading such as "Similar jobs"."""
        return self._sections(self._sheet.lines_with("teasers"))

    @cached_property
    def _stories(self) -> set[int]:
        sheet = self._sheet
        headings = (line for line in sheet.lines_with("stories") if line.index in sheet.levels)
        return self._sections(line for line in headings if sheet.words.is_story(line.folded))

    @cached_property
    def _profiles(self) -> set[int]:
        """The lines around one such as 2015年入社."""
        sheet = self._sheet
        around: set[int] = set()
        for line in sheet.lines_with("joined"):
            value = sheet.value_at(line)
            if len(line.text) <= MAX_HEADING and not (value and fields_of(value)):
                around.update(range(line.index - _PROFILE_LINES, line.index + _PROFILE_LINES))
        return around

    def reason(self, block: Block) -> str | None:
        """Why a block is no part of a posting."""
        if block.first in self.teasers:
            return TEASER
        if _is_in_frame(block.anchor.line) and not self._is_full([block]):
            return FRAME
        is_profile = "person" in block.fields and not self._is_full([block])
        return STORY if is_profile or (block.values and all(map(_is_facet, block.values[:2]))) else None

    def stories(self, blocks: list[Block]) -> set[Block]:
        """The titled blocks that only talk of work. Those under one title are judged together."""
        by_title: dict[object, list[Block]] = defaultdict(list)
        for block in blocks:
            # 職種 in an interview says what someone does, even where a posting has the same title.
            is_apart = block.title and not block.title.candidate and block.first in self._stories
            by_title[key(block.title.text) if block.title and not is_apart else block].append(block)
        doubtful = (each for each in by_title.values() if not self._is_full(each) and not _asks_for_applicants(each))
        partial = (block for together in doubtful for block in together)
        return {block for block in partial if self._is_story or block.first in self._stories or self._is_profile(block)}

    def _is_profile(self, block: Block) -> bool:
        """A colleague's comment may stand by a posting, but a profile never says who is wanted."""
        return block.first in self._profiles and not block.fields & {"requirements", "profile"}

    def is_closed(self, posting: Posting) -> bool:
        """A notice that names a way of hiring, such as 新卒, closes only the postings of that kind."""
        own = posting.own
        within = (self._closed.get(index) for index in range(own.first, own.stop + 1))
        notice = self._closed.get(own.first) or next(
            (line for line in within if line and line.index not in self._sheet.levels), None
        )
        track = notice and self._sheet.words.find("tracks", notice.folded)
        if not track:
            return bool(notice)
        over = self._sheet.layout.headings_over(posting.own.anchor.line)
        title = posting.title.text if posting.title else ""
        return any(track[0] in text for text in (title, *(line.text for line in over[:2])))

    def _is_full(self, blocks: list[Block]) -> bool:
        """Whether they state terms as only a posting does: pay in figures, or pay or employment in a table."""
        terms = [
            value for block in blocks for value in block.values if fields_of(value) & {"salary", "employment_type"}
        ]
        is_tabled = any(value.is_boxed for value in terms)
        has_figures = any(span.line.index in self._sheet.pay_lines for value in terms for span in value.spans)
        return len({name for block in blocks for name in block.fields}) >= 3 and (is_tabled or has_figures)

    def _sections(self, lines: Iterable[Line]) -> set[int]:
        """The lines that are introduced by any of these."""
        sheet = self._sheet
        covered: set[int] = set()
        for line in lines:
            is_new = len(line.text) <= MAX_HEADING and line.index not in covered
            if is_new and self._introduces(line):
                covered.update(range(line.index, sheet.section_end(line)))
        return covered

    def _introduces(self, line: Line) -> bool:
        if line.index in self._sheet.levels:
            return True
        is_control = any(node.tag in ("a", "button", "li", "td", "dd") for node in line.runs[0].node.lineage())
        return (
            not is_control
            and not self._sheet.value_at(line)
            and bool(self._sheet.words.find("recruiting", line.folded))
        )

    @cached_property
    def _closed(self) -> dict[int, Line]:
        """A notice covers the rest of the section that it stands in."""
        sheet = self._sheet
        covered: dict[int, Line] = {}
        for line in sheet.lines_with("no_openings"):
            if line.index not in covered and self._is_notice(line):
                over = [line] if line.index in sheet.levels else sheet.layout.headings_over(line)
                stop = sheet.section_end(over[0]) if over else len(sheet.lines)
                covered.update(dict.fromkeys(range(line.index, max(stop, line.index + 1)), line))
        return covered

    def _is_notice(self, line: Line) -> bool:
        if len(line.text) > _MAX_NOTICE or self._sheet.words.find("own_lists", line.folded):
            return False
        value = self._sheet.value_at(line)
        return not value or value.form == "block" or "job.title" in value.fields


def _asks_for_applicants(blocks: list[Block]) -> bool:
    """A tour of occupations that gives each its requirements has postings. An FAQ has the label, but no title."""
    title = blocks[0].title
    return bool(title and title.candidate and title.is_sure) and any("requirements" in each.fields for each in blocks)


def _is_in_frame(line: Line) -> bool:
    """An entry may have a footer of its own."""
    tags = {node.tag for node in line.block.lineage()}
    return "nav" in tags or ("footer" in tags and "article" not in tags)


def _is_facet(value: Labelled) -> bool:
    """A value that is only a row of links narrows a search."""
    runs = [
        run for span in value.spans for run in span.line.runs[:_MAX_FACET_LINKS] if span.start <= run.start < span.end
    ]
    return len(runs) >= _MIN_FACET_LINKS and all(run.node.tag in ("a", "label") for run in runs)
