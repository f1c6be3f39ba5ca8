"""What a directory's headings wrap around each name, as in 新宿区の喫茶つばめ(カフェ)の口コミと予約."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pipelines.extractors.places.siblings import Verdicts, mark
from pipelines.extractors.places.wording import Wording
from pipelines.locales.address import Address
from pipelines.page.lines import Span

WAY = "wrapping"
_REMARK = re.compile(r"(?<=..)(?:\((?=[^()]+\)$)| - )")
_OF_A_NAME = frozenset(("place_ending", "place_word", "company"))
_SHORTEST_PHRASE = 4  # の森 and のいえ end the names of a whole chain


def endings(name: Span, wording: Wording) -> Iterator[tuple[str, int]]:
    """What may be no part of a name if sibling pages have it too, each with its offset, longest first.

    A phrase must be the same on each page. Of a remark only the opening is compared, since it says something else.
    """
    text = name.folded
    for joint in wording.pattern("phrase_starts").finditer(text, 2):
        phrase = text[joint.start() :]
        if len(phrase) >= _SHORTEST_PHRASE and "place_ending" not in wording.traits(phrase):
            yield phrase, joint.start()
    for remark in _REMARK.finditer(text):
        if _OF_A_NAME.isdisjoint(wording.traits(text[remark.end() :].rstrip(")"))):
            yield remark[0], remark.start()


def unwrapped(name: Span, address: Address, verdicts: Verdicts, wording: Wording) -> Span | None:
    """A page's subject without the ending that most pages share, and without a lead-in that says where it is.

    None if it has neither.
    """
    shared = [offset for ending, offset in endings(name, wording) if mark(WAY + ending) in verdicts.constants]
    end = name.start + min(shared, default=len(name.text))
    lead = wording.pattern("lead_ins").match(name.folded[: end - name.start])
    area = lead and lead.groupdict().get("area")
    start = name.start + (lead.end() if lead and (not area or area in address.normalized) else 0)
    if (start, end) == (name.start, name.end):
        return None
    inner = Span(name.line, start, end)
    quoted = wording.quoted_in(inner)
    # A quotation after a particle is the name in what is left of a sentence. One after 道の駅 is part of a name.
    before = name.line.folded[start : quoted.start - 1] if quoted else ""
    return quoted if wording.pattern("phrase_starts").match(before[-1:]) else wording.name_in(inner)
