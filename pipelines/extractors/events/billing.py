"""The event that a page's `<title>` bills, as on the site of one festival or conference."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pipelines.extractors.events.wording import is_name, trim_name
from pipelines.paths.layout import heading_of
from pipelines.text import fold, key

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.lines import Span

_MAX_HEADING = 80


def billing_of(sheet: Sheet) -> Span | None:
    """The title's first piece that is a name, if it has a year or a number, or a heading explains it."""
    words = sheet.words
    for whole in sheet.title_pieces:
        piece = _heading_that_opens(sheet, whole) or whole
        name = trim_name(sheet, piece.text)
        if is_name(sheet, name) and not words.vague.search(fold(name)):
            return piece if words.edition.search(fold(name)) or _is_explained(sheet, key(name)) else None
    return None


def _heading_that_opens(sheet: Sheet, piece: Span) -> Span | None:
    """A slash with no spaces is as often part of a name. A heading that stops at it shows that the site's follows."""
    if "/" not in piece.folded:
        return None
    opening = (line for line in sheet.lines if piece.folded.startswith(f"{line.folded}/") and heading_of(line))
    return next((line.span() for line in opening), None)


def _is_explained(sheet: Sheet, name: str) -> bool:
    headings = (line.folded for line in sheet.lines if heading_of(line) and len(line.text) <= _MAX_HEADING)
    return any(sheet.words.explains.search(heading) and name in key(heading) for heading in headings)
