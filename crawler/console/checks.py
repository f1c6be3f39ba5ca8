"""Mistakes on a command line that Scrapy would meet with a traceback, in silence, or only after the crawl."""

import logging
import os
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import urlsplit

from scrapy.settings import SETTINGS_PRIORITIES, Settings
from scrapy.utils.project import get_project_settings

from pipelines.errors import TadoruError

logger = logging.getLogger(__name__)

_READERS = {
    bool: (Settings.getbool, "1 or 0"),
    int: (Settings.getfloat, "a number"),
    float: (Settings.getfloat, "a number"),
}


def check_settings(settings: Settings) -> None:
    defaults = get_project_settings()
    given = [str(name) for name in settings if is_on_command_line(settings, str(name))]
    for name in given:
        if reader := _READERS.get(type(defaults[name])):
            read, expected = reader
            try:
                read(settings, name)
            except ValueError:
                raise TadoruError(f"{name} must be {expected}, not '{settings[name]}'") from None
    for uri in settings.getdict("FEEDS"):
        scheme = urlsplit(str(uri)).scheme
        if not scheme or Path(uri).drive:
            _check_writable(Path(uri))
        elif scheme not in settings.getwithbase("FEED_STORAGES"):
            raise TadoruError(f"cannot write the feed {uri}: there is no storage for '{scheme}:'")
    _warn_of_misspellings(given, [str(name) for name in defaults])


def is_on_command_line(settings: Settings, name: str) -> bool:
    return settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]


def _warn_of_misspellings(given: list[str], known: list[str]) -> None:
    """Only a warning, since an extension may read settings that have no default."""
    for name in given:
        if name not in known and (meant := get_close_matches(name.upper(), known, n=1, cutoff=0.85)):
            logger.warning("There is no setting %s: did you mean %s?", name, meant[0])


def _check_writable(target: Path) -> None:
    nearest = next(path for path in (target, *target.absolute().parents) if path.exists())
    if nearest.is_dir() == (nearest == target) or not os.access(nearest, os.W_OK):
        raise TadoruError(f"cannot write the feed {target}: {nearest} is in the way, or is not writable")
