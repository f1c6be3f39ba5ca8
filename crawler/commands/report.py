"""Write a browsable report of the store.

It is a static site with maps, calendars, filters, search and a page on how each site is doing. It works from disk,
offline, or on any web server. Other files in the folder are left alone.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from crawler.console.command import OUTPUT, TadoruCommand, add_filter_options
from crawler.console.listing import counted, say
from pipelines.locales import LANGUAGES


class Command(TadoruCommand):
    usage = "[-o DIR] [options]"

    def add_options(self, parser: ArgumentParser) -> None:
        parser.add_argument(*OUTPUT, metavar="DIR", type=Path, default="report", help="the folder (default: report)")
        parser.add_argument("--public", action="store_true", help="leave out the operator's page on sites and runs")
        parser.add_argument("--language", choices=LANGUAGES, help="of the wording (default: that of most records)")
        add_filter_options(parser)
        super().add_options(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from crawler.exports.filters import parse_filter
        from crawler.report.write import write_report

        with self.existing_store() as store:
            wanted = store.read(parse_filter, vars(opts), self.settings["MIN_CONFIDENCE"])
            least = max(wanted.min_confidence, self.settings.getfloat("MIN_CONFIDENCE"))  # a report is for readers
            wanted = replace(wanted, min_confidence=least)
            report = write_report(store, opts.output.expanduser(), wanted, public=opts.public, language=opts.language)
        say(f"Wrote a report of {counted(report.records, 'record')}: {report.home_page.resolve().as_uri()}")
        if report.waiting:
            say(f"Waiting for review: {report.waiting:,} (`scrapy review` lists them)")
        if report.left_out:
            say(f"Left out as expired or gone: {report.left_out:,} (--all includes them)")
        elif not report.records:
            say("Run a crawl first, or see `scrapy seeds status` for why the sites gave nothing.")
