"""What a page says it is about: in its title, its main headings, its metadata and its URL."""

import re
from urllib.parse import unquote, urlsplit

from pipelines.page.layout import heading_level, layout_of
from pipelines.page.page import Page, view
from pipelines.paths.parts import parts_of_title
from pipelines.reading.table import Features
from pipelines.text import fold, key

_LONGEST = 1000
_LONGEST_PAGE = 30_000
_LAST_LINES = 12
_WORD = re.compile(r"[a-z]{3,}")
_COPYRIGHT = re.compile(r"©|\(c\)|copyright", re.IGNORECASE)


class Subject:
    def __init__(self, page: Page) -> None:
        layout = layout_of(page)
        self.title = key(layout.title.text) if layout.title else ""
        self._pieces = [key(span.text) for span in parts_of_title(layout.title).values()] if layout.title else []
        headings = map(page.lines.__getitem__, layout.headings)
        self._main_headings = "".join(key(line.text) for line in headings if heading_level(line) == 1)[:_LONGEST]
        tags = (each.attributes for each in page.dom.tags("meta"))
        meta = {tag.get("property") or tag.get("name"): (tag.get("content") or "")[:_LONGEST] for tag in tags}
        self._shared_title = key(meta.get("og:title", ""))
        self._description = key(meta.get("description") or meta.get("og:description", ""))
        notices = (line.text for line in page.lines[-_LAST_LINES:] if _COPYRIGHT.search(line.folded))
        self._owner = key(" ".join([meta.get("og:site_name", ""), *notices]))
        self._path, self._text = unquote(urlsplit(page.url).path).lower(), page.text[:_LONGEST_PAGE]

    def features(self, text: str) -> Features:
        letters, title, pieces, words = key(text), self.title, self._pieces, _WORD.findall(fold(text).lower())
        return {
            "title_piece": pieces.index(letters) + 1 if letters in pieces else 0,
            "in_title": letters in title,
            "starts_title": title.startswith(letters),
            "share_of_title": len(letters) / len(title) if letters in title else 0,
            "is_last_title_piece": len(pieces) > 1 and letters == pieces[-1],
            "in_main_heading": letters in self._main_headings,
            "share_of_shared_title": len(letters) / len(self._shared_title) if letters in self._shared_title else 0,
            "in_description": letters in self._description,
            "names_the_owner": letters in self._owner,
            "words_in_url": sum(word in self._path for word in words) / (len(words) + 1),
            "mentions": self._text.count(text),
        }


subject_of = view(Subject)
