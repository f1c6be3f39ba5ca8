"""Real commands that start in milliseconds and have a clock of their own.

One process imports everything and forks for each command, so a test can afford many nights.
"""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tests.support.operator import NO_WAITING, PROJECT, options, read_rows

DAY = 86400


@dataclass
class Command:
    pid: int
    log: Path

    def signal(self, number):
        with suppress(ProcessLookupError):
            os.kill(self.pid, number)

    def wait(self):
        """The exit code, or None when it was killed."""
        give_up_at = time.monotonic() + 240
        with suppress(ProcessLookupError):
            while True:
                os.kill(self.pid, 0 if time.monotonic() < give_up_at else signal.SIGKILL)
                time.sleep(0.01)
        code = self.log.with_suffix(".exit")
        return int(code.read_text()) if code.exists() else None


class Launcher:
    def __init__(self):
        environment = os.environ | {"SCRAPY_SETTINGS_MODULE": "crawler.settings", "PYTHONPATH": str(PROJECT)}
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        self._process = subprocess.Popen([sys.executable, "-m", __name__], env=environment, text=True, **pipes)

    def launch(self, **request):
        print(json.dumps(request, default=str), file=self._process.stdin, flush=True)
        return int(self._process.stdout.readline())

    def close(self):
        self._process.communicate()


class Nights:
    """An operator's folder. Keyword arguments are settings, and `day` is how far the clock is ahead."""

    def __init__(self, launcher, folder, database_url=None):
        self.folder, self.day, self.last = folder, 0, None
        self.database_url = database_url or f"sqlite:///{folder}/tadoru.db"
        self._launcher, self._count = launcher, 0

    def start(self, *words, **settings):
        self._count += 1
        log = self.folder / f"{self._count}.log"
        settings = NO_WAITING | {"DATABASE_URL": self.database_url, "RETRY_TIMES": 0} | settings
        words = [*words, *options("-s", settings)]
        self.last = Command(self._launcher.launch(words=words, log=log, shift=self.day * DAY), log)
        return self.last

    def start_crawl(self, *words, sites="sites.csv", **settings):
        return self.start("crawl", "focused", "-a", f"sites={sites}", "-a", "pairs=", *words, **settings)

    def list(self, *sites, file="sites.csv"):
        """Websites, or rows of `url,deny`."""
        rows = (site if isinstance(site, str) else f"{site.url}," for site in sites)
        (self.folder / file).write_text("\n".join(["url,deny", *rows]))

    def crawl(self, *words, feed="feed.jsonl", **choices):
        assert self.start_crawl("-O", feed, *words, **choices).wait() == 0, self.log
        return read_rows(self.folder / feed)

    def changes(self, *words, feed="changes.jsonl", **choices):
        return self.crawl(*words, feed=feed, FEED_ONLY_CHANGES=1, **choices)

    def export(self, *flags, **settings):
        assert self.start("export", "records", "-o", "export.jsonl", *flags, **settings).wait() == 0, self.log
        return read_rows(self.folder / "export.jsonl")

    @property
    def log(self):
        return self.last.log.read_text()


def _shift_the_clock(shift):
    import datetime

    real_time, real = time.time, datetime.datetime
    time.time = lambda: real_time() + shift[0]

    class Transparent(type):
        def __call__(cls, *args, **kwargs):
            return real(*args, **kwargs)

        def __instancecheck__(cls, value):
            return isinstance(value, real)

    class Shifted(real, metaclass=Transparent):
        now = classmethod(lambda _, tz=None: real.fromtimestamp(time.time(), tz))

    datetime.datetime = Shifted


def _warm_up():
    import gc
    from datetime import UTC, datetime
    from importlib import import_module

    from crawler.explain.preview import ListedPlaces
    from pipelines.known import PairList
    from pipelines.page_types.definition import load_page_types
    from pipelines.paths.cache import PathCache
    from pipelines.reading.contract import PathOptions
    from pipelines.reading.reader import Reader
    from pipelines.sources.read import html_page
    from tests.support import listings

    for module in (
        "commands.crawl",
        "console.crawling",
        "exports.feeds",
        "exports.tables",
        "frontier.scheduler",
        "network.handler",
    ):
        import_module(f"crawler.{module}")
    reader, no_pairs = Reader(load_page_types(()), PathOptions()), ListedPlaces(PairList("", "", tuple))
    for html in (listings.shop_list(map(listings.shop, range(3))), listings.announcement(), listings.posting()):
        page = html_page("http://shop.example/", html, datetime.now(UTC))
        reader.complete(reader.score_types(page, reader.types, no_pairs), PathCache())
    gc.freeze()


def _run(words, log):
    from scrapy.cmdline import execute

    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.chdir(log.parent)
    os.umask(0o022)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND), stream)
    try:
        execute(["scrapy", *words])
    except SystemExit as end:
        sys.stdout.flush()
        log.with_suffix(".exit").write_text(str(int(end.code or 0)))
    finally:
        os._exit(0)


def _serve():
    shift = [0]
    _shift_the_clock(shift)
    _warm_up()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that a killed command leaves no zombie to hold its leases
    for request in map(json.loads, sys.stdin):
        shift[0] = request["shift"]
        print(os.fork() or _run(request["words"], Path(request["log"])), flush=True)


if __name__ == "__main__":
    _serve()
