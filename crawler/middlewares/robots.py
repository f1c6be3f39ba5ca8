"""robots.txt, as RFC 9309 has it, and its `Crawl-delay` and `Sitemap` lines."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from time import monotonic
from typing import Self
from weakref import WeakKeyDictionary

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from crawler.network.notes import Refused, SiteNotes
from crawler.network.subrequests import download_for, origin_of
from crawler.planning import number
from pipelines.sites import StopReason

_SIZE = 512 * 1024
_LIFETIME = 24 * 3600


@dataclass(slots=True)
class _Policy:
    """What an origin's robots.txt said. With no `rules` nothing may be fetched now, for `reason`."""

    rules: Protego | None = None
    delay: float = 0.0
    reason: str = ""
    verdict: StopReason = StopReason.ROBOTS


@dataclass(slots=True)
class _Origin:
    policy: _Policy | None = None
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
        self._visits: WeakKeyDictionary[SiteNotes, defaultdict[str, _Origin]] = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        origins = self._visits.setdefault(request.meta["notes"], defaultdict(_Origin))
        origin = origins[origin_of(request)]
        async with origin.fetching:
            if not origin.policy or origin.expires <= monotonic():
                origin.policy, origin.expires = await self._fetch(request), monotonic() + _LIFETIME
        policy = origin.policy
        if policy.rules is None:
            # A twin that is out of order, such as https with no certificate, does not end a site that works.
            alone = not any(other.policy and other.policy.rules for other in origins.values())
            raise Refused(policy.reason, policy.verdict, final=alone)
        if not policy.rules.can_fetch(request.url, self._token):
            raise Refused("disallowed by robots.txt", StopReason.ROBOTS)
        request.meta["crawl_delay"] = policy.delay

    async def _fetch(self, sender: Request) -> _Policy:
        url = f"{origin_of(sender)}/robots.txt"
        subrequest = Request(url, meta={"dont_obey_robotstxt": True, "first_bytes": _SIZE})
        try:
            response = await download_for(self._crawler.engine, subrequest, sender)
        except Refused as refusal:
            return _Policy(reason=refusal.reason, verdict=refusal.verdict or StopReason.UNREACHABLE)
        except Exception as error:
            return _Policy(reason=str(error) or type(error).__name__, verdict=StopReason.UNREACHABLE)
        if response.status >= 500 or response.status == 429:
            return _Policy(reason=f"robots.txt answered {response.status}")
        # Any other 4xx, or redirects without end, mean that there is no file, and so no rule.
        rules = _parse(response.body if response.status < 300 else b"")
        delay = rules.crawl_delay(self._token) or 0.0
        if delay > self._max_wait:
            return _Policy(reason=f"a Crawl-delay of {delay:g} s is over HOST_MAX_WAIT")
        if not sender.meta.get("resource"):
            sender.meta["notes"].sitemaps.extend(rules.sitemaps)
        return _Policy(rules, delay)


def _parse(body: bytes) -> Protego:
    if len(body) >= _SIZE:
        body = body[:_SIZE].rpartition(b"\n")[0]  # half of an Allow line would allow more than the whole
    return Protego.parse(body.decode("utf-8-sig", "replace"))
