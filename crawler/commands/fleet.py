"""`scrapy fleet`"""

import argparse
import os

from scrapy.commands import BaseRunSpiderCommand
from scrapy.exceptions import UsageError

from crawler.console.command import TadoruCommand


class Command(TadoruCommand, BaseRunSpiderCommand):
    usage = "[focused|saved] [-j N] [-a NAME=VALUE] [-O FILE] [options]"
    summary = "Spread one crawl over several local processes"
    description = (
        "Run `crawl` in N processes that share its sites, with one progress display, one summary and one "
        "feed. It takes the same arguments and settings, and exits with 1 if sites were left undone."
    )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "-j", "--jobs", type=int, metavar="N", default=os.cpu_count() or 1, help="processes (default: one per core)"
        )
        super().add_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawler.console.screen import open_screen
        from crawler.fleet import run_fleet

        if args not in ([], ["focused"], ["saved"]):
            raise UsageError(f"cannot use: {' '.join(args)}")
        if opts.jobs < 1:
            raise UsageError("-j must be 1 or more")
        run_fleet(args[0] if args else "focused", opts.jobs, opts.spargs, self.settings, open_screen(self.settings))
