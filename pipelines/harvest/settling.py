"""The one transaction that ends a visit: records are merged and retired, and the site's result is stored."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from pipelines.harvest.results import CLAIM_COLUMNS, claims_of
from pipelines.harvest.visit import Visit
from pipelines.items import kind_of
from pipelines.known import is_indexable
from pipelines.locales.names import name_key
from pipelines.merge.entries import Circumstances, Entry, update_entries
from pipelines.reading.contract import KnownPlace
from pipelines.sites import Ending, StopReason
from pipelines.store.merging import apply_changes, count_new, site_entries
from pipelines.store.pages import site_pages
from pipelines.store.pairs import save_harvest
from pipelines.store.schema import AnyRow
from pipelines.store.sites import end_visit, save_paths

# After any other ending, a missing record may have moved to a page that was not reached.
_THOROUGH = (StopReason.EXHAUSTED, StopReason.NO_YIELD)


def settle(connection: Connection, visit: Visit, ending: Ending) -> None:
    site, run, now = visit.site.key, visit.run, time.time()
    pages = site_pages(connection, site, *CLAIM_COLUMNS, "status", "checked_at", "skipped", "types", "rejected")
    reached = [page for page in pages if page.checked_at >= run.started_at]
    circumstances = Circumstances(
        run.id,
        now,
        checked={page.url: page.checked_at for page in pages},
        answered={page.url for page in reached if not page.skipped},
        retirable_kinds={kind_of(name) for name in visit.keep} if visit.plan.is_live else (),
        was_cut_short=ending.reason not in _THOROUGH,
    )
    observed = [claim for page in pages for claim in claims_of(page)]
    changes = update_entries(site_entries(connection, site), observed, circumstances)
    apply_changes(connection, site, changes, now)
    save_harvest(connection, site, _teaching_places(changes.listed))
    save_paths(connection, site, visit.reader.learned_paths(visit.memory))

    read = [page for page in reached if not page.skipped and page.status < 300]
    languages = Counter(sorted(page.language for page in read if page.language))
    result = {
        "pages": len(read),
        "records": len(changes.listed),
        "new": count_new(connection, site, run.baseline),
        "gone": changes.gone,
        "held": changes.held,
        "language": max(languages, key=languages.__getitem__, default=None),
        "counts": dict(Counter(ending.counts) + visit.counts + _drops(reached, visit)),
    }
    end_visit(connection, run.id, visit.site, ending, result)


def _teaching_places(entries: Sequence[Entry]) -> Iterator[KnownPlace]:
    for claim in (entry.claim for entry in entries):
        if claim.teaches and claim.kind == "place" and claim.address_keys:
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
