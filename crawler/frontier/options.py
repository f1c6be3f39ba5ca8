"""The settings that steer a live crawl, and a site's own columns over them."""

from __future__ import annotations

from dataclasses import dataclass, replace

from scrapy.settings import BaseSettings

from crawler.planning import number, one_of
from crawler.render.policy import MODES
from pipelines.sites import Site


@dataclass(frozen=True, slots=True)
class Options:
    link_order: str
    max_pages: int
    patience: int
    render: str
    open_sites: int
    requests_per_site: int

    def for_site(self, site: Site) -> Options:
        """Of several seeds on one site, the most generous budget and the first `render` count."""
        budgets = [seed.max_pages for seed in site.seeds if seed.max_pages is not None] or [self.max_pages]
        render = next((seed.render for seed in site.seeds if seed.render), self.render)
        return replace(self, max_pages=0 if 0 in budgets else max(budgets), render=render)


def read_options(settings: BaseSettings) -> Options:
    return Options(
        link_order=one_of(settings, "LINK_ORDER", ("learned", "breadth")),
        max_pages=int(number(settings, "SITE_MAX_PAGES")),
        patience=int(number(settings, "SITE_PATIENCE")),
        render=one_of(settings, "RENDER", MODES),
        open_sites=max(1, int(number(settings, "OPEN_SITES"))),
        requests_per_site=max(1, int(number(settings, "CONCURRENT_REQUESTS_PER_DOMAIN"))),
    )
