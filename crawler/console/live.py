"""The screen for a terminal. All text goes in as `Text`, which is never read as markup."""

import logging
import time
from collections.abc import Iterable
from datetime import timedelta
from itertools import islice

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from crawler.console.listing import counted
from crawler.console.progress import Line, Progress, Screen, logger
from crawler.console.safety import one_line, printable

_SITES_SHOWN = 8
_LABEL_WIDTH = 8


class LiveScreen(Screen):
    def __init__(self, log_level: int) -> None:
        super().__init__(interval=0.25)
        self._console = Console(stderr=True, highlight=False)
        # Standard output may be carrying a feed.
        self._live = Live(console=self._console, auto_refresh=False, transient=True, redirect_stdout=False)
        self._began = time.monotonic()
        logging.root.addHandler(_Warnings(self._console, log_level))

    def say(self, lines: Iterable[Line]) -> None:
        table = Table.grid(Column(min_width=_LABEL_WIDTH), Column(overflow="fold"), padding=(0, 2))
        for line in (lines := list(lines)):
            table.add_row(Text(line.label, "bold yellow" if line.is_warning else "bold"), Text(one_line(line.text)))
        self._console.print(table, "")
        super().say(lines)

    def show(self, progress: Progress) -> None:
        seconds = time.monotonic() - self._began
        headline = Table.grid(padding=(0, 2))
        headline.add_row(
            ProgressBar(progress.sites or None, progress.sites_ended, width=20),
            Text(str(progress)),
            Text(f"{progress.total.pages / seconds:,.1f} pages/s  {timedelta(seconds=int(seconds))}", "dim"),
        )
        self._live.update(Group(headline, _open_sites(progress)), refresh=True)
        self._live.start(refresh=True)

    def clear(self) -> None:
        self._live.stop()


def _open_sites(progress: Progress) -> Table:
    table = Table.grid(Column(no_wrap=True), Column(justify="right"), Column(justify="right"), padding=(0, 2))
    for site, tally in islice(progress.open_sites.items(), _SITES_SHOWN):
        figures = counted(tally.pages, "page"), f"{tally.found:,} found"
        table.add_row(Text(one_line(site)), *(Text(figure, "dim") for figure in figures))
    if (more := len(progress.open_sites) - _SITES_SHOWN) > 0:
        table.add_row(Text(f"and {more:,} more", "dim"))
    return table


class _Warnings(logging.Handler):
    """Prints above the progress."""

    def __init__(self, console: Console, level: int) -> None:
        super().__init__(level)
        self._console = console
        self.addFilter(lambda record: record.name != logger.name)  # the screen has shown those itself

    def emit(self, record: logging.LogRecord) -> None:
        label = (f"{record.levelname.lower()}: ", "yellow" if record.levelno == logging.WARNING else "red")
        self._console.print(Text.assemble(label, printable(self.format(record))), soft_wrap=True)
