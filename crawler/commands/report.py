"""`scrapy report`"""

import argparse
from contextlib import closing
from pathlib import Path

from scrapy.exceptions import UsageError

from crawler.console.command import TadoruCommand
from crawler.console.listing import counted
from crawler.console.safety import one_line
from crawler.exports.filters import add_filter_options, parse_filter


class Command(TadoruCommand):
    def syntax(self) -> str:
        return "[-o DIR] [options]"

    def short_desc(self) -> str:
        return "Write a browsable report of the store"

    def long_desc(self) -> str:
        return (
            "Write a static site with maps, indexes, search and a page on how each site is doing. "
            "It works from disk, offline, or on any web server. Other files in the folder are left alone."
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "-o", "-O", "--output", metavar="DIR", default="report", help="the folder (default: report)"
        )
        parser.add_argument("--public", action="store_true", help="leave out the operator's page on sites and runs")
        add_filter_options(parser)
        super().add_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawler.report.write import write_report
        from pipelines.store.database import Store

        if args:
            raise UsageError(f"cannot use: {' '.join(args)}")
        with closing(Store(self.settings["DATABASE_URL"], create=False)) as store:
            wanted = store.read(parse_filter, opts)
            report = write_report(store, Path(opts.output).expanduser(), wanted, public=opts.public)
        print(one_line(f"Wrote a report of {counted(report.records, 'record')}: {report.home_page.resolve().as_uri()}"))
        if report.left_out:
            print(f"Left out as expired or gone: {report.left_out:,} (--all includes them)")
        elif not report.records:
            print("Run a crawl first, or see `scrapy seeds status` for why the sites gave nothing.")
