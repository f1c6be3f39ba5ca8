"""What is wasteful or doubtful in lists that can be read: duplicates, overlaps and addresses that will not match."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from crawler.frontier.scope import Scope
from crawler.frontier.shapes import identity, without_index_file
from crawler.seeds.pairs import numbered_pairs
from crawler.seeds.sites import numbered_seeds
from crawler.seeds.table import Problem, Report
from pipelines.locales.address import parse_address
from pipelines.sites import Seed, Site, site_key
from pipelines.text import key

MAX_COMPARED = 200  # seeds of one site that each of its other seeds is compared with
_WHOLE_SITE_COLUMNS = ("max_pages", "render", "region")

Numbered = tuple[int | None, Seed]


def check_sites(source: str, page_types: Collection[str], report: Report) -> int:
    """Report every problem, and give the number of good rows."""
    by_site: defaultdict[str, list[Numbered]] = defaultdict(list)
    for line, seed in numbered_seeds(source, page_types, report):
        by_site[site_key(seed.url)].append((line, seed))
    for rows in by_site.values():
        for line, cause in _clashes(rows):
            report(Problem(source if line else "sites", line, cause, is_warning=True))
    return sum(map(len, by_site.values()))


def _clashes(rows: list[Numbered]) -> Iterator[tuple[int | None, str]]:
    """Among the seeds of one site."""
    distinct: dict[str, Numbered] = {}
    for row in rows:
        line, seed = row
        first = distinct.setdefault(identity(without_index_file(seed.url)), row)
        if first is not row:
            differs = replace(seed, url=first[1].url) != first[1]
            yield line, f"{seed.url} is a duplicate of {_where(first)}" + (", with other settings" if differs else "")

    widest = sorted(distinct.values(), key=lambda row: (row[1].url.count("/"), len(row[1].url)))
    scopes = [(row, Scope(Site("", (row[1],)), [row[1].url])) for row in widest[:MAX_COMPARED]]
    for rank, (line, seed) in enumerate(widest):
        if wider := next((row for row, scope in scopes[:rank] if not scope.fault(seed.url)), None):
            yield line, f"{seed.url} overlaps {_where(wider)}, whose crawl takes in that folder"

    for column in _WHOLE_SITE_COLUMNS:
        stated = [(line, seed) for line, seed in rows if getattr(seed, column) is not None]
        for line, seed in stated[1:]:
            if getattr(seed, column) != getattr(stated[0][1], column):
                yield line, f"{column} differs from {_where(stated[0])}, and a site has only one"


def _where(row: Numbered) -> str:
    line, seed = row
    return f"line {line}" if line else seed.url


def check_pairs(file: Path, report: Report) -> int:
    """Report every problem, and give the number of good rows."""
    # Hashes, not texts, so that a million rows fit.
    first_of_pair: dict[int, int] = {}
    first_at_address: dict[int, int] = {}
    count = 0
    for line, name, text in numbered_pairs(file, report):
        count += 1
        address = parse_address(text)
        place = (address.keys.street, address.keys.building)
        if (first := first_of_pair.setdefault(hash((key(name), *place)), line)) != line:
            cause = f"{name} is a duplicate of line {first}"
        elif (first := first_at_address.setdefault(hash(place), line)) != line:
            cause = f"{name} overlaps line {first}, another name at the same address"
        elif not any(map(str.isdigit, text)) and not address.region:
            cause = f"'{text}' does not look like an address"
        else:
            continue
        report(Problem(str(file), line, cause, is_warning=True))
    return count
