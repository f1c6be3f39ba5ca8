"""Stores the operator's word, and lets each site learn from it without waiting for the next crawl."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, select

from pipelines.errors import TadoruError
from pipelines.harvest.plan import Plan
from pipelines.harvest.rereading import reread_stale_pages
from pipelines.harvest.settling import settle
from pipelines.harvest.visit import Visit
from pipelines.known import PairList
from pipelines.merge.corrections import Correction
from pipelines.page_types.definition import load_page_types
from pipelines.reading.contract import Example, PathOptions
from pipelines.reading.reader import Reader
from pipelines.store import leases
from pipelines.store.corrections import load_corrections, save_corrections
from pipelines.store.database import Store
from pipelines.store.merging import merge_again
from pipelines.store.pages import save_pages, site_pages
from pipelines.store.pairs import has_pair_list
from pipelines.store.queries import chunks
from pipelines.store.runs import load_run
from pipelines.store.schema import corrections, records
from pipelines.store.sites import last_visit, with_last_seeds

RESET = "reset"


@dataclass
class Edit:
    """What a file says of one record."""

    verdict: str | None = None
    same_as: str | None = None
    pinned: dict[str, Any] = field(default_factory=dict)


def store_edits(connection: Connection, edits: Mapping[str, Edit], min_confidence: float) -> set[str]:
    """Gives the sites whose examples have changed."""
    now, found = time.time(), load_corrections(connection, edits)
    before = _examples(found)
    touched = {*edits, *(each.same_as for each in found.values() if each.same_as)}
    for id_, edit in edits.items():
        each = found.setdefault(id_, Correction(id_))
        each.verdict, each.same_as = edit.verdict or each.verdict, edit.same_as or each.same_as
        each.pinned, each.was, each.made_at = each.pinned | edit.pinned, None, now
    undone = [id_ for id_, edit in edits.items() if edit.verdict == RESET]
    save_corrections(connection, (each for each in found.values() if each.verdict != RESET), undone)
    for id_, target in ((id_, edit.same_as) for id_, edit in edits.items() if edit.same_as):
        connection.execute(corrections.update().where(corrections.c.same_as == id_).values(same_as=target))

    judged = [id_ for id_, each in found.items() if each.verdict]
    of_records = (select(records.c.template).where(records.c.id.in_(ids)) for ids in chunks(judged))
    for templates in chunks({template for query in of_records for template in connection.scalars(query)}, 10_000):
        touched.update(connection.scalars(select(records.c.id).where(records.c.template.in_(templates))))
    # The verdicts come first, since a correction learns its template when its record is merged.
    given = {id_ for id_ in judged if found[id_].verdict != RESET}
    for ids in (given, touched - given):
        merge_again(connection, sorted(ids), now, min_confidence)
    return {site for site, _, _ in before ^ _examples(load_corrections(connection, edits))}


def _examples(found: Mapping[str, Correction]) -> set[tuple[str, str, str]]:
    return {(each.site, each.id, each.pinned_name) for each in found.values() if each.pinned_name}


def teach(store: Store, site: str) -> bool:
    """Read a site's stored pages again as its last run did. False if that has to be left to the next crawl."""
    if not (visit := _last_visit_again(store, site)):
        return False
    worker = leases.Worker("correct", 3600)
    try:
        if not store.write(leases.lease_host, worker, visit.site.host):
            return False
        for batch in reread_stale_pages(visit):
            store.write(save_pages, [batch])
        store.write_alone(settle, visit, None)
        return True
    finally:
        store.write(leases.release_all, worker)


def _last_visit_again(store: Store, site: str) -> Visit | None:
    """None once the engine, a type file or the stored pairs are no longer those that it had."""
    if not (last := store.read(last_visit, site)) or not last.settings:
        return None
    try:
        types = load_page_types(last.settings["type_folders"])
    except TadoruError:  # the run was on another machine
        return None
    plan = Plan(
        *(last.spider, "", (), tuple(last.arguments["keep"]), PairList("", last.arguments["pairs"], tuple), types),
        paths=PathOptions(**last.arguments["paths"]),
        examples={site: [Example(*example) for example in last.examples or ()]},
        **last.settings,
    )
    run, reader = store.read(load_run, last.run_id), Reader(types, plan.paths)
    visit = Visit(store, plan, run, reader, store.read(with_last_seeds, site))
    is_as_it_was = all(
        page.basis["rules"] == visit.rules for page in store.read(site_pages, site, "basis") if page.basis
    )
    return visit if is_as_it_was and store.read(has_pair_list, plan.pair_list_id) else None
