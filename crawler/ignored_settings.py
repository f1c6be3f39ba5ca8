"""Scrapy's settings that cannot work here. A user who sets one is told so, and told what to use instead."""

import logging
from collections.abc import Mapping
from fnmatch import filter as matching
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings

from crawler import settings as our_settings
from pipelines.locales import read_toml

logger = logging.getLogger(__name__)

FINAL = SETTINGS_PRIORITIES["cmdline"] + 1  # Scrapy lays the command's settings over a crawler's a second time


def reset_ignored(settings: BaseSettings, spiders_own: Mapping[Any, Any]) -> None:
    """Each gets its default back: some would do harm, such as a limit on the time without an item."""
    table = read_toml("crawler", "ignored_settings")
    given = [str(name) for name in settings if settings.getpriority(name) != SETTINGS_PRIORITIES["default"]]
    ours = {name: getattr(our_settings, name) for name in table["wiring"]}
    for pattern, advice in (table["wiring"] | table["ignored"]).items():
        for name in matching(given, pattern):
            if name not in ours or settings[name] != ours[name]:
                logger.warning("%s has no effect in Tadoru: %s.", name, advice)
                settings.set(name, {**vars(default_settings), **ours, **spiders_own}.get(name), FINAL)
