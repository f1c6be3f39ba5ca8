"""The base of the project's commands. It is not in `commands/`, where Scrapy would take it for one."""

import argparse
import io
import logging
import os
import sys
import traceback
from abc import abstractmethod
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


class TadoruCommand(ScrapyCommand):
    """A command whose failures end in one line and a non-zero exit."""

    requires_project = True
    requires_crawler_process = False
    settings: Settings
    usage = summary = description = ""

    def syntax(self) -> str:
        return self.usage

    def short_desc(self) -> str:
        return self.summary

    def long_desc(self) -> str:
        return self.description or self.summary

    @abstractmethod
    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        """Do the work. Raise `TadoruError` for a cause that the operator can act on."""

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # as stderr has it, for a locale without Japanese
        try:
            self.execute(args, opts)
        except BrokenPipeError:
            # The reader, such as `head`, has enough. Python flushes stdout once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (TadoruError, OSError) as error:
            self.fail(error)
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

    def fail(self, cause: object) -> None:
        self._report(f"error: {one_line(cause)}")

    def _report(self, failure: str) -> None:
        print(failure, file=sys.stderr)
        if self.settings["LOG_FILE"] and get_scrapy_root_handler():  # under Scrapyd, the job's log is what is read
            logging.getLogger("tadoru").error("%s", failure.removeprefix("error: "))
        self.exitcode = 1
