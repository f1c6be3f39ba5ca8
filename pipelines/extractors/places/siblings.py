"""What a page tells the site's other pages about a template, and what is concluded from all of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from pipelines.page.page import Page
from pipelines.paths.siblings import HARVESTED_PAIR, PAIR, TOPIC, Lesson, hierarchy_of, lessons_in
from pipelines.reading.contract import Advice, Facts, Tallies
from pipelines.text import digest

MOST_IN_FRAME = 12  # a template with more addresses than this is never the site's frame
_ADDRESSES, _SETTINGS, _TEXTS, _SLOTS = "addresses", "settings", "texts", "slots"
_PAGES = ""
_WAY = "↓"
_PAGES_FOR_A_LIST = 4  # a list may well be on both the access and the company page
_MOST_LESSONS = 4


class Verdicts(NamedTuple):
    """The advice on one template of one page. Addresses and texts are given by their `mark`."""

    frames: tuple[str, ...] = ()  # addresses that most pages have here
    constants: tuple[str, ...] = ()  # texts that most pages have, whatever their address
    steady: tuple[str, ...] = ()  # ways to a text that most pages have
    vary: bool = False  # other pages have other addresses here
    lists: bool = False  # other pages have lists on the usual path
    taught: tuple[tuple[str, int], ...] = ()  # lessons from known pairs, each with its rank by pages
    usual: str = ""  # the lesson that most pages induced


def mark(text: str) -> str:
    return digest(text)[:8]


def verdicts_on(template: str, advice: Advice) -> Verdicts:
    return Verdicts(**advice.get(mark(template), {}))


def comparisons(page: Page, template: str, addresses: Iterable[str], texts: Iterable[tuple[str, str]] = ()) -> Facts:
    """The facts by which pages are compared. `texts` are the likely names, each after the way to it."""
    subject, marks = mark(template), [mark(address) for address in addresses]
    # One page under many queries, as a list is when it can be sorted, is still one setting for its addresses.
    setting = mark(urlsplit(page.url).path + page.title)[:2]
    facts = {f"{_SETTINGS}\t{subject}{address}": {setting: 1} for address in marks}
    facts[f"{_ADDRESSES}\t{subject}"] = dict.fromkeys([_PAGES, *marks], 1)
    if seen := {each: 1 for way, text in texts for each in (_WAY + mark(way), mark(way + text))}:
        facts[f"{_TEXTS}\t{subject}"] = seen
    return facts


def address_slots(url: str, slots: Iterable[str]) -> Facts:
    """Where known pairs show a page's addresses to stand, for pages on which no finder can tell."""
    return {f"{_SLOTS}\t{hierarchy_of(url)}": dict.fromkeys(slots, 1)}


def slots_in(advice: Advice) -> set[str]:
    return set(advice.get(_SLOTS, ()))


def advise(facts: Facts, site: Tallies) -> Advice:
    advice: Advice = {}
    for topic, own in sorted(facts.items()):  # a hierarchy's paths come after the whole site's, and replace them
        kind, *_, subject = topic.split("\t")
        if kind == _ADDRESSES:
            verdicts = _compare(subject, facts, site)
        elif kind == TOPIC:
            subject = mark(subject)
            verdicts = _share(own, site.get(topic, {}), is_short=f"{_TEXTS}\t{subject}" in facts)
        else:
            if kind == _SLOTS and not own and topic in site:
                advice |= {_SLOTS: sorted(site[topic])}
            continue
        if verdicts := {name: verdict for name, verdict in verdicts.items() if verdict}:
            advice.setdefault(subject, {}).update(verdicts)
    return advice


def _compare(subject: str, facts: Facts, site: Tallies) -> dict[str, Any]:
    own, own_texts = facts[f"{_ADDRESSES}\t{subject}"], facts.get(f"{_TEXTS}\t{subject}", {})
    addresses, texts = site.get(f"{_ADDRESSES}\t{subject}", {}), site.get(f"{_TEXTS}\t{subject}", {})
    pages = addresses.get(_PAGES, 0)
    counts = {address: addresses.get(address, 0) for address in sorted(own) if address != _PAGES}
    settings = {address: len(site.get(f"{_SETTINGS}\t{subject}{address}", ())) for address in counts}
    frames = [address for address, count in counts.items() if settings[address] > 1 and 2 * count > pages]
    rest = [count for address, count in counts.items() if address not in frames]
    if len(counts) > 1 and (len(rest) > 2 if rest else min(settings.values()) < _PAGES_FOR_A_LIST):
        frames, rest = [], list(counts.values())
    common = sorted(text for text in own_texts if texts.get(text, 0) > max(pages // 2, 1))
    return {
        "frames": frames,
        "constants": [text for text in common if not text.startswith(_WAY) and texts[text] > max(rest, default=0)],
        "steady": [way.removeprefix(_WAY) for way in common if way.startswith(_WAY)],
        "vary": bool(rest) and len(addresses) > len(own),
    }


def _share(own: Mapping[str, int], tally: Mapping[str, int], is_short: bool) -> dict[str, Any]:
    """A page with a known pair needs no other page's path, and a long list induces its own."""
    if any(fact.startswith(f"{PAIR}\t") for fact in own):
        return {}
    others = {fact: count - own.get(fact, 0) for fact, count in tally.items() if count > own.get(fact, 0)}
    lessons = {lesson: n for lesson, n in lessons_in(others).items() if n["hits"] >= max(n["misses"], 1)}
    for method in (PAIR, HARVESTED_PAIR):
        if taught := {lesson: n for lesson, n in lessons.items() if lesson.method == method}:
            break
    induced = {lesson: n for lesson, n in lessons.items() if is_short and lesson.method not in (PAIR, HARVESTED_PAIR)}
    ranked = _by_pages(taught)[:_MOST_LESSONS]
    usual = next(iter(_by_pages(induced)), None)
    return {
        "taught": [[lesson.dumps(), len(ranked) - rank] for rank, lesson in enumerate(ranked)],
        "usual": usual and usual.dumps(),
        "lists": usual and 2 * induced[usual]["hits"] > 3 * induced[usual]["pages"],
    }


def _by_pages(lessons: Mapping[Lesson, Counter[str]]) -> list[Lesson]:
    return sorted(lessons, key=lambda lesson: (-lessons[lesson]["pages"], lesson.path.length))
