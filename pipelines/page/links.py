"""A page's links, and what it asks of robots. Hrefs stay as written until someone needs their URL."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pipelines.page.urls import Base
from pipelines.sites import site_key
from pipelines.text import tidy

ROBOT_NAMES = ("robots", "tadoru")
MAX_LABEL = 120
MAX_NEARBY = 200

_REFRESH = re.compile(r"\s*+([\d.]*+)\s*+[;,]\s*+(?:url\s*+=\s*+)?['\"]?([^'\"]+)", re.IGNORECASE)
_ABSOLUTE = ("http://", "https://", "//")
_NOT_A_PAGE = ("#", "mailto:", "tel:", "javascript:")


class Links:
    def __init__(self, url: str, dom: LexborHTMLParser, encoding: str = "utf-8") -> None:
        self.url = url
        self.anchors: dict[str, list[LexborNode]] = {}  # by href, in the page's order; frames too
        self.robots: set[str] = set()  # such as noindex and nofollow
        self.refresh: str | None = None  # the href that it sends its reader on to
        self._encoding = encoding
        self._base_href = next(filter(None, (base.attrs.get("href") for base in dom.tags("base"))), None)
        self.feeds: dict[str, str] = {}  # titles, by href
        for tag, name in (("a", "href"), ("area", "href"), ("frame", "src"), ("iframe", "src")):
            for node in dom.tags(tag):
                if href := node.attrs.get(name):
                    self.anchors.setdefault(href, []).append(node)
        for node in dom.css("link[rel=next i], link[rel=alternate i][type], meta[name], meta[http-equiv]"):
            self._read_head(node)

    def _read_head(self, node: LexborNode) -> None:
        attributes = {name: value or "" for name, value in node.attributes.items()}
        href, content = attributes.get("href"), attributes.get("content", "")
        if href and attributes.get("type", "").endswith(("rss+xml", "atom+xml")):
            self.feeds[href] = tidy(attributes.get("title", ""))
        elif href and (attribute(node, "rel").lower() == "next" or attributes.get("type") == "text/calendar"):
            self.anchors.setdefault(href, []).append(node)
        elif attributes.get("name", "").lower() in ROBOT_NAMES:
            self.robots |= robot_rules(content)
        elif attributes.get("http-equiv", "").lower() == "refresh":
            self.note_refresh(content)

    def note_refresh(self, content: str) -> None:
        """A meta tag's, or a `Refresh` header's."""
        if found := _REFRESH.match(content):
            self.refresh = found[2]

    @cached_property
    def base(self) -> Base:
        own = Base(self.url, self._encoding)
        declared = self._base_href and own.resolve(self._base_href)
        return Base(declared, self._encoding) if declared else own

    @cached_property
    def outside(self) -> dict[str, list[LexborNode]]:
        """The links to other sites, by URL."""
        return self.outside_among(self.absolute_hrefs())

    def absolute_hrefs(self) -> list[str]:
        return [href for href in self.anchors if href.startswith(_ABSOLUTE)]

    def outside_among(self, hrefs: Iterable[str]) -> dict[str, list[LexborNode]]:
        site, urls = site_key(self.url), ((self.base.resolve(href), href) for href in hrefs)
        return {url: self.anchors[href] for url, href in urls if url and site_key(url) != site}

    @cached_property
    def inside_count(self) -> int:
        """How many different hrefs lead to the page's own site."""
        base, site = self.base, site_key(self.url)
        return sum(
            site_key(base.resolve(href) or "") == site if href.startswith(_ABSOLUTE) else True
            for href in self.anchors
            if not href.startswith(_NOT_A_PAGE)
        )


def attribute(node: LexborNode, name: str) -> str:
    return node.attrs.get(name) or ""


def robot_rules(content: str) -> set[str]:
    """The rules of a robots tag or an X-Robots-Tag header, less those addressed to another robot."""
    rules: set[str] = set()
    is_for_us = True
    for part in content.lower().split(","):
        name, colon, rule = (piece.strip() for piece in part.rpartition(":"))
        if colon and name.startswith(("max-", "unavailable_after")):
            continue
        if colon:
            is_for_us = name in ROBOT_NAMES
        if is_for_us:
            rules.update(("noindex", "nofollow") if rule == "none" else rule.split())
    return rules


def relations(nodes: list[LexborNode]) -> set[str]:
    """A link's `rel` values. It is `nofollow` only when every mention of it says so."""
    each = [attribute(node, "rel").lower().split() for node in nodes]
    found = {relation for relations in each for relation in relations}
    return found if all("nofollow" in relations for relations in each) else found - {"nofollow"}


def label(nodes: list[LexborNode]) -> str:
    """What a reader sees of a link: its text, or else its title or its image's alt text."""
    texts = dict.fromkeys(text for node in nodes[:3] for text in _texts(node))
    return tidy(" ".join(texts)[: 4 * MAX_LABEL])[:MAX_LABEL]


def _texts(node: LexborNode) -> Iterator[str]:
    if text := node.text().strip():
        yield text
        return
    for element in (node, node.css_first("img[alt]")):
        if element is not None:
            yield from filter(None, map(element.attributes.get, ("alt", "title", "aria-label")))


class NearbyText:
    """The text around the links of one page. Each element is read once, however many links it holds."""

    def __init__(self) -> None:
        self._texts: dict[int, str] = {}

    def of(self, anchor: LexborNode, label: str) -> str:
        """The text of the nearest element that says more than the link, unless it is a whole list."""
        node = anchor.parent
        for _ in range(3):
            if node is None:
                break
            if node.mem_id not in self._texts:
                self._texts[node.mem_id] = tidy(" ".join(node.text().split())[: MAX_NEARBY + 1]).lower()
            text = self._texts[node.mem_id]
            if len(text) > len(label):
                return text if len(text) <= MAX_NEARBY else ""
            node = node.parent
        return ""
