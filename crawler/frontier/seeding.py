"""A site's seeds: their logins, and where they turn out to lead."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Mapping

from crawler.frontier.scope import Scope
from crawler.frontier.shapes import split
from crawler.frontier.traps import without_noise
from pipelines.page.urls import normalize
from pipelines.sites import Site, site_key


def seed_urls(site: Site) -> list[str]:
    return [without_noise(normalize(seed.url) or seed.url) for seed in site.seeds]


class Seeding:
    def __init__(self, site: Site, listed: Mapping[str, Site]) -> None:
        self.urls = seed_urls(site)
        self.moved_to: str | None = None
        self._site, self._listed = site, listed
        self._login = next((seed for seed in site.seeds if seed.login), None)

    @property
    def has_left_its_site(self) -> bool:
        return bool(self.moved_to and site_key(self.moved_to) != self._site.key)

    def headers_for(self, url: str) -> dict[str, bytes] | None:
        """A login goes to its own site alone, and never over http if the seed says https."""
        seed = self._login
        if not seed or not seed.login or site_key(url) != self._site.key:
            return None
        if split(url).scheme not in ("https", seed.url.partition(":")[0]):
            return None
        return {"Authorization": b"Basic " + b64encode(seed.login.encode())}

    def is_anothers_work(self, url: str) -> bool:
        """Whether another site of the run will be crawled there anyway."""
        other = self._listed.get(site_key(url))
        return bool(other and other.key != self._site.key and not Scope(other, seed_urls(other)).fault(url))
