"""The settings that steer a live crawl, and a site's own columns over them."""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace

from scrapy.settings import BaseSettings
from scrapy.spidermiddlewares.referer import NoReferrerPolicy, RefererMiddleware, ReferrerPolicy

from crawler.planning import number, one_of
from crawler.render.policy import MODES
from pipelines.sites import Site

NO_LIMIT = sys.maxsize


@dataclass(frozen=True, slots=True)
class Options:
    link_order: str
    max_pages: int
    patience: int
    max_depth: int
    max_url_length: int
    max_wait: float
    referrer_policy: ReferrerPolicy
    render: str
    open_sites: int
    requests_per_site: int

    def for_site(self, site: Site) -> Options:
        """Of several seeds on one site, the most generous budget and the first `render` count."""
        budgets = [seed.max_pages or NO_LIMIT for seed in site.seeds if seed.max_pages is not None]
        render = next((seed.render for seed in site.seeds if seed.render), self.render)
        return replace(self, max_pages=max(budgets, default=self.max_pages), render=render)


def read_options(settings: BaseSettings) -> Options:
    sends_referer = settings.getbool("REFERER_ENABLED")
    return Options(
        link_order=one_of(settings, "LINK_ORDER", ("learned", "breadth")),
        max_pages=int(number(settings, "SITE_MAX_PAGES")) or NO_LIMIT,
        patience=int(number(settings, "SITE_PATIENCE")) or NO_LIMIT,
        max_depth=int(number(settings, "DEPTH_LIMIT")) or NO_LIMIT,
        max_url_length=int(number(settings, "URLLENGTH_LIMIT")) or NO_LIMIT,
        max_wait=number(settings, "HOST_MAX_WAIT"),
        referrer_policy=RefererMiddleware(settings).default_policy() if sends_referer else NoReferrerPolicy(),
        render=one_of(settings, "RENDER", MODES),
        open_sites=max(1, int(number(settings, "OPEN_SITES"))),
        requests_per_site=max(1, int(number(settings, "CONCURRENT_REQUESTS_PER_DOMAIN"))),
    )
