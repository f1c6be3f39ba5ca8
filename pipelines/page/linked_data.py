"""A page's schema.org data, from JSON-LD and microdata, as plain dicts."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from selectolax.lexbor import LexborNode

from pipelines.page.page import Page, view
from pipelines.text import tidy

Thing = dict[str, Any]

_MAX_DEPTH = 30
_VALUE_ATTRIBUTES = {"a": "href", "link": "href", "img": "src", "time": "datetime", "data": "value"}
_START = re.compile(r"\{|(?<!<!)(?<!CDATA)\[")
_STRING = r'"(?:[^"\\]|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LOOSE_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[,\]}}])", re.DOTALL)
_ESCAPE = re.compile(r'(\\["\\/bfnrtu])|\\')
_PLACEHOLDER = re.compile(r"\W*|unavailable|undefined|null|none|n/a|\{\{.*\}\}|\$\{.*\}|%\w+%|\[\w+_\w+\]", re.I)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_DECODER = json.JSONDecoder(strict=False)  # raw line breaks in strings are common


@view
def things_of(page: Page) -> list[Thing]:
    """Every typed object, nested ones too, in the page's order.

    `@type` is a list of bare names. `@role` is the property that holds a nested object. A reference
    by `@id` is filled in.
    """
    objects = list(_objects([*map(_parse_script, page.json_ld), *_microdata(page)], "", 0))
    things = [each for each in objects if each["@type"]]
    named = sorted((each for each in objects if isinstance(each.get("@id"), str)), key=len)
    fullest = {each["@id"]: each for each in named}
    for each in named:
        if (defined := fullest[each["@id"]]) is not each and all(name.startswith("@") for name in each):
            defined["@role"] = defined["@role"] or each["@role"]
            each.update(defined | {"@role": each["@role"]})
    return things


def values_of(value: Any) -> list[Any]:
    """A property's values, whether it has none, one or several."""
    return [each for each in (value if isinstance(value, list) else [value]) if each not in (None, "")]


def text_of(value: Any) -> str:
    """A property's first value as plain text; of an object, its name."""
    first = next(iter(values_of(value)), "")
    if isinstance(first, dict):
        first = next(iter(values_of(first.get("name") or first.get("@value"))), "")
    if first == "" or not isinstance(first, str | int | float):
        return ""
    text = tidy(_TAG.sub(" ", html.unescape(str(first))))
    return "" if _PLACEHOLDER.fullmatch(text) else text


def address_of(value: Any) -> dict[str, str]:
    """An `address` property's parts by their schema.org names. Plain text counts as `streetAddress`."""
    first = next(iter(values_of(value)), "")
    if not isinstance(first, dict):
        return {"streetAddress": text} if (text := text_of(first)) else {}
    names = ("postalCode", "addressRegion", "addressLocality", "streetAddress")
    parts = {name: " ".join(map(text_of, values_of(first.get(name)))).strip() for name in names}
    return {name: text for name, text in parts.items() if text} or address_of(text_of(first))


def _parse_script(source: str) -> Any:
    """As written, or else without what templates leave in: HTML escapes, comments, loose commas and backslashes."""
    if source.count("&quot;") + source.count("&#34;") > source.count('"'):
        source = html.unescape(source)
    if not (start := _START.search(source)):
        return None
    source = source[start.start() :]
    for faults in ((), (_COMMENT, _LOOSE_COMMA, _ESCAPE)):
        for fault in faults:
            source = fault.sub(r"\1", source)
        with suppress(ValueError, RecursionError):
            return _DECODER.raw_decode(source)[0]
    return None


def _objects(value: Any, role: str, depth: int) -> Iterator[Thing]:
    if depth > _MAX_DEPTH:
        return
    if isinstance(value, list):
        for each in value:
            yield from _objects(each, role, depth + 1)
    elif isinstance(value, dict):
        properties = list(value.items())
        types = [re.split("[/:#]", name)[-1] for name in values_of(value.get("@type")) if isinstance(name, str)]
        value.update({"@type": types, "@role": role})
        yield value
        for name, each in properties:
            yield from _objects(each, "" if name == "@graph" else name, depth + 1)


def _microdata(page: Page) -> list[Thing]:
    if "itemscope" not in page.html:
        return []
    roots = []
    items: dict[int, Thing] = {}
    for element in page.dom.css("[itemscope], [itemprop]:not([itemscope])"):
        outer, attributes = element.parent, element.attributes
        while outer is not None and outer.mem_id not in items:
            outer = outer.parent
        names = [name for name in (attributes.get("itemprop") or "").split() if not name.startswith("@")]
        value: Any
        if "itemscope" in attributes:
            value = items[element.mem_id] = {"@type": (attributes.get("itemtype") or "").split()}
            if outer is None or not names:
                roots.append(value)
        else:
            value = _property_value(element, names)
        if outer is not None:
            for name in names:
                items[outer.mem_id].setdefault(name, []).append(value)
    return roots


def _property_value(element: LexborNode, names: list[str]) -> str:
    is_shown = "name" in names or "telephone" in names
    attribute = "" if is_shown else _VALUE_ATTRIBUTES.get(element.tag or "", "")
    return element.attributes.get("content") or element.attributes.get(attribute) or element.text(separator=" ")
