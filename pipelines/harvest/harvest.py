"""The door between a crawl and the store. Its queries run off the event loop."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection, Mapping
from typing import ParamSpec, TypeVar

from sqlalchemy import Connection

from pipelines.errors import TadoruError
from pipelines.harvest.plan import Plan
from pipelines.harvest.rereading import reread_stale_pages
from pipelines.harvest.settling import settle
from pipelines.harvest.visit import PageResult, Visit
from pipelines.page.page import Page
from pipelines.page_item import PageItem
from pipelines.reading.reader import Reader
from pipelines.sites import Ending, Site, StopReason
from pipelines.store import leases, runs
from pipelines.store.database import Store
from pipelines.store.merging import end_entries_without_pages, end_records_without_entries, prune_gone
from pipelines.store.pages import PageBatch, load_bodies, save_pages, unpack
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
        self.page_listeners: list[Callable[[PageItem, PageResult], object]] = []  # told of every page once it is read
        self._leased: dict[str, Site] = {}
        self._new_hosts: dict[str, set[str]] = {}  # by site
        self._unsaved = 0
        self._saving = asyncio.Lock()
        self._settling = asyncio.Lock()  # one at a time, which leaves threads free for renewing leases
        if not plan.is_live:
            # An archive needs no host. This lease only shows that the worker is alive.
            store.write(leases.claim, self.worker, [f"worker {self.worker.id}"])

    async def lease(self, most_hosts: int) -> list[Site]:
        """More sites of the run, if any are free. All sites of a host come together."""
        before = set(self._leased)  # a site may end while the query runs
        held = await self._off_loop(self.store.write, leases.lease_sites, self.worker, most_hosts)
        sites = [site for site in held if site.key not in before and site.key not in self._leased]
        self._leased.update((site.key, site) for site in sites)
        return sites

    async def lease_host(self, site: Site, host: str) -> bool:
        """Hold the host that a site has moved to, until the site ends. False while another worker has it."""
        is_held = await self._off_loop(self.store.write, leases.lease_host, self.worker, host)
        if is_held:
            self._new_hosts.setdefault(site.key, set()).add(host)
        return is_held

    async def claim_site(self, site: Site) -> bool:
        return await self._off_loop(self.store.write_alone, runs.claim_site, self.run.id, site)

    async def renew(self) -> list[str]:
        """Call this every third of `plan.lease_seconds`. Gives the sites that were lost, and forgets them."""
        before = list(self._leased.values())
        hosts = await self._off_loop(self.store.write, leases.renew, self.worker)
        lost = [site.key for site in before if site.host not in hosts and site.key in self._leased]
        for key in lost:
            del self._leased[key]
            self.visits.pop(key, None)
        return lost

    async def count_sites(self) -> tuple[int, int]:
        """How many of the run's sites have ended, by any worker, and how many it has."""
        return await self._off_loop(self.store.read, runs.count_sites, self.run.id)

    async def open_site(self, site: Site) -> Visit:
        visit = await self._off_loop(Visit, self.store, self.plan, self.run, self.reader, site)
        self.visits[site.key] = visit
        return visit

    async def stored_pages(self, urls: Collection[str]) -> list[Page]:
        return [unpack(row) for row in await self._off_loop(self.store.read, load_bodies, urls)]

    def add(self, visit: Visit, item: PageItem) -> PageResult:
        self._unsaved += 1
        return visit.add(item)

    @property
    def has_full_batch(self) -> bool:
        return self._unsaved >= BATCH_PAGES

    async def keep_up(self) -> None:
        """Wait if the store has fallen a whole batch behind."""
        if self.has_full_batch and self._saving.locked():
            await self.save()

    async def save(self) -> None:
        """Write the pages that wait. When this returns, all pages added before it are in the store."""
        async with self._saving:
            if self._unsaved:
                batches = {visit.site: visit.take_batch() for visit in self.visits.values() if visit.batch}
                self._unsaved = 0
                await self._off_loop(self.store.write, self._save_pages, batches)

    async def end_site(self, site: Site, ending: Ending) -> AnyRow | None:
        """Settle a site whose pages have all been added. Gives its row of `visits`, or None if the lease was lost."""
        await self.save()
        visit = self.visits.pop(site.key, None)
        if not visit or self.failure:  # a batch that failed has left a gap
            return None
        async with self._settling:
            ended = await self._off_loop(self._settle, visit, ending)
        self._leased.pop(site.key, None)
        if ended and ended.held:
            logger.warning("%s: %d records are missing; they are kept until another run agrees", site.key, ended.held)
        return ended

    async def close(self) -> None:
        """Save what waits, give up the leases, and store the run's outcome. Open live sites stay for the next start."""
        await self.save()
        if self.archive_was_read:
            for visit in sorted(self.visits.values(), key=lambda visit: visit.site.key):
                await self.end_site(visit.site, Ending(StopReason.EXHAUSTED))
            await self._off_loop(self.store.write, leases.release_all, self.worker)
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
        hosts = {visit.site.host, *self._new_hosts.pop(visit.site.key, ())}
        for host in hosts.difference(*self._new_hosts.values()):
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
