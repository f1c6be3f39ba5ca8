"""Show why a page gave the records that it gave, or none.

Read one page as a crawl would, and show its type scores, addresses, dates, known pairs, candidate paths, records and
rejections. It uses what the store knows of the site, and changes nothing in it.
"""

from argparse import ArgumentParser, Namespace
from contextlib import closing, nullcontext

from scrapy.utils.log import configure_logging

from crawler.console.command import TadoruCommand, add_named_values


class Command(TadoruCommand):
    usage = "URL_OR_FILE [options]"

    def add_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("page", metavar="URL_OR_FILE", help="the page")
        add_named_values(parser, "pairs=FILE, examples=FILE or keep=TYPES")
        parser.add_argument("--stored", action="store_true", help="use the store's copy of the URL; fetch nothing")
        parser.add_argument("--url", help="for a file, the URL that it was saved from, which ties it to its site")
        parser.add_argument("--all", action="store_true", help="show every entry whole, and the features that failed")
        super().add_options(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from crawler.explain.display import Display
        from crawler.explain.explanation import explain, make_plan, open_if_present
        from crawler.explain.subject import find_subject

        self.settings.set("LOG_LEVEL", "WARNING", "spider")  # above the project's, below -L
        configure_logging(self.settings)
        store = open_if_present(self.settings["DATABASE_URL"])
        with closing(store) if store else nullcontext():
            plan = make_plan(dict(opts.named), self.settings, store)
            subject = find_subject(opts.page, self.settings, store, stored=opts.stored, url=opts.url)
            Display(in_full=opts.all).show(explain(subject, plan, store))
