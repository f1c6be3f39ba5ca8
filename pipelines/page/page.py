"""One page. Each view of it is made on first use, so a page that holds nothing costs one parse."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from selectolax.lexbor import LexborHTMLParser

from pipelines.locales import Locale, locale_for
from pipelines.locales.language import detect_language
from pipelines.page.lines import Line, read_lines
from pipelines.page.links import Links
from pipelines.page.nesting import check_nesting
from pipelines.text import tidy

# A long table is written as many small documents, and the tables of a page's scripts follow the page.
PART_BREAK = "<!-- tadoru: next part -->"
FILE_MARK = "<!-- tadoru: written from data -->"

_NOT_READ = ["script", "style", "svg", "template", "select", "textarea", "rt", "rp", "noembed"]

T = TypeVar("T")


class Page:
    def __init__(self, url: str, html: str, captured: datetime, encoding: str = "utf-8") -> None:
        self.url = url
        self.html = html
        self.captured = captured
        self.encoding = encoding  # as served: a browser encodes the queries of the page's links with it
        # What the operator's files say of it. The reader sets both before any view is made.
        self.field_labels = FieldLabels()
        self.region_hint: str | None = None
        self.is_file = html.startswith(FILE_MARK)
        first_part = html[:end] if (end := html.find(PART_BREAK)) >= 0 else html
        check_nesting(first_part)
        # Lexbor repairs markup as a browser does; libxml2 alone loses cells after an unclosed <font>.
        self.dom = LexborHTMLParser(first_part)
        self.json_ld: list[str] = []
        self.scripts: list[str] = []
        self.script_hrefs: list[str] = []
        for script in self.dom.tags("script"):
            if href := script.attrs.get("src"):
                self.script_hrefs.append(href)
            else:
                is_json_ld = "ld+json" in (script.attrs.get("type") or "").lower()
                (self.json_ld if is_json_ld else self.scripts).append(script.text())
        # With their menus, which are not read as text.
        self.forms = [node.html or "" for tag in ("form", "select") for node in self.dom.tags(tag)]
        self.dom.strip_tags(_NOT_READ)

    def parts(self) -> Iterator[Page]:
        """The page itself, whose views cover its first part, and then each further part as a page of its own."""
        yield self
        breaks = (found.span() for found in re.finditer(rf"{PART_BREAK}|\Z", self.html))
        for (_, start), (end, _) in pairwise(breaks) if PART_BREAK in self.html else ():
            part = Page(self.url, FILE_MARK + self.html[start:end], self.captured)
            part.field_labels, part.region_hint = self.field_labels, self.region_hint
            yield part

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
    def lines(self) -> list[Line]:
        return read_lines(self.dom.body) if self.dom.body else []


@dataclass(frozen=True, eq=False)
class FieldLabels:
    """The labels of each field, such as "job.salary", by language."""

    by_field: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)


def view(make: Callable[[Page], T]) -> Callable[[Page], T]:
    """For a view that another module makes, such as a page's grids or its dates. It lives as long as the page."""
    name = f"{make.__module__}.{make.__name__}"

    def of(page: Page) -> T:
        if name not in (made := page.__dict__):
            made[name] = make(page)
        found: T = made[name]
        return found

    return of
