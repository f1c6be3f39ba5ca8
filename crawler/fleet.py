"""One run over several local processes.

The command's own process is one of the workers, and the one with the screen and the feeds. Like any worker it stays
until every site has ended, so its feed holds the whole run. The others only send it their progress and log lines.
"""

import logging
import multiprocessing
import signal
import sys
from collections.abc import Mapping
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from threading import Lock, Thread

from scrapy import signals
from scrapy.settings import Settings

from crawler import planning
from crawler.console.crawling import Crawl
from crawler.console.progress import Line, Progress, Screen
from crawler.console.summary import opening
from crawler.frontier.shapes import Seen
from pipelines.errors import TadoruError

logger = logging.getLogger(__name__)

_COUNTS_OF_PAGES = ("page_type/", "stage/", "anchors/")  # the stats that are summed over the workers
_WARN_IN_EVERY_WORKER = (planning.__name__, "crawler.ignored_settings", "crawler.archives.warc", "warcio.recordloader")
_REPORT_EVERY_SECONDS = 0.25
# A fork has the imports and the data for nothing, but is safe only on Linux.
_PROCESSES = multiprocessing.get_context("fork") if sys.platform == "linux" else multiprocessing.get_context("spawn")


def run_fleet(spider: str, size: int, arguments: Mapping[str, str], settings: Settings, screen: Screen) -> None:
    said = Seen()
    for name in _WARN_IN_EVERY_WORKER:
        logging.getLogger(name).addFilter(lambda record: said.is_first(record.getMessage()))
    store, plan = planning.plan_run(spider, arguments, settings)
    with closing(store):
        run = plan.begin(store)
    size = min(size, len({site.host for site in plan.sites}) or size)
    screen.say([*opening(plan, store.name, run), Line("Workers", str(size))])

    arguments = {**arguments, "run": run.id}
    members: list[_Member] = []
    try:
        for _ in range(size - 1):
            members.append(_Member(spider, arguments, settings, [member.inbox for member in members]))
        crawl = Crawl(spider, settings, screen)
        for member in members:  # only now: a thread must not be running at a fork
            member.report_to(crawl)
        crawl.run(arguments)
    finally:
        for member in members:
            member.dismiss()
        for member in filter(Thread.is_alive, members):
            member.join()
    crawl.conclude()


class _Member(Thread):
    """Another worker, and the thread that listens to it."""

    def __init__(self, spider: str, arguments: Mapping[str, str], settings: Settings, others: list[Connection]) -> None:
        super().__init__(daemon=True)
        self.inbox, outbox = _PROCESSES.Pipe(duplex=False)
        self._stats: dict[str, int] = {}
        self._is_dismissed = False
        inboxes = [*others, self.inbox]
        self._process = _PROCESSES.Process(target=_work, args=(spider, arguments, settings, outbox, inboxes))
        self._process.start()
        outbox.close()

    def report_to(self, crawl: Crawl) -> None:
        self._crawl = crawl
        crawl.crawler.signals.connect(self._add_stats, signals.spider_closed)
        self.start()

    def dismiss(self) -> None:
        self._is_dismissed = True
        self._process.terminate()  # Scrapy takes this as a request to close cleanly

    def run(self) -> None:
        progress = Progress()
        with suppress(EOFError, OSError):
            while True:
                match self.inbox.recv():
                    case Progress() as progress:
                        self._crawl.elsewhere[self] = progress
                    case dict() as stats:
                        self._stats = stats
                    case (name, level, text):
                        logging.getLogger(name).log(level, "%s", text)
        self._process.join()  # until it is reaped, its leases look alive
        progress.open_sites = {}
        if self._process.exitcode and not self._is_dismissed:
            logger.warning("Worker %s died (exit %s)", self._process.pid, self._process.exitcode)

    def _add_stats(self) -> None:
        for name, count in self._stats.items():
            self._crawl.crawler.stats.inc_value(name, count)


class _Relay(Screen, logging.Handler):
    """The screen and the log of another worker."""

    counts_sites = False

    def __init__(self, outbox: Connection, level: str) -> None:
        Screen.__init__(self, _REPORT_EVERY_SECONDS)
        logging.Handler.__init__(self, level)
        self._outbox, self._sending = outbox, Lock()

    def show(self, progress: Progress) -> None:
        if not self.send(progress):  # the command was killed
            self.interval = 0
            signal.raise_signal(signal.SIGTERM)

    def emit(self, record: logging.LogRecord) -> None:
        self.send((record.name, record.levelno, self.format(record)))

    def send(self, message: object) -> bool:
        with self._sending, suppress(BrokenPipeError):
            self._outbox.send(message)
            return True
        return False


def _work(
    spider: str, arguments: Mapping[str, str], settings: Settings, outbox: Connection, inboxes: list[Connection]
) -> None:
    for inbox in inboxes:  # left open here, they would hide the death of the command's process
        inbox.close()
    relay = _Relay(outbox, settings["LOG_LEVEL"])
    logging.root.handlers = [relay]
    settings.delete("FEEDS", "cmdline")
    settings.setdict({"FEEDS": {}, "FEED_URI": None, "SEND_RECORDS": False}, "cmdline")
    settings.setdict({"LOG_FILE": None, "LOG_ENABLED": False, "STATS_DUMP": False}, "cmdline")

    def send_stats() -> None:
        stats = crawl.crawler.stats.get_stats()
        relay.send({name: count for name, count in stats.items() if name.startswith(_COUNTS_OF_PAGES)})

    try:
        with suppress(KeyboardInterrupt):
            crawl = Crawl(spider, settings, relay)
            crawl.crawler.signals.connect(send_stats, signals.spider_idle)
            crawl.run(arguments)
    except Exception as error:
        logger.error("A worker stopped: %s", error, exc_info=not isinstance(error, TadoruError))
        sys.exit(1)
