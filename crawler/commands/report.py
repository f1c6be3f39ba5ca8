"""`scrapy report`"""

import argparse
from dataclasses import replace
from pathlib import Path

from scrapy.exceptions import UsageError

from crawler.console.command import TadoruCommand
from crawler.console.listing import counted
from crawler.console.safety import one_line
from crawler.exports.filters import add_filter_options, parse_filter
from pipelines.locales import LANGUAGES


class Command(TadoruCommand):
    usage = "[-o DIR] [options]"
    summary = "Write a browsable report of the store"
    description = (
        "Write a static site with maps, calendars, filters, search and a page on how each site is doing. "
        "It works from disk, offline, or on any web server. Other files in the folder are left alone."
    )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "-o", "-O", "--output", metavar="DIR", default="report", help="the folder (default: report)"
        )
        parser.add_argument("--public", action="store_true", help="leave out the operator's page on sites and runs")
        parser.add_argument("--language", choices=LANGUAGES, help="of the wording (default: that of most records)")
        add_filter_options(parser)
        super().add_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawler.report.write import write_report

        if args:
            raise UsageError(f"cannot use: {' '.join(args)}")
        with self.existing_store() as store:
            folder, wanted = Path(opts.output).expanduser(), store.read(parse_filter, opts, self.settings)
            least = max(wanted.min_confidence, self.settings.getfloat("MIN_CONFIDENCE"))  # a report is for readers
            wanted = replace(wanted, min_confidence=least)
            report = write_report(store, folder, wanted, public=opts.public, language=opts.language)
        print(one_line(f"Wrote a report of {counted(report.records, 'record')}: {report.home_page.resolve().as_uri()}"))
        if report.waiting:
            print(f"Waiting for review: {report.waiting:,} (`scrapy review` lists them)")
        if report.left_out:
            print(f"Left out as expired or gone: {report.left_out:,} (--all includes them)")
        elif not report.records:
            print("Run a crawl first, or see `scrapy seeds status` for why the sites gave nothing.")
