"""What a page tells the rest of its site about addresses: whose they are, and which is the site's own."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from pipelines.locales.names import name_key
from pipelines.locales.patterns import Patterns, patterns_of
from pipelines.page.addresses import addresses_of
from pipelines.paths.layout import Layout, layout_of

if TYPE_CHECKING:
    from pipelines.page.lines import Span
    from pipelines.reading.contract import Facts, Scene

NAMED = "at "  # followed by a name's key
OWN = ("own head office", "own about", "own footer")  # the surest first

_MAX_NAMED = 300  # a longer list is a directory of other people's places
_MAX_OWN = 4
_MAX_NAME = 40
_LINES_ABOVE = 3
_FOOTER_LINES = 12
_EDGES = re.compile(r"^[\W_]+|[\W\d_]+$")


class Spot(NamedTuple):
    region: str
    address: str


def address_facts(scene: Scene) -> Facts:
    """Stated by a page that is about the site itself, and by any other whose lines have been read anyway."""
    if address_facts not in scene.shared:
        page = scene.page
        if not page.locale:
            return {}
        words = patterns_of(page.locale, "whereabouts")
        is_about = bool(words.about.search(f"{page.title} {urlsplit(page.url).path}"))
        if not (is_about or Layout in scene.shared) or not page.locale.addresses.may_hold_address(page.text):
            return {}
        scene.shared[address_facts] = _state(scene, words, is_about)
    facts: Facts = scene.shared[address_facts]
    return facts


def verdict(counts: Mapping[str, int] | None) -> Spot | None:
    """The spot stated most often. A tie leaves at most the region."""
    if not counts:
        return None
    most = max(counts.values())
    spots = [Spot(*fact.split("\t", 1)) for fact, count in counts.items() if count == most]
    if len({spot.region for spot in spots}) > 1:
        return None
    longest = max(spots, key=lambda spot: (len(spot.address), spot.address))
    is_one_place = all(name_key(spot.address) in name_key(longest.address) for spot in spots)
    return longest if is_one_place else Spot(longest.region, "")


def _state(scene: Scene, words: Patterns, is_about: bool) -> Facts:
    found = [sighting for sighting in addresses_of(scene.page) if sighting.address.region]
    if len(found) > _MAX_NAMED:
        return {}
    layout = layout_of(scene.page)
    facts: Facts = {}
    floor = -1
    for position, sighting in enumerate(found):
        span = sighting.span
        names = list(_names(span, floor, layout, words))
        topics = [NAMED + key for name in names if len(key := name_key(name)) > 1]
        if any(map(words.head_office.search, names[:1])):
            topics.append(OWN[0])
        elif _is_in_footer(span, layout) and len(found) - position <= _MAX_OWN:
            topics += [] if OWN[2] in facts else [OWN[2]]
        elif is_about and position == 0 and len(found) <= _MAX_OWN:
            topics.append(OWN[1])
        for topic in topics:
            facts.setdefault(topic, {})[f"{sighting.address.region}\t{sighting.text}"] = 1
        floor = sighting.pieces[-1].line.index
    return facts


def _names(address: Span, floor: int, layout: Layout, words: Patterns) -> Iterator[str]:
    """The nearest text before an address that is more than a label, and the heading that it stands under."""
    line = address.line
    above = layout.lines[max(floor + 1, line.index - _LINES_ABOVE) : line.index]
    texts = [line.folded[max(address.start - 2 * _MAX_NAME, 0) : address.start], *(o.folded for o in reversed(above))]
    names = (_EDGES.sub("", words.address_label.sub("", text)) for text in texts if len(text) <= 2 * _MAX_NAME)
    if name := next(filter(None, names), None):
        yield name
    for heading in layout.headings_over(line)[:1]:
        if heading.index > floor and len(heading.text) <= _MAX_NAME:
            yield heading.folded


def _is_in_footer(address: Span, layout: Layout) -> bool:
    if len(layout.lines) - address.line.index > 8 * _FOOTER_LINES:
        return False
    return any(
        node.tag in ("footer", "address") or "foot" in f"{node.get('id')} {node.get('class')}".lower()
        for node in address.line.block.lineage()
        if node.first
    )
