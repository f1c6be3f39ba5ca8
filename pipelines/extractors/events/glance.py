"""A look at a page's raw text and title, which spares most pages a walk through their tree."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pipelines.locales.patterns import patterns_of
from pipelines.text import fold

if TYPE_CHECKING:
    from pipelines.locales import Locale
    from pipelines.page.page import Page

_MAX_HEADINGS = 12
_MAX_HEADING = 80
_SEQUEL = 120


def may_announce(page: Page, locale: Locale) -> bool:
    """Whether it is titled as a list of events, or has a date that its wording, label or title ties to one."""
    words, text, titles = patterns_of(locale, "events"), page.text, titles_of(page)
    if words.listing.search(titles):
        return True
    if not words.any_date.search(text):
        return False
    if words.telling_date.search(text) or words.telling_label.search(text):
        return True
    for sequel in words.telling_sequel.finditer(text):
        sentence = words.full_stop.split(text[max(sequel.start() - _SEQUEL, 0) : sequel.start()])[-1]
        if words.any_date.search(sentence):
            return True
    if words.edition.search(fold(page.title).split("|")[0].strip()):
        return True
    if words.event_page.search(titles) and words.date_and_place.search(text):
        return True
    headings = (node.text(strip=True)[:_MAX_HEADING] for node in page.dom.css("h2, h3")[:_MAX_HEADINGS])
    return any(words.listing.search(heading) and words.event_section.fullmatch(heading) for heading in headings)


def titles_of(page: Page) -> str:
    """Its title, the path of its URL and its first heading."""
    heading = next(iter(page.dom.tags("h1")), None)
    return f"{page.title} {urlsplit(page.url).path} {heading.text()[:_MAX_HEADING] if heading else ''}"
