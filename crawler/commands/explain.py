"""`scrapy explain`"""

import argparse
from contextlib import closing, nullcontext

from scrapy.exceptions import UsageError
from scrapy.utils.conf import arglist_to_dict
from scrapy.utils.log import configure_logging

from crawler.console.command import TadoruCommand


class Command(TadoruCommand):
    usage = "URL_OR_FILE [options]"
    summary = "Show why a page gave the records that it gave, or none"
    description = (
        "Read one page as a crawl would, and show its type scores, addresses, dates, known pairs, candidate paths, "
        "records and rejections. It uses what the store knows of the site, and changes nothing in it."
    )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "-a",
            dest="arguments",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="pairs=FILE, examples=FILE or keep=TYPES, as for a crawl (may be repeated)",
        )
        parser.add_argument("--stored", action="store_true", help="use the store's copy of the URL; fetch nothing")
        parser.add_argument("--url", help="for a file, the URL that it was saved from, which ties it to its site")
        parser.add_argument("--all", action="store_true", help="show every entry whole, and the features that failed")
        super().add_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawler.explain.display import Display
        from crawler.explain.explanation import explain, find_subject, make_plan
        from crawler.explain.preview import open_if_present

        if len(args) != 1 or not args[0]:
            raise UsageError("name one URL or file")
        if not all("=" in argument for argument in opts.arguments):
            raise UsageError("-a takes NAME=VALUE", print_help=False)
        self.settings.set("LOG_LEVEL", "WARNING", "spider")  # above the project's, below -L
        configure_logging(self.settings)
        store = open_if_present(self.settings["DATABASE_URL"])
        with closing(store) if store else nullcontext():
            plan = make_plan(arglist_to_dict(opts.arguments), self.settings, store)
            subject = find_subject(args[0], self.settings, store, stored=opts.stored, url=opts.url)
            Display(in_full=opts.all).show(explain(subject, plan, store))
