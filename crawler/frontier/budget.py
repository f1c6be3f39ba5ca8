"""When a visit stops, and why."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from crawler.frontier.notes import Refused
from crawler.frontier.notices import BLOCK_PAGE
from crawler.render.policy import NO_BROWSER
from pipelines.items import PageItem
from pipelines.sites import StopReason

MAX_SETBACKS = 10  # in a row, before asking whether the whole site has closed

_REFUSING = (401, 403, 407, 429, 451)


class Stop(NamedTuple):
    reason: StopReason
    detail: str = ""


@dataclass(slots=True)
class Budget:
    """A limit of 0 is no limit."""

    max_pages: int
    patience: int
    _pages: int = 0
    _failed: int = 0
    last_readable: str | None = None
    _barren_run: int = 0
    _setback_run: int = 0
    _obstacle: Stop | None = None
    _doubt: Stop | None = None
    _halt: Stop | None = None

    def has_room(self, under_way: int) -> bool:
        return not (self._halt or self._doubt) and not 0 < self.max_pages <= self._pages + self._failed + under_way

    @property
    def has_patience(self) -> bool:
        return not 0 < self.patience <= self._barren_run

    @property
    def wants_probe(self) -> bool:
        return bool(self._doubt and not self._halt)

    def next_position(self) -> int:
        self._pages += 1
        return self._pages

    def note_page(self, item: PageItem, *, is_candidate: bool) -> None:
        self._barren_run = 0 if is_candidate else self._barren_run + 1
        status = item.capture.status
        cause = item.skipped or f"answered {status}"
        if status in _REFUSING or item.skipped == BLOCK_PAGE:
            # A block page comes with status 200, so a probe would take it for an answer.
            self._note_setback(Stop(StopReason.BLOCKED, cause), is_conclusive=status < 300)
        elif status >= 500:
            self._note_setback(Stop(StopReason.UNREACHABLE, cause))
        elif item.skipped or status >= 300:
            self.note_obstacle(Stop(StopReason.NEEDS_BROWSER if cause == NO_BROWSER else StopReason.UNREACHABLE, cause))
        else:
            self.last_readable = item.capture.url
            self._setback_run = 0

    def note_error(self, error: BaseException) -> None:
        """A request for a page that brought no answer."""
        if not isinstance(error, Refused):
            self._failed += 1
            self._note_setback(Stop(StopReason.UNREACHABLE, str(error) or type(error).__name__))
        elif error.verdict:
            (self._halt_with if error.final else self.note_obstacle)(Stop(error.verdict, error.reason))

    def note_obstacle(self, stop: Stop) -> None:
        """What the site ends with, should none of its pages be readable."""
        self._obstacle = self._obstacle or stop

    def note_probe(self, *, is_answered: bool) -> None:
        if self._doubt and not is_answered:
            self._halt_with(self._doubt)
        self._doubt, self._setback_run = None, 0

    def _note_setback(self, stop: Stop, *, is_conclusive: bool = False) -> None:
        """An obstacle that may be the whole site's, or only that of a members' area."""
        self.note_obstacle(stop)
        self._setback_run += 1
        if self._setback_run >= MAX_SETBACKS:
            self._doubt = Stop(stop.reason, f"{MAX_SETBACKS} requests in a row failed: {stop.detail}")
            if is_conclusive or not self.last_readable:
                self._halt_with(self._doubt)

    def _halt_with(self, stop: Stop) -> None:
        self._halt = self._halt or stop

    def stop(self, *, links_are_left: bool) -> Stop:
        if self._halt:
            return self._halt
        if self._obstacle and not self.last_readable:
            return self._obstacle
        if not links_are_left:
            return Stop(StopReason.EXHAUSTED)
        if self.has_room(0) and not self.has_patience:
            return Stop(StopReason.NO_YIELD, f"{self.patience} pages in a row without a candidate")
        return Stop(StopReason.BUDGET, f"{self.max_pages} pages")
