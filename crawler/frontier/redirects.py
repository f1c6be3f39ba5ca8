"""What became of the URLs that redirect."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from crawler.frontier.frontier import MAX_REDIRECTS

PERMANENT = (301, 308)
STATUSES = (*PERMANENT, 302, 303, 307)


class Redirect(NamedTuple):
    url: str
    status: int
    is_vacated: bool  # what the URL held is no longer there, rather than hidden for now


class Redirects:
    def __init__(self) -> None:
        self._targets: dict[str, tuple[int, str]] = {}
        self._ends: dict[str, bool] = {}
        self._departures: set[str] = set()

    def __contains__(self, url: object) -> bool:
        """Whether a URL has given an answer other than a redirect."""
        return url in self._ends

    def was_asked(self, url: str) -> bool:
        return url in self._ends or url in self._targets

    def first_real_page(self) -> str | None:
        return next((url for url, is_real in self._ends.items() if is_real), None)

    def note_redirect(self, url: str, status: int, target: str, *, is_in_scope: bool) -> None:
        self._targets[url] = status, target
        if status in PERMANENT and not is_in_scope:
            self._departures.add(target)

    def note_end(self, url: str, *, is_real: bool) -> None:
        """An error, a maintenance page or a login form is not real."""
        self._ends[url] = is_real
        self._targets.pop(url, None)

    def outcomes(self) -> Iterator[Redirect]:
        for url, (status, target) in self._targets.items():
            for _ in range(MAX_REDIRECTS):
                target = self._targets.get(target, (0, target))[1]
            yield Redirect(url, status, self._ends.get(target, target in self._departures))
