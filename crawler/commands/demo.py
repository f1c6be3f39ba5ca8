"""`scrapy demo`"""

import argparse

from scrapy.exceptions import UsageError

from crawler.console.command import TadoruCommand


class Command(TadoruCommand):
    summary = "Crawl the bundled demo sites and show the result"
    description = (
        "Serve a few invented sites on loopback, crawl them with the focused spider, and write the records and "
        "the report to ./tadoru-demo/. The demo has a store of its own there, which it starts afresh each time."
    )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawler.demo.tour import run_demo

        if args:
            raise UsageError(f"cannot use: {' '.join(args)}")
        run_demo(self.settings)
