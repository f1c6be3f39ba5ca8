"""One kind on one page: its entries from the weights, the operator and schema.org, loaded as observations."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from pipelines import loaders
from pipelines.loaders.entry import links_in
from pipelines.loaders.readings import read_value
from pipelines.page.page import Page
from pipelines.page.schema_org import StatedRecord
from pipelines.page_types.definition import PageType
from pipelines.paths.cache import Facts, Tallies
from pipelines.paths.learned import hierarchy_of, taught_paths
from pipelines.reading import stated
from pipelines.reading.anchors import Anchors, find_anchors
from pipelines.reading.contract import Advice, Example, KnownPlaces, Observation, PathOptions
from pipelines.reading.entries import Entry, without_repeats
from pipelines.reading.finder import LEAST_CONFIDENCE, Finder
from pipelines.reading.same_day import further_entries
from pipelines.reading.siblings import agreement, answer_facts
from pipelines.reading.taught import Taught
from pipelines.reading.teaching import HARVESTED_PAIR, possible_addresses
from pipelines.reading.weights import Weights
from pipelines.text import digest

_TEACHES_FROM = 0.85
_CONTEXT_LINES, _CONTEXT = 3, 240
_READ_BY_LOADERS = ("date", "time", "duties")


def advise(facts: Facts, site: Tallies) -> Advice:
    """Verdicts, not counts: every change in the advice costs a second reading of the page."""
    return {"agreement": agreement(facts, site), "paths": taught_paths(facts, site)}


class Extraction:
    def __init__(
        self,
        page: Page,
        kind: PageType,
        weights: Weights,
        known: KnownPlaces,
        examples: Collection[Example],
        options: PathOptions,
    ) -> None:
        self.page, self.kind, self._options = page, kind, options
        found = find_anchors(page, kind) if page.locale else possible_addresses(page) if kind.kind == "place" else []
        self.finder = Finder(Anchors(page, kind, found), weights)
        self.taught = Taught(self.finder, known, examples, options)
        self.entries: list[Entry] = []
        self.alone: list[tuple[StatedRecord, float]] = []
        self.rejected: Counter[str] = Counter()
        self._stated = stated.records_for(page, kind.kind)

    @cached_property
    def facts(self) -> Facts:
        if not self._options.induction:
            return self.taught.facts
        given = self.finder.answers() if self.page.locale else []
        given += map(stated.answer_of, self._stated[:2])
        return (
            (answer_facts(given) if self._options.sharing and not self.page.is_file else {})
            | (self.finder.induced() if self.page.locale else {})
            | self.taught.facts
        )

    def extract(self, advice: Advice, *, has_frame: bool = False) -> None:
        """`has_frame` if the page shows an address that most of the site does."""
        finder, induces = self.finder, self._options.induction
        named = finder.named_entries(advice["agreement"]) if induces and self.page.locale else []
        named = [
            each
            for each in named
            if not (has_frame and each.anchor.address and finder.on_siblings(each.anchor, advice["agreement"]) > 0)
        ]
        entries = self.taught.apply(named, advice["paths"])
        alone = stated.join(self._stated, entries) if induces else []
        self.alone = list(stated.believed(alone, finder.anchors, advice["agreement"]))
        likely = [entry for entry in entries if entry.confidence >= LEAST_CONFIDENCE]
        further = further_entries(likely, finder.anchors, finder.candidates[finder.name_field.name])
        self.entries = without_repeats([*likely, *further], finder.anchors)
        finder.complete(self.entries)
        self.rejected = Counter(
            {f"unlikely {self.kind.kind}": len(finder.anchors.all) - len(likely)} if self.page.locale else {}
        )
        if self.kind.is_declared:
            self.entries = list(filter(self._is_whole, self.entries))

    def observations(self, site: loaders.SiteFacts) -> Iterator[Observation]:
        for entry in self.entries:
            for fields in self._loaded(self._for_loader(entry), site):
                yield self._observation(entry, fields)
        for record, confidence in self.alone:
            for fields in self._loaded(loaders.Entry(self.page, stated=record.fields), site):
                keys, template = fields.pop("address_keys", None), digest(stated.METHOD, hierarchy_of(self.page.url))
                yield Observation(
                    self.kind.kind, fields, stated.METHOD, confidence, keys, record.url, template=template
                )

    def _is_whole(self, entry: Entry) -> bool:
        """What the file of a kind asks of each record."""
        loaded, fields = self._for_loader(entry), self.kind.fields
        stated = {
            name for name in loaded.values.keys() & fields if read_value(fields[name].read, name, loaded) is not None
        }
        missing = [name for name, field in fields.items() if field.required and name not in stated]
        if is_short := missing or len(stated & entry.values.keys()) < self.kind.min_values:
            self.rejected[f"{self.kind.name} with {f'no {missing[0]}' if missing else 'too few labelled values'}"] += 1
        return not is_short

    def _for_loader(self, entry: Entry) -> loaders.Entry:
        wanted = {
            name: spans
            for name, spans in entry.values.items()
            if self.kind.fields[name].output or name in _READ_BY_LOADERS
        }
        values = {name: "\n".join(span.text for span in spans) for name, spans in wanted.items()}
        spans = {name: each[0] for name, each in wanted.items()}
        for name, found in entry.chosen.items():
            if name not in wanted or self.kind.fields[name].choose == "always" or spans[name].line is not found.line:
                values[name], spans[name] = found.text, found.span
        values |= {name: text for name, text in entry.vouched.items() if name in entry.chosen}
        if (salary := spans.get("salary")) and (value := self.finder.anchors.labels.at(salary.line, salary.start)):
            values["salary_label"] = value.label.text
        anchor = entry.anchor
        return loaders.Entry(
            self.page, entry.start, entry.stop, values, spans, anchor.address, anchor.date, entry.stated
        )

    def _loaded(self, entry: loaders.Entry, site: loaders.SiteFacts) -> list[dict[str, Any]]:
        readings = {
            name: field.read for name, field in self.kind.fields.items() if self.kind.is_declared or field.is_added
        }
        # Only its records can tell a later export which fields an operator's own kind has.
        unstated = dict.fromkeys(name for name in readings if self.kind.fields[name].output)
        return [unstated | fields for fields in loaders.load(self.kind.kind, entry, site, readings)]

    def _observation(self, entry: Entry, fields: dict[str, Any]) -> Observation:
        anchor, name, at = entry.anchor, entry.name, entry.anchor.line.index
        lines = self.page.lines[max(at - _CONTEXT_LINES, 0) : at + _CONTEXT_LINES + 1]
        is_harvestable = anchor.address and anchor.address.address.has_number and entry.method != HARVESTED_PAIR
        return Observation(
            self.kind.kind,
            fields,
            entry.method or self._method(entry),
            round(entry.confidence, 2),
            fields.pop("address_keys", None),
            next((url for _, url in links_in(name.span, self.page)), None) if name and name.line.index >= 0 else None,
            bool(is_harvestable and entry.confidence >= _TEACHES_FROM),
            digest(self.kind.name, anchor.template),
            " | ".join(line.text[: _CONTEXT // _CONTEXT_LINES] for line in lines)[: 2 * _CONTEXT],
        )

    def _method(self, entry: Entry) -> str:
        anchor = entry.anchor
        if entry.stated:
            return stated.METHOD
        if anchor.address:
            is_listed = len(self.finder.anchors.templates[anchor.template]) > 1
            is_labelled = entry.name and any(
                span.line is entry.name.line for span in entry.values.get(self.finder.name_field.name, ())
            )
            return "label" if is_labelled else "repetition" if is_listed else "siblings"
        return (
            "label" if anchor.group or (anchor.label and anchor.label.fields) else "date" if anchor.date else "heading"
        )
