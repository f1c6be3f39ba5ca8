"""How a crawl's command begins: the screen is chosen, the log is set up, and the settings are checked."""

import logging
import os
import sys
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import urlsplit

from scrapy.settings import SETTINGS_PRIORITIES, Settings
from scrapy.utils.log import install_scrapy_root_handler
from scrapy.utils.project import get_project_settings

from crawler.console.progress import Screen
from pipelines.errors import TadoruError

logger = logging.getLogger(__name__)


def open_screen(settings: Settings) -> Screen:
    """Set up the log and the screen, and report mistakes in the settings on them."""
    level = logging.getLevelNamesMapping().get(settings["LOG_LEVEL"])
    if level is None:
        raise TadoruError(f"LOG_LEVEL must be DEBUG, INFO, WARNING, ERROR or CRITICAL, not '{settings['LOG_LEVEL']}'")
    wants_scrapy_log = level <= logging.INFO and _is_on_command_line(settings, "LOG_LEVEL")
    if not wants_scrapy_log:
        _quieten_libraries(settings)
    screen = None
    if sys.stderr.isatty() and (settings["LOG_FILE"] or not wants_scrapy_log):
        from crawler.console.live import LiveScreen

        settings.set("LOG_ENABLED", False, "cmdline")  # on the terminal; LOG_FILE is still written
        screen = LiveScreen(max(level, logging.WARNING))
    install_scrapy_root_handler(settings)
    _check_settings(settings)
    _check_feeds(settings)
    return screen or Screen(settings.getfloat("LOGSTATS_INTERVAL"))


def _quieten_libraries(settings: Settings) -> None:
    levels = dict.fromkeys(("scrapy", "scrapy-playwright"), "WARNING")
    if settings["LOG_FILE"]:
        levels["scrapy.statscollectors"] = "INFO"  # Scrapyd's dashboards read the stats from a job's log
    levels |= settings.getdict("LOG_LEVELS")
    settings.set("LOG_LEVELS", levels, "cmdline")
    for name, level in levels.items():  # at once, for a store that is opened before Scrapy starts
        logging.getLogger(name).setLevel(level)


def _check_settings(settings: Settings) -> None:
    """For the mistakes that Scrapy would meet with a traceback, or in silence."""
    defaults = get_project_settings()
    for name in (name for name in map(str, settings) if _is_on_command_line(settings, name)):
        if name not in defaults and (meant := get_close_matches(name.upper(), map(str, defaults), n=1, cutoff=0.85)):
            # Only a warning, since an extension may read settings that have no default.
            logger.warning("There is no setting %s: did you mean %s?", name, meant[0])
        if isinstance(defaults[name], int | float):
            is_switch = isinstance(defaults[name], bool)
            try:
                settings.getbool(name) if is_switch else settings.getfloat(name)
            except ValueError:
                expected = "1 or 0" if is_switch else "a number"
                raise TadoruError(f"{name} must be {expected}, not '{settings[name]}'") from None


def _check_feeds(settings: Settings) -> None:
    """Scrapy would find out only after the crawl."""
    for uri in settings.getdict("FEEDS"):
        scheme, target = urlsplit(str(uri)).scheme, Path(uri)
        if not scheme or target.drive:
            nearest = next(path for path in (target, *target.absolute().parents) if path.exists())
            if nearest.is_dir() == (nearest == target) or not os.access(nearest, os.W_OK):
                raise TadoruError(f"cannot write the feed {target}: {nearest} is in the way, or is not writable")
        elif scheme not in settings.getwithbase("FEED_STORAGES"):
            raise TadoruError(f"cannot write the feed {uri}: there is no storage for '{scheme}:'")


def _is_on_command_line(settings: Settings, name: str) -> bool:
    return settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]
