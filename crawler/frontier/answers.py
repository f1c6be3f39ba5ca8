"""A response as a page item."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime

from scrapy.http import Response, TextResponse

from crawler.frontier.notices import notice_on
from crawler.frontier.stored import StoredPages
from crawler.render.policy import NO_BROWSER
from crawler.render.shell import is_shell
from pipelines.harvest.visit import KnownPage, Visit
from pipelines.items import Capture, PageItem
from pipelines.page.links import robot_rules
from pipelines.page.page import Page
from pipelines.text import digest

GONE = (404, 410)


@dataclass(slots=True)
class Answer:
    item: PageItem
    page: Page | None = None  # for its links; the item has none where it must not be indexed
    may_follow: bool = True


async def read_answer(response: Response, known: KnownPage | None, visit: Visit, stored: StoredPages) -> Answer:
    """The item's position is left to the caller."""
    capture = Capture(response.url, response.status, datetime.now(UTC), rendered="rendered" in response.flags)
    capture.etag, capture.last_modified = _header(response, b"Etag"), _header(response, b"Last-Modified")
    answer = Answer(item := PageItem(visit.site, capture, 0))
    with visit.isolating(item):
        if isinstance(response, TextResponse) and response.status < 300:
            capture.body = response.body
            item.unchanged = bool(known and known.content_digest == digest(response.body))
            item.page = Page(response.url, response.text, capture.captured, response.encoding)
        elif known and response.status == 304 and (page := await stored.get(response.url)):
            capture.status, capture.rendered = known.status, known.rendered
            item.page, item.unchanged = page, True
        elif response.status not in GONE:
            item.skipped = f"answered {response.status}"
        if item.page:
            _screen(answer, item.page, known, response)
    return answer


def _header(response: Response, name: bytes) -> str | None:
    value = response.headers.get(name)
    return value.decode("latin-1") if value else None


def _screen(answer: Answer, page: Page, known: KnownPage | None, response: Response) -> None:
    """Keep stand-in pages, and those that ask for it, from being read."""
    item, rules = answer.item, page.links.robots
    for value in response.headers.getlist(b"X-Robots-Tag"):
        rules = rules | robot_rules(value.decode("latin-1"))
        item.capture.etag = item.capture.last_modified = None  # a 304 might not repeat the header
    answer.page, answer.may_follow = page, "nofollow" not in rules
    if not item.unchanged:
        item.skipped = _stand_in(page, known, rendered=item.capture.rendered)
    if item.skipped or "noindex" in rules:
        item.page, item.unchanged = None, False


def _stand_in(page: Page, known: KnownPage | None, *, rendered: bool) -> str | None:
    if known and known.records and known.rendered and not rendered and is_shell(page):
        return NO_BROWSER
    return notice_on(page, held_records=bool(known and known.records))
