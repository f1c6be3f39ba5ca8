"""The lines that open and close a crawl."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from crawler.console.listing import counted
from crawler.console.progress import Line
from crawler.render.policy import NO_BROWSER
from crawler.seeds.pairs import content_digest, starter_pairs
from pipelines.harvest.plan import Plan
from pipelines.items import KIND_FIELDS
from pipelines.sites import StopReason
from pipelines.store.database import Store
from pipelines.store.overview import RunSummary
from pipelines.store.pairs import unmatched_pairs
from pipelines.store.runs import Run
from pipelines.store.schema import AnyRow

_MOST_REASONS = 8
_MOST_SITES = 5
_MOST_PAIRS = 10
_ABOUT_PAGES = {"unchanged pages": "unchanged", "copied pages": "copied", "rendered": "rendered"}
_NOT_DROPS = {*_ABOUT_PAGES, "rendered in vain", "pages read again", NO_BROWSER}
_TROUBLE = (StopReason.ROBOTS, StopReason.BLOCKED, StopReason.UNREACHABLE, StopReason.MOVED)
_GET_A_BROWSER = "Install the chromium package, or run `playwright install chromium`, and leave RENDER at auto."


def opening(plan: Plan, store_name: str, run: Run) -> Iterator[Line]:
    sites = counted(len(plan.sites), "site")
    yield Line("List", f"{plan.source} ({sites})") if plan.is_live else Line("Source", plan.source)
    yield Line("Pairs", plan.pairs.name)
    yield Line("Store", store_name)
    if run.was_finished:
        yield Line("Run", f"{run.id} had already finished, so nothing is fetched; give a new run a new name", True)
    else:
        yield Line("Run", f"{run.id}, joining where it stands" if run.joined else run.id)


def closing(summary: RunSummary, seconds: float, *, keeps_expired: bool) -> Iterator[Line]:
    counts = summary.counts
    about = _listed({word: counts[name] for name, word in _ABOUT_PAGES.items()})
    duration = f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"
    yield Line("Pages", f"{summary.pages:,} in {duration}" + (about and f" ({about})"))
    yield from _records(summary, keeps_expired)
    yield Line("Paths", f"{summary.paths_learned:,} learned, {summary.paths_shared:,} shared between pages")
    if drops := Counter({reason: count for reason, count in counts.items() if reason not in _NOT_DROPS}):
        shown = dict(drops.most_common(_MOST_REASONS))
        shown["other reasons"] = drops.total() - sum(shown.values())
        yield Line("Dropped", ", ".join(f"{reason} ({count:,})" for reason, count in shown.items() if count))
    if summary.visits:
        yield Line("Sites", _listed(Counter(visit.stop_reason or "undone" for visit in summary.visits)))
    yield from _warnings(summary.visits)


def unmatched(store: Store, plan: Plan, visits: Sequence[AnyRow]) -> Iterator[Line]:
    """Not for the starter pairs, of which most are on no site that is crawled."""
    is_own = plan.pairs.content != content_digest(starter_pairs())
    if is_own and (names := store.read(unmatched_pairs, plan.pair_list_id, _MOST_PAIRS + 1)):
        yield Line("Pairs", f"no page has the name and address of {_first_of(names)}")
    if elsewhere := sorted(plan.examples.keys() - {visit.site for visit in visits}):
        urls = [example.url for site in elsewhere for example in plan.examples[site]]
        yield Line("Examples", f"these match nothing, since the run did not have their sites: {_first_of(urls)}")


def _first_of(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_PAIRS]) + " and more" * (len(names) > _MOST_PAIRS)


def stop_cause(visit: AnyRow) -> str:
    detail = visit.detail or visit.moved_to
    return f"{visit.site}: {visit.stop_reason}" + (f" ({detail})" if detail else "")


def _records(summary: RunSummary, keeps_expired: bool) -> Iterator[Line]:
    kinds: dict[str, Counter[str]] = {kind: Counter() for kind in KIND_FIELDS}
    past: Counter[str] = Counter()
    for (kind, status, change), count in sorted(summary.records.items()):
        past[status] += count * (status != "current")
        if status == "current" or keeps_expired:
            kinds.setdefault(kind, Counter())[str(change)] += count
    found = [f"{counted(changes.total(), kind)} ({_listed(changes)})" for kind, changes in kinds.items() if changes]
    yield Line("Records", ", ".join(found) or "none")
    for status, count in (+past).items():
        yield Line(status.capitalize(), f"{count:,} of these" if keeps_expired else f"{count:,} left out")
    if summary.waiting:
        yield Line("Review", f"{counted(summary.waiting, 'record')} withheld or in doubt: run `scrapy review`")
    if gone := sum(visit.gone or 0 for visit in summary.visits):
        yield Line("Gone", f"{gone:,} no longer listed")


def _warnings(visits: Sequence[AnyRow]) -> Iterator[Line]:
    troubled = [visit for visit in visits if visit.stop_reason in _TROUBLE]
    for warnings in (list(map(stop_cause, troubled)), [each for visit in visits for each in visit.warnings or ()]):
        yield from (Line("Warning", warning, True) for warning in warnings[:_MOST_SITES])
        if len(warnings) > _MOST_SITES:
            yield Line("Warning", f"and {len(warnings) - _MOST_SITES:,} more: see `scrapy seeds status`", True)
    shells = [v for v in visits if v.stop_reason == StopReason.NEEDS_BROWSER or NO_BROWSER in (v.counts or {})]
    if shells:
        yield Line("Browser", f"needed for {_named(shells)}. {_GET_A_BROWSER}", True)
    if held := [visit for visit in visits if visit.held]:
        yield Line("Warning", f"many records went missing at once, and are kept for now: {_named(held)}", True)
    explained = {visit.site for visit in (*troubled, *shells, *held)}
    if barren := [visit for visit in visits if visit.records == 0 and visit.site not in explained]:
        yield Line("Empty", f"no records from {_named(barren)}. `scrapy explain URL` shows why a page gave none.")


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in Counter(counts).most_common() if count)


def _named(visits: Sequence[AnyRow]) -> str:
    more = len(visits) - _MOST_SITES
    return ", ".join(visit.site for visit in visits[:_MOST_SITES]) + (f" and {more:,} more" if more > 0 else "")
