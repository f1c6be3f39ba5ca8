"""The views of one page that the search for postings shares."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import unquote

from pipelines.extractors.jobs.words import words_for
from pipelines.page.labelled import labels_of
from pipelines.paths.layout import heading_of, layout_of
from pipelines.text import fold

if TYPE_CHECKING:
    from pipelines.extractors.contract import Scene
    from pipelines.locales import Locale
    from pipelines.locales.salary import Salary
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Line
    from pipelines.paths.layout import Layout

MAX_HEADING = 60


class Sheet:
    def __init__(self, scene: Scene, locale: Locale) -> None:
        self.scene = scene
        self.page = scene.page
        self.lines = scene.page.lines
        self.locale = locale
        self.words = words_for(locale)
        self.labels = labels_of(scene)

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self.page, self.scene.shared)

    @cached_property
    def levels(self) -> dict[int, int]:
        """The level of each line that is a heading, by its index."""
        return {line.index: int(heading.tag[1]) for line in self.lines if (heading := heading_of(line))}

    @cached_property
    def is_recruiting(self) -> bool:
        """Whether its address, title or a main heading speaks of hiring."""
        headings = [self.lines[index].folded for index, level in self.levels.items() if level <= 3]
        return bool(self.words.find("recruiting", " ".join([unquote(self.page.url), self.page.title, *headings])))

    @cached_property
    def is_board(self) -> bool:
        """Whether it has the words of a site that lists other employers' postings."""
        texts = (line.folded for line in self.lines if len(line.text) <= MAX_HEADING)
        return bool(self.words.find("boards", "\n".join([fold(self.page.title), *texts])))

    @cached_property
    def invites(self) -> bool:
        return bool(self.words.find("invitations", self.page.text))

    @cached_property
    def pay_lines(self) -> dict[int, Salary]:
        """The first pay on each line that has any, by the line's index."""
        money = self.words.pattern("money")
        found = ((line, self._pay(line)) for line in self.lines if money.search(line.folded.lower()))
        return {line.index: salary for line, salary in found if salary}

    def _pay(self, line: Line) -> Salary | None:
        salaries = self.locale.salaries.find_salaries(line.folded)
        return next((salary for salary in salaries if salary.is_certain), None)

    def value_at(self, line: Line) -> Labelled | None:
        """The value that a line is in. To other page types 店長 is a label; here it is a title."""
        value = self.labels.at(line)
        while value and self.is_title_label(value.label.line):
            value = value.parent
        return value

    def is_label(self, line: Line) -> bool:
        return self.labels.is_label(line) and not self.is_title_label(line)

    def is_title_label(self, line: Line) -> bool:
        fields = self.labels.fields_of_label(line)
        is_foreign = fields is not None and not any(field.startswith("job.") for field in fields)
        return is_foreign and self.words.is_occupation(line.folded)

    def section_end(self, line: Line) -> int:
        """The line after the part of the page that a line introduces."""
        around = next((node for node in line.block.lineage() if node.stop > line.index + 2), None)
        stop = around.stop if around else len(self.lines)
        level = self.levels.get(line.index, 2)
        return next((index for index in range(line.index + 2, stop) if self.levels.get(index, 9) <= level), stop)
