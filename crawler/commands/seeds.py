"""`scrapy seeds`"""

import argparse

from scrapy.exceptions import UsageError

from crawler.console.command import TadoruCommand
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
    summary = "Check, import and tune the lists of sites, known pairs and examples"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        for action, meaning in ACTIONS.items():
            parser.add_argument_group(action, meaning)
        group = parser.add_argument_group("Lists", "With no list named, those in the folder seeds/ are used.")
        group.add_argument(
            "-a",
            dest="lists",
            action="append",
            default=[],
            metavar="LIST=FILE",
            help="sites=FILE, pairs=FILE or examples=FILE, as for a crawl",
        )
        group.add_argument("-o", "-O", "--output", metavar="FILE", help="suggest: write the rows to this CSV file")
        group.add_argument(
            "--limit", type=int, default=50, metavar="N", help="suggest: how many (default: 50; 0 is all)"
        )
        super().add_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawler.seeds.actions import SeedActions

        action, *files = args or [""]
        if action not in ACTIONS:
            raise UsageError(f"name one of {', '.join(ACTIONS)}")
        if len(files) > len(LISTS) or any(file.startswith("-") for file in files):
            raise UsageError(f"cannot use: {' '.join(files)}")
        lists = dict(zip(LISTS, files, strict=False)) | dict(map(_named_list, opts.lists))
        if opts.output and action != "suggest":
            raise TadoruError("-o is for `seeds suggest`; `scrapy export sites -o FILE` writes the status")
        actions = SeedActions(self.settings, lists)
        match action:
            case "check":
                self.exitcode = 0 if actions.check() else 1
            case "import":
                actions.import_lists()
            case "status":
                actions.status()
            case "suggest":
                actions.suggest(opts.output, max(opts.limit, 0))


def _named_list(argument: str) -> tuple[str, str]:
    name, _, source = argument.partition("=")
    if name not in LISTS or not source:
        raise TadoruError(f"-a takes sites=FILE, pairs=FILE or examples=FILE, not '{name}'")
    return name, source
