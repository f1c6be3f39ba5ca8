"""`scrapy seeds check` and `scrapy seeds import`. A check also finds what is wasteful or doubtful in good rows."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from scrapy.settings import BaseSettings

from crawler.console.listing import counted, say
from crawler.frontier.scope import Scope
from crawler.frontier.shapes import identity, without_index_file
from crawler.planning import DEFAULT_EXAMPLES, DEFAULT_PAIRS, page_types
from crawler.seeds.examples import read_examples
from crawler.seeds.pairs import numbered_pairs, read_pairs
from crawler.seeds.sites import DEFAULT_SITES, numbered_seeds, read_sites
from crawler.seeds.table import Problem, Report
from crawler.seeds.urls import without_logins
from pipelines.errors import TadoruError
from pipelines.locales import parse_address
from pipelines.sites import Seed, Site, site_key
from pipelines.store import imports
from pipelines.store.database import Store
from pipelines.text import key

MAX_WARNINGS_SHOWN = 30  # for each list; every bad row is shown
MAX_COMPARED = 200  # seeds of one site that each of its other seeds is compared with
_WHOLE_SITE_COLUMNS = ("max_pages", "render", "region")

Numbered = tuple[int | None, Seed]


@dataclass
class _Problems:
    """Prints a list's problems as they are found."""

    counts: Counter[bool] = field(default_factory=Counter)  # by `is_warning`

    def __call__(self, problem: Problem) -> None:
        self.counts[problem.is_warning] += 1
        if not problem.is_warning or self.counts[True] <= MAX_WARNINGS_SHOWN:
            say(problem)

    def __str__(self) -> str:
        cut = f" (the first {MAX_WARNINGS_SHOWN} are shown)" if self.counts[True] > MAX_WARNINGS_SHOWN else ""
        return f"{counted(self.counts[False], 'bad row')}, {counted(self.counts[True], 'warning')}{cut}"


class Lists:
    def __init__(self, settings: BaseSettings, lists: Mapping[str, str]) -> None:
        """With no list named, those in `seeds/` are meant."""
        self.types, self._uses_defaults = page_types(settings), not lists
        lists = lists or {f.stem: str(f) for f in (DEFAULT_SITES, DEFAULT_PAIRS, DEFAULT_EXAMPLES) if f.exists()}
        files = {name: Path(file).expanduser() for name, file in lists.items()}
        self.sites, self._pairs, self._examples = lists.get("sites"), files.get("pairs"), files.get("examples")

    def check(self) -> bool:
        """Whether every row can be used."""
        self._require_a_list()
        in_sites, in_pairs, in_examples = _Problems(), _Problems(), _Problems()
        if self.sites:
            count = _check_sites(self.sites, self.types, in_sites)
            say(f"{without_logins(self.sites)}: {counted(count, 'seed')}, {in_sites}")
        if self._pairs:
            say(f"{self._pairs}: {counted(_check_pairs(self._pairs, in_pairs), 'pair')}, {in_pairs}")
        if self._examples:
            count = len(list(read_examples(self._examples, self.types, in_examples)))
            say(f"{self._examples}: {counted(count, 'example')}, {in_examples}")
        return not any(problems.counts[False] for problems in (in_sites, in_pairs, in_examples))

    def store(self, database_url: str) -> None:
        """Replace the store's lists. All files are known to be readable before any is stored."""
        self._require_a_list()
        seeds, problems = read_sites(self.sites, self.types) if self.sites else ([], [])
        for problem in problems:
            say(problem)
        if not seeds and not ((self._pairs or self._examples) and (self._uses_defaults or not self.sites)):
            raise TadoruError(f"{without_logins(self.sites or '')} has no usable seed, so nothing was imported")
        if self._pairs:
            read_pairs(self._pairs, lambda problem: None)
        examples = list(read_examples(self._examples, self.types, say)) if self._examples else []
        with closing(Store(database_url)) as store:
            if seeds := list(dict.fromkeys(seeds)):
                if any(seed.login for seed in seeds):
                    store.keep_private()
                store.write_alone(imports.import_seeds, seeds)
                say(f"Imported {counted(len(seeds), 'seed')} into {store.name}")
            if pairs := self._pairs:
                count = store.write_alone(imports.import_pairs, lambda: read_pairs(pairs, say))
                say(f"Imported {counted(count, 'pair')} into {store.name}")
            if self._examples:
                store.write_alone(imports.import_examples, examples)
                say(f"Imported {counted(len(examples), 'example')} into {store.name}")

    def _require_a_list(self) -> None:
        if not (self.sites or self._pairs or self._examples):
            raise TadoruError(f"there is no {DEFAULT_SITES} here: name a list with -a sites=, pairs= or examples=")


def _check_sites(source: str, types: Collection[str], report: Report) -> int:
    """Report every problem, and give the number of good rows."""
    by_site: defaultdict[str, list[Numbered]] = defaultdict(list)
    for line, seed in numbered_seeds(source, types, report):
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


def _check_pairs(file: Path, report: Report) -> int:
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
