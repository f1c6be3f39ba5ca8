"""The one transaction that ends a visit: records are merged and retired, and the site's result is stored."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection

from pipelines.harvest.results import CLAIM_COLUMNS, claims_of
from pipelines.harvest.visit import Visit
from pipelines.items import kind_of, name_field, type_of
from pipelines.known import is_indexable
from pipelines.locales.names import name_key
from pipelines.merge.entries import Circumstances, Entry, SiteChanges, State, update_entries
from pipelines.reading.contract import KnownPlace
from pipelines.sites import Ending, StopReason, page_key
from pipelines.store.corrections import disputed_ids
from pipelines.store.lists import Origin, is_listed, list_entries
from pipelines.store.merging import apply_changes, count_new, site_entries
from pipelines.store.pages import forget_pages, forget_unchecked_pages, site_pages
from pipelines.store.pairs import save_harvest
from pipelines.store.schema import AnyRow
from pipelines.store.sites import end_visit, save_paths

# After any other ending, a missing record may have moved to a page that was not reached.
_THOROUGH = (StopReason.EXHAUSTED, StopReason.NO_YIELD)


def settle(connection: Connection, visit: Visit, ending: Ending | None) -> None:
    """With no ending the visit is only paused: what it found so far is merged, and nothing is retired."""
    site, run, plan, now = visit.site.key, visit.run, visit.plan, time.time()
    proof = ending if plan.is_live else None
    if proof:
        _forget_pages(connection, visit, proof, now)
    pages = site_pages(connection, site, *CLAIM_COLUMNS, "status", "checked_in", "skipped", "types", "rejected")
    reached = [page for page in pages if page.checked_in == run.id]
    kinds = {kind_of(name) for name in visit.keep}
    circumstances = Circumstances(
        run.id,
        now,
        pages={page.url for page in pages},
        answered={page.url for page in reached if not page.skipped} - proof.unproven if proof else (),
        retirable_kinds=kinds if proof else (),
        was_cut_short=not proof or proof.reason not in _THOROUGH,
        unchecked_before=plan.unchecked_before(now),
        read={page.url: page.captured for page in pages if page.basis and page.basis["rules"] == visit.rules},
        kept_kinds=kinds,
    )
    observed = [
        claim for page in pages for claim in claims_of(page, plan.min_confidence, now if plan.is_live else None)
    ]
    changes = update_entries(site_entries(connection, site), observed, circumstances)
    apply_changes(connection, site, changes, now, run.started_at, plan.min_confidence)
    disputed = disputed_ids(connection, site)
    save_harvest(connection, site, _teaching_places([e for e in changes.listed if e.record_id not in disputed]))
    save_paths(connection, site, visit.reader.learned_paths(visit.path_cache))

    in_scope = {page.url for page in (pages if plan.is_live else reached)} - (proof.excluded if proof else set())
    standing = [entry for entry in (*changes.changed, *changes.confirmed) if entry.state != State.GONE]
    listed = [e for e in standing if e.claim.kind in kinds and not in_scope.isdisjoint(e.claim.sources)]
    list_entries(connection, run.list_id, site, {entry.id for entry in listed})
    if ending:
        result = _result(reached, changes) | {"new": count_new(connection, site, run.baseline, now)}
        counts = visit.counts + _drops(reached, visit)
        result |= {"counts": dict(counts), "warnings": [*ending.warnings, *_unmatched_examples(visit, pages)]}
        examples = [list(example) for example in plan.examples.get(site, ())]
        end_visit(connection, run.id, visit.site, ending, result | {"examples": examples})


def _unmatched_examples(visit: Visit, pages: Sequence[AnyRow]) -> Iterator[str]:
    """Those of the examples file. A corrected name need not stand on its page."""
    bases = {page_key(page.url): page.basis for page in pages if visit.examples_on(page.url)}
    for kind, url, fields in visit.plan.examples.get(visit.site.key, ()):
        named, basis = f"the example {fields.get(name_field(fields))} on {url}", bases.get(page_key(url))
        if not basis or type_of(kind) not in visit.keep:
            yield f"{named} matches nothing: " + (f"{type_of(kind)} is not kept" if basis else "that page was not read")
        elif missing := next((names for stated, names in basis.get("unmatched", ()) if stated == fields), None):
            is_partial = len(missing) < len(fields)
            yield (
                f"{named} has a {' and '.join(missing)} that the page lacks"
                if is_partial
                else f"{named} matches nothing"
            )


def _forget_pages(connection: Connection, visit: Visit, ending: Ending, now: float) -> None:
    """What the seeds exclude ends only on the word of a sites file, and of the only one that has the site."""
    site, site_list = visit.site.key, visit.plan.site_list
    forget_pages(connection, site, ending.superseded)
    if (
        ending.excluded
        and site_list.origin == Origin.FILE
        and not is_listed(connection, site, [Origin.FILE], site_list.name)
    ):
        forget_pages(connection, site, ending.excluded)
    forget_unchecked_pages(connection, site, visit.run.id, now, visit.plan.unchecked_before(now))


def _result(reached: Sequence[AnyRow], changes: SiteChanges) -> dict[str, Any]:
    read = [page for page in reached if not page.skipped and page.status < 300]
    languages = Counter(sorted(page.language for page in read if page.language))
    withheld = sum(entry.claim.is_doubtful for entry in changes.listed)
    likeliest = max(read, key=lambda page: (len(page.types), len(page.rejected or ())), default=None)
    return {
        "pages": len(read),
        "records": len(changes.listed) - withheld,
        "withheld": withheld,
        "gone": changes.gone,
        "held": changes.held,
        "language": max(languages, key=languages.__getitem__, default=None),
        "likeliest_page": likeliest.url if likeliest and (likeliest.types or likeliest.rejected) else None,
    }


def _teaching_places(entries: Sequence[Entry]) -> Iterator[KnownPlace]:
    for claim in (entry.claim for entry in entries):
        if (
            claim.teaches
            and not claim.is_doubtful
            and "status" not in claim.fields
            and claim.kind == "place"
            and claim.address_keys
        ):
            name, area = claim.fields["name"], (claim.fields.get("region"), claim.fields.get("municipality"))
            place = KnownPlace(name, claim.fields["address"], name_key(name), claim.address_keys[0], *area, True)
            if is_indexable(place):
                yield place


def _drops(pages: Sequence[AnyRow], visit: Visit) -> Counter[str]:
    counts: Counter[str] = Counter()
    for page in pages:
        if page.skipped:
            counts[f"skipped: {page.skipped}"] += 1
        else:
            counts.update(f"not kept: {name}" for name in page.types if name not in visit.keep)
            counts.update({f"rejected: {reason}": count for reason, count in (page.rejected or {}).items()})
    copy_keys = [page.copy_key for page in pages if page.copy_key]
    counts["copied pages"] = len(copy_keys) - len(set(copy_keys))
    return counts
