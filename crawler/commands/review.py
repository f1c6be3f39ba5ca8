"""`scrapy review`"""

import argparse
import sys

from scrapy.exceptions import UsageError

from crawler.console.command import TadoruCommand
from crawler.console.listing import counted, print_table, say
from crawler.exports.filters import add_filter_options, parse_filter

_FIRST = (
    "id",
    "kind",
    "verdict",
    "reason",
    "settles",
    "name",
    "title",
    "address",
    "start",
    "context",
    "siblings",
    "url",
)
_MOST_PRINTED = 20


class Command(TadoruCommand):
    usage = "[-o FILE] [options]"
    summary = "List the records that are most worth a look"
    description = (
        "List withheld and unsure records, one row for each template and the most useful first. Fill in the "
        "column verdict (ok, drop, drop all, same as ID) or correct a cell, and give the file to `scrapy correct`."
    )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("-o", "-O", "--output", metavar="FILE", help="a .csv or .xlsx file; by default, a table")
        add_filter_options(parser)
        super().add_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from dataclasses import replace
        from itertools import islice

        from crawler.exports.formats import Target, write_rows
        from crawler.exports.tables import record_columns
        from pipelines.items import name_field
        from pipelines.store.review import count_waiting, review_rows, reviewed_statuses

        if args:
            raise UsageError(f"cannot use: {' '.join(args)}; name the file with -o")
        with self.existing_store() as store, store.reading() as connection:
            wanted = parse_filter(connection, opts, self.settings)
            statuses = wanted.statuses if opts.all or opts.status else reviewed_statuses(connection)
            rows = review_rows(connection, replace(wanted, statuses=set(statuses) - {"gone"} or statuses))
            waiting = f"Waiting for review: {counted(count_waiting(connection, wanted.min_confidence), 'record')}."
            if opts.output:
                columns = list(dict.fromkeys([*_FIRST, *record_columns(connection, wanted.kinds)]))
                count = write_rows(Target.parse(opts.output), rows, columns)
                advice = f" Judge them there, then run `scrapy correct {opts.output}`." * bool(count)
                say(f"{waiting} Wrote {counted(count, 'row')} to {opts.output}.{advice}", sys.stderr)
                return
            first = [
                (r["id"], r["settles"], r[name_field(r)], r["reason"], r["url"]) for r in islice(rows, _MOST_PRINTED)
            ]
        if first:
            print_table(("Id", "Settles", "Name", "Reason", "URL"), first)
        say(waiting + " `scrapy review -o review.xlsx` writes all rows, for your verdicts." * bool(first))
