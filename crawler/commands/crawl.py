"""Collect records from live sites (focused) or from an archive (saved).

focused takes -a sites=FILE_OR_URL and -a run=NAME; saved takes -a source=WARC, FOLDER or store. Both take
-a pairs=FILE, -a examples=FILE and -a keep=places,job,event. -L INFO shows Scrapy's own log.
"""

import os
from argparse import Namespace
from itertools import accumulate, chain
from pathlib import Path

from scrapy.commands.crawl import Command as StockCommand
from scrapy.exceptions import UsageError
from scrapy.utils.misc import load_object

from crawler.console.command import TadoruCommand

_WORTH_SHARING = 1_000_000  # bytes of an archive
_MOST_WORKERS = 4  # each of them unpacks the whole archive
_OWN_COMPONENTS = ("ADDONS", "EXTENSIONS", "SPIDER_MIDDLEWARES")


class Command(TadoruCommand, StockCommand):
    usage = "focused|saved [-a NAME=VALUE] [-O FILE] [options]"
    takes_args = True

    def execute(self, args: list[str], opts: Namespace) -> None:
        from crawler.console.crawling import Crawl
        from crawler.console.screen import open_screen

        if len(args) != 1:
            raise UsageError("name one spider, focused or saved, and put -a before each of its arguments")
        if args == ["saved"] and (size := self._workers_for(Path(opts.spargs.get("source") or os.devnull))) > 1:
            from crawler.fleet import run_fleet

            run_fleet("saved", size, opts.spargs, self.settings, open_screen(self.settings))
            return
        crawl = Crawl(args[0], self.settings, open_screen(self.settings))
        crawl.run(opts.spargs, announce=True)
        crawl.conclude()

    def _workers_for(self, archive: Path) -> int:
        """A user's components that see pages may not expect several processes, so they get them only under `fleet`."""
        from pipelines.stages.stage import Stage

        sizes = (file.stat().st_size for file in chain([archive], archive.rglob("*")) if file.is_file())
        is_large = any(size >= _WORTH_SHARING for size in accumulate(sizes))
        pipelines = [path for path, order in self.settings.getdict("ITEM_PIPELINES").items() if order is not None]
        has_stage = any(issubclass(load_object(path), Stage) for path in pipelines)
        if not is_large or has_stage or any(map(self.settings.getdict, _OWN_COMPONENTS)):
            return 1
        return min(os.cpu_count() or 1, _MOST_WORKERS)
