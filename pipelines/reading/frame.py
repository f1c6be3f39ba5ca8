"""A site's own address stands on most of its pages. A page that has no other is not searched for places."""

from functools import lru_cache
from itertools import islice

from pipelines.locales import Locale
from pipelines.page.page import Page
from pipelines.page.schema_org import declared_kinds
from pipelines.paths.cache import Facts, Tallies
from pipelines.reading.contract import Advice
from pipelines.text import digest

_ANY = "any"
_LEAST_PAGES = 5
_MOST_LINES = 6
_LONGEST_KEPT = 200


def frame_facts(page: Page) -> Facts:
    """The lines of the source that may hold an address, unless there are more than a frame has."""
    if not page.locale or page.is_file or "place" in declared_kinds(page) or any(islice(page.parts(), 1, None)):
        return {}
    lines = filter(None, map(str.strip, page.text.splitlines()))
    codes = ((_code if len(line) <= _LONGEST_KEPT else _code.__wrapped__)(line, page.locale) for line in lines)
    found = list(islice(filter(None, codes), _MOST_LINES + 1))
    # Pages are counted by title, since a list that is fetched in several orders is no frame.
    return {topic: {digest(page.title)[:8]: 1} for topic in (_ANY, *(found if len(found) <= _MOST_LINES else ()))}


def frame_advice(facts: Facts, site: Tallies) -> Advice:
    least = max(len(site.get(_ANY, ())) / 2, _LEAST_PAGES)
    in_frame = [len(site.get(line, ())) >= least for line in facts if line != _ANY]
    return {"has_some": any(in_frame), "is_all": bool(in_frame) and all(in_frame)}


@lru_cache(maxsize=8192)
def _code(line: str, locale: Locale) -> str:
    return digest(line)[:8] if locale.addresses.may_hold_address(line) else ""
