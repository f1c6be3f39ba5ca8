"""What both spiders share: their arguments, and the run that they work for."""

from __future__ import annotations

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from scrapy.utils.conf import closest_scrapy_cfg

from crawler.ignored_settings import FINAL, reset_ignored

if TYPE_CHECKING:
    from pipelines.harvest.harvest import Harvest

OBJECTS_BETWEEN_COLLECTIONS = 20_000


class HarvestSpider(Spider):
    harvest: Harvest

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        reset_ignored(settings, cls.custom_settings or {})
        super().update_settings(settings)
        if settings.getbool("REMOTE_CONTROL_ENABLED"):
            remote_control = {"scrapy.extensions.remote_control.RemoteControl": 0}
            settings.set("EXTENSIONS_BASE", settings.getdict("EXTENSIONS_BASE") | remote_control, FINAL)
        if settings.getbool("HTTPCACHE_ENABLED") and not closest_scrapy_cfg():  # Scrapy would find no folder for it
            settings.set("HTTPCACHE_DIR", str(Path(".scrapy", settings["HTTPCACHE_DIR"]).absolute()), FINAL)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *_: Any, **arguments: str) -> Self:
        # Imported here because every command loads the spiders, and most need none of this.
        from crawler.planning import plan_run
        from pipelines.harvest.harvest import Harvest

        spider = super().from_crawler(crawler)
        spider.harvest = Harvest(*plan_run(cls.name, arguments, crawler.settings))
        crawler.signals.connect(_collect_less_often, signals.spider_opened)
        return spider


def _collect_less_often() -> None:
    """Pages are freed by reference counting, so the cycle collector mostly walks the same live objects again."""
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
