"""Apply the verdicts and edits in a review or an export.

Read back a CSV or XLSX file that has the column id. A cell that you changed is pinned, and the column verdict may say
ok, drop, drop all (with its siblings), same as ID, or reset. If any row is bad, nothing is applied.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from crawler.console.command import TadoruCommand


class Command(TadoruCommand):
    usage = "FILE [options]"

    def add_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="a review or an export")
        parser.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")
        super().add_options(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from crawler.corrections.edits import correct
        from crawler.planning import min_confidence

        with self.existing_store() as store:
            correct(store, opts.file.expanduser(), min_confidence(self.settings), is_dry_run=opts.dry_run)
