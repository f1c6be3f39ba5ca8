"""The one thing most worth doing about a site, judged from its last visits."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib import resources
from typing import Any

from sqlalchemy import Row

from crawler.frontier.scope import Outside
from crawler.render.policy import NO_BROWSER
from pipelines.locales import LANGUAGES
from pipelines.sites import StopReason

HOPELESS_AFTER = 3  # visits in a row
WORTH_MORE_PAGES = 0.01  # records a page

Visit = Row[Any]


def advise(crawls: Sequence[Visit], last: Visit) -> str:
    """`crawls` are the live visits, oldest first. `last` may be a later reading of saved pages."""
    crawl = crawls[-1] if crawls else last
    advice = _about_access(crawl, crawls) or _about_yield(crawl, crawls, last)
    if last.language and last.language not in LANGUAGES:
        language = f"{_language_names().get(last.language, 'another language')} ({last.language})"
        limit = f"written in {language}, which is not supported: only schema.org data and known pairs give records"
        return f"{limit}; {advice}" if _about_access(crawl, crawls) else limit
    return advice


def _about_access(crawl: Visit, crawls: Sequence[Visit]) -> str | None:
    reason = crawl.stop_reason
    if reason == StopReason.MOVED:
        return f"moved to {crawl.moved_to}: change the seed"
    if reason == StopReason.NEEDS_BROWSER or NO_BROWSER in (crawl.counts or {}):
        return "needs a browser: install Chromium, and leave render at auto or set it to always"
    if reason not in (StopReason.ROBOTS, StopReason.BLOCKED, StopReason.UNREACHABLE):
        return None
    if reason == StopReason.ROBOTS:
        return "drop it, or seed a folder that robots.txt allows"
    if _always([visit.stop_reason == reason for visit in crawls]):
        return f"drop it: {reason} on its last {HOPELESS_AFTER} visits"
    if reason == StopReason.BLOCKED:
        return "see why it was refused; if the site limits its rate, raise DOWNLOAD_DELAY"
    return "check the URL, also whether it is http or https, and try again"


def _about_yield(crawl: Visit, crawls: Sequence[Visit], last: Visit) -> str:
    if last.held:
        return f"look at the site: {last.held:,} records went missing at once, and are kept until another run agrees"
    is_cut_short = crawl.stop_reason == StopReason.BUDGET
    if is_cut_short and last.records and last.records >= WORTH_MORE_PAGES * last.pages:
        return "raise the budget (max_pages): it gives records and has more pages"
    if outside := (crawl.counts or {}).get(f"promising {Outside.FOLDER}"):
        return f"widen it with allow: promising links lead out of the seed's folder ({outside:,})"
    if last.records:
        return "narrow it with deny: few pages give records" if is_cut_short else "keep it"
    if _always([not visit.records for visit in crawls]):
        return f"drop it: no records on its last {HOPELESS_AFTER} visits"
    if is_cut_short:
        return "raise the budget (max_pages), or seed a page nearer to the records"
    return "no records: run `scrapy explain` on a page that should give some, or drop it"


def _always(visits: list[bool]) -> bool:
    return len(visits) >= HOPELESS_AFTER and all(visits[-HOPELESS_AFTER:])


@cache
def _language_names() -> dict[str, str]:
    return tomllib.loads((resources.files(__package__) / "languages.toml").read_text("utf-8"))
