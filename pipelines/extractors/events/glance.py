"""A look at a page's raw text and title, which spares most pages a walk through their tree."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pipelines.locales.patterns import patterns_of

if TYPE_CHECKING:
    from pipelines.locales import Locale
    from pipelines.page.page import Page

_MAX_HEADINGS = 12
_MAX_HEADING = 80


def may_announce(page: Page, locale: Locale) -> bool:
    words, text = patterns_of(locale, "events"), page.text
    if is_event_page(page, locale):
        return True
    if not words.any_date.search(text):
        return False
    if words.telling_date.search(text) or words.telling_label.search(text):
        return True
    headings = (node.text(strip=True)[:_MAX_HEADING] for node in page.dom.css("h2, h3")[:_MAX_HEADINGS])
    return any(map(words.event_section.fullmatch, headings))


def is_event_page(page: Page, locale: Locale) -> bool:
    """Whether its title, its URL or its first heading speaks of events."""
    heading = page.dom.css_first("h1")
    named = f"{page.title} {urlsplit(page.url).path} {heading.text()[:_MAX_HEADING] if heading else ''}"
    return bool(patterns_of(locale, "events").event_page.search(named))
