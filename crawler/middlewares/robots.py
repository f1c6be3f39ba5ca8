"""robots.txt, as RFC 9309 has it, and its `Crawl-delay` and `Sitemap` lines."""

import asyncio
from dataclasses import dataclass, field
from time import monotonic
from typing import Self

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from crawler.network.notes import Refused
from crawler.network.subrequests import download_for, origin_of
from crawler.planning import number
from pipelines.sites import StopReason

_SIZE = 512 * 1024
_LIFETIME = 24 * 3600


@dataclass(slots=True)
class _Robots:
    """What an origin's robots.txt said. With no `rules` nothing may be fetched now, for `reason`."""

    rules: Protego | None = None
    reason: str = ""
    verdict: StopReason = StopReason.ROBOTS
    expires: float = 0
    fetching: asyncio.Lock = field(default_factory=asyncio.Lock)


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        if not settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self._crawler = crawler
        self._token = settings["ROBOTSTXT_USER_AGENT"]
        self._max_wait = number(settings, "HOST_MAX_WAIT")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        origins: dict[str, _Robots] = request.meta["notes"].robots
        robots = origins.setdefault(origin_of(request), _Robots())
        async with robots.fetching:
            if robots.expires <= monotonic():
                try:
                    robots.rules = await self._fetch(request)
                except Exception as error:
                    robots.rules, robots.reason = None, str(error) or type(error).__name__
                    robots.verdict = (isinstance(error, Refused) and error.verdict) or StopReason.UNREACHABLE
                robots.expires = monotonic() + _LIFETIME
        if robots.rules is None:
            # A twin that is out of order, such as https with no certificate, does not end a site that works.
            raise Refused(robots.reason, robots.verdict, final=not any(other.rules for other in origins.values()))
        if not robots.rules.can_fetch(request.url, self._token):
            raise Refused("disallowed by robots.txt", StopReason.ROBOTS)
        request.meta["crawl_delay"] = robots.rules.crawl_delay(self._token) or 0.0

    async def _fetch(self, sender: Request) -> Protego:
        url = f"{origin_of(sender)}/robots.txt"
        subrequest = Request(url, meta={"dont_obey_robotstxt": True, "first_bytes": _SIZE})
        response = await download_for(self._crawler.engine, subrequest, sender)
        if response.status >= 500 or response.status == 429:
            raise Refused(f"robots.txt answered {response.status}", StopReason.ROBOTS)
        # Any other 4xx, or redirects without end, mean that there is no file, and so no rule.
        body = response.body if response.status < 300 else b""
        if len(body) >= _SIZE:
            body = body[:_SIZE].rpartition(b"\n")[0]  # half of an Allow line would allow more than the whole
        rules = Protego.parse(body.decode("utf-8-sig", "replace"))
        if (delay := rules.crawl_delay(self._token) or 0) > self._max_wait:
            raise Refused(f"a Crawl-delay of {delay:g} s is over HOST_MAX_WAIT", StopReason.ROBOTS)
        if not sender.meta.get("resource"):
            sender.meta["notes"].sitemaps.extend(rules.sitemaps)
        return rules
