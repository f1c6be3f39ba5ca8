"""A page's links, and what it asks of robots. Hrefs stay as written until someone needs their URL."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from pipelines.page.urls import Base
from pipelines.sites import site_key
from pipelines.text import tidy

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

ROBOT_NAMES = ("robots", "tadoru")
MAX_LABEL = 120

_RARE_ELEMENTS = "area,frame,iframe,base,link[rel=next i],meta[http-equiv=refresh i]," + ",".join(
    f"meta[name={name} i]" for name in ROBOT_NAMES
)
_REFRESH = re.compile(r"\s*+([\d.]*+)\s*+[;,]\s*+(?:url\s*+=\s*+)?['\"]?([^'\"]+)", re.IGNORECASE)
_ABSOLUTE = ("http://", "https://", "//")
_NOT_A_PAGE = ("#", "mailto:", "tel:", "javascript:")


class Links:
    def __init__(self, url: str, dom: LexborHTMLParser) -> None:
        self.url = url
        self.anchors: dict[str, list[LexborNode]] = {}  # by href, in the page's order; frames too
        self.robots: set[str] = set()  # such as noindex and nofollow
        self.refresh: str | None = None  # the href of a meta refresh
        self._base_href = ""
        for anchor in dom.tags("a"):
            if href := anchor.attrs.get("href"):
                self.anchors.setdefault(href, []).append(anchor)
        for element in dom.css(_RARE_ELEMENTS):
            self._read(element)

    def _read(self, element: LexborNode) -> None:
        attributes = element.attributes
        content = attributes.get("content") or ""
        if element.tag == "base":
            self._base_href = self._base_href or attributes.get("href") or ""
        elif element.tag != "meta":
            if href := attributes.get("src") or attributes.get("href"):
                self.anchors.setdefault(href, []).append(element)
        elif "http-equiv" not in attributes:
            self.robots |= robot_rules(content)
        elif refresh := _REFRESH.match(content):
            self.refresh = refresh[2]

    def base(self, encoding: str = "utf-8") -> Base:
        own = Base(self.url, encoding)
        declared = self._base_href and own.resolve(self._base_href)
        return Base(declared, encoding) if declared else own

    @cached_property
    def outside(self) -> dict[str, list[LexborNode]]:
        """The links to other sites, by URL."""
        base, site = self.base(), site_key(self.url)
        urls = ((base.resolve(href), nodes) for href, nodes in self.anchors.items() if href.startswith(_ABSOLUTE))
        return {url: nodes for url, nodes in urls if url and site_key(url) != site}

    @cached_property
    def inside_count(self) -> int:
        """How many different hrefs lead to the page's own site."""
        base, site = self.base(), site_key(self.url)
        return sum(
            site_key(base.resolve(href) or "") == site if href.startswith(_ABSOLUTE) else True
            for href in self.anchors
            if not href.startswith(_NOT_A_PAGE)
        )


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
    each = [(node.attrs.get("rel") or "").lower().split() for node in nodes]
    found = {relation for relations in each for relation in relations}
    return found if all("nofollow" in relations for relations in each) else found - {"nofollow"}


def label(nodes: list[LexborNode]) -> str:
    """What a reader sees of a link: its text, or else its title or its image's alt text."""
    return tidy(" ".join(dict.fromkeys(text for node in nodes[:3] for text in _texts(node)))[: 4 * MAX_LABEL])[
        :MAX_LABEL
    ]


def _texts(node: LexborNode) -> Iterator[str]:
    if text := node.text().strip():
        yield text
        return
    for element in (node, node.css_first("img[alt]")):
        if element is not None:
            yield from filter(None, map(element.attributes.get, ("alt", "title", "aria-label")))
