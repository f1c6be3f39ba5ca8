"""What becomes of each address, and the rules that weigh one address against the page's others."""

from __future__ import annotations

from dataclasses import dataclass
from math import exp

from pipelines.extractors.places.pick import Pick
from pipelines.extractors.places.template import Template
from pipelines.extractors.places.weights import weights
from pipelines.page.addresses import PageAddress
from pipelines.paths.candidates import Features

NO_NAME = "address with no name"
AGAIN = "address stated again"
FRAME = "address in the site's footer or frame"
LONE = "lone address, taken for the site's own"
OFFER = "address on the page of a job, an event or something for sale"
_OTHER_KIND = "address of a job or an event"
_REASONS = {
    "site_frame": FRAME,
    "prose": "address in a sentence",
    "history": "address in a history",
    "mail_to": "address for letters",
    **dict.fromkeys(("other_kinds_label", "other_kinds_page", "activity", "event_day"), _OTHER_KIND),
    "off_topic": "address in a legal notice or a history",
    "teaser": "address in a margin or a teaser",
}


@dataclass(slots=True, eq=False)
class Outcome:
    sighting: PageAddress
    template: Template
    pick: Pick | None
    rejection: str | None = None
    gate: Features | None = None


def rejection_for(gate: Features) -> str:
    """What counts most against a pair that failed the gate."""
    against = [feature for feature in _REASONS if gate[feature]]
    return _REASONS[min(against, key=lambda name: weights().gate.weights[name] * gate[name])] if against else LONE


def give_each_name_once(outcomes: list[Outcome]) -> None:
    """A name belongs to the address that it fits best, unless its cell spans the rows of several."""
    taken = set()
    for each in sorted(outcomes, key=lambda each: -each.pick.score if each.pick else 0):
        if each.pick and not each.pick.has("spans_row"):
            name = each.pick.candidate.span
            spot = (name.line.index, name.start if name.line is each.sighting.span.line else 0)
            if spot in taken:
                each.rejection = NO_NAME
            taken.add(spot)


def drop_restatements(outcomes: list[Outcome]) -> None:
    """An address that a page states again in another template, as under a map, is no second place."""
    kept: dict[Template, list[Outcome]] = {}
    for each in outcomes:
        if not each.rejection:
            kept.setdefault(each.template, []).append(each)
    stated: set[str] = set()
    for group in sorted(kept.values(), key=lambda group: -sum(each.pick.score for each in group if each.pick)):
        again = [each for each in group if each.sighting.address.keys.local in stated]
        # A list of its own may well share an address or two with another.
        for each in again if 3 * len(again) > 2 * len(group) else ():
            each.rejection = AGAIN
        stated.update(each.sighting.address.keys.local for each in group)


def confidence_of(pick: Pick, gate: Features) -> float:
    """Both margins squashed into 0.5 to 1. It orders records, and is not a measured probability."""
    margin = min((pick.score - weights().least_name_score) * 0.55, weights().gate.score(gate) * 0.8)
    return round(min(1 / (1 + exp(-max(margin, 0))), 0.99), 2)
