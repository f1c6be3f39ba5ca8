"""Applies what the operator knows, on this page and its siblings, over what the weights chose."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from pipelines.locales.names import name_key
from pipelines.paths.cache import Facts
from pipelines.paths.learned import TAUGHT, PathUse, commonest_first, hierarchy_of
from pipelines.reading.anchors import Anchor, stated_value
from pipelines.reading.candidates import Candidate
from pipelines.reading.contract import Example, KnownPlaces, PathOptions
from pipelines.reading.entries import Entry
from pipelines.reading.finder import Finder
from pipelines.reading.teaching import (
    BLOCK,
    HARVESTED_PAIR,
    Match,
    checked,
    choose_paths,
    distance,
    has_value,
    is_labelled,
    match_example,
    match_pairs,
    paths_of,
    walk,
)
from pipelines.text import key

SHARED_PATH = "shared path"

_MOST_TEACHERS = 64  # more teach nothing new
_UNWEIGHED = 0.95  # the confidence of a taught path where the weights have no say
_UNSEEN = 0.3  # of another page's path from an anchor that the weights gave up
_HARVESTED_ODDS = 3
# Measured on sites outside the weights' fold: the confidence from which a taught path starts, and the factor by which
# it raises the odds. A list of addresses has far fewer rows that are no record than a list of dates or postings.
_OF_AN_ADDRESS, _OF_OTHERS = (0.25, 15), (0.65, 1.6)
_LEAST_ODDS, _LEAST_ODDS_OF_A_CUT = 0.02, 0.25  # of a path's end against the name that the weights chose


class Attempt(NamedTuple):
    """A taught path on one page."""

    use: PathUse
    method: str
    hits: int
    anchors: int


class Taught:
    def __init__(self, finder: Finder, known: KnownPlaces, examples: Collection[Example], options: PathOptions) -> None:
        self._finder, self._anchors, self._options = finder, finder.anchors, options
        self._name, self._hierarchy = finder.name_field.name, hierarchy_of(finder.anchors.page.url)
        self._is_weighed = options.induction and bool(finder.anchors.page.locale)
        self._templates: dict[str, list[Anchor]] = {}
        for anchor in self._anchors.all:
            self._templates.setdefault(self._topic(anchor), []).append(anchor)
        kind = self._anchors.kind.kind
        has_pairs = kind == "place" and self._anchors.all
        self.pairs = list(match_pairs(self._anchors, finder.candidates[self._name], known)) if has_pairs else []
        own = [example for example in examples if example.kind == kind]
        scores = finder.anchor_scores if own and self._is_weighed else {}
        self.examples = [(each, match_example(each, self._anchors, finder.candidates, scores)) for each in own]
        self._known = [match for match in self.pairs if match.method != HARVESTED_PAIR]
        # Where a pair's name stands, it is that address's, however a path from another comes to it.
        self._owners = {match.found[0].line: match.anchor.value for match in self._known}
        self._harvested = self._built([match for match in self.pairs if match.method == HARVESTED_PAIR])
        self.attempts: list[Attempt] = []

    @property
    def unmatched(self) -> Iterator[tuple[Example, list[str]]]:
        """The examples that the page does not wholly bear out, each with the fields that were not found."""
        sought = self._finder.candidates.keys() - {self._anchors.kind.anchor}
        for example, matches in self.examples:
            unfound = sought - {match.field for match in matches}
            unfound |= {"start" for match in matches if not has_value(match.anchor, stated_value(example.fields))}
            if missing := sorted(name for name in example.fields if name in unfound or not matches):
                yield example, missing

    @cached_property
    def facts(self) -> Facts:
        """A template's topic asks what the siblings know. What other sites taught is not passed on."""
        asked = self._templates if self._options.sharing else ()
        built = self._built([*(match for _, matches in self.examples for match in matches), *self._known])
        return {topic: {self._hierarchy: 1} | built.get(topic, {}) for topic in (*asked, *built)}

    def apply(self, entries: Sequence[Entry], shared: Mapping[str, list[str]]) -> list[Entry]:
        found, extra = {entry.anchor: entry for entry in entries}, []
        self.attempts = []
        for topic, alike in self._templates.items():
            for use, method in self._chosen_uses(topic, shared.get(topic, []), self._harvested.get(topic, {})):
                walked = self._walked(use, alike)
                walked = walked if method != SHARED_PATH or self._fits(use, walked, found) else {}
                self.attempts.append(Attempt(use, method, len(walked), len(alike)))
                for anchor, value in walked.items():
                    if use.field != self._name:
                        if anchor in found and (use.corrects or is_labelled(value, self._anchors, use.field)):
                            found[anchor].chosen[use.field] = value
                    elif anchor in found and found[anchor].method:
                        extra.append(Entry(anchor, found[anchor].confidence, method, {use.field: value}))
                    else:
                        self._rename(found.setdefault(anchor, Entry(anchor, 0)), use, value, method)
        # Where two entries share an address, a name belongs to the nearer.
        own = sorted(self._known, key=distance, reverse=True)
        for match in {(match.found[0].span, match.anchor.value): match for match in own}.values():
            self._confirm(found, [match], {})
        for example, matches in self.examples:
            self._confirm(found, matches, example.fields)
        return [*found.values(), *extra]

    def _topic(self, anchor: Anchor) -> str:
        """As in the paper, addresses need only the same tags. Without a locale, any line may stand as one."""
        if not self._anchors.page.locale:
            return f"{TAUGHT}{anchor.template} {self._anchors.layout.slot(anchor.line).row}"
        tags = anchor.template.split()[0]
        if anchor.address or (anchor.group and anchor.group.is_entry):
            return TAUGHT + tags
        return TAUGHT + (f"{tags} {key(anchor.label.label.text)}" if anchor.label else anchor.template)

    def _built(self, matches: Sequence[Match]) -> Facts:
        """The paths to the matches, with how well each fits its template."""
        counts: Counter[tuple[str, PathUse]] = Counter()
        is_compared = self._is_weighed and any(match.method != HARVESTED_PAIR for match in matches)
        names = {entry.anchor: entry.name for entry in self._finder.named_entries({})} if is_compared else {}
        for match in matches[:_MOST_TEACHERS]:
            topic, own, known = self._topic(match.anchor), names.get(match.anchor), match.found[0]
            if match.field == self._name:
                corrects = not own or name_key(own.text) != name_key(known.text)
            else:
                corrects = not is_labelled(known, self._anchors, match.field)
            candidates = self._finder.candidates[match.field]
            for path, found in paths_of(match, self._templates[topic], self._anchors, candidates):
                use = self._finder.use_of(match.field, match.method, match.anchor, found)
                counts[topic, use._replace(path=path, corrects=corrects)] += 1
        facts: Facts = {}
        for (topic, use), count in counts.items():
            hits = len(self._walked(use, self._templates[topic]))
            facts.setdefault(topic, {}).update(use.facts(hits, len(self._templates[topic]) - hits, count))
        return facts

    def _chosen_uses(self, topic: str, shared: list[str], harvested: dict[str, int]) -> Iterator[tuple[PathUse, str]]:
        """The page's own paths come first, then its hierarchy's, then with induction the whole site's."""
        others = list(map(PathUse.loads, shared if self._options.sharing else ()))
        tiers = [
            [(use, use.method) for use in map(PathUse.loads, commonest_first(self.facts.get(topic, {})))],
            [(use, SHARED_PATH) for use in others if use.hierarchy == self._hierarchy],
            [(use, SHARED_PATH) for use in others if self._options.induction],
            [(use, use.method) for use in map(PathUse.loads, commonest_first(harvested))],
        ]
        for field in self._finder.candidates if any(tiers) else ():
            of_field = ({use.path: (use, method) for use, method in tier if use.field == field} for tier in tiers)
            by_path = next(filter(None, of_field), {})
            yield from map(by_path.__getitem__, choose_paths(list(by_path), self._options.choice))

    def _walked(self, use: PathUse, alike: Sequence[Anchor]) -> dict[Anchor, Candidate]:
        walked = walk(use.path, alike, self._anchors, self._finder.candidates[use.field])
        if self._options.choice == "all":
            return walked
        walked = {each: end for each, end in walked.items() if self._owners.get(end.line, each.value) == each.value}
        return checked(use.path, walked, self._anchors, use.field)

    def _fits(self, use: PathUse, walked: dict[Anchor, Candidate], found: dict[Anchor, Entry]) -> bool:
        """Another page's path must fit half of the template, and not end at a badge that every entry has."""
        lines, texts = {each.line for each in walked.values()}, {each.text for each in walked.values()}
        is_chosen = any(anchor in found and found[anchor].name is value for anchor, value in walked.items())
        is_badge = use.field == self._name and len(texts) == 1 < len(lines) and not is_chosen
        reached = sum(len(self._anchors.templates[template]) for template in {anchor.template for anchor in walked})
        return self._options.choice == "all" or (2 * len(walked) >= reached and not is_badge)

    def _rename(self, entry: Entry, use: PathUse, value: Candidate, method: str) -> None:
        """Give an entry the name at a path's end, with the probability that it is then right."""
        own, chance = entry.name, entry.confidence
        if not self._is_weighed:
            chance = _UNWEIGHED
        elif method == HARVESTED_PAIR:
            # It may be wrong itself, so it counts only where the page alone gives no record.
            if chance >= 1 / 2:
                return
            is_same = own and own.text == value.text
            chance = _raised(chance if is_same else self._finder.anchor_score(entry.anchor) / 2, _HARVESTED_ODDS)
        elif own and not use.corrects and value.part != BLOCK and self._is_outweighed(entry.anchor, value, own):
            value, chance = own, max(chance, _OF_OTHERS[0])  # the template is still one of records
        elif not own and method == SHARED_PATH:
            chance = max(chance, _UNSEEN)
        else:
            least, odds = _OF_AN_ADDRESS if entry.anchor.address else _OF_OTHERS
            chance = _raised(least if own and own.line is not value.line else max(chance, least), odds)
        entry.chosen, entry.confidence, entry.method = {self._name: value}, chance, method

    def _is_outweighed(self, anchor: Anchor, value: Candidate, own: Candidate) -> bool:
        """Weights that had the known name right are believed where they rule a path's end out."""
        scores = self._name_scores.get(anchor, {})
        least = _LEAST_ODDS_OF_A_CUT if own.line is value.line else _LEAST_ODDS
        return scores.get(value.text, 0) < least * scores.get(own.text, 0)

    @cached_property
    def _name_scores(self) -> dict[Anchor, dict[str, float]]:
        ranking = self._finder.rankings[self._name]
        scores: dict[Anchor, dict[str, float]] = {}
        for (anchor, name), score in zip(ranking.rows, ranking.scores.tolist(), strict=True):
            scores.setdefault(anchor, {}).setdefault(name.text, score)
        return scores

    def _confirm(self, found: dict[Anchor, Entry], matches: Sequence[Match], vouched: Mapping[str, str]) -> None:
        """What the operator knows is certain. An example with no name needs the weights to give one."""
        for match in matches:
            if match.anchor in found or match.field == self._name:
                entry = found.setdefault(match.anchor, Entry(match.anchor, 1))
                entry.chosen[match.field] = match.found[0]
                entry.confidence, entry.method, entry.vouched = 1, match.method, vouched


def _raised(confidence: float, factor: float) -> float:
    return confidence * factor / (1 + confidence * (factor - 1))
