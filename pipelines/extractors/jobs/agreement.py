"""How much of a page's schema.org data its text bears out. The data is sometimes stale, or another page's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ahocorasick_rs import AhoCorasick

from pipelines.text import key

if TYPE_CHECKING:
    from pipelines.extractors.jobs.declared import Declared
    from pipelines.page.page import Page

_MAX_SHELL_TEXT = 300  # a page with less text shows nothing that its data could disagree with
_OPENING = 40


class Agreement:
    def __init__(self, page: Page, postings: list[Declared]) -> None:
        text = key(page.text) if postings and page.locale else ""
        self._is_checked = len(text) > _MAX_SHELL_TEXT
        self._shown: set[str] = set()
        if self._is_checked:
            claims = {claim for each in postings for claim in (*each.title_keys, *_places(each), _requirements(each))}
            search = AhoCorasick(sorted(claims - {""}))
            self._shown = set(search.find_matches_as_strings(text + key(page.title), overlapping=True))

    def shows(self, posting: Declared) -> bool:
        return not self._is_checked or not self._shown.isdisjoint(posting.title_keys)

    def fields(self, posting: Declared) -> dict[str, Any]:
        """Its fields, less a location and requirements that the page does not have."""
        fields = dict(posting.fields)
        if self._is_checked and self._shown.isdisjoint(_places(posting)):
            fields.pop("location", None)
        if self._is_checked and _requirements(posting) not in self._shown:
            fields.pop("requirements", None)
        return fields


def _places(posting: Declared) -> list[str]:
    return [key(place)[:_OPENING] for place in posting.places]


def _requirements(posting: Declared) -> str:
    return key(posting.fields.get("requirements", "")[:_OPENING])
