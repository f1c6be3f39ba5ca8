"""Maintenance and block pages that are served as if they were the page asked for."""

from __future__ import annotations

from functools import cache

from crawler.frontier.words import Finder, vocabularies
from pipelines.page.page import Page
from pipelines.text import tidy

BLOCK_PAGE = "block page"
EMPTY_PAGE = "empty page"
SHORT = 300  # characters: a page this short that has such a phrase has little else
SHORT_WITH_MENUS = 3000  # where stored records are at stake, a notice inside the site's own frame counts too

_REASONS = {"maintenance": "maintenance page", "block": BLOCK_PAGE}


@cache
def _signs() -> dict[str, tuple[Finder, set[str]]]:
    return {
        reason: (
            Finder(phrase for words in vocabularies() for phrase in words["notices"][kind]),
            {title for words in vocabularies() for title in words["notice_titles"][kind]},
        )
        for kind, reason in _REASONS.items()
    }


def notice_on(page: Page, *, held_records: bool) -> str | None:
    """Why the page is not the real one, if it is not."""
    limit = SHORT_WITH_MENUS if held_records else SHORT
    if len(page.text) > 5 * limit or len(spaced := " ".join(page.text.split())) > limit:
        return None
    text, title = tidy(spaced).lower(), page.title.lower().strip(".!…")
    for reason, (phrases, titles) in _signs().items():
        if title in titles or text in titles or phrases.covered(f"{title} {text}"):
            return reason
    return EMPTY_PAGE if held_records and not text and not page.json_ld else None
