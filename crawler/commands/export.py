"""Write records, pages, sites, paths or corrections from the store to a file.

The tables are the merged records, every fetched page, the sites as `seeds status` lists them, the learned paths, and
the corrections in force. For example: export records --kind event --region 宮城県 -o events.ics
"""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

from crawler.console.command import OUTPUT, TadoruCommand, add_filter_options
from crawler.console.listing import counted, say, tracked
from pipelines.errors import TadoruError

TABLES = ("records", "pages", "sites", "paths", "corrections")
_RECORD_FILTERS = ("status", "field", "kind", "region", "month", "category", "since", "min_confidence")
_OUTPUT_HELP = (
    "a .csv, .xlsx, .jsonl, .json, .geojson or (for events) .ics file, replaced only when complete; "
    "FILE:FORMAT names the format; by default, JSON Lines on standard output"
)


class Command(TadoruCommand):
    usage = f"{'|'.join(TABLES)} -o FILE [options]"

    def add_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("table", choices=TABLES)
        parser.add_argument(*OUTPUT, metavar="FILE", default="-", help=_OUTPUT_HELP)
        add_filter_options(parser)
        super().add_options(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from crawler.exports.filters import parse_filter
        from crawler.exports.formats import Target, write_rows
        from crawler.exports.tables import read_table
        from pipelines.store.records import event_sequences

        table, target = opts.table, Target.parse(opts.output)
        filters = [f"--{name.replace('_', '-')}" for name in _RECORD_FILTERS if getattr(opts, name)]
        options: dict[str, Any] = {"encoding": self.settings["FEED_EXPORT_ENCODING"]}
        if table == "records":
            options["fields_to_export"] = self.settings.getdictorlist("FEED_EXPORT_FIELDS") or None
        elif target.format == "ics":
            raise TadoruError("a calendar holds events: use `export records` for it")
        elif filters:
            raise TadoruError(f"{filters[0]} filters records; {table} can be filtered by --site")
        with self.existing_store() as store, store.reading() as connection:
            wanted = replace(parse_filter(connection, vars(opts), self.settings["MIN_CONFIDENCE"]), merged=True)
            if target.format == "ics":
                wanted = replace(wanted, kinds=wanted.kinds or ["event"])
                options["sequences"] = event_sequences(connection)
            columns, rows = read_table(connection, table, wanted)
            count = write_rows(target, tracked(rows, f"Writing {table}"), columns, **options)
        if not count:
            is_filtered = filters or opts.site
            why = "Nothing matches the filters." if is_filtered else "Run a crawl, or see `scrapy seeds status`."
            if table == "records" and not opts.all:
                why += " --all adds past records, and --min-confidence 0 doubtful ones."
            say(f"No {table} to write from {store.name}. {why}", sys.stderr)
        elif target.file != "-":
            say(f"Wrote {counted(count, table.removesuffix('s'))} to {target.file}", sys.stderr)
