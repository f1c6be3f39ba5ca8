"""One page. Each view of it is made on first use, so a page that holds nothing costs one parse."""

from __future__ import annotations

from datetime import datetime
from functools import cached_property

from parsel import Selector
from selectolax.lexbor import LexborHTMLParser

from pipelines.locales import Locale, locale_for
from pipelines.locales.language import detect_language
from pipelines.page.lines import Line, read_lines
from pipelines.page.links import Links
from pipelines.page.nesting import check_nesting
from pipelines.text import clean, is_clean, tidy

_NOT_READ = ["script", "style", "svg", "template", "select", "textarea", "rt", "rp", "noembed"]


class Page:
    def __init__(self, url: str, html: str, captured: datetime, encoding: str = "utf-8") -> None:
        self.url = url
        self.html = html
        self.captured = captured
        self.encoding = encoding  # as served: a browser encodes the queries of the page's links with it
        check_nesting(html)
        # Lexbor repairs markup as a browser does; libxml2 alone loses cells after an unclosed <font>.
        self.dom = LexborHTMLParser(html)
        self.json_ld = [
            script.text()
            for script in self.dom.tags("script")
            if "ld+json" in (script.attributes.get("type") or "").lower()
        ]
        self.dom.strip_tags(_NOT_READ)

    @cached_property
    def title(self) -> str:
        title = self.dom.css_first("title")
        return tidy(title.text()) if title else ""

    @cached_property
    def text(self) -> str:
        """The body's text nodes, joined and not normalised: for the cheap scan that every page gets."""
        return self.dom.body.text() if self.dom.body else ""

    @cached_property
    def declared_language(self) -> str:
        return (self.dom.root.attributes.get("lang") if self.dom.root else None) or ""

    @cached_property
    def language(self) -> str:
        return detect_language(self.text, self.declared_language)

    @cached_property
    def locale(self) -> Locale | None:
        """None for a language that has no locale."""
        return locale_for(self.language)

    @cached_property
    def links(self) -> Links:
        return Links(self.url, self.dom, self.encoding)

    @cached_property
    def selector(self) -> Selector:
        html = self.dom.html or ""
        return Selector(text=html if is_clean(self.text) else clean(html), type="html")

    @cached_property
    def lines(self) -> list[Line]:
        body = self.selector.root.find("body")
        return [] if body is None else read_lines(body)
