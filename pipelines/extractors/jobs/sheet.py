"""The views of one page that the search for postings shares."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING
from urllib.parse import unquote

from pipelines.extractors.jobs.words import lowered, words_for
from pipelines.page.labelled import labels_of
from pipelines.page.labelled.looks import is_control
from pipelines.paths.layout import heading_of, layout_of
from pipelines.text import fold

if TYPE_CHECKING:
    from collections.abc import Iterator

    from pipelines.locales import Locale
    from pipelines.locales.salary import Salary
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Line, Span
    from pipelines.paths.layout import Layout
    from pipelines.reading.contract import Scene

MAX_HEADING = 60

_JARGON_OF_A_POSTING = 5
_MAX_PAGE_TITLE = 300


class Sheet:
    def __init__(self, scene: Scene, locale: Locale) -> None:
        self.scene = scene
        self.page = scene.page
        self.lines = scene.page.lines
        self.locale = locale
        self.words = words_for(locale)
        self.labels = labels_of(scene.page)
        self._section_ends: dict[int, int] = {}

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self.page)

    @cached_property
    def levels(self) -> dict[int, int]:
        """The level of each line that is a heading, by its index."""
        return {line.index: int(heading.tag[1]) for line in self.lines if (heading := heading_of(line))}

    @cached_property
    def is_recruiting(self) -> bool:
        """Whether its address, title or main heading speaks of hiring; a lesser one, if it says no more or invites."""
        if self.words.find("recruiting", f"{unquote(self.page.url)} {self.page.title}"):
            return True
        lines = ((self.lines[index], level) for index, level in self.levels.items() if level <= 3)
        headings = [
            line.folded
            for line, level in lines
            if level == 1 or self.invites or (self.words.is_only_staff(line.folded) and not is_control(line))
        ]
        return bool(self.words.find("recruiting", " ".join(headings)))

    @cached_property
    def is_board(self) -> bool:
        """Whether it has the words of a site that lists other employers' postings."""
        is_in_menu = any(len(line.text) <= MAX_HEADING for line in self.lines_with("boards"))
        return is_in_menu or bool(self.words.find("boards", fold(self.page.title)))

    @cached_property
    def invites(self) -> bool:
        return any(self.lines_with("invitations"))

    @cached_property
    def has_jargon(self) -> bool:
        """Whether its text has several of the words that postings are written in."""
        return len(set(self.words.pattern("jargon").findall(self._text))) >= _JARGON_OF_A_POSTING

    @cached_property
    def pay_lines(self) -> dict[int, Salary]:
        """The first pay on each line that has any, by the line's index."""
        found = ((line, self._pay(line)) for line in self.lines_with("money"))
        return {line.index: salary for line, salary in found if salary}

    def lines_with(self, subject: str) -> Iterator[Line]:
        """The lines that have a word of one of the locale's lists, found in one pass over the page."""
        pattern, position = self.words.pattern(subject), 0
        while found := pattern.search(self._text, position):
            index = bisect_right(self._ends, found.start())
            yield self.lines[index]
            position = self._ends[index]

    @cached_property
    def _text(self) -> str:
        return lowered("\n".join(line.folded for line in self.lines))

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(len(line.text) + 1 for line in self.lines))

    def _pay(self, line: Line) -> Salary | None:
        salaries = self.locale.salaries.find_salaries(line.folded)
        return next((salary for salary in salaries if salary.is_certain), None)

    def may_name_page(self, line: Line) -> bool:
        """Whether a line is a main heading, or is repeated in the `<title>`."""
        is_brief = 2 <= len(line.text) <= self.words.longest_title
        return is_brief and (self.levels.get(line.index) == 1 or line.text in self.page.title[:_MAX_PAGE_TITLE])

    def has_pay(self, span: Span) -> bool:
        return bool(self.words.find("money", span.folded) and self.locale.salaries.find_salaries(span.folded))

    def value_at(self, line: Line) -> Labelled | None:
        """The value that a line is in. A heading such as 募集職種 or 店長 introduces postings, not a value."""
        value = self.labels.at(line)
        while value and self._introduces_postings(value):
            value = value.parent
        return value

    def _introduces_postings(self, value: Labelled) -> bool:
        is_list = "job.title" in value.fields and not value.is_boxed
        return value.form == "block" and (is_list or self.is_title(value.label.line, value.fields))

    def is_label(self, line: Line) -> bool:
        fields = self.labels.fields_of_label(line)
        return fields is not None and not self.is_title(line, fields)

    def is_title(self, label: Line, fields: frozenset[str]) -> bool:
        """Whether a label is an occupation: another type's, or a heading such as "Requirements Engineer"."""
        is_own = self.labels.is_label(label) and any(field.startswith("job.") for field in fields)
        return not is_own and self.words.is_occupation(label.folded)

    def section_end(self, line: Line) -> int:
        """The line after the part of the page that a line introduces."""
        if line.index not in self._section_ends:
            around = next((node for node in line.block.lineage() if node.stop > line.index + 3), None)
            stop, level = around.stop if around else len(self.lines), self.levels.get(line.index, 2)
            peers = (index for index in range(line.index + 2, stop) if self.levels.get(index, 9) <= level)
            self._section_ends[line.index] = next(peers, stop)
        return self._section_ends[line.index]
