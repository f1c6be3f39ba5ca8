"""Check, import and tune the lists of sites, known pairs and examples.

With no list named, those in the folder seeds/ are used.
"""

from argparse import ArgumentParser, Namespace

from scrapy.exceptions import UsageError

from crawler.console.command import OUTPUT, TadoruCommand, add_named_values
from pipelines.errors import TadoruError

ACTIONS = {
    "check": "Validate the lists, and flag duplicates and overlaps. Exits with 1 if a row is bad.",
    "import": "Put the lists in the store, in place of those imported before, for crawls that name none.",
    "status": "Show the last run's outcome, and each site's yield, stop reason and a suggestion.",
    "suggest": "Rank the outside sites that crawled pages link to. Piped, or with -o, it gives rows for sites.csv.",
}
LISTS = ("sites", "pairs", "examples")


class Command(TadoruCommand):
    usage = f"{'|'.join(ACTIONS)} [SITES [PAIRS [EXAMPLES]]] [options]"
    takes_args = True

    def add_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=ACTIONS)
        for action, meaning in ACTIONS.items():
            parser.add_argument_group(action, meaning)
        add_named_values(parser, "sites=FILE, pairs=FILE or examples=FILE")
        parser.add_argument(*OUTPUT, metavar="FILE", help="suggest: write the rows to this CSV file")
        parser.add_argument("--limit", type=int, default=50, metavar="N", help="suggest: how many (50; 0 is all)")
        super().add_options(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from crawler.seeds.lists import Lists
        from crawler.seeds.status import print_status
        from crawler.seeds.suggest import suggest

        if len(args) > len(LISTS) or any(file.startswith("-") for file in args):
            raise UsageError(f"cannot use: {' '.join(args)}")
        if unusable := [name for name, source in opts.named if name not in LISTS or not source]:
            raise TadoruError(f"-a takes sites=FILE, pairs=FILE or examples=FILE, not '{unusable[0]}'")
        if opts.output and opts.action != "suggest":
            raise TadoruError("-o is for `seeds suggest`; `scrapy export sites -o FILE` writes the status")
        lists = Lists(self.settings, dict(zip(LISTS, args, strict=False)) | dict(opts.named))
        if opts.action == "check":
            self.exitcode = 0 if lists.check() else 1
        elif opts.action == "import":
            lists.store(self.settings["DATABASE_URL"])
        else:
            with self.existing_store() as store:
                if opts.action == "status":
                    print_status(store)
                else:
                    suggest(store, lists.types, lists.sites, opts.output, max(opts.limit, 0))
