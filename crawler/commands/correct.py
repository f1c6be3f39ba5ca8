"""`scrapy correct`"""

import argparse
from pathlib import Path

from scrapy.exceptions import UsageError

from crawler.console.command import TadoruCommand


class Command(TadoruCommand):
    usage = "FILE [options]"
    summary = "Apply the verdicts and edits in a review or an export"
    description = (
        "Read back a CSV or XLSX file that has the column id. A cell that you changed is pinned, and the column "
        "verdict may say ok, drop, drop all (with its siblings), same as ID, or reset. "
        "If any row is bad, nothing is applied."
    )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")
        super().add_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawler.corrections.action import correct
        from crawler.planning import min_confidence

        if len(args) != 1:
            raise UsageError("name one file")
        with self.existing_store() as store:
            correct(store, Path(args[0]).expanduser(), min_confidence(self.settings), is_dry_run=opts.dry_run)
