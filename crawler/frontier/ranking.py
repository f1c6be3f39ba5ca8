"""Gives each new link its odds, and learns from every page what its link was worth."""

from __future__ import annotations

from collections.abc import Mapping

from crawler.frontier.frontier import Frontier
from crawler.frontier.link import Link
from crawler.frontier.words import LinkWords, weights
from crawler.frontier.yields import Yields, traits_of
from pipelines.harvest.visit import KnownPage


class Ranking:
    def __init__(self, yields: Yields, words: LinkWords, frontier: Frontier, history: Mapping[str, KnownPage]) -> None:
        self._yields, self._words, self._frontier, self._history = yields, words, frontier, history

    def rate(self, link: Link, source: Link | None = None, records: int = 0) -> Link:
        weight = weights()["link"]
        link.traits = traits_of(link.url, link.label)
        link.prior = self._words.log_odds(link.url, link.label, link.nearby) + weight["fruitful_page"] * bool(records)
        link.prior += weight["twin"] * self._frontier.knows_twin(link.url)
        if link.continues and source:
            link.prior = max(link.prior, weights()["odds"]["more_of_a_list"] if records else source.prior)
        known = self._history.get(link.url)
        link.prior += weight["suspect"] * bool((link.trap and not link.is_exempt) or (known and known.records))
        return link

    def learn(self, link: Link, found: list[Link], records: int, *, is_candidate: bool) -> None:
        for new in found:
            self.rate(new, link, records)
        self._yields.learn(link, found, has_records=bool(records), is_candidate=is_candidate)

    def is_promising(self, link: Link) -> bool:
        return max(link.prior, self._yields.records.log_odds(link)) >= weights()["odds"]["promising"]
