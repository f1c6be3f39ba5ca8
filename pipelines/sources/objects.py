"""JSON data as tables: a row for each object that has a name, and an address, a day or a job's terms."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from pipelines.locales import locale_of
from pipelines.sources.columns import field_of, fields_in
from pipelines.sources.tables import HEADER_WITHIN, Row, Sheet

_MAX_DEPTH = 40
_MOST_KEYS = 60
_WRAPPERS = ("rendered", "value", "text", "ja", "en")  # keys that only hold the value of the key around them
_PLACES = ("venue", "location", "place")
_OWN_OBJECTS = ("properties", *_PLACES)
_NAMES = frozenset(("name", "event", "job"))
# Sets of fields, any of which makes a named object a record of that kind.
_ANCHORS = {
    "job": ({"salary"}, {"workplace"}, {"job", "place"}, {"employment_type", "place"}),
    "event": ({"start", "venue"}, {"day", "venue"}, {"start", "place"}, {"start", "event"}, {"day", "event"}),
    "place": ({"address"}, {"town"}, {"address2"}),
}
_SAYS_MORE = {("event", "title"): "event title", ("event", "name"): "event name", ("job", "title"): "job title"}
_ABOUT_EVENTS = re.compile("event|calendar|イベント", re.IGNORECASE)
_TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d)[\d:.]*(?:(Z|\+00:?00)|[+-][\d:]+)?")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_CODE = re.compile(r"[\w.$\[\]]+", re.ASCII)  # as in {name: shop.name}
_JAPAN = timedelta(hours=9)

Flat = dict[str, str]


def object_sheets(data: Iterable[tuple[str, Any]], *, takes_lone: bool) -> list[Sheet]:
    """Each value comes with its name. A lone object, in no array, is most often the site's owner."""
    sheets: list[Sheet] = []
    records: defaultdict[str, list[Flat]] = defaultdict(list)
    listed: set[str] = set()

    def walk(value: Any, in_array: bool, path: str, depth: int) -> None:
        if isinstance(value, list) and depth:
            if _is_table(value):
                sheets.append(Sheet("", ([_text(cell) for cell in row] for row in value)))
            for each in value:
                walk(each, True, path, depth - 1)
        elif isinstance(value, dict) and depth and "@context" not in value:  # schema.org data has its own reader
            if kind := _kind(flat := _flattened(value), path):
                records[kind].append({_SAYS_MORE.get((kind, name.lower()), name): text for name, text in flat.items()})
                listed.update([kind] if in_array else [])
            for name, each in value.items():
                if not (kind and name in _OWN_OBJECTS):
                    walk(each, False, f"{path[-80:]} {name}", depth - 1)

    for name, value in data:
        walk(value, False, name, _MAX_DEPTH)
    kept = (rows for kind, rows in records.items() if takes_lone or kind in listed or len(rows) > 1)
    return sheets + [Sheet("", table_of(rows)) for rows in kept]


def table_of(objects: Sequence[Flat]) -> Iterator[Row]:
    names = dict.fromkeys(name for each in objects for name in each)
    header = sorted(names, key=lambda name: not field_of(name))[:_MOST_KEYS]
    yield header
    yield from ([each.get(name, "") for name in header] for each in objects)


def _is_table(rows: list[Any]) -> bool:
    """Whether it is an array of arrays with addresses in them."""
    if not rows or not all(isinstance(row, list) for row in rows):
        return False
    text = "\n".join(cell for row in rows[:HEADER_WITHIN] for cell in row if isinstance(cell, str) and len(cell) < 100)
    return bool(text and locale_of(text).addresses.may_hold_address(text))


def _kind(flat: Flat, path: str) -> str | None:
    fields = fields_in(flat)
    if fields.isdisjoint(_NAMES) or all(map(_CODE.fullmatch, flat.values())):
        return None
    if _ABOUT_EVENTS.search(path):
        fields.add("event")
    return next((kind for kind, anchors in _ANCHORS.items() if any(each <= fields for each in anchors)), None)


def _flattened(value: dict[str, Any], outer: str = "", depth: int = 3) -> Flat:
    """The values that a field or a person could read, with those of the nested objects that are no records."""
    flat: Flat = {}
    for name, each in value.items():
        if name == "coordinates" and value.get("type") == "Point" and isinstance(each, list):
            flat |= zip(("longitude", "latitude"), map(_text, each), strict=False)
        elif not isinstance(each, dict | list):
            label = outer if name in _WRAPPERS else f"{outer} {name}" if outer and field_of(outer + name) else name
            if (field_of(label) or not label.isascii()) and (text := _text(each)):
                flat.setdefault(label, text)
    if locale_of("".join(flat.values())).language == "ja":
        flat = {name: _TIMESTAMP.sub(_in_japan, text) for name, text in flat.items()}
    flat = {name: _TIMESTAMP.sub(r"\1 \2", text).removesuffix(" 00:00") for name, text in flat.items()}
    is_dated = not fields_in(flat).isdisjoint(("start", "day"))
    for name, each in value.items():
        if isinstance(each, dict) and depth:
            inner = _flattened(each, "venue" if name in _PLACES and is_dated else name, depth - 1)
            if name == "properties" or (name in _PLACES and is_dated) or not _kind(inner, ""):
                stated = fields_in(flat)
                flat = {label: text for label, text in inner.items() if stated.isdisjoint(fields_in([label]))} | flat
    return flat


def _text(value: Any) -> str:
    if isinstance(value, str):
        return html.unescape(_TAG.sub(" ", value)).strip()
    return str(value) if type(value) in (int, float) else ""


def _in_japan(stamp: re.Match[str]) -> str:
    """A content system gives times in UTC, whatever the page then shows."""
    try:
        return f"{datetime.fromisoformat(stamp[0]) + _JAPAN:%Y-%m-%dT%H:%M}" if stamp[3] else stamp[0]
    except (ValueError, OverflowError):
        return stamp[0]
