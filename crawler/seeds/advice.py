"""The one thing most worth doing about a site, judged from its last visits."""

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
        name = _words("languages.toml").get(last.language, "another language")
        limit = wording("language", language=f"{name} ({last.language})")
        return f"{limit}; {advice}" if _about_access(crawl, crawls) else limit
    return advice


def wording(name: str, **values: object) -> str:
    return _words("advice.toml")[name].format(**values)


def _about_access(crawl: Visit, crawls: Sequence[Visit]) -> str | None:
    reason = crawl.stop_reason
    if reason == StopReason.MOVED:
        return wording("moved", url=crawl.moved_to)
    if reason == StopReason.NEEDS_BROWSER or NO_BROWSER in (crawl.counts or {}):
        return wording("browser")
    if reason not in (StopReason.ROBOTS, StopReason.BLOCKED, StopReason.UNREACHABLE):
        return None
    is_hopeless = _always([visit.stop_reason == reason for visit in crawls])
    return wording("hopeless", reason=reason, count=HOPELESS_AFTER) if is_hopeless else wording(reason)


def _about_yield(crawl: Visit, crawls: Sequence[Visit], last: Visit) -> str:
    if last.held:
        return wording("held", count=f"{last.held:,}")
    is_cut_short = crawl.stop_reason == StopReason.BUDGET
    if is_cut_short and last.records and last.records >= WORTH_MORE_PAGES * last.pages:
        return wording("more_pages")
    if outside := (crawl.counts or {}).get(f"promising {Outside.FOLDER}"):
        return wording("widen", count=f"{outside:,}")
    if last.records:
        return wording("narrow" if is_cut_short else "keep")
    if last.withheld:
        return wording("withheld", count=f"{last.withheld:,}")
    if _always([not visit.records for visit in crawls]):
        return wording("barren", count=HOPELESS_AFTER)
    if is_cut_short:
        return wording("deeper")
    return wording("rejected", url=last.likeliest_page) if last.likeliest_page else wording("no_records")


def _always(visits: list[bool]) -> bool:
    return len(visits) >= HOPELESS_AFTER and all(visits[-HOPELESS_AFTER:])


@cache
def _words(file: str) -> dict[str, str]:
    return tomllib.loads((resources.files(__package__) / file).read_text("utf-8"))
