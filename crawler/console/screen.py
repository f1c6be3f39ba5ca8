"""Where a crawl tells what it is doing. This is the plain screen, which writes log lines."""

from __future__ import annotations

import logging
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from scrapy.settings import Settings
from scrapy.utils.log import install_scrapy_root_handler

from crawler.console.checks import check_settings, is_on_command_line
from crawler.console.listing import counted
from pipelines.errors import TadoruError

logger = logging.getLogger("tadoru")


class Line(NamedTuple):
    label: str
    text: str
    is_warning: bool = False


@dataclass
class Tally:
    """Pages read, and the records found on them before any merging."""

    pages: int = 0
    found: int = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(self.pages + other.pages, self.found + other.found)


@dataclass
class Progress:
    total: Tally = field(default_factory=Tally)
    open_sites: dict[str, Tally] = field(default_factory=dict)
    sites_ended: int = 0
    sites: int = 0

    def __str__(self) -> str:
        sites = [f"{self.sites_ended:,} of {counted(self.sites, 'site')}"] if self.sites else []
        return ", ".join([*sites, counted(self.total.pages, "page"), f"{self.total.found:,} found"])


class Screen:
    counts_sites = True  # which takes a query

    def __init__(self, interval: float) -> None:
        self.interval = interval  # seconds between calls of `show`; 0 for none

    def say(self, lines: Iterable[Line]) -> None:
        for line in lines:
            logger.log(logging.WARNING if line.is_warning else logging.INFO, "%s: %s", line.label, line.text)

    def show(self, progress: Progress) -> None:
        logger.info("Progress: %s", progress)

    def clear(self) -> None:
        """Take the progress away."""


def open_screen(settings: Settings) -> Screen:
    """Set up the log and the screen, and report mistakes in the settings on them."""
    level = logging.getLevelNamesMapping().get(settings["LOG_LEVEL"])
    if level is None:
        raise TadoruError(f"LOG_LEVEL must be DEBUG, INFO, WARNING, ERROR or CRITICAL, not '{settings['LOG_LEVEL']}'")
    wants_scrapy_log = level <= logging.INFO and is_on_command_line(settings, "LOG_LEVEL")
    is_live = sys.stderr.isatty() and (settings["LOG_FILE"] or not wants_scrapy_log)
    if not wants_scrapy_log:
        _quieten_libraries(settings)
    screen = _live_screen(settings, max(level, logging.WARNING)) if is_live else None
    install_scrapy_root_handler(settings)
    check_settings(settings)
    return screen or Screen(settings.getfloat("LOGSTATS_INTERVAL"))


def _quieten_libraries(settings: Settings) -> None:
    levels = dict.fromkeys(("scrapy", "scrapy-playwright", "alembic"), "WARNING")
    if settings["LOG_FILE"]:
        levels["scrapy.statscollectors"] = "INFO"  # Scrapyd's dashboards read the stats from a job's log
    levels |= settings.getdict("LOG_LEVELS")
    settings.set("LOG_LEVELS", levels, "cmdline")
    for name, level in levels.items():  # at once, for a store that is opened before Scrapy starts
        logging.getLogger(name).setLevel(level)


def _live_screen(settings: Settings, log_level: int) -> Screen:
    from crawler.console.live import LiveScreen

    settings.set("LOG_ENABLED", False, "cmdline")  # on the terminal; LOG_FILE is still written
    return LiveScreen(log_level)
