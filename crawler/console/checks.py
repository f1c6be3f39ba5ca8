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


def check_settings(settings: Settings) -> None:
    defaults = get_project_settings()
    for name in (name for name in map(str, settings) if is_on_command_line(settings, name)):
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


def check_feeds(settings: Settings) -> None:
    for uri in settings.getdict("FEEDS"):
        scheme, target = urlsplit(str(uri)).scheme, Path(uri)
        if not scheme or target.drive:
            nearest = next(path for path in (target, *target.absolute().parents) if path.exists())
            if nearest.is_dir() == (nearest == target) or not os.access(nearest, os.W_OK):
                raise TadoruError(f"cannot write the feed {target}: {nearest} is in the way, or is not writable")
        elif scheme not in settings.getwithbase("FEED_STORAGES"):
            raise TadoruError(f"cannot write the feed {uri}: there is no storage for '{scheme}:'")


def is_on_command_line(settings: Settings, name: str) -> bool:
    return settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]
