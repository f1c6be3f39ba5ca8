"""A site's own address stands on most of its pages. A page that has no other is not searched for places."""

from __future__ import annotations

from functools import lru_cache
from itertools import islice

from pipelines.locales import Locale
from pipelines.page.page import Page
from pipelines.page.schema_org import declared_kinds
from pipelines.paths.cache import Facts, Tallies
from pipelines.text import digest

_LINES, _PAGES = "address lines", "pages"
_LEAST_PAGES = 5
_MOST_LINES = 6
_LONGEST_KEPT = 200


def frame_facts(page: Page) -> Facts:
    """The lines of the source that may hold an address, unless there are more than a frame has."""
    if not page.locale or page.is_file or "place" in declared_kinds(page) or any(islice(page.parts(), 1, None)):
        return {}
    lines = filter(None, map(str.strip, page.text.splitlines()))
    codes = ((_code if len(line) <= _LONGEST_KEPT else _code.__wrapped__)(line, page.locale) for line in lines)
    found = dict.fromkeys(islice(filter(None, codes), _MOST_LINES + 1), 1)
    return {_PAGES: {"": 1}, _LINES: found if len(found) <= _MOST_LINES else {}}


def is_all_frame(facts: Facts, site: Tallies) -> bool:
    least = max(site.get(_PAGES, {}).get("", 0) / 2, _LEAST_PAGES)
    return bool(lines := facts.get(_LINES)) and all(site.get(_LINES, {}).get(line, 0) >= least for line in lines or ())


@lru_cache(maxsize=8192)
def _code(line: str, locale: Locale) -> str:
    return digest(line)[:8] if locale.addresses.may_hold_address(line) else ""
