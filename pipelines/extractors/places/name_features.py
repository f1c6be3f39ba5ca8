"""What speaks for a candidate as a place's name, beyond the features that candidates of every kind have."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property

from pipelines.extractors.places.name_spans import JOINED, AddressAnchors
from pipelines.locales.names import name_key
from pipelines.page.grids import Grids
from pipelines.page.lines import Line, Span
from pipelines.paths.candidates import Candidate, Features, Surroundings
from pipelines.paths.layout import heading_of
from pipelines.text import key

NAME_LABELS = {"places.name": "labelled", "places.owner": "labelled_owner"}
_NOISE = frozenset("generic genre region blurb sentence wordy directions area person reading foreign".split())
_ENDING = "place_ending"
_BARE_DATE = re.compile(r"20\d\d\D\d\d?\D\d\d?.{0,10}")
_SUBTITLE = re.compile("[~-].+[~-]")
_LINES_OF_A_NAME = 3
_FAR = 2.5  # the subject of a page is no less so for being further from its address


class NameFeatures:
    def __init__(
        self, anchors: AddressAnchors, near: Surroundings, grids: Grids, declared: Mapping[str, set[str]]
    ) -> None:
        """`declared` gives the name keys that schema.org data states for each local address key."""
        self._anchors = anchors
        self._layout = anchors.layout
        self._near = near
        self._grids = grids
        self._declared = declared
        self._looks: dict[Span, Features] = {}

    def of_text(self, name: Span) -> Features:
        """The wording and labels of a candidate that has been described."""
        return self._looks[name]

    def describe(self, candidates: list[Candidate], subject: float) -> list[Candidate]:
        """Add the features. `subject`, from 0 to 1, is how likely the page is to be about this one place."""
        for candidate in candidates:
            features, name = candidate.features, candidate.span
            address = self._anchors.sightings[candidate.anchor].address
            features |= self._look(candidate)
            if "other_label" in features and self._shares_value(candidate):
                del features["other_label"]
            if "tr" in candidate.routes[0].up and "tr" in candidate.routes[0].down and self._spans_row(candidate):
                for feature in ("other_entry", "crosses"):
                    features.pop(feature, None)
                features |= {"spans_row": 1, "same_row": 1, "in_entry": 1, "distance": 1}
            if self._declared and name_key(name.text) in self._declared.get(address.keys.local, ()):
                features["declared"] = 1
            if subject:
                features["page_subject"] = subject * self.title_share(name) * (0.6 if "title" in features else 1)
                if features["page_subject"] and "distance" in features:
                    features["distance"] = min(features["distance"], _FAR)
                features["page_heading"] = subject * ("h1" in features and name.line in self.subjects[:2])
        return candidates

    def _look(self, candidate: Candidate) -> Features:
        name = candidate.span
        if name not in self._looks:
            self._looks[name] = self._anchors.wording.traits(name.folded)
            if name.line.index >= 0:
                line = self._layout.lines[name.line.index]
                self._looks[name] = self._looks[name] | self._label_features(name, line) | self._cut(candidate, line)
        return self._looks[name]

    def _cut(self, candidate: Candidate, line: Line) -> Features:
        """How it was cut from its line. Trimming is not cutting: a line's whole name is no part of it."""
        name, part = candidate.span, candidate.part
        if part == JOINED:
            halves = (line.span(), self._layout.lines[line.index + 1].span())
            if line.block is not halves[1].line.block or any(self._is_noise(half, name) for half in halves):
                return {"joined_badly": 1}
            return {"joined": 1} | {each: 1 for each in self._anchors.wording.traits(line.folded) if each == _ENDING}
        features: Features = {
            "subtitle": bool(_SUBTITLE.fullmatch(line.folded)),
            "post_title": heading_of(line) is not None and self._is_dated(line),
        }
        side = part.split(" ")[0] if line is candidate.anchor.line else ""
        whole = self._anchors.parts(candidate.anchor, line).get(side)
        if part != side and whole != name:
            rest = (line.span(whole.start, name.start), line.span(name.end, whole.end)) if whole else ()
            shed = [each for each in rest if key(each.text)]
            features["sheds_noise"] = bool(shed) and all(self._is_noise(each, name) for each in shed)
            features["bracketed"] = line.folded[: name.start].endswith("(")
        return features | {"part": "bracketed" in features}

    def _is_dated(self, heading: Line) -> bool:
        return any(
            _BARE_DATE.fullmatch(line.folded) for line in self._layout.lines[heading.index + 1 : heading.index + 2]
        )

    def _is_noise(self, beside: Span, name: Span) -> bool:
        """Whether a text beside a name is no part of it, by its wording or its markup."""
        wording, text = self._anchors.wording, beside.folded
        markup = self._near.look(beside).keys() - self._near.look(name) if beside.node is not name.node else set()
        if "hint_other" in markup or self._is_remark_in_title(beside):
            return True
        is_own_text = beside.node is name.node or markup & {"emphasis", "link"}
        traits = set(wording.traits(text.strip(" ()/|:-~")))
        if "foreign" in wording.traits(name.folded) or "place_word" in traits or is_own_text:
            traits.discard("foreign")
        return bool(traits & _NOISE) or bool(wording.pattern("never").search(text.strip()))

    def _label_features(self, name: Span, line: Line) -> Features:
        labels = self._anchors.labels
        value = labels.at(line, name.start)
        if labels.is_label(line) or ((last := labels.at(line)) and last.label.line is line and not value):
            return {"is_label": 1}
        if not value or (value.spans[0].line is not line and value.form not in ("row", "column")):
            return {}
        if named := [feature for field, feature in NAME_LABELS.items() if field in value.fields]:
            return {named[0]: 1} if len(value.spans) <= _LINES_OF_A_NAME else {}
        is_flow = value.form not in ("row", "column")
        return {} if heading_of(value.label.line) or (is_flow and heading_of(line)) else {"other_label": 1}

    def _shares_value(self, candidate: Candidate) -> bool:
        """Whether the label is over the name and the address both, as 事業所 is over a list of offices."""
        labels = self._anchors.labels
        value = labels.at(self._layout.lines[candidate.span.line.index], candidate.span.start)
        return bool(value and value.spans[0].line.index <= candidate.anchor.line.index < value.stop)

    def title_share(self, name: Span) -> float:
        """1 for a name that opens the title or is one of its pieces, and less for one that is only in it."""
        runs = (name.line.span(run.start, run.end) for run in name.line.runs if name.start <= run.start < name.end)
        if self._is_remark_in_title(name) or any(map(self._is_remark_in_title, runs)):
            return 0
        text = key(name.text)
        if text in self._title_pieces:
            return 1.0 if text == self._title_pieces[0] else 0.6
        look = self._near.look(name)
        return 0.8 if look.get("opens_title") else (0.7 if "heading" in look else 0.4) * look.get("in_title", 0)

    def _is_remark_in_title(self, text: Span) -> bool:
        """What the title puts in brackets is a reading or an area, unless it ends as a branch's name does."""
        title, words = self._layout.title, text.folded.strip()
        return bool(title and f"({words})" in title.folded) and _ENDING not in self._anchors.wording.traits(words)

    @cached_property
    def _title_pieces(self) -> list[str]:
        title = self._layout.title
        return [key(piece.text) for piece in self._layout.parts(title).values()] if title else []

    @cached_property
    def subjects(self) -> list[Line]:
        """The lines that may name what the whole page is about."""
        lines, title = self._layout.lines, self._layout.title.folded if self._layout.title else ""
        headings = [line for line in lines if (heading := heading_of(line)) and heading.tag in ("h1", "h2")]
        titled = [line for line in lines if len(line.text) > 2 and line.folded in title]
        return [*headings[:4], *titled[:4]]

    def _spans_row(self, candidate: Candidate) -> bool:
        """Whether its cell reaches down into the anchor's row."""
        own, other = (self._grids.locate(span.line.block) for span in (candidate.anchor, candidate.span))
        return bool(own and other and own[0] is other[0] and 0 < own[1].row - other[1].row < other[1].height)
