"""One spider run in this process, watched from its start to its verdict."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from types import FrameType

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.extensions.feedexport import FeedSlot
from scrapy.settings import Settings

from crawler.console import summary
from crawler.console.listing import counted
from crawler.console.progress import Line, Progress, Screen, Tally
from pipelines.errors import TadoruError
from pipelines.harvest.harvest import Harvest
from pipelines.page_item import PageItem
from pipelines.stages.stage import harvest_of
from pipelines.store.database import Store
from pipelines.store.overview import RunSummary, summarize_run


class _Process(AsyncCrawlerProcess):
    """The store hears of a signal at once, since the event loop may itself be waiting for its lock."""

    def _signal_shutdown(self, signum: int, frame: FrameType | None) -> None:
        Store.is_stopping = True
        super()._signal_shutdown(signum, frame)

    def _signal_shutdown_reactorless(self, signum: int, frame: FrameType | None) -> None:
        Store.is_stopping = True
        super()._signal_shutdown_reactorless(signum, frame)


class Crawl:
    def __init__(self, spider: str, settings: Settings, screen: Screen) -> None:
        self._process = _Process(settings)
        if spider not in (spiders := sorted(self._process.spider_loader.list())):
            raise TadoruError(f"there is no spider '{spider}': choose {' or '.join(spiders)}")
        self.crawler = self._process.create_crawler(spider)
        self.elsewhere: dict[object, Progress] = {}  # of a fleet's other workers
        self._screen = screen
        self._began = time.monotonic()
        self._total = Tally()
        self._by_site: defaultdict[str, Tally] = defaultdict(Tally)
        self._written: list[FeedSlot] = []
        self._failed_records = 0
        self._watching: asyncio.Task[None] | None = None

    @property
    def harvest(self) -> Harvest:
        return harvest_of(self.crawler)

    def run(self, arguments: Mapping[str, str], *, announce: bool = False) -> None:
        """Return when the spider has closed."""

        def opened() -> None:
            if announce:
                self._screen.say(summary.opening(self.harvest.plan, self.harvest.store.name, self.harvest.run))
            self.harvest.page_listeners.append(self._count_page)
            self._watching = asyncio.create_task(self._keep_showing())

        self.crawler.signals.connect(opened, signals.spider_opened)
        self.crawler.signals.connect(self._stop_showing, signals.spider_closed)
        self.crawler.signals.connect(self._note_feed, signals.feed_slot_closed)
        self.crawler.signals.connect(self._note_error, signals.item_error)
        task = self._process.crawl(self.crawler, **arguments)
        try:
            self._process.start()
        finally:
            self._screen.clear()
        if not task.done():
            raise KeyboardInterrupt
        task.result()
        if self.harvest.failure:
            raise self.harvest.failure

    def conclude(self) -> None:
        """Show the summary of the whole run, and raise if the run is not done or did not succeed."""
        plan = self.harvest.plan
        with closing(self.harvest.store) as store:
            result = store.read(summarize_run, self.harvest.run.id, plan.min_confidence)
            unmatched = list(summary.unmatched(store, plan, result.visits)) if result.outcome == "finished" else []
        seconds, keeps_expired = time.monotonic() - self._began, not plan.is_live
        lines = summary.closing(result, seconds, keeps_expired=keeps_expired)
        self._screen.say([*lines, *unmatched, *self._outputs(result)])
        if result.outcome == "failed":
            first_cause = f"; {summary.stop_cause(result.visits[0])}" if result.visits else ""
            raise TadoruError(f"no page could be read{first_cause}")
        if undone := sum(visit.ended_at is None for visit in result.visits):
            sites = f"{undone:,} of {len(result.visits):,} sites"
            raise TadoruError(f"{sites} were left undone: run the same command again to go on")
        if result.outcome != "finished":
            raise TadoruError("the run was stopped before its end")
        if failed := self._failed_records:
            raise TadoruError(f"an item pipeline failed on {counted(failed, 'record')}, which no feed has")
        if self.crawler.stats.get_value("finish_reason_error"):
            raise TadoruError(f"the crawl was stopped: {self.crawler.stats.get_value('finish_reason')}")

    async def _keep_showing(self) -> None:
        with suppress(TadoruError):  # the harvest has failed the run
            while self._screen.interval:
                await asyncio.sleep(self._screen.interval)
                progress = Progress(replace(self._total), {key: self._by_site[key] for key in self.harvest.visits})
                for other in list(self.elsewhere.values()):
                    progress.total += other.total
                    progress.open_sites |= other.open_sites
                if self.harvest.plan.is_live and self._screen.counts_sites:
                    progress.sites_ended, progress.sites = await self.harvest.count_sites()
                self._screen.show(progress)

    def _stop_showing(self) -> None:
        if self._watching:
            self._watching.cancel()

    def _note_feed(self, slot: FeedSlot) -> None:
        self._written.append(slot)

    def _note_error(self, item: object) -> None:
        self._failed_records += not isinstance(item, PageItem)

    def _count_page(self, item: PageItem) -> None:
        for tally in (self._total, self._by_site[item.site.key]):
            tally.pages += 1
            tally.found += item.records

    def _outputs(self, result: RunSummary) -> Iterator[Line]:
        count = {level: self.crawler.stats.get_value(f"log_count/{level.upper()}") for level in ("error", "warning")}
        if logged := [counted(number, level) for level, number in count.items() if number]:
            yield Line("Log", f"{' and '.join(logged)}, {self.crawler.settings['LOG_FILE'] or 'above'}")
        for slot in self._written:
            yield Line("Output", f"{slot.uri} ({counted(slot.itemcount, 'record')})")
        if self.crawler.settings.getdict("FEEDS") and not self.harvest.is_sent:
            cause = "another worker wrote this run's changes" if result.outcome == "finished" else "the run is not done"
            yield Line("Output", f"left as it was: {cause}")
        elif not self._written and result.outcome != "failed":
            yield Line("Output", "in the store: see it with `scrapy export records -o FILE` or `scrapy report`")
