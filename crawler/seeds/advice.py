"""The one thing most worth doing about a site, judged from its last visits."""

from collections.abc import Sequence

from crawler.frontier.scope import Outside
from crawler.render.policy import NO_BROWSER
from pipelines.locales import LANGUAGES, read_toml
from pipelines.sites import StopReason
from pipelines.store.schema import AnyRow

HOPELESS_AFTER = 3  # visits in a row
WORTH_MORE_PAGES = 0.01  # records a page


def advise(crawl: AnyRow, crawls: Sequence[AnyRow], last: AnyRow) -> str:
    """`crawls` are the live visits, oldest first. `last` may be a later reading of saved pages."""
    about_access = _about_access(crawl, crawls)
    if last.language and last.language not in LANGUAGES:
        name = read_toml(__package__, "languages").get(last.language, "another language")
        limit = wording("language", language=f"{name} ({last.language})")
        return f"{limit}; {about_access}" if about_access else limit
    return about_access or _about_yield(crawl, crawls, last)


def _about_access(crawl: AnyRow, crawls: Sequence[AnyRow]) -> str | None:
    reason = crawl.stop_reason
    if reason == StopReason.MOVED:
        return wording("moved", url=crawl.moved_to)
    if reason == StopReason.NEEDS_BROWSER or NO_BROWSER in (crawl.counts or {}):
        return wording("browser")
    if reason not in (StopReason.ROBOTS, StopReason.BLOCKED, StopReason.UNREACHABLE):
        return None
    is_hopeless = _always([visit.stop_reason == reason for visit in crawls])
    return wording("hopeless", reason=reason, count=HOPELESS_AFTER) if is_hopeless else wording(reason)


def _about_yield(crawl: AnyRow, crawls: Sequence[AnyRow], last: AnyRow) -> str:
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


def wording(name: str, **values: object) -> str:
    return str(read_toml(__package__, "advice")[name]).format(**values)


def _always(visits: list[bool]) -> bool:
    return len(visits) >= HOPELESS_AFTER and all(visits[-HOPELESS_AFTER:])
