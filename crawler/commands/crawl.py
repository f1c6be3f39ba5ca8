"""`scrapy crawl`, with progress, a summary and a true exit code."""

import argparse

from scrapy.commands.crawl import Command as StockCommand
from scrapy.exceptions import UsageError

from crawler.console.command import TadoruCommand


class Command(TadoruCommand, StockCommand):
    def syntax(self) -> str:
        return "focused|saved [-a NAME=VALUE] [-O FILE] [options]"

    def short_desc(self) -> str:
        return "Collect records from live sites (focused) or from an archive (saved)"

    def long_desc(self) -> str:
        return (
            "Collect records. focused takes -a sites=FILE_OR_URL and -a run=NAME; saved takes -a source=WARC, FOLDER "
            "or store. Both take -a pairs=FILE and -a keep=places,job,event. -L INFO shows Scrapy's own log."
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawler.console.crawling import Crawl
        from crawler.console.screen import open_screen

        if len(args) != 1:
            raise UsageError("name one spider, focused or saved, and put -a before each of its arguments")
        crawl = Crawl(args[0], self.settings, open_screen(self.settings))
        crawl.run(opts.spargs, on_open=crawl.announce)
        crawl.conclude()
