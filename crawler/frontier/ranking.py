"""A link's odds of giving records: fitted weights over its features, corrected by what its site's pages yield."""

import heapq
import math
import re
import sys
from collections.abc import Mapping
from itertools import repeat
from urllib.parse import urlsplit

from crawler.frontier.link import Link
from crawler.frontier.shapes import hierarchies, pattern
from crawler.frontier.words import LinkWords, address_words, is_region, is_vague, phrases
from pipelines.locales import read_toml

# Log-odds.
LEADS = -1.5  # added to the odds of leading to records, which are then a fetch further away
MORE_OF_A_LIST = 1.0  # the least for the next page, or a frame, of a page that gave records
HELD_BACK = -1.5  # added for a link that may be part of a trap, and twice for one that holds no news
PROMISING = -1.0  # from here up, a page that gives nothing is worth a second look in a browser

CANDIDATE = 0.2  # what a page of a kept type is worth if it gives no records
URL_VARIANCE, OTHER_VARIANCE = 0.8, 0.5  # of a trait's weight, before any evidence
CARRIED_OVER = 0.8  # the share of a weight that the next visit starts from
REMEMBERED_TRAITS = 500
MAX_TRAITS = 45  # for each link
SURPRISE = 0.2

_TERM = re.compile(r"[a-z]{3,}|(?=([^\W\x00-\x7f]{2}))")  # a word, or two characters where words are not spaced
_DATED = re.compile(r"\d\s?[年月/.]\s?\d|第\d+回")
_FITTED: dict[str, float] = read_toml(__package__, "weights")


class Regression:
    """Logistic, and online. A weight of high variance moves far on one page, and a settled one hardly at all."""

    def __init__(self, saved: Mapping[str, float]) -> None:
        self._weights = {trait: weight * CARRIED_OVER for trait, weight in saved.items()}
        self._variances: dict[str, float] = {}

    def log_odds(self, link: Link) -> float:
        return link.prior + sum(map(self._weights.get, link.traits, repeat(0.0)))

    def chance(self, link: Link) -> float:
        return 0.5 + math.tanh(self.log_odds(link) / 2) / 2

    def update(self, link: Link, reward: float) -> float:
        """Gives how much better than expected the page was."""
        expected, known = self.chance(link), self._variances.get
        variances = {trait: known(trait, URL_VARIANCE if trait[0] == "/" else OTHER_VARIANCE) for trait in link.traits}
        curvature = expected * (1 - expected)
        damping = 1 + curvature * sum(variances.values())
        for trait, variance in variances.items():
            self._weights[trait] = self._weights.get(trait, 0) + variance * (reward - expected) / damping
            self._variances[trait] = variance * (1 - variance * curvature / damping)
        return reward - expected

    def saved(self) -> dict[str, float]:
        telling = heapq.nlargest(REMEMBERED_TRAITS, self._weights.items(), key=lambda entry: abs(entry[1]))
        return {trait: round(weight, 2) for trait, weight in telling}


class Ranking:
    """A page is worth fetching for its records, or for its leads: the promising links that it brings to light."""

    def __init__(self, words: LinkWords, saved: Mapping[str, Mapping[str, float]]) -> None:
        self.weights = _FITTED
        self.has_risen = False  # since this was last cleared, some links have become much more likely
        self._words = words
        self._records, self._leads = Regression(saved.get("records", {})), Regression(saved.get("leads", {}))

    def features(self, link: Link, *, is_twin: bool, is_beside_records: bool) -> dict[str, float]:
        label, address, wanted = link.label.lower(), address_words(link.url), self._words.wanted
        if is_vague(label):
            label = link.nearby
        covered = len(label) if is_region(label) else wanted.covered(label)
        return {
            "base": 1,
            "wanted_text": covered > 0,
            "wanted_share": covered and covered / len(label),
            "wanted_url": wanted.covered(address) > 0,
            "signpost": 2 * phrases("signposts").covered(label) > len(label),
            "profile": phrases("profiles").covered(f"{address} {label}") > 0,
            "unlikely": phrases("unlikely").covered(f"{address} {label}") > 0,
            "dated": bool(_DATED.search(label)),
            "twin": is_twin,
            "beside_records": is_beside_records,
        }

    def rate(self, link: Link, source: Link | None = None, records: int = 0, *, is_twin: bool = False) -> None:
        """`source` is the link to the page that it is on, and `records` are that page's."""
        features = self.features(link, is_twin=is_twin, is_beside_records=records > 0)
        link.prior = sum(self.weights[name] * value for name, value in features.items() if value)
        if link.continues and source:
            link.prior = max(link.prior, MORE_OF_A_LIST if records else source.prior)
        terms = (match[1] or match[0] for match in _TERM.finditer("" if is_vague(link.label) else link.label.lower()))
        origin = [f"on {source.url}"] if source else []
        traits = dict.fromkeys((*hierarchies(pattern(urlsplit(link.url))), *origin, *terms))
        link.traits = tuple(map(sys.intern, traits))[:MAX_TRAITS]

    def rank(self, link: Link) -> float:
        return max(self._records.log_odds(link), self._leads.log_odds(link) + LEADS)

    def is_promising(self, link: Link) -> bool:
        """By what its site has taught, or by a text that is mostly wanted words."""
        is_named = 2 * self._words.wanted.covered(link.label.lower()) >= max(1, len(link.label))
        return is_named or max(link.prior, self._records.log_odds(link)) >= PROMISING

    def learn(self, link: Link, found: list[Link], *, has_records: bool, is_candidate: bool) -> None:
        """`found` holds the page's new links."""
        leads = min(1, sum(self._records.chance(new) for new in found if not new.is_suspect))
        records = 1 if has_records else CANDIDATE * is_candidate
        self.has_risen |= max(self._records.update(link, records), self._leads.update(link, leads)) > SURPRISE

    def saved(self) -> dict[str, dict[str, float]]:
        return {"records": self._records.saved(), "leads": self._leads.saved()}
