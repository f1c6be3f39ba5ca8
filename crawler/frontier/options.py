"""The settings that steer a live crawl, and a site's own columns over them."""

import sys
from collections.abc import Sequence

from scrapy.settings import BaseSettings
from scrapy.spidermiddlewares.referer import NoReferrerPolicy, RefererMiddleware

from crawler.planning import number, one_of
from crawler.render.policy import MODES
from pipelines.sites import Seed


class Options:
    """Of several seeds on one site, the most generous budget and the first `render` count."""

    def __init__(self, settings: BaseSettings, seeds: Sequence[Seed] = ()) -> None:
        budgets = [seed.max_pages for seed in seeds if seed.max_pages is not None]
        self.max_pages = max(map(_limit, budgets or [int(number(settings, "SITE_MAX_PAGES"))]))
        self.patience = _limit(number(settings, "SITE_PATIENCE"))
        self.max_depth = _limit(number(settings, "DEPTH_LIMIT"))
        self.max_url_length = _limit(number(settings, "URLLENGTH_LIMIT"))
        self.max_wait = number(settings, "HOST_MAX_WAIT")
        self.link_order = one_of(settings, "LINK_ORDER", ("learned", "breadth"))
        self.render = next((seed.render for seed in seeds if seed.render), one_of(settings, "RENDER", MODES))
        self.open_sites = max(1, int(number(settings, "OPEN_SITES")))
        self.requests_per_site = max(1, int(number(settings, "CONCURRENT_REQUESTS_PER_DOMAIN")))
        sends_referer = settings.getbool("REFERER_ENABLED")
        self.referrer_policy = RefererMiddleware(settings).default_policy() if sends_referer else NoReferrerPolicy()


def _limit(value: float) -> int:
    return int(value) or sys.maxsize
