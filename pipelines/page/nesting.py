"""Refuses markup whose nesting would take the HTML parser minutes, or gigabytes, before it is parsed."""

import re
from collections import defaultdict

from pipelines.errors import UnreadablePageError

MAX_DEPTH = 2000  # libxml2 silently drops the rest of a page past 2,048 levels
TOO_DEEP = "nested too deeply"

_HARMLESS_TAGS = 3000
# The estimate is rough, so it only catches what is far past the limit. The walk of the tree enforces that exactly.
_MOST_OPEN = 5 * MAX_DEPTH
_MOST_REOPENED = 1_000_000
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s<>/]*+)([^<>]*+)>")
_NEVER_NESTED = frozenset("a area base br col embed hr img input link meta option param source track wbr".split())
_ENDED_BY_A_SIBLING = frozenset("dd dt li p td th tr".split())
_LISTS = ("dl", "ol", "table", "ul")
_FORMATTING = frozenset("b big code em font i nobr s small strike strong tt u".split())


def check_nesting(html: str) -> None:
    """The parser searches the open elements at each tag, and opens unclosed formatting again in each block."""
    if html.count("<") < _HARMLESS_TAGS:
        return
    opened = _OpenElements()
    unclosed: dict[tuple[str, str], None] = {}  # different formatting tags, since the last cell began
    reopened = 0
    for tag in _TAG.finditer(html):
        name = tag[2].lower()
        if tag[1]:
            opened.close(name)
            if unclosed and name in _FORMATTING:
                unclosed.popitem()
        elif name not in _NEVER_NESTED:
            opened.open(name)
            if name in _FORMATTING:
                unclosed[name, tag[3]] = None
            elif name in ("td", "th"):
                unclosed.clear()
            else:
                reopened += len(unclosed)
            if len(opened.stack) > _MOST_OPEN or reopened > _MOST_REOPENED:
                raise UnreadablePageError(TOO_DEEP)


class _OpenElements:
    def __init__(self) -> None:
        self.stack: list[str] = []
        self._depths: defaultdict[str, list[int]] = defaultdict(list)

    def open(self, name: str) -> None:
        if name in _ENDED_BY_A_SIBLING and self._depths[name] and self._depth(name) > max(map(self._depth, _LISTS)):
            self.close(name)
        self._depths[name].append(len(self.stack))
        self.stack.append(name)

    def close(self, name: str) -> None:
        if depths := self._depths[name]:
            for _ in range(len(self.stack) - depths[-1]):
                self._depths[self.stack.pop()].pop()

    def _depth(self, name: str) -> int:
        depths = self._depths[name]
        return depths[-1] if depths else -1
