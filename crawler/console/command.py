"""The base of the project's commands. It is not in `commands/`, where Scrapy would take it for one."""

import argparse
import os
import sys
from abc import abstractmethod

from scrapy.commands import ScrapyCommand
from scrapy.settings import Settings

from crawler.console.safety import one_line
from pipelines.errors import TadoruError

INTERRUPTED = 130


class TadoruCommand(ScrapyCommand):
    """A command whose failures end in one line and a non-zero exit."""

    requires_project = True
    requires_crawler_process = False
    settings: Settings

    @abstractmethod
    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        """Do the work. Raise `TadoruError` for a cause that the operator can act on."""

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        try:
            self.execute(args, opts)
        except BrokenPipeError:
            # The reader, such as `head`, has enough. Python flushes stdout once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (TadoruError, OSError) as error:
            self.fail(error)
        except KeyboardInterrupt:
            self.exitcode = INTERRUPTED

    def fail(self, cause: object) -> None:
        print(f"error: {one_line(cause)}", file=sys.stderr)
        self.exitcode = 1
