"""What the part of the page that a date stands in is about: news or events."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from pipelines.extractors.events.sheet import href_of, scorer_for
from pipelines.paths.layout import heading_of

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.lines import Line, Node

_MAX_TITLE = 70
_MIN_SECTION_LINES = 3
_MAX_BYLINE_LINES = 4
_LEVELS = 7
_FRAME_TAGS = ("nav", "footer", "aside")


class _Title(NamedTuple):
    features: tuple[str, ...]
    stop: int  # the line at which it lapses
    level: str  # as does any heading of this level or a higher one


class Sections:
    def __init__(self, sheet: Sheet, stop: int) -> None:
        self._sheet = sheet
        self._titled = self._read_titles(stop)
        self._hints: dict[Node, str | None] = {}

    def features_at(self, line: Line, node: Node) -> list[str]:
        frame = "frame" if any(outer.tag in _FRAME_TAGS for outer in line.block.lineage()) else None
        return [feature for feature in (*self._titled.get(line.index, ()), self._hint(node), frame) if feature]

    def _hint(self, node: Node) -> str | None:
        """What the nearest telling class or id says."""
        for outer in islice(node.lineage(), _LEVELS):
            if outer not in self._hints:
                names = f"{outer.get('class')} {outer.get('id')}".lower() if outer.parent else ""
                hints = scorer_for("date").hints.items() if len(names) > 1 else ()
                self._hints[outer] = next((f"hint_{name}" for name, words in hints if words.search(names)), None)
            hint = self._hints[outer]
            if hint and (hint != "hint_posted" or outer.stop - outer.first <= _MAX_BYLINE_LINES):
                return hint
        return None

    def _read_titles(self, stop: int) -> dict[int, tuple[str, ...]]:
        """For each line, the features of the innermost title over it. `<title>` is the outermost."""
        titled = {}
        titles = [_Title(self._of_listing(piece.folded), stop, "") for piece in self._sheet.title_pieces[:1]]
        for line in self._sheet.lines[:stop]:
            heading = heading_of(line)
            while titles and (titles[-1].stop <= line.index or (heading and heading.tag <= titles[-1].level)):
                titles.pop()
            if titles:
                titled[line.index] = titles[-1].features
            if features := self._title_features(line, bool(heading)):
                stops = (node.stop for node in line.block.lineage() if node.stop > line.index + _MIN_SECTION_LINES)
                titles.append(_Title(features, next(stops, stop), heading.tag if heading else "h2"))
        return titled

    def _title_features(self, line: Line, is_heading: bool) -> tuple[str, ...]:
        if len(line.text) > _MAX_TITLE or (not is_heading and (line.block.tag in ("li", "td", "dd") or href_of(line))):
            return ()
        is_news = self._sheet.words.news_section.fullmatch(line.folded) and any(map(str.isalpha, line.folded))
        return self._of_listing(line.folded) or (("news_section",) if is_news else ())

    def _of_listing(self, title: str) -> tuple[str, ...]:
        words = self._sheet.words
        if not words.event_section.fullmatch(title):
            return ()
        return ("event_section", "programme") if words.programme.search(title) else ("event_section",)
