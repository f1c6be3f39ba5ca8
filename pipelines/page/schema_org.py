"""A page's schema.org data, from JSON-LD and microdata, as plain dicts."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pipelines.text import tidy

if TYPE_CHECKING:
    from lxml.etree import _Element

    from pipelines.page.page import Page

Thing = dict[str, Any]

_MAX_DEPTH = 30
_DECLARES = {
    "place": ("PostalAddress", "streetAddress", '"address"', "'address'"),
    "job": ("JobPosting",),
    "event": ("Event", "Festival", "Hackathon", "CourseInstance"),
}
_EVENT_TYPES = ("Event", "Festival", "Hackathon", "CourseInstance", "EventSeries")
_VALUE_ATTRIBUTES = {"a": "href", "link": "href", "img": "src", "time": "datetime", "data": "value"}
_WRAPPING = re.compile(r"^\s*(?://|/\*)?\s*(?:<!--|<!\[CDATA\[)(?:\s*\*/)?")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_DECODER = json.JSONDecoder(strict=False)  # raw line breaks in strings are common


def declared_kinds(page: Page) -> set[str]:
    """The record kinds that a page may have data for. Cheap enough for every page: it builds no tree."""
    sources = page.json_ld
    if "itemscope" in page.html:
        attributes = [node.attributes for node in page.dom.css("[itemtype], [itemprop=address]")]
        sources = [*sources, *(f'"{each.get("itemtype")}" "{each.get("itemprop")}"' for each in attributes)]
    text = "".join(sources)
    return {kind for kind, words in _DECLARES.items() if any(word in text for word in words)} if text else set()


def things_of(page: Page, shared: dict[Any, Any]) -> list[Thing]:
    """Every typed object, nested ones too, in the page's order. Made once for all extractors.

    `@type` is a list of bare names. `@role` is the property that holds a nested object, and `@within` lists the
    types around it. A reference by `@id` is filled in.
    """
    if things_of not in shared:
        roots = [*map(_parse_script, page.json_ld), *_microdata(page)]
        objects = list(_objects(roots, "", (), 0))
        defined = {each["@id"]: each for each in objects if isinstance(each.get("@id"), str) and each["@type"]}
        shared[things_of] = [each for each in objects if each["@type"]]
        for each in objects:
            if not each["@type"] and isinstance(each.get("@id"), str):
                each.update(defined.get(each["@id"], {}) | {"@role": each["@role"], "@within": each["@within"]})
    things: list[Thing] = shared[things_of]
    return things


def kind_of(thing: Thing) -> str | None:
    """`job`, `event`, or `place` for anything else that has an address and is not a person."""
    if "JobPosting" in thing["@type"]:
        return "job"
    if any(name.endswith(_EVENT_TYPES) for name in thing["@type"]):
        return "event"
    return "place" if thing.get("address") and "Person" not in thing["@type"] else None


def values_of(value: Any) -> list[Any]:
    """A property's values, whether it has none, one or several."""
    return [each for each in (value if isinstance(value, list) else [value]) if each not in (None, "")]


def text_of(value: Any) -> str:
    """A property's first value as plain text; of an object, its name."""
    first = next(iter(values_of(value)), "")
    if isinstance(first, dict):
        first = next(iter(values_of(first.get("name") or first.get("@value"))), "")
    return tidy(_TAG.sub(" ", html.unescape(str(first)))) if isinstance(first, str | int | float) else ""


def address_of(value: Any) -> dict[str, str]:
    """An `address` property's parts by their schema.org names. Plain text counts as `streetAddress`."""
    first = next(iter(values_of(value)), "")
    if not isinstance(first, dict):
        return {"streetAddress": text} if (text := text_of(first)) else {}
    names = ("postalCode", "addressRegion", "addressLocality", "streetAddress", "addressCountry")
    parts = {name: " ".join(map(text_of, values_of(first.get(name)))).strip() for name in names}
    return {name: text for name, text in parts.items() if text} or address_of(text_of(first))


def _parse_script(source: str) -> Any:
    try:
        return _DECODER.raw_decode(_WRAPPING.sub("", source).lstrip())[0]
    except (ValueError, RecursionError):
        return None


def _objects(value: Any, role: str, within: tuple[str, ...], depth: int) -> Iterator[Thing]:
    if depth > _MAX_DEPTH:
        return
    if isinstance(value, list):
        for each in value:
            yield from _objects(each, role, within, depth + 1)
    elif isinstance(value, dict):
        properties = list(value.items())
        types = [re.split("[/:#]", name)[-1] for name in values_of(value.get("@type")) if isinstance(name, str)]
        value.update({"@type": types, "@role": role, "@within": within})
        yield value
        for name, each in properties:
            yield from _objects(each, "" if name == "@graph" else name, (*within, *types), depth + 1)


def _microdata(page: Page) -> list[Thing]:
    if "itemscope" not in page.html:
        return []
    roots = []
    items: dict[_Element, Thing] = {}
    for match in page.selector.xpath("//*[@itemscope or @itemprop]"):
        element = match.root
        owner = next((items[outer] for outer in element.iterancestors() if outer in items), None)
        names = element.get("itemprop", "").split()
        value: Any
        if element.get("itemscope") is not None:
            value = items[element] = {"@type": element.get("itemtype", "").split()}
            if owner is None or not names:
                roots.append(value)
        else:
            value = _property_value(element, names)
        for name in names:
            if owner is not None and not name.startswith("@"):
                owner.setdefault(name, []).append(value)
    return roots


def _property_value(element: _Element, names: list[str]) -> str:
    attribute = "" if "name" in names else _VALUE_ATTRIBUTES.get(element.tag, "")
    stated = element.get("content") or (attribute and element.get(attribute))
    return stated or " ".join(map(str, element.itertext()))
