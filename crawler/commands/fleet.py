"""Spread one crawl over several local processes.

Run `crawl` in N processes that share its sites, with one progress display, one summary and one feed. It takes the same
arguments and settings, and exits with 1 if sites were left undone.
"""

import os
from argparse import ArgumentParser, Namespace

from scrapy.commands import BaseRunSpiderCommand
from scrapy.exceptions import UsageError

from crawler.console.command import TadoruCommand


class Command(TadoruCommand, BaseRunSpiderCommand):
    usage = "[focused|saved] [-j N] [-a NAME=VALUE] [-O FILE] [options]"

    def add_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("spider", nargs="?", choices=("focused", "saved"), default="focused")
        cores = os.cpu_count() or 1
        parser.add_argument("-j", "--jobs", type=int, metavar="N", default=cores, help="default: one process per core")
        super().add_options(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from crawler.console.screen import open_screen
        from crawler.fleet import run_fleet

        if opts.jobs < 1:
            raise UsageError("-j must be 1 or more")
        run_fleet(opts.spider, opts.jobs, opts.spargs, self.settings, open_screen(self.settings))
