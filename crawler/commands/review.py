"""List the records that are most worth a look.

These are withheld and unsure records, one row for each template and the most useful first. Fill in the column verdict
(ok, drop, drop all, same as ID) or correct a cell, and give the file to `scrapy correct`.
"""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from itertools import islice

from crawler.console.command import OUTPUT, TadoruCommand, add_filter_options
from crawler.console.listing import counted, print_table, say
from pipelines.items import name_field

_TO_JUDGE = ("id", "kind", "verdict", "reason", "settles")
_TO_JUDGE_BY = ("name", "title", "address", "start", "context", "siblings", "url")
_MOST_PRINTED = 20


class Command(TadoruCommand):
    usage = "[-o FILE] [options]"

    def add_options(self, parser: ArgumentParser) -> None:
        parser.add_argument(*OUTPUT, metavar="FILE", help="a .csv or .xlsx file; by default, a table")
        add_filter_options(parser)
        super().add_options(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from crawler.exports.filters import parse_filter
        from crawler.exports.formats import Target, write_rows
        from crawler.exports.tables import record_columns
        from pipelines.store.review import count_waiting, review_rows, reviewed_statuses

        with self.existing_store() as store, store.reading() as connection:
            wanted = parse_filter(connection, vars(opts), self.settings["MIN_CONFIDENCE"])
            statuses = wanted.statuses if opts.all or opts.status else reviewed_statuses(connection)
            rows = review_rows(connection, replace(wanted, statuses=set(statuses) - {"gone"} or statuses))
            waiting = f"Waiting for review: {counted(count_waiting(connection, wanted.min_confidence), 'record')}."
            if opts.output:
                columns = [*_TO_JUDGE, *_TO_JUDGE_BY, *record_columns(connection, wanted.kinds)]
                count = write_rows(Target.parse(opts.output), rows, columns)
                advice = f" Judge them there, then run `scrapy correct {opts.output}`." * bool(count)
                say(f"{waiting} Wrote {counted(count, 'row')} to {opts.output}.{advice}", sys.stderr)
            elif first := list(islice(rows, _MOST_PRINTED)):
                cells = [(row["id"], row["settles"], row[name_field(row)], row["reason"], row["url"]) for row in first]
                print_table(("Id", "Settles", "Name", "Reason", "URL"), cells)
                say(f"{waiting} `scrapy review -o review.xlsx` writes all rows, for your verdicts.")
            else:
                say(waiting)
