"""When a visit stops, and why."""

from dataclasses import dataclass
from typing import NamedTuple

from crawler.frontier.soft_errors import BLOCK_PAGE
from crawler.network.notes import Refused
from crawler.render.policy import NO_BROWSER
from pipelines.page_item import PageItem
from pipelines.sites import StopReason

MAX_FAILURES = 10  # in a row, before asking whether the whole site has closed

_REFUSING = (401, 403, 407, 429, 451)


class Stop(NamedTuple):
    reason: StopReason
    detail: str = ""


@dataclass(slots=True)
class Budget:
    max_pages: int
    patience: int
    _pages: int = 0
    _other_requests: int = 0
    last_readable: str | None = None
    _misses_in_a_row: int = 0
    _failures_in_a_row: int = 0
    _first_fault: Stop | None = None
    _suspected: Stop | None = None
    _halt: Stop | None = None

    def has_room(self, under_way: int) -> bool:
        spent = self._pages + self._other_requests + under_way
        return not (self._halt or self._suspected) and spent < self.max_pages

    @property
    def has_patience(self) -> bool:
        return self._misses_in_a_row < self.patience

    @property
    def wants_probe(self) -> bool:
        return bool(self._suspected and not self._halt)

    def next_position(self) -> int:
        self._pages += 1
        return self._pages

    def note_request_without_page(self) -> None:
        self._other_requests += 1

    def note_page(self, item: PageItem, *, is_candidate: bool) -> None:
        self._misses_in_a_row = 0 if is_candidate else self._misses_in_a_row + 1
        status = item.capture.status
        cause = item.skipped or f"answered {status}"
        if status in _REFUSING or item.skipped == BLOCK_PAGE:
            # A block page comes with status 200, so a probe would take it for an answer.
            self._note_failure(Stop(StopReason.BLOCKED, cause), is_conclusive=status < 300)
        elif status >= 500:
            self._note_failure(Stop(StopReason.UNREACHABLE, cause))
        elif item.skipped or status >= 300:
            self.note_fault(Stop(StopReason.NEEDS_BROWSER if cause == NO_BROWSER else StopReason.UNREACHABLE, cause))
        else:
            self.last_readable = item.capture.url
            self._failures_in_a_row = 0

    def note_error(self, error: BaseException) -> None:
        """A request for a page that brought no answer."""
        if not isinstance(error, Refused):
            self.note_request_without_page()
            self._note_failure(Stop(StopReason.UNREACHABLE, str(error) or type(error).__name__))
        elif error.verdict and error.final:
            self._halt = self._halt or Stop(error.verdict, error.reason)
        elif error.verdict:
            self.note_fault(Stop(error.verdict, error.reason))

    def note_fault(self, stop: Stop) -> None:
        """What the site ends with, should none of its pages be readable."""
        self._first_fault = self._first_fault or stop

    def note_probe(self, *, is_answered: bool) -> None:
        if self._suspected and not is_answered:
            self._halt = self._halt or self._suspected
        self._suspected, self._failures_in_a_row = None, 0

    def _note_failure(self, stop: Stop, *, is_conclusive: bool = False) -> None:
        """A fault that may be the whole site's, or only that of a members' area."""
        self.note_fault(stop)
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= MAX_FAILURES:
            self._suspected = Stop(stop.reason, f"{MAX_FAILURES} requests in a row failed: {stop.detail}")
            if is_conclusive or not self.last_readable:
                self._halt = self._halt or self._suspected

    def stop(self, *, links_are_left: bool) -> Stop:
        if self._halt:
            return self._halt
        if self._first_fault and not self.last_readable:
            return self._first_fault
        if not links_are_left:
            return Stop(StopReason.EXHAUSTED)
        if self.has_room(0) and not self.has_patience:
            return Stop(StopReason.NO_YIELD, f"{self.patience} pages in a row without a candidate")
        return Stop(StopReason.BUDGET, f"{self.max_pages} pages")
