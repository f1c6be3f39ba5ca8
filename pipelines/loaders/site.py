"""What the pages of a site tell one another: whose site it is, and which address goes with which name."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

from pipelines.loaders.entry import is_in_footer
from pipelines.locales.names import name_key
from pipelines.locales.patterns import Patterns
from pipelines.page.addresses import addresses_of
from pipelines.page.labelled import labels_of
from pipelines.page.layout import layout_of
from pipelines.page.lines import Span
from pipelines.page.page import Page, view
from pipelines.page.schema_org import declared_kinds, stated_records
from pipelines.text import fold, key, tidy

_EDGE_LINES = 8  # at the top and the bottom of a page, where its logo and copyright are
_PIECE = re.compile(r"(?:(?! [-–—:/]+ |::)[^|│/【】\[\]「」『』<>»])+")

Facts = dict[str, dict[str, int]]
Tallies = Mapping[str, Mapping[str, int]]

AT = "at "  # followed by a name's key
OWN, OWNER, BOARD = "own address", "owner", "job board"
_HEAD_OFFICE, _ABOUT, _FOOTER, _EMPLOYERS = "own head office", "own about", "own footer", "stated employers"

_EMPLOYERS_OF_A_BOARD = 3
_MAX_NAMED = 300  # a longer list is a directory of other people's places
_MAX_OWN = 4
_MAX_NAME = 40
_LINES_ABOVE = 3
_EDGES = re.compile(r"^[\W_]+|[\W\d_]+$")


class SiteFacts:
    """A site's summed facts, and the known places by name. `answers` holds what the loaders have asked of the facts."""

    def __init__(self, tallies: Tallies, known: Callable[[Collection[str]], Iterable[Any]] = lambda _: ()):
        self.answers: dict[str, Any] = {}
        self._tallies = tallies
        self.known_address = cache(
            lambda key: usual_address({f"{place.region}\t{place.address}": 1 for place in known([key]) if place.region})
        )

    def ask(self, topic: str) -> Any:
        if topic not in self.answers:
            self.answers[topic] = _answer(topic, self._tallies)
        return self.answers[topic]


def site_answers(topics: Iterable[str], tallies: Tallies) -> dict[str, Any]:
    """Verdicts as JSON, not counts: a page is read again whenever one of its answers changes."""
    return {topic: _answer(topic, tallies) for topic in topics}


def _answer(topic: str, tallies: Tallies) -> Any:
    counts = tallies.get(topic) or {}
    if topic == BOARD:
        return bool(counts) or len(tallies.get(_EMPLOYERS) or ()) >= _EMPLOYERS_OF_A_BOARD
    if topic == OWNER:
        return max(counts, key=lambda name: (counts[name], name), default=None)
    sources = (_HEAD_OFFICE, _ABOUT, _FOOTER) if topic == OWN else (topic,)
    return next(filter(None, (usual_address(tallies.get(source)) for source in sources)), None)


def usual_address(counts: Mapping[str, int] | None) -> list[str] | None:
    """The region and address stated most often. A tie leaves at most the region."""
    most = max(counts.values()) if counts else 0
    tied = [fact.split("\t", 1) for fact, count in (counts or {}).items() if count == most]
    if len({region for region, _ in tied}) != 1:
        return None
    region, longest = max(tied, key=lambda each: (len(each[1]), each[1]))
    return [region, longest if all(name_key(address) in name_key(longest) for _, address in tied) else ""]


def is_about_site(page: Page) -> bool:
    """Whether its title or URL promises the site's own address. It reads no lines."""
    about = page.locale and page.locale.patterns("sites").about
    return bool(about and about.search(f"{page.title} {urlsplit(page.url).path}"))


@view
def site_facts(page: Page) -> Facts:
    if not page.locale:
        return {}
    employers = [value.spans[0].text for value in labels_of(page).of("job.employer")]
    stated = stated_records(page) if "job" in declared_kinds(page) else []
    employers += filter(None, (record.fields.get("employer") for record in stated))
    facts = {
        OWNER: {owner: 1} if (owner := owner_of(page)) else {},
        BOARD: {BOARD: 1} if page.locale.patterns("values").boards.search(f"{page.title} {page.text}") else {},
        _EMPLOYERS: dict.fromkeys(map(name_key, employers[:_MAX_OWN]), 1),
    }
    if page.locale.addresses.may_hold_address(page.text):
        for topic, address in _address_facts(page, page.locale.patterns("sites")):
            facts.setdefault(topic, {})[address] = 1
    return {topic: counts for topic, counts in facts.items() if counts}


def _address_facts(page: Page, words: Patterns) -> Iterator[tuple[str, str]]:
    found = [each for each in addresses_of(page) if each.address.region]
    floor, has_footer = -1, False
    for position, each in enumerate(found if len(found) <= _MAX_NAMED else ()):
        names, stated = list(_names(each.span, floor, page, words)), f"{each.address.region}\t{each.text}"
        yield from ((AT + key, stated) for name in names if len(key := name_key(name)) > 1)
        if any(map(words.head_office.search, names[:1])):
            yield _HEAD_OFFICE, stated
        elif len(found) - position <= _MAX_OWN and is_in_footer(each.span.line, page):
            yield from () if has_footer else [(_FOOTER, stated)]
            has_footer = True
        elif position == 0 and len(found) <= _MAX_OWN and is_about_site(page):
            yield _ABOUT, stated
        floor = each.pieces[-1].line.index


def _names(address: Span, floor: int, page: Page, words: Patterns) -> Iterator[str]:
    """The nearest text before an address that is more than a label, and the heading that it stands under."""
    line = address.line
    above = page.lines[max(floor + 1, line.index - _LINES_ABOVE) : line.index]
    texts = [line.folded[max(address.start - 2 * _MAX_NAME, 0) : address.start], *(o.folded for o in reversed(above))]
    names = (_EDGES.sub("", words.address_label.sub("", text)) for text in texts if len(text) <= 2 * _MAX_NAME)
    if name := next(filter(None, names), None):
        yield name
    for heading in layout_of(page).headings_over(line)[:1]:
        if heading.index > floor and len(heading.text) <= _MAX_NAME:
            yield heading.folded


@view
def owner_of(page: Page) -> str | None:
    """The piece of the title, the site's name or the logo that is an organisation's, or that the page repeats."""
    if not page.locale or page.is_file:
        return None
    words, meta = page.locale.patterns("values"), page.dom.css_first('meta[property="og:site_name"]')
    declared = list(_pieces(tidy(meta.attributes.get("content") or ""), words)) if meta else []
    titled, top = list(_pieces(page.title, words)), page.lines[:_EDGE_LINES]
    headings = (page.lines[at] for at in layout_of(page).headings if at)
    subjects = {key(line.text) for line in headings if line.block.tag in ("h1", "h2")}
    frame = [line.text for line in (*top, *page.lines[-_EDGE_LINES:]) if key(line.text) not in subjects]
    echo = "".join(map(key, [*declared, page.url.split("/")[2], *frame]))
    logos = (name for line in top[:3] if line.is_image or line.block.tag == "h1" for name in _pieces(line.text, words))
    names = chain(
        (name for name in (*reversed(titled), *declared) if words.organisations.search(fold(name))),
        (name for name in reversed(titled) if key(name) in echo),
        (name for name in logos if words.organisations.search(fold(name))),
        declared,
        (name for name in titled[-1:] if key(name) not in subjects or len(_PIECE.findall(fold(page.title))) > 1),
    )
    return next(names, None)


def _pieces(text: str, words: Patterns) -> Iterator[str]:
    """Its pieces, without a description before a name or an ending such as 採用サイト."""
    for piece in _PIECE.finditer(folded := fold(text)):
        start = lead.end() if (lead := words.before_name.match(folded, *piece.span())) else piece.start()
        ending = words.site_words.search(folded, start + 1, piece.end())
        name = text[start : ending.start() if ending else piece.end()].strip(" -–—:")
        is_other = words.no_name.search(fold(name)) or words.tracks.search(name) or not any(map(str.isalpha, name))
        if 1 < len(name) <= _MAX_NAME and not is_other:
            yield name
