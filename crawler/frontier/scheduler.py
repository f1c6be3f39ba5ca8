"""Scrapy's scheduler, over the frontiers of the open sites. A request is built only when it is about to be sent."""

from __future__ import annotations

from collections import deque

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler

from crawler.frontier.worker import Worker


class FrontierScheduler(BaseScheduler):
    supports_skip_dupefilter_once = True  # each frontier filters its own links

    def __init__(self) -> None:
        self._handed_in: deque[Request] = deque()  # retries, each site's first request, and those of users' components

    def open(self, spider: Spider) -> None:
        self._worker: Worker = spider.worker  # type: ignore[attr-defined]

    def has_pending_requests(self) -> bool:
        return bool(self._handed_in)

    def enqueue_request(self, request: Request) -> bool:
        self._handed_in.append(request)
        return True

    def next_request(self) -> Request | None:
        while self._handed_in:
            request = self._handed_in.popleft()
            if "crawl" not in request.meta or not request.meta["crawl"].is_over:
                return request
        return self._worker.next_request()
