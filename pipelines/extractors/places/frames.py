"""The parts of a page that its markup sets apart as the site's frame."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pipelines.page.lines import Node, Span
from pipelines.page.page import Page

_FOOTER = re.compile(r"(?:^|\s)(?:(?:site|page|global|common|[lgpc])[-_]?)?(?:footer|foot\b|copyright)", re.I)
_MARGIN = re.compile(r"(?:^|\s)(?:(?:site|global|[lg])[-_]?)?header(?:\s|$)|side|related|recommend|nearby", re.I)
_CONTENT_TAGS = ("article", "main", "li")
_FOOTERS = "footer, #footer, .footer"
_CHARACTERS_AFTER_FOOTER = 200  # such as a link to the page's top
_LINES_IN_A_MARGIN = 12  # an element with more, and with most of the page, is a wrapper whatever its name


def text_above_footer(page: Page) -> str:
    """Found with no walk through the tree, since most pages that have an address have it only there."""
    text = page.text
    for footer in page.dom.css(_FOOTERS)[-4:]:
        above, found, below = text.rpartition(footer.text() or "\0")
        if found and len(below.strip()) <= _CHARACTERS_AFTER_FOOTER and above.strip():
            return above
    return text


def is_in_footer(template: Sequence[Span], page_lines: int) -> bool:
    """Whether the anchors share the page's footer. Cards with a footer each do not."""
    first, last = (_outermost(anchor, _FOOTER, page_lines) for anchor in (template[0], template[-1]))
    return first is not None and first is last and not any(node.tag in _CONTENT_TAGS for node in first.lineage())


def is_in_margin(anchor: Span, page_lines: int) -> bool:
    """Whether an anchor is in a header, a sidebar or a block of teasers."""
    return _outermost(anchor, _MARGIN, page_lines) is not None


def _outermost(anchor: Span, words: re.Pattern[str], page_lines: int) -> Node | None:
    found = None
    for node in anchor.line.block.lineage():
        size = node.stop - node.first
        is_wrapper = size == page_lines or (size > _LINES_IN_A_MARGIN and 3 * size > 2 * page_lines)
        if not is_wrapper and words.search(f"{node.tag} {node.get('id')} {node.get('class')}"):
            found = node
    return found
