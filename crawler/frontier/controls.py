"""Links that are not anchors: menus of URLs, search forms, "more" buttons, and the data that scripts fetch."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import urlencode

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.frontier.words import is_paging, is_region, phrases
from pipelines.page.links import attribute, label
from pipelines.page.page import Page
from pipelines.text import tidy

_URL = re.compile(r"(?=\S++\Z)(?:(?:https?://|\.{0,2}/|\?\w).*|.+(?:/|\.(?:s?html?|php|aspx?|jsp|cgi)(?:\?.*)?))")
_JUMP = re.compile(
    r"""(?:(['"])([^'"]*+)\1\s*+\+\s*+)?this\.(?:options\[.{0,30}\]\.)?value(?:\s*+\+\s*+['"]([^'"]*+))?"""
)
_QUOTED = re.compile(r"""['"]([^'"]*+)['"](?!\s*+\+)""")
_BUTTONS = ":is(button, input[type=button], a, [onclick], [role=button], [class*=more], [id*=more])"
_PERSONAL = "textarea, [type=password], [type=email], [type=tel], [type=file], [name*=mail], [type=text][required]"
_FIELDS = "select[name], input[name]:not([type=button], [type=image], [type=reset])"
# A whole literal: one that is joined to a variable is only part of a URL.
_FETCHED = re.compile(
    r"""(?:(?:fetch|getJSON|\.get|\.json|\.csv|axios|ajax|loadGeoJson)\(|url['"]?\s*+:|['"](?:GET|get)['"]\s*+,)\s*+"""
    r"""(['"`])([^'"`\s{}<>]{2,300}+)\1\s*+[,)}]"""
)
_DATA_FILE = re.compile(r"""(['"`])([^'"`\s{}<>]{1,300}\.(?:(?:geo)?json|csv|kml|ics)(?:\?[\w=&.-]*+)?)\1""")
_SENDS = re.compile(r"""['"](?:post|put|delete)['"]|\.post\(""", re.IGNORECASE)
_INFINITE = re.compile(r"nfinite[-_.]?[Ss]croll")
_LOADS = re.compile(r"fetch\(|\.ajax\(|XMLHttpRequest|axios|\.getJSON\(")
_NEXT_IN_JSON = re.compile(r'"next\w{0,9}"\s*+:\s*+"([^"]++)"')


@lru_cache(maxsize=256)  # most are in the site's frame
def choices(markup: str, encoding: str) -> dict[str, str] | None:
    """The hrefs that a menu or a search form offers, with their texts. None for a search that we may not send."""
    control = LexborHTMLParser(markup).css("form, select")[0]
    return _menu(control) if control.tag == "select" else _search(control, encoding)


def _menu(menu: LexborNode) -> dict[str, str]:
    handler = attribute(menu, "onchange")
    jump = _JUMP.search(handler) if "location" in handler else None
    before, after = (jump[2] or "", jump[3] or "") if jump else ("", "")
    values = {_value(option): tidy(option.text()) for option in menu.css("option[value]")}
    return {before + value + after: text for value, text in values.items() if value and (jump or _URL.fullmatch(value))}


def _search(form: LexborNode, encoding: str) -> dict[str, str] | None:
    """A GET form with a list of regions is sent once for each. No other form is ever sent."""
    name, regions = _regions(form)
    buttons = " ".join(label([node]) + attribute(node, "value") for node in form.css("button, [type=submit]")).lower()
    action = attribute(form, "action").partition("#")[0].partition("?")[0]
    if not regions or form.css_first(_PERSONAL) or phrases("sending").covered(f"{buttons} {action.lower()}"):
        return {}
    asks_for_text = form.css_first("input[type=text], input:not([type])")
    if asks_for_text and not phrases("searching").covered((form.html or "").lower()):
        return {}
    if attribute(form, "method").lower() not in ("", "get"):
        return None
    others = [(other, value) for other, value in _defaults(form) if other != name]
    encoding = "utf-8" if "utf-8" in attribute(form, "accept-charset").lower() else encoding
    queries = {
        urlencode([(name, value), *others], encoding=encoding, errors="replace"): text for value, text in regions
    }
    return {f"{action}?{query}": text for query, text in queries.items()}


def _regions(form: LexborNode) -> tuple[str, list[tuple[str, str]]]:
    """The field that offers the most regions, and its values with their texts."""
    offers: dict[str, list[tuple[str, str]]] = {"": []}
    for menu in form.css("select[name]"):
        offers[attribute(menu, "name")] = [(_value(option), tidy(option.text())) for option in menu.css("option")]
    texts = {attribute(node, "for"): node for node in form.css("label[for]")}
    for box in form.css("[type=radio][name], [type=checkbox][name]"):
        named_by = texts.get(attribute(box, "id")) or box.next
        offers.setdefault(attribute(box, "name"), []).append((_value(box), tidy(named_by.text()) if named_by else ""))
    counts = {name: sum(is_region(text) for _, text in offer) for name, offer in offers.items()}
    name = max(counts, key=counts.__getitem__)
    regions = [(value, text) for value, text in offers[name] if value and not _URL.fullmatch(value)]
    return name, regions if counts[name] >= max(2, len(regions) / 2) else []


def _defaults(form: LexborNode) -> Iterator[tuple[str, str]]:
    """What a browser would send untouched."""
    for node in form.css(_FIELDS):
        chosen = (node.css_first("option[selected]") or node.css_first("option")) if node.tag == "select" else node
        is_off = attribute(node, "type") in ("radio", "checkbox") and "checked" not in node.attributes
        if chosen and not is_off and "disabled" not in node.attributes:
            yield attribute(node, "name"), _value(chosen)


def more_buttons(page: Page) -> list[str]:
    """The href that each "more" button carries, or an empty one if only its script knows."""
    if not phrases("more").covered(page.text.lower()):
        return []
    hrefs = []
    for node in page.dom.css(_BUTTONS):
        if attribute(node, "href").partition("#")[0][:10] in ("", "javascript") and is_paging(label([node]), "more"):
            values = [value or "" for name, value in node.attributes.items() if name.startswith(("data-", "hx-get"))]
            values += _QUOTED.findall(attribute(node, "onclick"))
            hrefs.append(next(filter(_URL.fullmatch, values), ""))
    return hrefs


def loads_on_scroll(page: Page) -> bool:
    watching = (script for script in page.scripts if "scroll" in script or "IntersectionObserver" in script)
    return bool(_INFINITE.search(page.html)) or any(map(_LOADS.search, watching))


def data_hrefs(script: str) -> list[str]:
    """The literal URLs that a script reads, and does not send to."""
    hrefs = []
    for found in (*_FETCHED.finditer(script), *_DATA_FILE.finditer(script)):
        before, after = script[max(0, found.start() - 150) : found.start()], script[found.end() : found.end() + 150]
        if not _SENDS.search(before.rpartition(";")[2] + after.partition(";")[0]):
            hrefs.append(found[2].replace("\\/", "/"))
    return hrefs


def next_hrefs(json: str) -> list[str]:
    return [href for found in _NEXT_IN_JSON.findall(json) if _URL.fullmatch(href := found.replace("\\/", "/"))]


def _value(field: LexborNode) -> str:
    return (attribute(field, "value") if "value" in field.attributes else field.text()).strip()
