"""When a visit stops, and why."""

from dataclasses import dataclass

from crawler.frontier.soft_errors import BLOCK_PAGE
from crawler.network.notes import Refused
from crawler.render.policy import NO_BROWSER
from pipelines.page_item import PageItem
from pipelines.sites import Ending, StopReason

MAX_FAILURES = 10  # in a row, before asking whether the whole site has closed

_REFUSING = (401, 403, 407, 429, 451)


@dataclass(slots=True)
class Budget:
    max_pages: int
    patience: int
    pages: int = 0
    other_requests: int = 0
    _last_readable: str | None = None
    _misses_in_a_row: int = 0
    _failures_in_a_row: int = 0
    _first_fault: Ending | None = None
    _suspected: Ending | None = None
    _halt: Ending | None = None

    def has_room(self, under_way: int) -> bool:
        return not (self._halt or self._suspected) and self.pages + self.other_requests + under_way < self.max_pages

    @property
    def has_patience(self) -> bool:
        return self._misses_in_a_row < self.patience

    @property
    def url_to_probe(self) -> str | None:
        return self._last_readable if self._suspected and not self._halt else None

    def note_page(self, item: PageItem) -> None:
        self._misses_in_a_row = 0 if item.is_candidate else self._misses_in_a_row + 1
        status = item.capture.status
        cause = item.skipped or f"answered {status}"
        if status in _REFUSING or item.skipped == BLOCK_PAGE:
            # A block page comes with status 200, so a probe would take it for an answer.
            self._note_failure(StopReason.BLOCKED, cause, is_conclusive=status < 300)
        elif status >= 500:
            self._note_failure(StopReason.UNREACHABLE, cause)
        elif item.skipped or status >= 300:
            self.note_fault(StopReason.NEEDS_BROWSER if cause == NO_BROWSER else StopReason.UNREACHABLE, cause)
        else:
            self._last_readable, self._failures_in_a_row = item.capture.url, 0

    def note_error(self, error: BaseException) -> None:
        """A request for a page that brought no answer."""
        if not isinstance(error, Refused):
            self.other_requests += 1
            self._note_failure(StopReason.UNREACHABLE, str(error) or type(error).__name__)
        elif error.verdict and error.final:
            self._halt = self._halt or Ending(error.verdict, error.reason)
        elif error.verdict:
            self.note_fault(error.verdict, error.reason)

    def note_fault(self, reason: StopReason, detail: str) -> None:
        """What the site ends with, should none of its pages be readable."""
        self._first_fault = self._first_fault or Ending(reason, detail)

    def note_probe(self, *, is_answered: bool) -> None:
        if not is_answered:
            self._halt = self._halt or self._suspected
        self._suspected, self._failures_in_a_row = None, 0

    def _note_failure(self, reason: StopReason, detail: str, *, is_conclusive: bool = False) -> None:
        """A fault that may be the whole site's, or only that of a members' area."""
        self.note_fault(reason, detail)
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= MAX_FAILURES:
            self._suspected = Ending(reason, f"{MAX_FAILURES} requests in a row failed: {detail}")
            if is_conclusive or not self._last_readable:
                self._halt = self._halt or self._suspected

    def ending(self, *, links_are_left: bool) -> Ending:
        if fault := self._halt or (not self._last_readable and self._first_fault):
            return fault
        if not links_are_left:
            return Ending(StopReason.EXHAUSTED)
        if self.has_room(0) and not self.has_patience:
            return Ending(StopReason.NO_YIELD, f"{self.patience} pages in a row without a candidate")
        return Ending(StopReason.BUDGET, f"{self.max_pages} pages")
