"""Whose site a page is on: the employer of its postings and the brand of its branches."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from pipelines.locales.patterns import Patterns, patterns_of
from pipelines.page.layout import layout_of
from pipelines.page.page import Page
from pipelines.page.views import view
from pipelines.text import fold, key, tidy

_MAX_NAME = 40
_EDGE_LINES = 8  # at the top and the bottom of a page, where its logo and copyright are
_PIECE = re.compile(r"(?:(?! [-–—:/]+ |::)[^|│/【】\[\]「」『』<>»])+")


@view
def owner_of(page: Page) -> str | None:
    """The piece of the title, the site's name or the logo that is an organisation's, or that the page repeats."""
    if not page.locale or page.is_file:
        return None
    words, meta = patterns_of(page.locale, "values"), page.dom.css_first('meta[property="og:site_name"]')
    declared = list(_names(tidy(meta.attributes.get("content") or ""), words)) if meta else []
    titled, top = list(_names(page.title, words)), page.lines[:_EDGE_LINES]
    subjects = {
        key(page.lines[at].text) for at in layout_of(page).headings if at and page.lines[at].block.tag in ("h1", "h2")
    }
    frame = [line.text for line in (*top, *page.lines[-_EDGE_LINES:]) if key(line.text) not in subjects]
    echo = key(" ".join([*declared, page.url.split("/")[2], *frame]))
    logos = (name for line in top[:3] if line.is_image or line.block.tag == "h1" for name in _names(line.text, words))
    names = chain(
        (name for name in (*reversed(titled), *declared) if words.organisations.search(fold(name))),
        (name for name in reversed(titled) if key(name) in echo),
        (name for name in logos if words.organisations.search(fold(name))),
        declared,
        (name for name in titled[-1:] if key(name) not in subjects or len(_PIECE.findall(fold(page.title))) > 1),
    )
    return next(names, None)


def _names(text: str, words: Patterns) -> Iterator[str]:
    """Its pieces, without a description before a name or an ending such as 採用サイト."""
    for piece in _PIECE.finditer(folded := fold(text)):
        start = lead.end() if (lead := words.before_name.match(folded, *piece.span())) else piece.start()
        ending = words.site_words.search(folded, start + 1, piece.end())
        name = text[start : ending.start() if ending else piece.end()].strip(" -–—:")
        is_other = words.no_name.search(fold(name)) or words.tracks.search(name) or not any(map(str.isalpha, name))
        if 1 < len(name) <= _MAX_NAME and not is_other:
            yield name
