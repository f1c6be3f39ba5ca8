"""Applies what the operator knows, on this page and its siblings, over what the weights chose."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from pipelines.paths.cache import Facts
from pipelines.paths.learned import TAUGHT, PathUse, hierarchy_of, uses_in
from pipelines.paths.path import Path
from pipelines.reading.anchors import Anchor
from pipelines.reading.candidates import Candidate
from pipelines.reading.contract import Example, KnownPlaces, PathOptions
from pipelines.reading.entries import Entry
from pipelines.reading.finder import Finder
from pipelines.reading.teaching import (
    HARVESTED_PAIR,
    Match,
    checked,
    choose_paths,
    match_example,
    match_pairs,
    paths_of,
    walk,
)

SHARED_PATH = "shared path"

# By how much each multiplies a record's odds.
_TAUGHT_ODDS, _HARVESTED_ODDS = 20, 3
_MOST_TEACHERS = 64  # more teach nothing new


class Taught:
    def __init__(self, finder: Finder, known: KnownPlaces, examples: Collection[Example], options: PathOptions) -> None:
        self._finder, self._anchors, self._options = finder, finder.anchors, options
        self._name = finder.name_field.name
        self._templates: dict[str, list[Anchor]] = {}
        for anchor in self._anchors.all:
            self._templates.setdefault(TAUGHT + self._anchors.taught_template(anchor), []).append(anchor)
        own = [example for example in examples if example.kind == self._anchors.kind.kind]
        self.examples = [(example, match_example(example, self._anchors, finder.candidates)) for example in own]
        is_place = self._anchors.kind.kind == "place" and self._anchors.all
        self.matches = list(match_pairs(self._anchors, finder.candidates[self._name], known)) if is_place else []
        self.matches += [match for _, matches in self.examples for match in matches]

    @cached_property
    def facts(self) -> Facts:
        """A template with no path of its own has an empty topic, which asks what the siblings know."""
        facts: Facts = {topic: {} for topic in self._templates} if self._options.sharing else {}
        for match in [each for each in self.matches if each.method != HARVESTED_PAIR][:_MOST_TEACHERS]:
            topic = TAUGHT + self._anchors.taught_template(match.anchor)
            alike = self._templates[topic]
            for path, found in paths_of(match, self._anchors):
                use = self._finder.use_of(match.field, match.method, match.anchor, found)._replace(path=path)
                stated = facts.setdefault(topic, {})
                if not stated.keys() & use.facts(0, 0).keys():
                    hits = len(self._walked(path, match.field, alike))
                    stated |= use.facts(hits, len(alike) - hits)
        return facts

    def apply(self, entries: Sequence[Entry], shared: Mapping[str, list[str]]) -> list[Entry]:
        found = {entry.anchor: entry for entry in entries}
        extra = []
        for topic, alike in self._templates.items():
            for use in self._chosen_uses(topic, shared.get(topic, [])):
                method = use.method if self.facts.get(topic) else SHARED_PATH
                for anchor, value in self._walked(use.path, use.field, alike).items():
                    if self._options.choice == "all" and anchor in found and found[anchor].method:
                        extra.append(Entry(anchor, found[anchor].confidence, method, {use.field: value}))
                    else:
                        self._overrule(found, anchor, use, value, method)
        for match in self.matches:
            self._confirm(found, match)
        for example, matches in self.examples:
            for match in matches[:1]:
                found[match.anchor].vouched = example.fields
        return [*found.values(), *extra]

    def _chosen_uses(self, topic: str, shared: list[str]) -> Iterator[PathUse]:
        """A page's own paths come first, then its hierarchy's. With induction, a template has them site-wide."""
        here = hierarchy_of(self._anchors.page.url)
        own, others = list(uses_in(self.facts.get(topic, {}))), list(uses_in(dict.fromkeys(shared, 1)))
        for field in self._finder.candidates if own or others else ():
            tiers = (own, [use for use in others if use.hierarchy == here], others if self._options.induction else [])
            uses = next(filter(None, ([use for use in tier if use.field == field] for tier in tiers)), [])
            by_path = {use.path: use for use in uses}
            yield from map(by_path.__getitem__, choose_paths(Counter(use.path for use in uses), self._options.choice))

    def _walked(self, path: Path, field: str, alike: Sequence[Anchor]) -> dict[Anchor, Candidate]:
        walked = walk(path, alike, self._anchors, self._finder.candidates[field])
        return walked if self._options.choice == "all" else checked(walked, alike)

    def _overrule(
        self, found: dict[Anchor, Entry], anchor: Anchor, use: PathUse, value: Candidate, method: str
    ) -> None:
        """A path that ends with a whole line leaves it to the weights to cut a badge or a note off."""
        if use.field != self._name:
            if anchor in found:
                found[anchor].chosen[use.field] = value
            return
        entry = found.setdefault(anchor, Entry(anchor, 0))
        if not (entry.name and entry.name.line is value.line and not use.path.part and entry.confidence > 1 / 2):
            entry.chosen = {self._name: value} | {
                name: each for name, each in entry.chosen.items() if name != self._name
            }
        entry.confidence, entry.method = (
            _raised(max(entry.confidence, self._finder.anchor_score(anchor) / 2), _TAUGHT_ODDS),
            method,
        )

    def _confirm(self, found: dict[Anchor, Entry], match: Match) -> None:
        entry, value = found.get(match.anchor), match.found[0]
        if match.method != HARVESTED_PAIR:
            entry = found.setdefault(match.anchor, Entry(match.anchor, 1))
            entry.chosen[match.field], entry.confidence, entry.method = value, 1, match.method
        elif entry and not entry.method:
            if entry.name and entry.name.text == value.text:
                entry.method = HARVESTED_PAIR if entry.confidence < 1 / 2 else ""
                entry.confidence = _raised(entry.confidence, _HARVESTED_ODDS) if entry.method else entry.confidence
            elif entry.confidence < 1 / 2:
                entry.chosen[self._name], entry.method = value, HARVESTED_PAIR
                entry.confidence = self._finder.anchor_score(match.anchor)


def _raised(confidence: float, factor: float) -> float:
    return confidence * factor / (1 + confidence * (factor - 1))
