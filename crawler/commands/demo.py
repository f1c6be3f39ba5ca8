"""Crawl the bundled demo sites and show the result.

Serve a few invented sites on loopback, crawl them with the focused spider, and write the records and the report to
./tadoru-demo/. The demo has a store of its own there, which it starts afresh each time.
"""

from argparse import Namespace

from crawler.console.command import TadoruCommand


class Command(TadoruCommand):
    def execute(self, args: list[str], opts: Namespace) -> None:
        from crawler.demo.tour import run_demo

        run_demo(self.settings)
