"""What a directory's headings wrap around each name, as in 新宿区の喫茶つばめ(カフェ)の口コミと予約."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pipelines.extractors.places.siblings import Verdicts, mark
from pipelines.extractors.places.wording import Wording
from pipelines.locales.address import Address
from pipelines.page.lines import Span

WAY = "wrapping"
_REMARK = re.compile(r"(?<=..)\(([^()]+)\)$")
_OF_A_NAME = frozenset(("place_ending", "place_word", "company"))
_SHORTEST_PHRASE = 4  # の森 and のいえ end the names of a whole chain


def endings(name: Span, wording: Wording) -> Iterator[tuple[str, int]]:
    """What may be no part of a name if sibling pages have it too, each with its offset, longest first.

    A phrase must be the same on each page. A remark in brackets need only be there, since it says something else.
    """
    text = name.folded
    for joint in wording.pattern("phrase_starts").finditer(text, 2):
        phrase = text[joint.start() :]
        if len(phrase) >= _SHORTEST_PHRASE and "place_ending" not in wording.traits(phrase):
            yield phrase, joint.start()
    if (remark := _REMARK.search(text)) and _OF_A_NAME.isdisjoint(wording.traits(remark[1])):
        yield "()", remark.start()


def unwrapped(name: Span, address: Address, verdicts: Verdicts, wording: Wording) -> Span | None:
    """A page's subject without the ending that most pages share and the words that say where it is, if it has any."""
    shared = [offset for ending, offset in endings(name, wording) if mark(WAY + ending) in verdicts.constants]
    text = name.folded[: min(shared, default=None)]
    lead, trail = wording.pattern("lead_ins").match(text), wording.pattern("trail_offs").search(text)
    start = name.start + (lead.end() if lead and _is_true_of(address, lead) else 0)
    end = name.start + (trail.start() if trail and _is_true_of(address, trail) else len(text))
    if (start, end) == (name.start, name.end):
        return None
    inner = Span(name.line, start, end)
    quoted = wording.quoted_in(inner)
    # A quotation after a particle is the name in what is left of a sentence. One after 道の駅 is part of a name.
    before = name.line.folded[start : quoted.start - 1] if quoted else ""
    return quoted if wording.pattern("phrase_starts").match(before[-1:]) else wording.name_in(inner)


def _is_true_of(address: Address, words: re.Match[str]) -> bool:
    """Whether the area that the words capture, if any, is the address's own."""
    return all(area in address.normalized for area in words.groups() if area)
