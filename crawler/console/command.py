"""The base of the project's commands. It is not in `commands/`, where Scrapy would take it for one."""

import io
import logging
import os
import sys
import traceback
from abc import abstractmethod
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import closing
from typing import TYPE_CHECKING

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError
from scrapy.settings import Settings
from scrapy.utils.log import get_scrapy_root_handler

from crawler.console.safety import one_line, printable
from pipelines.errors import TadoruError

if TYPE_CHECKING:
    from pipelines.store.database import Store

INTERRUPTED = 130
OUTPUT = ("-o", "-O", "--output")
_LIST_FILTERS = {
    "status": "current, expired, cancelled, postponed, closed or gone",
    "kind": "place, job, event, or a kind of your own",
    "region": "prefectures or states, such as 宮城県 or IL",
    "month": "events that start in these months, such as 2027-04",
    "category": "jobs in these categories: sales, technical, clerical, professional, planning, other",
    "site": "hosts or URLs",
}


class TadoruCommand(ScrapyCommand):
    """A command whose failures end in one line and a non-zero exit."""

    requires_project = True
    requires_crawler_process = False
    settings: Settings
    usage = ""
    takes_args = False  # other than those that `add_options` names

    def syntax(self) -> str:
        return self.usage

    def short_desc(self) -> str:
        return self.long_desc().partition(".\n")[0]

    def long_desc(self) -> str:
        return sys.modules[self.__module__].__doc__ or ""

    @abstractmethod
    def execute(self, args: list[str], opts: Namespace) -> None:
        """Do the work. Raise `TadoruError` for a cause that the operator can act on."""

    def run(self, args: list[str], opts: Namespace) -> None:
        if args and not self.takes_args:
            raise UsageError(f"cannot use: {' '.join(args)}")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # as stderr has it, for a locale without Japanese
        try:
            self.execute(args, opts)
        except BrokenPipeError:
            # The reader, such as `head`, has enough. Python flushes stdout once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (TadoruError, OSError) as error:
            self._report(f"error: {one_line(error)}")
        except KeyboardInterrupt:
            self.exitcode = INTERRUPTED
        except UsageError:
            raise
        except Exception:
            # A bug, so it keeps its traceback; but that may quote a URL.
            self._report(printable(traceback.format_exc().rstrip()))

    def existing_store(self) -> "closing[Store]":
        from pipelines.store.database import Store

        return closing(Store(self.settings["DATABASE_URL"], create=False))

    def _report(self, failure: str) -> None:
        print(failure, file=sys.stderr)
        if self.settings["LOG_FILE"] and get_scrapy_root_handler():  # under Scrapyd, the job's log is what is read
            logging.getLogger("tadoru").error("%s", failure.removeprefix("error: "))
        self.exitcode = 1


def add_named_values(parser: ArgumentParser, names: str) -> None:
    def split(text: str) -> list[str]:
        if "=" not in text:
            raise ArgumentTypeError(f"it takes {names}")
        return text.split("=", 1)

    meaning = f"{names}, as for a crawl (may be repeated)"
    parser.add_argument("-a", dest="named", action="append", default=[], type=split, metavar="NAME=VALUE", help=meaning)


def add_filter_options(parser: ArgumentParser) -> None:
    """`crawler.exports.filters` reads them."""
    add = parser.add_argument_group("Filters", "A record must match one of a LIST, written with commas.").add_argument
    add("--all", action="store_true", help="include expired, cancelled, postponed, closed and gone records")
    for name, meaning in _LIST_FILTERS.items():
        add(f"--{name}", metavar="LIST", action="append", help=meaning)
    add("--field", metavar="NAME[=TEXT]", action="append", help="records that state it, or have TEXT in it")
    add("--since", metavar="TIME", help="only what is new, changed or gone since 2027-04-01, 2027-04-01T09:00 or 7d")
    add("--min-confidence", metavar="N", help="records at least this sure, from 0 to 1 (default: MIN_CONFIDENCE)")
