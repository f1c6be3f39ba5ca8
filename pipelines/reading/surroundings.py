"""What an anchor's surroundings say of it, before any name is sought. Most anchors go no further."""

from collections import Counter
from functools import cached_property
from urllib.parse import unquote, urlsplit

import numpy as np
from numpy.typing import ArrayLike

from pipelines.page.layout import heading_level
from pipelines.page.schema_org import stated_records
from pipelines.page_types.fields import AROUND_THE_ANCHOR
from pipelines.reading.anchors import Anchor, Anchors, stated_value
from pipelines.reading.looks import looks_of
from pipelines.reading.table import Groups, Numbers, Table, probability
from pipelines.reading.weights import Weights
from pipelines.reading.words import traits_of
from pipelines.text import fold

_NEAR = 10  # lines within which labels count
_WIDTH = 70  # of a line's text
_RULED_OUT = 5  # in log odds
_LONGEST_PAGE = 12_000
# Labels that tell one kind's entry from another's.
_TELLING_FIELDS = (
    "job.salary",
    "job.location",
    "job.terms",
    "event.date",
    "event.venue",
    "places.hours",
    "places.owner",
)


class Surroundings:
    def __init__(self, anchors: Anchors, weights: Weights) -> None:
        self.rows = anchors.weighed()
        self.by_template = Groups(anchor.template for anchor in self.rows)
        self._anchors, self._weights, self._page, self._kind = anchors, weights, anchors.page, anchors.kind
        self._subjects = [(anchor, None) for anchor in self.rows]

    @cached_property
    def scores(self) -> Numbers:
        """The probability that each anchor is a record's."""
        log_odds = self._weights.log_odds("anchor", self.table, self._subjects)
        for trait in (each for each in self._kind.traits if each.rules_out):
            for place in set(trait.places) & set(AROUND_THE_ANCHOR):
                log_odds = log_odds - _RULED_OUT * self.table.column(f"{trait.name}_in_{place}")
        return probability(log_odds)

    @cached_property
    def table(self) -> Table:
        texts, looks = self._texts, looks_of(self._page)
        views = {name: [each[name] for each in texts] for name in ("title", "headings", "near")}
        views["line"] = [f"{each['label']}\n{each['before']}\n{each['after']}" for each in texts]
        views["markup"] = [looks.markup(anchor.line) for anchor in self.rows]
        wording = self._weights.text_scores("anchor", views, self._subjects)
        pooled = {
            f"{name}_in_list": self.by_template.mean(wording[name]) for name in ("wording_of_near", "wording_of_line")
        }
        return self._described.beside(Table.of_columns(wording | pooled))

    @cached_property
    def _described(self) -> Table:
        looks = looks_of(self._page)
        own = Table.of_features([anchor.features for anchor in self.rows])
        tables = [
            Table.of_features([self._features(anchor) for anchor in self.rows]),
            Table.of_features([looks.of(anchor.line) for anchor in self.rows]).prefixed("anchor_"),
        ]
        in_list: dict[str, ArrayLike] = {
            f"{name}_in_list": self.by_template.mean(own.column(name)) for name in own.names
        }
        for place in AROUND_THE_ANCHOR:
            traits = traits_of(self._kind, self._page.language, place)
            rows = [traits.of(texts[place]) for texts in self._texts]
            tables.append(found := Table.of_rows((f"{name}_in_{place}" for name in traits.names), rows))
            if place in ("after", "below", "near"):
                in_list |= {f"{name}_in_list": self.by_template.mean(found.column(name)) for name in found.names}
        values = Groups(anchor.value for anchor in self.rows)
        in_list |= {
            "variety_in_list": self.by_template.variety(values),
            "same_value": values.size,
            "nth_of_value": values.rank(-np.arange(len(self.rows), dtype=np.float32)),
        }
        return own.beside(*tables, Table.of_columns(in_list))

    def _features(self, anchor: Anchor) -> dict[str, float]:
        anchors, (line, start, end), prefix = self._anchors, anchor.span, f"{self._kind.name}."
        alike, (previous, following) = anchors.templates[anchor.template], anchors.neighbours(anchor)
        entry = line.block
        while entry.parent and anchors.count(entry.parent.first, entry.parent.stop) <= len(anchors.on(line)):
            entry = entry.parent
        label = anchor.label.fields if anchor.label else frozenset()
        days = [each.date.dates.first for each in (alike[0], alike[-1]) if each.date and each.date.dates]
        near = anchors.labels.between(line.index - _NEAR, anchor.stop + _NEAR)
        fields = Counter(name for value in near for name in value.fields)
        return {
            "lines_on_page": len(self._page.lines),
            "anchors_on_page": len(anchors.all),
            "anchors_in_list": len(alike),
            "anchors_on_line": len(anchors.on(line)),
            "nth_anchor": anchor.position,
            "nth_in_list": anchor.ordinal,
            "list_ascends": bool(days) and days[0] < days[-1],
            "list_descends": bool(days) and days[0] > days[-1],
            "days_per_entry": abs((days[-1] - days[0]).days) / len(alike) if days else 0,
            "lines_per_entry": (alike[-1].line.index - alike[0].line.index) / max(len(alike) - 1, 1),
            "lines_to_neighbour": min(
                (abs(each.line.index - line.index) for each in (previous, following) if each), default=-1
            ),
            "lines_in_entry": entry.stop - entry.first,
            "lines_of_anchor": anchor.stop - line.index,
            "text_before_anchor": start,
            "text_after_anchor": len(line.text) - end,
            "has_general_label": bool(anchor.label and not label),
            "has_foreign_label": bool(label) and not any(name.startswith(prefix) for name in label),
            "line_of_label": line.index - anchor.label.spans[0].line.index if anchor.label else -1,
            "labels_near": len(near),
            "records_stated": self._stated[0],
            "anchor_is_stated": anchor.value in self._stated[1],
            **{f"labelled_{name}": prefix + name in label for name in self._kind.fields},
            **{f"{name}_near": fields[prefix + name] for name in self._kind.fields},
            **{f"{name}_on_page": self._labels_on_page[prefix + name] for name in self._kind.fields},
            **{f"{name}_near": fields[name] for name in _TELLING_FIELDS},
            **{f"{name}_on_page": self._labels_on_page[name] for name in _TELLING_FIELDS},
        }

    @cached_property
    def _texts(self) -> list[dict[str, str]]:
        lines, layout = self._page.lines, self._anchors.layout
        main = [lines[index].folded[:_WIDTH] for index in layout.headings if heading_level(lines[index]) == 1][:2]
        title = "\n".join(
            [fold(self._page.title)[: 2 * _WIDTH], *main, unquote(urlsplit(self._page.url).path)[:_WIDTH]]
        )
        is_asked = traits_of(self._kind, self._page.language, "page").names
        whole = "\n".join([line.folded for line in lines])[:_LONGEST_PAGE] if is_asked else ""
        return [self._texts_around(anchor) | {"title": title, "page": whole} for anchor in self.rows]

    def _texts_around(self, anchor: Anchor) -> dict[str, str]:
        lines, (line, start, end) = self._page.lines, anchor.span
        at, stop = line.index, min(anchor.stop, line.index + _NEAR)
        before, after = line.folded[max(start - _WIDTH // 2, 0) : start], line.folded[end : end + _WIDTH]
        return {
            "label": anchor.label.label.folded if anchor.label else "",
            "before": before,
            "after": after,
            "line": f"{before} {after}",
            "above": lines[at - 1].folded[-_WIDTH:] if at else "",
            "below": "\n".join([each.folded[:_WIDTH] for each in lines[stop : stop + 2]]),
            "near": "\n".join([each.folded[:_WIDTH] for each in lines[max(at - 3, 0) : stop + 4]]),
            "headings": "\n".join([each.folded[:_WIDTH] for each in self._anchors.layout.headings_over(line)[:3]]),
        }

    @cached_property
    def _labels_on_page(self) -> Counter[str]:
        return Counter(name for value in self._anchors.labels.values for name in value.fields)

    @cached_property
    def _stated(self) -> tuple[int, set[str]]:
        own = [record.fields for record in stated_records(self._page) if record.kind == self._kind.kind]
        return len(own), {stated_value(fields) for fields in own}
