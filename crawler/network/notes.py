"""What the downloader's components share with the visit that sent a request."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from scrapy.exceptions import IgnoreRequest

from pipelines.sites import Site, StopReason


@dataclass(eq=False)
class SiteNotes:
    """`request.meta["notes"]`: one object for the whole visit, dropped at its end."""

    site: Site
    lessons: dict[str, Any] = field(default_factory=dict)  # JSON from the last visit, saved again for the next
    counts: Counter[str] = field(default_factory=Counter)  # drops and fallbacks, by reason
    sitemaps: list[str] = field(default_factory=list)  # named by robots.txt, and not yet queued
    robots: dict[str, Any] = field(default_factory=dict)  # the robots middleware's, by origin
    cookies: Any = None  # the download handler's jar. No other site sees it, so no public suffix list is needed


class Refused(IgnoreRequest):
    """A request that was not sent, or a response that was not taken.

    It is counted under `reason`. `verdict` is the site's stop reason if none of its pages can be had;
    when it is `final` the site ends at once.
    """

    def __init__(self, reason: str, verdict: StopReason | None = None, *, final: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.verdict = verdict
        self.final = final
