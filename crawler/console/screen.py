"""Chooses the screen, and sets up the log to suit it."""

import logging
import sys

from scrapy.settings import Settings
from scrapy.utils.log import install_scrapy_root_handler

from crawler.console.checks import check_feeds, check_settings, is_on_command_line
from crawler.console.progress import Screen
from pipelines.errors import TadoruError


def open_screen(settings: Settings) -> Screen:
    """Set up the log and the screen, and report mistakes in the settings on them."""
    level = logging.getLevelNamesMapping().get(settings["LOG_LEVEL"])
    if level is None:
        raise TadoruError(f"LOG_LEVEL must be DEBUG, INFO, WARNING, ERROR or CRITICAL, not '{settings['LOG_LEVEL']}'")
    wants_scrapy_log = level <= logging.INFO and is_on_command_line(settings, "LOG_LEVEL")
    if not wants_scrapy_log:
        _quieten_libraries(settings)
    screen = None
    if sys.stderr.isatty() and (settings["LOG_FILE"] or not wants_scrapy_log):
        from crawler.console.live import LiveScreen

        settings.set("LOG_ENABLED", False, "cmdline")  # on the terminal; LOG_FILE is still written
        screen = LiveScreen(max(level, logging.WARNING))
    install_scrapy_root_handler(settings)
    check_settings(settings)
    check_feeds(settings)
    return screen or Screen(settings.getfloat("LOGSTATS_INTERVAL"))


def _quieten_libraries(settings: Settings) -> None:
    levels = dict.fromkeys(("scrapy", "scrapy-playwright"), "WARNING")
    if settings["LOG_FILE"]:
        levels["scrapy.statscollectors"] = "INFO"  # Scrapyd's dashboards read the stats from a job's log
    levels |= settings.getdict("LOG_LEVELS")
    settings.set("LOG_LEVELS", levels, "cmdline")
    for name, level in levels.items():  # at once, for a store that is opened before Scrapy starts
        logging.getLogger(name).setLevel(level)
