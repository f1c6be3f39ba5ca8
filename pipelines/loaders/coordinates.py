"""Coordinates as a page states them: in its data, in map links and embeds, and in attributes."""

import re
from base64 import urlsafe_b64decode
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from pipelines.loaders.entry import Entry, is_in_footer
from pipelines.locales.regions import may_lie_in
from pipelines.page.lines import Node
from pipelines.page.page import Page, view
from pipelines.text import fold

Point = tuple[float, float]

_LAT, _LNG = r"(?P<lat>-?\d{1,3}\.\d+)", r"(?P<lng>-?\d{1,3}\.\d+)"
_IS_MAP = re.compile(r"map|^geo:|waze\.", re.IGNORECASE)
# A pin comes before the middle of the view, which is only near it.
_IN_URL = [
    re.compile(pattern)
    for pattern in (
        rf"!3d{_LAT}!4d{_LNG}",
        rf"(?:[?&;](?:q|query|daddr|destination|markers?|coordinate)=(?:loc:|[^&]*[|@])?"
        rf"|^geo:|/(?:place|search|dir/[^/]*)/){_LAT},[ +]*{_LNG}",
        rf"[?&;]m?lat(?:itude)?={_LAT}&(?:[^&]*&)?m?(?:lon|lng|longitude)={_LNG}",
        rf"!1d[\d.]+!2d{_LNG}!3d{_LAT}",
        rf"(?:[?&;](?:ll|center|cp)=|/@|#(?:map=)?\d+/){_LAT}[,~/] ?{_LNG}",
    )
]
_ENCODED_PIN = re.compile(r"!2z([\w-]{30,60})(?![\w-])", re.ASCII)
_DEGREES = re.compile(r"(\d+)°(\d+)'(\d+(?:\.\d+)?)\"([NSEW])")
_PAIR = re.compile(rf"\W*?{_LAT} ?, ?{_LNG}\W*")
_LATITUDES, _LONGITUDES = ("data-lat", "data-latitude"), ("data-lng", "data-lon", "data-long", "data-longitude")
_PAIRS = ("data-latlng", "data-lat-lng", "data-coordinates", "data-coords", "data-position", "data-location")
_URLS = ("href", "src", "data-src")
_LINKS = {"map": "[href*=map], [src*=map], [data-src*=map]", "geo:": "[href^='geo:']"}
_ATTRIBUTE = re.compile(rf"(?:{'|'.join((*_LATITUDES, *_PAIRS))})(?![\w-])")


def find_point(entry: Entry, region: str | None) -> Point | None:
    """The first that is not 0, 0, nor swapped, nor outside the record's region."""
    usable = (point for point in _stated_points(entry) if all(point) and may_lie_in(region, *point))
    return next(usable, None)


def _stated_points(entry: Entry) -> Iterator[Point]:
    for fields in (entry.values, entry.stated):
        if "latitude" in fields and (point := _pair(f"{fields['latitude']},{fields.get('longitude')}")):
            yield point
    if entry.stop and (placed := _points_of(entry.page)):
        first, last = (bisect_left(placed, (index,)) for index in (entry.start, entry.stop))
        # A map with several pins belongs to no one entry.
        own = dict.fromkeys(point for _, point in placed[first:last])
        if len({(round(latitude, 2), round(longitude, 2)) for latitude, longitude in own}) <= 2:
            yield from own


@view
def _points_of(page: Page) -> list[tuple[int, Point]]:
    """Each with the line that it stands in or after."""
    selectors = [selector for sign, selector in _LINKS.items() if sign in page.html]
    selectors += (f"[{name}]" for name in set(_ATTRIBUTE.findall(page.html)))
    marked = [(element, point) for each in selectors for element in page.dom.css(each) if (point := _point_in(element))]
    nodes: dict[int, Node] = {}
    for run in (run for line in (page.lines if marked else ()) for run in line.runs):
        for node in takewhile(lambda node: node.element.mem_id not in nodes, run.node.lineage()):
            nodes[node.element.mem_id] = node
    placed = ((_line_of(element, nodes), point) for element, point in marked)
    return sorted(each for each in placed if each[0] < len(page.lines) and not is_in_footer(page.lines[each[0]], page))


def _line_of(element: LexborNode, nodes: dict[int, Node]) -> int:
    """An element with no text has no node, so the nearest one before or around it gives its place."""
    while element.mem_id not in nodes:
        if (before := element.prev) is not None and before.mem_id in nodes:
            return nodes[before.mem_id].stop - 1
        if (following := element.parent if before is None else before) is None:
            return 0
        element = following
    return nodes[element.mem_id].first


def _point_in(element: LexborNode) -> Point | None:
    attributes = element.attributes
    parts = [next(filter(None, map(attributes.get, names)), "") for names in (_LATITUDES, _LONGITUDES, _PAIRS, _URLS)]
    latitude, longitude, pair, url = parts
    return _pair(f"{latitude},{longitude}") or _pair(pair) or (_in_url(unquote(url)) if _IS_MAP.search(url) else None)


def _in_url(url: str) -> Point | None:
    if encoded := _ENCODED_PIN.search(url):
        with suppress(ValueError):  # it may as well encode a name
            angles = _DEGREES.findall(urlsafe_b64decode(f"{encoded[1]}==").decode())
            latitude, longitude = (
                round(int(degrees) + int(minutes) / 60 + float(seconds) / 3600, 6) * (-1 if side in "SW" else 1)
                for degrees, minutes, seconds, side in angles
            )
            return latitude, longitude
    found = next(filter(None, (pattern.search(url) for pattern in _IN_URL)), None)
    return found and (float(found["lat"]), float(found["lng"]))


def _pair(text: str) -> Point | None:
    found = _PAIR.fullmatch(fold(text))
    return found and (float(found["lat"]), float(found["lng"]))
