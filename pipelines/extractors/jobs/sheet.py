"""The views of one page that the search for postings shares."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import unquote

from pipelines.extractors.jobs.words import words_for
from pipelines.page.labelled import labels_of
from pipelines.paths.layout import heading_of, layout_of

if TYPE_CHECKING:
    from pipelines.extractors.contract import Scene
    from pipelines.locales import Locale
    from pipelines.locales.salary import Salary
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

    def section_end(self, line: Line) -> int:
        """The line after the part of the page that a line introduces."""
        around = next((node for node in line.block.lineage() if node.stop > line.index + 2), None)
        stop = around.stop if around else len(self.lines)
        level = self.levels.get(line.index, 2)
        return next((index for index in range(line.index + 2, stop) if self.levels.get(index, 9) <= level), stop)
