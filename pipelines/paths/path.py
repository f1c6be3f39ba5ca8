"""The way from an anchor to another stretch of text, written so that it carries over to other anchors."""

from __future__ import annotations

import json
from typing import NamedTuple

FIRST = 0
IN_TITLE = ("head", "title")


class Path(NamedTuple):
    """Levels up from the anchor's block, tags down to another block, then which match, line and part.

    With no steps at all, the path stays among the `<br>` runs of the anchor's own block.
    """

    up: tuple[str, ...] = ()  # the tags left behind, innermost first
    top: str = ""  # the tag at which the path turns
    down: tuple[str, ...] = ()
    mark: str = ""  # the class of the block reached
    column: int = 0  # table columns to the right of the anchor's
    nth: int = FIRST  # the first match under `top`, or -1 for the nearest before the anchor, 1 after it, and so on
    line: int = 0  # among the `<br>` runs of the block reached
    part: str = ""  # of that line; see `pipelines.paths.parts`
    in_step: bool = False  # the nth anchor under `top` takes the nth match, as a panel takes its tab
    label: str = ""  # that the value stood under where the path was taught

    @property
    def length(self) -> tuple[bool, int, bool, int]:
        """The paper's distance, which is the nodes passed. The title is furthest; cuts and skips settle a tie."""
        is_cut = ":" in self.part or "…" in self.part
        return self.down == IN_TITLE, len(self.up) + len(self.down), is_cut, abs(self.nth) + abs(self.column)

    def dumps(self) -> str:
        return json.dumps(self, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def loads(cls, text: str) -> Path:
        up, top, down, *rest = json.loads(text)
        return cls(tuple(up), top, tuple(down), *rest)

    def __str__(self) -> str:
        """The paper's notation, such as `td↑ tr↑ td↓ column-1`."""
        steps = [f"{tag}↑" for tag in (*self.up, self.top) if tag] + [f"{tag}↓" for tag in self.down]
        details = (
            self.mark and f".{self.mark}",
            self.in_step and "match=",
            self.column and f"column{self.column:+}",
            self.nth and f"{'match' if self.up or self.down else 'br'}{self.nth:+}",
            (self.line or (self.top and not (self.down or self.nth))) and f"line{self.line + 1}",
            self.part and f"[{self.part}]",
        )
        return " ".join([*steps, *(detail for detail in details if detail)])
