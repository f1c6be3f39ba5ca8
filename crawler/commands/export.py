"""`scrapy export`"""

import argparse
import sys
from typing import Any

from scrapy.exceptions import UsageError

from crawler.console.command import TadoruCommand
from crawler.console.safety import one_line
from crawler.exports.filters import RECORD_OPTIONS, add_filter_options, parse_filter
from pipelines.errors import TadoruError

TABLES = ("records", "pages", "sites", "paths", "corrections")


class Command(TadoruCommand):
    usage = f"{'|'.join(TABLES)} -o FILE [options]"
    summary = "Write records, pages, sites, paths or corrections from the store to a file"
    description = (
        "Write a table from the store: the merged records, every fetched page, the sites as `seeds status` lists "
        "them, the learned paths, or the corrections in force. "
        "For example: export records --kind event --region 宮城県 -o events.ics"
    )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            *("-o", "-O", "--output"),
            metavar="FILE",
            default="-",
            help="a .csv, .xlsx, .jsonl, .json, .geojson or (for events) .ics file, replaced only when complete; "
            "FILE:FORMAT names the format; by default, JSON Lines on standard output",
        )
        add_filter_options(parser)
        super().add_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from dataclasses import replace

        from crawler.console.listing import tracked
        from crawler.exports.formats import Target, write_rows
        from crawler.exports.tables import read_table
        from pipelines.store.records import event_sequences

        if len(args) != 1 or args[0] not in TABLES:
            raise UsageError(f"name one of {', '.join(TABLES)}" + (f", not: {' '.join(args)}" if args else ""))
        table, target = args[0], Target.parse(opts.output)
        _check_options(table, target.format, opts)
        with self.existing_store() as store, store.reading() as connection:
            wanted = replace(parse_filter(connection, opts, self.settings), merged=True)
            options: dict[str, Any] = {"encoding": self.settings["FEED_EXPORT_ENCODING"]}
            if table == "records":
                options["fields_to_export"] = self.settings.getdictorlist("FEED_EXPORT_FIELDS") or None
            if target.format == "ics":
                wanted = replace(wanted, kinds=wanted.kinds or ["event"])
                options["sequences"] = event_sequences(connection)
            columns, rows = read_table(connection, table, wanted)
            count = write_rows(target, tracked(rows, f"Writing {table}"), columns, **options)
        if not count:
            print(one_line(f"No {table} to write from {store.name}. {_why_none(table, opts)}"), file=sys.stderr)
        elif target.file != "-":
            noun = table if count > 1 else table.removesuffix("s")
            print(one_line(f"Wrote {count:,} {noun} to {target.file}"), file=sys.stderr)


def _check_options(table: str, format_name: str, opts: argparse.Namespace) -> None:
    if table == "records":
        return
    if format_name == "ics":
        raise TadoruError("a calendar holds events: use `export records` for it")
    for name in RECORD_OPTIONS:
        if getattr(opts, name) and name != "all":
            raise TadoruError(f"--{name.replace('_', '-')} filters records; {table} can be filtered by --site")


def _why_none(table: str, opts: argparse.Namespace) -> str:
    is_filtered = any(getattr(opts, name) for name in (*RECORD_OPTIONS, "site") if name != "all")
    hint = "Nothing matches the filters." if is_filtered else "Run a crawl, or see `scrapy seeds status`."
    return hint + (
        " --all adds past records, and --min-confidence 0 doubtful ones." if table == "records" and not opts.all else ""
    )
