"""The parts of a page that its markup sets apart as the site's frame."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pipelines.page.lines import Node, Span
from pipelines.page.page import Page

_FRAME = re.compile(r"(?:^|\s)(?:(?:site|page|global|common|[lgpc])[-_]?)?(?:footer|foot\b|header|copyright)", re.I)
_SIDE = re.compile(r"side|related|recommend|nearby|ranking", re.I)
_CONTENT_TAGS = ("article", "main", "li")
_FOOTERS = "footer, #footer, .footer"
_AFTER_FOOTER = 200  # characters, such as a link to the page's top


def text_above_footer(page: Page) -> str:
    """Found with no walk through the tree, since most pages that have an address have it only there."""
    text = page.text
    for footer in page.dom.css(_FOOTERS)[-4:]:
        above, found, below = text.rpartition(footer.text() or "\0")
        if found and len(below.strip()) <= _AFTER_FOOTER and above.strip():
            return above
    return text


def is_in_frame(template: Sequence[Span], page_lines: int) -> bool:
    """Whether the anchors share the page's header or footer. Cards with a footer each do not."""
    first, last = (_outermost(anchor, _FRAME, page_lines) for anchor in (template[0], template[-1]))
    return first is not None and first is last and not any(node.tag in _CONTENT_TAGS for node in first.lineage())


def is_at_side(anchor: Span, page_lines: int) -> bool:
    return _outermost(anchor, _SIDE, page_lines) is not None


def _outermost(anchor: Span, words: re.Pattern[str], page_lines: int) -> Node | None:
    found = None
    for node in anchor.line.block.lineage():
        # A wrapper of the whole page may have such a word in its class too.
        is_wrapper = 10 * (node.stop - node.first) > 9 * page_lines
        if words.search(node.tag) or (not is_wrapper and words.search(f"{node.get('id')} {node.get('class')}")):
            found = node
    return found
