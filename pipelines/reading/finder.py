"""The engine: from one kind's anchors on one page to its entries. Each step is taken once, when it is first needed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from statistics import median

from pipelines.page_types.fields import Field
from pipelines.paths.cache import Facts
from pipelines.paths.learned import INDUCED, PathUse, hierarchy_of
from pipelines.paths.walk import paths_between, xpath_of
from pipelines.reading.accept import Judgement, judge
from pipelines.reading.anchors import Anchor, Anchors
from pipelines.reading.candidates import Candidate, Candidates
from pipelines.reading.choose import Choice, Ranking, Row
from pipelines.reading.entries import Entry, fill_values, set_bounds, without_borrowed
from pipelines.reading.siblings import Answer
from pipelines.reading.surroundings import Surroundings
from pipelines.reading.teaching import walk
from pipelines.reading.weights import Weights

LEAST_CONFIDENCE = 0.1  # a record below this is not even stored

_LEAST_ANCHOR_SCORE = 0.04
_LEAST_VALUE_SCORE = 0.3
_FEW = 3  # anchors; a template with more is a list, whose own rows say more than siblings could
_MOST_COMPARED = 8  # anchors


class Finder:
    def __init__(self, anchors: Anchors, weights: Weights) -> None:
        self.anchors, self.weights = anchors, weights
        self.candidates = {name: Candidates(anchors, field) for name, field in anchors.kind.fields.items()}
        self.name_field, *self._other_fields = anchors.kind.fields.values()
        self.surroundings = Surroundings(anchors, weights)
        self.rankings: dict[str, Ranking] = {}
        self.judgement: Judgement | None = None

    @cached_property
    def anchor_scores(self) -> dict[Anchor, float]:
        """Of the anchors that were weighed."""
        return (
            dict(zip(self.surroundings.rows, self.surroundings.scores.tolist(), strict=True))
            if self.anchors.all
            else {}
        )

    def anchor_score(self, anchor: Anchor) -> float:
        return self.anchor_scores.get(anchor, self._usual_anchor_scores[anchor.template])

    def answers(self) -> list[Answer]:
        """What the page tells its siblings, from the first round alone."""
        rows = [row for row, score in self._finalists if row[0] in self._compared and score > _LEAST_ANCHOR_SCORE]
        return [*map(self._own_text, self._compared), *(self._text_of(name) for _, name in rows)]

    def on_siblings(self, anchor: Anchor, agreement: Mapping[str, int]) -> int:
        """1 if most of them have this very anchor in its place."""
        return agreement.get(self._own_text(anchor).code, 0)

    def named_entries(self, agreement: Mapping[str, int]) -> list[Entry]:
        """Each likely anchor with its best name, and the probability that the two are right."""
        entries = self._judged(agreement) if self._names.rows else []
        if not self.weights.arrays:  # a kind that has not been fitted needs no name
            named = {entry.anchor for entry in entries}
            entries += [Entry(anchor, _unnamed(anchor)) for anchor in self.anchors.all if anchor not in named]
        return entries

    def _judged(self, agreement: Mapping[str, int]) -> list[Entry]:
        names = self._names.rank(lambda name: agreement.get(self._text_of(name).code, 0) if agreement else 0)
        self.rankings[self.name_field.name] = names
        repeated = {anchor: self.on_siblings(anchor, agreement) for anchor in self._compared}
        self.judgement = judge(self.surroundings, names, repeated, self.weights)
        scores = dict(zip((anchor for anchor, _ in self.judgement.rows), self.judgement.scores.tolist(), strict=True))
        usual = self._usual(scores)
        chosen = self._extended(dict(self.judgement.rows), self.name_field)
        return [
            Entry(anchor, scores.get(anchor, usual[anchor.template]), chosen={self.name_field.name: name})
            for anchor, name in chosen.items()
        ]

    def complete(self, entries: Sequence[Entry]) -> None:
        """Give entries their bounds and their other fields."""
        # A doubtful entry must not take a part of a sure one.
        sure = [entry for entry in entries if entry.confidence >= 1 / 2]
        for some in filter(None, (entries, sure) if len(sure) < len(entries) else (entries,)):
            set_bounds(some, self.anchors)
            fill_values(some, self.anchors)
        for field in self._other_fields:
            lacking = [
                entry
                for entry in entries
                if field.name not in entry.chosen
                and (field.choose == "always" or (field.choose and field.name not in entry.values))
            ]
            chosen = without_borrowed(self._choose(field, lacking), entries) if lacking else {}
            for entry in lacking:
                labelled = entry.values.pop(field.name, [])
                if labelled and entry.anchor not in self.anchor_scores:  # nothing was weighed for it
                    entry.values[field.name] = labelled[:1]
                if found := chosen.get(entry.anchor):
                    entry.chosen[field.name] = found

    def _usual(self, scores: Mapping[Anchor, float]) -> dict[str, float]:
        """The median score of each template's weighed anchors."""
        return {
            name: median(scores.get(each, 0) for each in alike if each in self.anchor_scores)
            for name, alike in self.anchors.templates.items()
        }

    def use_of(self, field: str, method: str, anchor: Anchor, found: Candidate) -> PathUse:
        path = paths_between(self.anchors.layout, anchor.line, found.line)[0]._replace(part=found.part)
        xpath = xpath_of(anchor.line, found.span, is_in_entry=self.anchors.has_own_element(anchor, found.line))
        return PathUse(field, method, hierarchy_of(self.anchors.page.url), path, xpath)

    @cached_property
    def _names(self) -> Choice:
        likely = {
            anchor: None
            for anchor, score in self.anchor_scores.items()
            if score >= _LEAST_ANCHOR_SCORE and self.name_field.choose
        }
        return Choice(self.anchors, self.candidates[self.name_field.name], self.weights, likely)

    def _choose(self, field: Field, entries: Sequence[Entry]) -> dict[Anchor, Candidate]:
        names = {entry.anchor: entry for entry in entries if entry.anchor in self.anchor_scores}
        choice = Choice(self.anchors, self.candidates[field.name], self.weights, names)
        if not choice.rows:
            return {}
        ranking = self.rankings[field.name] = choice.rank(lambda _: 0)
        likely = ranking.best[(ranking.any_is_right >= 1 / 2) & (ranking.scores[ranking.best] >= _LEAST_VALUE_SCORE)]
        return self._extended(dict(ranking.rows[row] for row in likely), field)

    def _extended(self, chosen: dict[Anchor, Candidate], field: Field) -> dict[Anchor, Candidate]:
        """With the rest of each long list, read by the paths that its sample took."""
        for alike in self.anchors.templates.values():
            rest = [anchor for anchor in alike if anchor not in self.anchor_scores]
            ways = Counter(
                way._replace(part=found.part)
                for anchor in (alike if rest else ())
                if (found := chosen.get(anchor))
                for way in paths_between(self.anchors.layout, anchor.line, found.line)
            )
            for path, count in ways.most_common(_FEW):
                if count >= _FEW:
                    chosen |= walk(
                        path, [each for each in rest if each not in chosen], self.anchors, self.candidates[field.name]
                    )
        return chosen

    def induced(self) -> Facts:
        """The path that each template took to its names."""
        facts: Facts = {}
        names = dict(row for row, score in self._finalists if score * self.anchor_scores[row[0]] > _LEAST_VALUE_SCORE)
        for template, alike in self.anchors.templates.items():
            if named := [anchor for anchor in alike if anchor in names]:
                uses = Counter(
                    self.use_of(self.name_field.name, "induced", each, names[each]) for each in named[:_MOST_COMPARED]
                )
                hits = len(named) * len(alike) // sum(anchor in self.anchor_scores for anchor in alike)
                facts[INDUCED + template] = uses.most_common(1)[0][0].facts(hits, len(alike) - hits)
        return facts

    @cached_property
    def _finalists(self) -> list[tuple[Row, float]]:
        """Of the first round, the best last."""
        names = self._names
        scored = ((names.rows[row], float(names.first_scores[row])) for row in (names.finalists if names.rows else ()))
        return sorted(scored, key=lambda each: each[1])

    @cached_property
    def _usual_anchor_scores(self) -> dict[str, float]:
        return self._usual(self.anchor_scores)

    @cached_property
    def _compared(self) -> list[Anchor]:
        """The anchors that siblings are asked about."""
        lone = [anchor for anchor in self.anchor_scores if len(self.anchors.templates[anchor.template]) <= _FEW]
        return sorted(lone, key=lambda anchor: -self.anchor_scores[anchor])[:_MOST_COMPARED]

    def _own_text(self, anchor: Anchor) -> Answer:
        return Answer(anchor.template, anchor.value)

    def _text_of(self, name: Candidate) -> Answer:
        return Answer(str(self.anchors.layout.slot(name.line)), name.text)


def _unnamed(anchor: Anchor) -> float:
    """The confidence of a record that has only labelled values. It rises with the share of them that it has."""
    return 0.6 + 0.35 * anchor.features.get("share_of_fields", 0)
