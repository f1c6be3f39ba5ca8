"""Who is hiring. A posting that names nobody is the site owner's, unless the site lists other people's postings."""

from __future__ import annotations

import re
from itertools import chain
from typing import TYPE_CHECKING

from pipelines.locales.names import name_key
from pipelines.sites import site_key
from pipelines.text import fold, key, tidy

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from pipelines.extractors.jobs.sheet import Sheet
    from pipelines.extractors.jobs.words import JobWords
    from pipelines.page.lines import Line
    from pipelines.reading.contract import Advice, Facts, Tallies

OWNER, NAMES, STATED, BOARD = "owner", "site names", "stated employers", "job board"

_EMPLOYERS_OF_A_BOARD = 3
_MAX_NAME = 40
_EDGE_LINES = 8  # at the top and the bottom of a page, where its logo and copyright are
_PIECE = re.compile(r"(?:(?! [-:/]+ |::)[^|│/【】\[\]「」『』<>»])+")
_COPYRIGHT = re.compile(r"©|\(c\)|copyright", re.IGNORECASE)


def site_facts(sheet: Sheet, stated: Collection[str], titles: Collection[str]) -> Facts:
    """What a page shows of its site. `stated` are the employers that its postings name."""
    owner = _owner(sheet, {key(title) for title in titles})
    frame = key(" ".join([_site_name(sheet), *(line.text for line in sheet.lines if _is_brand(sheet, line))]))
    return {
        OWNER: {owner: 1} if owner else {},
        NAMES: {name_key(name): 1 for name in stated if name_key(name) in name_key(frame)},
        STATED: {name_key(name): 1 for name in stated},
        BOARD: {BOARD: 1} if sheet.is_board else {},
    }


def advise(facts: Facts, site: Tallies) -> Advice:
    owners = facts.get(OWNER) or site.get(OWNER) or {}
    is_board = bool(site.get(BOARD)) or len(site.get(STATED, ())) >= _EMPLOYERS_OF_A_BOARD
    if is_board:
        return {BOARD: True, NAMES: sorted(facts.get(NAMES, ()))}
    return {BOARD: False, OWNER: max(owners, key=lambda name: (owners[name], name), default=None)}


def employer(stated: str | None, advice: Advice) -> str | None:
    if not advice.get(BOARD):
        return stated or advice.get(OWNER)
    # An agency often declares itself as the employer.
    return None if stated and name_key(stated) in advice[NAMES] else stated


def _owner(sheet: Sheet, titles: Collection[str]) -> str | None:
    """The piece of the title, the site's name or the logo that is an organisation's, or that the page repeats."""
    words, declared = sheet.words, _site_name(sheet)
    titled = [name for name in _names(sheet.page.title, words) if not any(title in key(name) for title in titles)]
    edges = [*sheet.lines[:_EDGE_LINES], *sheet.lines[-_EDGE_LINES:]]
    logos = [name for line in edges[:3] if line.is_image or line.block.tag == "h1" for name in _names(line.text, words)]
    names = [*titled, *_names(declared, words)]
    if found := next((name for name in names if words.find("organisations", fold(name))), None):
        return found
    echo = key(" ".join([declared, site_key(sheet.page.url), *(line.text for line in edges)]))
    echoed = (name for name in reversed(titled) if key(name) in echo)
    organisations = (name for name in logos if words.find("organisations", fold(name)))
    unrivalled = titled if len(titled) == 1 else names[len(titled) :]
    return next(chain(echoed, organisations, unrivalled), None)


def _site_name(sheet: Sheet) -> str:
    meta = sheet.page.dom.css_first('meta[property="og:site_name"]')
    return tidy(meta.attributes.get("content") or "") if meta else ""


def _is_brand(sheet: Sheet, line: Line) -> bool:
    """Whether a line is the site's logo or its copyright notice."""
    is_near_end = line.index >= len(sheet.lines) - _EDGE_LINES
    return (line.index == 0 and line.is_image) or (is_near_end and bool(_COPYRIGHT.search(line.folded)))


def _names(text: str, words: JobWords) -> Iterator[str]:
    for piece in _PIECE.finditer(fold(text)):
        name = words.bare_name(text[piece.start() : piece.end()]).strip(" -:")
        folded = fold(name)
        is_other = any(words.find(subject, folded) for subject in ("tracks", "prose", "recruiting"))
        if 1 < len(name) <= _MAX_NAME and not (is_other or words.is_generic(folded) or words.is_occupation(folded)):
            yield name
