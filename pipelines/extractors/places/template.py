"""The addresses that stand at one path from a page's root, and the choice of a name for each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from pipelines.extractors.places import wrapping
from pipelines.extractors.places.induction import FEW, Induction
from pipelines.extractors.places.known_pairs import Match, best_reading, choose, is_like_lesson, leaves_entry
from pipelines.extractors.places.name_spans import AddressAnchors
from pipelines.extractors.places.pick import METHODS, Pick, way_and_text
from pipelines.extractors.places.siblings import MOST_IN_FRAME, Verdicts, comparisons
from pipelines.extractors.places.weights import weights
from pipelines.page.lines import Span
from pipelines.page.page import Page
from pipelines.paths.candidates import Candidate
from pipelines.paths.path import Path
from pipelines.paths.siblings import BORROWS, HARVESTED_PAIR, PAIR, Lesson, site_topic_of, topic_of
from pipelines.reading.contract import Facts, PathOptions

_RIVALS = 10  # candidates of an anchor that advice can still make the best
_STATED_NAMES = ("known_pair", "pair", "shared_pair", "declared", "labelled")


class Template:
    def __init__(
        self, name: str, spans: list[Span], anchors: AddressAnchors, induction: Induction, options: PathOptions
    ) -> None:
        self.name = name
        self.spans = spans
        self.addresses = {anchors.sightings[span].address.normalized for span in spans}
        self.matches: list[Match] = []
        self._anchors = anchors
        self._induction = induction
        self._options = options
        self._walks: dict[Lesson, dict[Span, Candidate]] = {}

    @cached_property
    def ranked(self) -> dict[Span, list[Candidate]]:
        """Each anchor's best candidates, by what the page alone shows."""
        if not self._options.induction:
            return {span: [] for span in self.spans}
        lists = self._induction.rank(self.spans)
        return {span: candidates[:_RIVALS] for span, candidates in zip(self.spans, lists, strict=True)}

    @cached_property
    def lessons(self) -> list[Lesson]:
        """What the page's known pairs teach under `PATH_CHOICE`. The operator's pairs silence harvested ones."""
        # A menu names every page's place, and a path into it would give each sibling the same one.
        seen = [match for match in self.matches if "frame" not in self._candidate(match).features]
        matches = [match for match in seen if not match.place.harvested] or seen
        built = [(best_reading(match, self._anchors, self.spans), match) for match in matches]
        labels = {path: self._anchors.label_of(match.name) for path, match in built}
        method = HARVESTED_PAIR if matches and matches[0].place.harvested else PAIR
        return [Lesson(method, labels[path], path) for path in choose([(p, 1) for p, _ in built], self._options.choice)]

    @cached_property
    def induced(self) -> tuple[Lesson, list[Candidate]] | None:
        """The path that most anchors' best candidates lie on, and those candidates."""
        best = [each[0] for each in self.ranked.values() if each and each[0].score >= weights().least_name_score]
        if not best:
            return None
        route = Counter(each.routes[0] for each in best).most_common(1)[0][0]
        hits = [each for each in best if each.routes[0] == route]
        return Lesson(self.method_of(Pick(hits[0])), "", hits[0].path), hits

    def facts(self, page: Page, with_names: bool) -> Facts:
        """Names cost the most to find, and an address that is unlikely to be a record can be compared without."""
        facts: Facts = {}
        if len(self.addresses) <= MOST_IN_FRAME:
            facts = comparisons(page, self.name, self.addresses, self._texts() if with_names else ())
        results = [(lesson, list(self.walk(lesson).values())) for lesson in self.lessons]
        is_taught = results and results[0][0].method == PAIR
        if with_names and not is_taught and self.induced and self._is_vouched_for(self.induced[1]):
            results.append(self.induced)
        counts = facts[topic_of(page.url, self.name)] = dict(BORROWS if self._options.sharing and not results else {})
        for lesson, hits in results:
            counts |= lesson.counts([each.span.text for each in hits], len(self.spans))
        if self._options.induction:
            taught = {fact: count for fact, count in counts.items() if fact.startswith(f"{PAIR}\t")}
            facts = {site_topic_of(self.name): taught} | facts
        return facts

    def walk(self, lesson: Lesson) -> dict[Span, Candidate]:
        """The anchors that a taught path leads to a name, each use checked."""
        if lesson not in self._walks:
            found = {span: self._follow(span, lesson.path) for span in self.spans}
            self._walks[lesson] = {span: each for span, each in found.items() if each and self._passes(each, lesson)}
        return self._walks[lesson]

    def taught(self, verdicts: Verdicts) -> list[tuple[Lesson, str]]:
        """The lessons in force, each with the name of its feature."""
        if self.lessons and self.lessons[0].method == PAIR:
            return [(lesson, "pair") for lesson in self.lessons]
        offered = {Lesson.loads(text): count for text, count in verdicts.taught if self._options.sharing}
        fitting = {lesson.path: lesson for lesson in offered if self._fits(lesson)}
        paths = choose([(path, offered[lesson]) for path, lesson in fitting.items()], self._options.choice)
        shared = [fitting[path] for path in paths]
        if shared and shared[0].method == PAIR:
            return [(lesson, "shared_pair") for lesson in shared]
        return [(lesson, "harvested_pair") for lesson in self.lessons or shared]

    def picks(self, verdicts: Verdicts) -> Iterator[tuple[Span, list[Pick]]]:
        """Each anchor's name, or none. An address that spans rows has several, and so may any under `all`."""
        taught = [(self.walk(lesson), feature) for lesson, feature in self.taught(verdicts)]
        usual = Lesson.loads(verdicts.usual).path.route if verdicts.usual and self._options.sharing else None
        # With one address there is no vote to outweigh a title or a heading, so a taught path counts double.
        bonus = 2 if len(self.spans) == 1 else 1
        for span in self.spans:
            options = {each.span: Pick(each) for each in self.ranked[span]}
            walked = [(walk[span], feature) for walk, feature in taught if span in walk]
            for candidate, feature in (*walked, *self._known.get(span, ())):
                options.setdefault(candidate.span, Pick(candidate)).evidence[feature] = bonus
            for pick in options.values():
                pick.evidence["usual_path"] = usual in pick.candidate.routes
                self._unwrap(pick, verdicts)
                if verdicts.steady:
                    pick.compare(verdicts, is_first=span is self.spans[0])
            if self._options.choice == "all" and walked and walked[0][1] != "harvested_pair":
                yield span, [options[candidate.span] for candidate, _ in walked]
            else:
                yield span, self._best(span, list(options.values()))

    def method_of(self, pick: Pick) -> str:
        stated = (method for feature, method in METHODS.items() if pick.has(feature))
        induced = "repetition" if len(self.addresses) > 1 else "siblings"
        method = next(stated, induced)
        return induced if method == HARVESTED_PAIR and not pick.leans_on_harvest else method

    def _texts(self) -> Iterator[tuple[str, str]]:
        """What sibling pages are compared by: the likely names of a few addresses, and how a subject's ends."""
        for candidate in chain.from_iterable(self.ranked.values() if len(self.spans) <= FEW else ()):
            yield way_and_text(candidate)
            if _is_subject(candidate):
                yield from ((wrapping.WAY, end) for end, _ in wrapping.endings(candidate.span, self._anchors.wording))

    def _unwrap(self, pick: Pick, verdicts: Verdicts) -> None:
        name, wording = pick.candidate, self._anchors.wording
        if _is_subject(name) and not any(map(pick.has, _STATED_NAMES)):
            address = self._anchors.sightings[name.anchor].address
            if inner := wrapping.unwrapped(name.span, address, verdicts, wording):
                pick.unwrap(inner, wording, self._induction.title_share(inner))

    def _best(self, span: Span, options: Sequence[Pick]) -> list[Pick]:
        best = max(options, key=lambda pick: pick.score, default=None)
        if not best or best.score < weights().least_name_score or self._is_another_field(span, best):
            return []
        if best.has("harvested_pair"):
            unaided = best.score - weights().names.weights["harvested_pair"] * best.evidence["harvested_pair"]
            rival = max((pick.score for pick in options if pick is not best), default=unaided)
            best.leans_on_harvest = not self.ranked[span] or unaided < max(rival, weights().least_name_score)
        below = self._induction.below(best.candidate)
        return [best, *(Pick(each, best.evidence, best.leans_on_harvest) for each in below)]

    def _is_another_field(self, span: Span, pick: Pick) -> bool:
        """Where a regular list's entry lacks its name, the next best text is only its genre or its blurb."""
        if not self.induced or pick.has("known_pair") or pick.has("labelled") or len(self.spans) < FEW:
            return False
        lesson, hits = self.induced[0], len(self.induced[1])
        layout, route = self._anchors.layout, pick.candidate.routes[0]
        if 3 * hits < 2 * len(self.spans) or route == lesson.path.route or layout.follow(span.line, lesson.path):
            return False
        return 2 * self._runners_up[route] >= hits

    @cached_property
    def _runners_up(self) -> Counter[Path]:
        return Counter(route for each in self.ranked.values() for route in {rival.routes[0] for rival in each[1:]})

    @cached_property
    def _known(self) -> dict[Span, list[tuple[Candidate, str]]]:
        """The operator's own pairs, where they stand together, whichever path was chosen."""
        known: dict[Span, list[tuple[Candidate, str]]] = {}
        for match in self.matches:
            candidate = self._candidate(match)
            if not (match.place.harvested or leaves_entry(candidate)):
                known.setdefault(match.anchor, []).append((candidate, "known_pair"))
        return known

    def _passes(self, name: Candidate, lesson: Lesson) -> bool:
        if self._options.choice == "all":  # the paper's unchecked baseline
            return True
        # A page's subject may stand above other addresses, such as the operator's.
        strays = leaves_entry(name) and not (len(self.spans) == 1 and self._induction.is_page_heading(name.span))
        return not strays and is_like_lesson(name, lesson, self._anchors.label_of(name.span))

    def _candidate(self, match: Match) -> Candidate:
        return self._induction.candidate_at(match.anchor, match.name, match.paths[0])

    def _follow(self, span: Span, path: Path) -> Candidate | None:
        name = self._anchors.walk(span, path)
        return self._induction.candidate_at(span, name, path) if name else None

    def _is_vouched_for(self, hits: list[Candidate]) -> bool:
        """A lone address shows a path only if something besides nearness speaks for its name."""
        return len(hits) > 1 or any(map(hits[0].features.get, ("page_subject", "labelled", "declared")))

    def _fits(self, lesson: Lesson) -> bool:
        """After a redesign an old path ends nowhere, or at something that every entry has."""
        names = [each.span.text for each in self.walk(lesson).values()]
        return 2 * len(names) >= len(self.spans) and (len(names) == 1 or len(set(names)) > 1)


def _is_subject(candidate: Candidate) -> bool:
    return any(map(candidate.features.get, ("page_subject", "page_heading")))
