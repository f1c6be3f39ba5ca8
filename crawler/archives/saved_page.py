"""One page or file out of an archive."""

from collections.abc import Callable
from typing import NamedTuple

from pipelines.page_item import Capture
from pipelines.sources.decoding import decode
from pipelines.sources.formats import OPENING_SIZE, format_of, size_limit
from pipelines.sources.scripts import may_hold_data


class SavedPage(NamedTuple):
    capture: Capture
    fault: str | None = None
    is_revisit: bool = False  # it has no body, and says that an earlier capture still stood


def with_body(capture: Capture, read: Callable[[int], bytes], max_size: int) -> SavedPage | None:
    """None for an image, a script with no data, and the like."""
    opening = read(OPENING_SIZE)
    if not (format_ := format_of(capture.url, capture.content_type, opening)):
        return None
    limit = size_limit(format_, max_size)
    pieces, size = [opening], len(opening)
    while size <= limit and (piece := read(1 << 20)):
        pieces.append(piece)
        size += len(piece)
    capture.body = b"".join(pieces)
    if format_ == "script" and not may_hold_data(decode(capture.body)[1]):
        return None
    return SavedPage(capture, "too large" if size > limit else None)
