"""The operator's corrections. Every merge applies them anew, so whatever reads records sees them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import Column, Connection, select

from pipelines.items import name_field
from pipelines.merge.corrections import Correction, Review, Verdict, follow, joined, site_template
from pipelines.merge.records import RecordChanges
from pipelines.reading.contract import Example
from pipelines.store.queries import among, upsert
from pipelines.store.schema import corrections


def load_corrections(
    connection: Connection, values: Iterable[str], column: Column[str] = corrections.c.id
) -> dict[str, Correction]:
    rows = connection.execute(select(corrections).where(among(column, values)))
    return {row.id: Correction(**row._asdict()) for row in rows}


def save_corrections(connection: Connection, saved: Iterable[Correction], removed: Iterable[str]) -> None:
    connection.execute(corrections.delete().where(among(corrections.c.id, removed)))
    upsert(connection, corrections, map(vars, saved))


def joined_ids(connection: Connection, record_ids: Collection[str]) -> set[str]:
    """Both sides of every `same as` that one of these records is in."""
    found = load_corrections(connection, record_ids) | load_corrections(connection, record_ids, corrections.c.same_as)
    return {id_ for each in found.values() if each.same_as for id_ in (each.id, each.same_as)}


def apply_corrections(
    connection: Connection, merged: RecordChanges, min_confidence: float
) -> tuple[dict[str, Review | None], dict[str, str]]:
    """Change `merged` as the operator said. Gives each record's `review`, and the target of each `same as`."""
    found = load_corrections(connection, [*merged.current, *merged.absorbed])
    lost = [id_ for id_ in merged.absorbed if id_ in found]
    for id_ in lost:
        found.setdefault(merged.absorbed[id_], Correction(merged.absorbed[id_])).absorb(found.pop(id_))
    for each in found.values():
        target = merged.absorbed.get(each.same_as or "", each.same_as)
        target = (target in found and found[target].same_as) or target
        each.same_as = None if target == each.id else target
        each.observe(merged.current[each.id])
    targets = {each.id: each.same_as for each in found.values() if each.same_as}
    for id_, target in targets.items():
        claim = merged.current.pop(id_)
        merged.current[target] = joined(merged.current.get(target, claim), claim)
        merged.gone.discard(target)
    merged.absorbed |= targets
    save_corrections(connection, found.values(), lost)

    verdicts = load_verdicts(connection, set(filter(None, map(site_template, merged.current.values()))))
    reviews: dict[str, Review | None] = {}
    for id_, claim in merged.current.items():
        if id_ in found and (found[id_].verdict or found[id_].pinned):
            merged.current[id_], reviews[id_] = found[id_].apply(claim)
        else:
            merged.current[id_], reviews[id_] = follow(claim, verdicts[site_template(claim)], min_confidence)
    return reviews, targets


def load_verdicts(connection: Connection, templates: Iterable[str]) -> dict[str | None, Counter[Verdict]]:
    """A record whose name was corrected does not show that the template is read rightly."""
    verdicts: dict[str | None, Counter[Verdict]] = defaultdict(Counter)
    for each in load_corrections(connection, templates, corrections.c.template).values():
        if each.verdict and not each.pinned_name:
            verdicts[each.template][Verdict(each.verdict, each.confidence)] += 1
    return verdicts


def corrected_names(connection: Connection, site: str) -> list[Example]:
    """Each with its address or day, by which its entry is found on the page."""
    examples = []
    for _, each in sorted(load_corrections(connection, [site], corrections.c.site).items()):
        if each.pinned_name:
            anchor = "address" if each.kind == "place" else "" if "recurrence" in each.stated else "start"
            fields = {name_field(each.stated): each.pinned_name, anchor: each.stated.get(anchor, "")}
            examples.append(Example(each.kind, each.url, {name: text for name, text in fields.items() if text}))
    return examples


def disputed_ids(connection: Connection, site: str) -> set[str]:
    """The records of a site that other sites must not learn from, as its pages state them."""
    found = load_corrections(connection, [site], corrections.c.site).values()
    return {e.id for e in found if e.is_dropped or e.pinned_name not in (None, e.stated.get("name"))}
