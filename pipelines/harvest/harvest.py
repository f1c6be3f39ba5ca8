"""The door between a crawl and the store. Its queries run off the event loop."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from pipelines.errors import TadoruError
from pipelines.harvest.plan import Plan
from pipelines.harvest.rereading import reread_stale_pages
from pipelines.harvest.results import NOTHING_READ
from pipelines.harvest.settling import settle
from pipelines.harvest.visit import Visit, describe_fault
from pipelines.page_item import PageItem
from pipelines.reading.reader import Reader
from pipelines.sites import Ending, Site, StopReason
from pipelines.store import leases, runs
from pipelines.store.database import Store
from pipelines.store.merging import end_entries_without_pages, end_records_without_entries, prune_gone
from pipelines.store.pages import PageBatch, save_pages
from pipelines.store.pairs import prune_harvest
from pipelines.store.schema import AnyRow
from pipelines.store.sites import ended_visit, moved_sites

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

BATCH_PAGES = 200
_DAY = 86400


class Harvest:
    def __init__(self, store: Store, plan: Plan) -> None:
        self.store, self.plan = store, plan
        self.run = plan.begin(store)
        self.reader = Reader(plan.types, plan.paths)
        self.worker = leases.Worker(self.run.id, plan.lease_seconds if plan.is_live else _DAY)
        self.visits: dict[str, Visit] = {}
        self.archive_was_read = False
        self.outcome = "running"
        self.is_sent = False  # until every record is, the feeds of the run before are left as they are
        self.failure: TadoruError | None = None
        self.on_failure: Callable[[], object] = lambda: None
        self.page_listeners: list[Callable[[PageItem], object]] = []  # told of every page as it is noted
        self._unsaved = 0
        self._saving = asyncio.Lock()
        self._settling = asyncio.Lock()  # one at a time, which leaves threads free for renewing leases
        if not plan.is_live:
            # An archive needs no host. This lease only shows that the worker is alive.
            store.write(leases.claim, self.worker, [f"worker {self.worker.id}"])

    async def write(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._off_loop(lambda: self.store.write(query, *args, **kwargs))

    async def claim_site(self, site: Site) -> Visit | None:
        """Open a site of an archive, unless another worker has."""
        is_ours = await self._off_loop(self.store.write_alone, runs.claim_site, self.run.id, site)
        return await self.open_site(site) if is_ours else None

    async def count_sites(self) -> tuple[int, int]:
        """How many of the run's sites have ended, by any worker, and how many it has."""
        return await self._off_loop(self.store.read, runs.count_sites, self.run.id)

    async def open_site(self, site: Site) -> Visit:
        visit = self.visits[site.key] = await self._off_loop(Visit, self.store, self.plan, self.run, self.reader, site)
        return visit

    @contextmanager
    def isolating(self, item: PageItem) -> Iterator[None]:
        """One bad page costs only itself."""
        try:
            yield
        except TadoruError as error:  # the store's fault, not the page's
            self.fail(error)
        except Exception as error:
            item.skipped, item.reading = describe_fault(error, item.capture.url), None

    def note(self, item: PageItem) -> None:
        """Where every page ends, kept or not: its writes are queued, and the listeners are told."""
        if not self.failure and (visit := self.visits.get(item.site.key)):
            columns = NOTHING_READ
            if item.reading:
                with self.isolating(item):
                    columns = visit.columns_of(item.reading)
            visit.add(item, columns)
            self._unsaved += 1
        item.is_noted = True
        for listener in (item.when_noted, *self.page_listeners):
            listener(item)
        item.page, item.reading, item.capture.body = None, None, b""  # a traceback may keep the item alive

    async def keep_up(self) -> None:
        """Save once a whole batch waits, which holds the crawl back if the store is slower."""
        if self._unsaved >= BATCH_PAGES:
            await self.save()

    async def save(self) -> None:
        """When this returns, all pages noted before it are in the store, or the run has failed."""
        async with self._saving:
            batches = {visit.site: visit.batch for visit in self.visits.values() if visit.batch}
            for site in batches:
                self.visits[site.key].batch = PageBatch()
            self._unsaved = 0
            if batches:
                with suppress(TadoruError):
                    await self.write(self._save_pages, batches)

    async def end_site(self, site: Site, ending: Ending) -> AnyRow | None:
        """Settle a site whose pages have all been noted. Gives its row of `visits`, or None if the lease was lost."""
        await self.save()
        visit = self.visits.pop(site.key, None)
        if not visit or self.failure:  # a batch that failed has left a gap
            return None
        async with self._settling:
            ended = await self._off_loop(self._settle, visit, ending)
        if ended and ended.held:
            logger.warning("%s: %d records are missing; they are kept until another run agrees", site.key, ended.held)
        return ended

    async def close(self) -> None:
        """Save what waits, give up the leases, and store the run's outcome. Open live sites stay for the next start."""
        await self.save()
        if self.archive_was_read:
            for visit in sorted(self.visits.values(), key=lambda visit: visit.site.key):
                await self.end_site(visit.site, Ending(StopReason.EXHAUSTED))
            await self.write(leases.release_all, self.worker)
            while not self.store.is_stopping and self.store.read(leases.is_being_worked, self.run.id):
                await asyncio.sleep(0.05)  # other workers share the archive, and the feed needs their sites too
        async with self._settling:
            for visit in [] if self.store.is_stopping or self.failure else list(self.visits.values()):
                await self._off_loop(self._settle, visit, None)  # a limit was reached, such as CLOSESPIDER_PAGECOUNT
            self.outcome = await self._off_loop(self.store.write_alone, self._leave)

    def fail(self, error: TadoruError) -> None:
        if not self.failure:
            self.failure = error
            self.on_failure()

    async def _off_loop(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return await asyncio.to_thread(work, *args, **kwargs)
        except TadoruError as error:
            self.fail(error)
            raise

    def _save_pages(self, connection: Connection, batches: Mapping[Site, PageBatch]) -> set[Site]:
        held = self._held(connection, batches)
        save_pages(connection, [batch for site, batch in batches.items() if site in held])
        return held

    def _held(self, connection: Connection, sites: Collection[Site]) -> set[Site]:
        """A worker that slept through its lease must not write over the one that took the site."""
        if not self.plan.is_live:
            return set(sites)
        hosts = leases.still_held(connection, self.worker, {site.host for site in sites})
        return {site for site in sites if site.host in hosts}

    def _settle(self, visit: Visit, ending: Ending | None) -> AnyRow | None:
        for batch in reread_stale_pages(visit):
            if not self.store.write(self._save_pages, {visit.site: batch}):
                return None  # the lease was lost, or given up by a crawl that is stopping
        return self.store.write_alone(self._settle_once, visit, ending)

    def _settle_once(self, connection: Connection, visit: Visit, ending: Ending | None) -> AnyRow | None:
        if ended := ended_visit(connection, self.run.id, visit.site.key):
            return ended  # the connection dropped as this was committed
        if not self._held(connection, [visit.site]):
            return None
        settle(connection, visit, ending)
        in_use = [other.new_hosts for other in list(self.visits.values()) if other is not visit]
        for host in {visit.site.host, *visit.new_hosts}.difference(*in_use):
            leases.release_if_done(connection, self.worker, host)
        return ended_visit(connection, self.run.id, visit.site.key)

    def _leave(self, connection: Connection) -> str:
        leases.release_all(connection, self.worker)
        is_complete = self.plan.is_live or (self.archive_was_read and not self.failure)
        outcome = runs.leave_run(connection, self.run.id, input_was_read=is_complete)
        if outcome == "finished":
            prune_harvest(connection)
            for site in moved_sites(connection):
                end_entries_without_pages(connection, site, time.time())
            end_records_without_entries(connection, time.time())
            if self.plan.retention_days and self.plan.is_live:
                prune_gone(connection, time.time() - self.plan.retention_days * _DAY)
        return outcome
