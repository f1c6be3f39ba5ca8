"""The four actions of `scrapy seeds`."""

import csv
import os
import sys
from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from shutil import get_terminal_size

from scrapy.settings import BaseSettings

from crawler.console.listing import counted, print_table, say
from crawler.exports.formats import Target, write_rows
from crawler.frontier.words import LinkWords
from crawler.planning import DEFAULT_EXAMPLES, DEFAULT_PAIRS, kept_types, page_types
from crawler.seeds.check import check_pairs, check_sites
from crawler.seeds.examples import read_examples
from crawler.seeds.pairs import read_pairs
from crawler.seeds.sites import COLUMNS, DEFAULT_SITES, read_sites
from crawler.seeds.status import SiteStatus, describe_run, site_statuses
from crawler.seeds.suggest import suggest_seeds
from crawler.seeds.table import Problem
from crawler.seeds.urls import without_logins
from pipelines.errors import TadoruError
from pipelines.sites import site_key
from pipelines.store import imports, overview
from pipelines.store.database import Store

MAX_WARNINGS_SHOWN = 30  # for each list; every bad row is shown
_WIDE_TERMINAL = 120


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


class SeedActions:
    def __init__(self, settings: BaseSettings, lists: Mapping[str, str]) -> None:
        """With no list named, those in `seeds/` are meant."""
        self._settings, self._uses_defaults = settings, not lists
        lists = lists or {f.stem: str(f) for f in (DEFAULT_SITES, DEFAULT_PAIRS, DEFAULT_EXAMPLES) if f.exists()}
        files = {name: Path(file).expanduser() for name, file in lists.items()}
        self._sites, self._pairs, self._examples = lists.get("sites"), files.get("pairs"), files.get("examples")

    def check(self) -> bool:
        """Whether every row can be used."""
        self._require_a_list()
        in_sites, in_pairs, in_examples = _Problems(), _Problems(), _Problems()
        if self._sites:
            count = check_sites(self._sites, page_types(self._settings), in_sites)
            say(f"{without_logins(self._sites)}: {counted(count, 'seed')}, {in_sites}")
        if self._pairs:
            say(f"{self._pairs}: {counted(check_pairs(self._pairs, in_pairs), 'pair')}, {in_pairs}")
        if self._examples:
            count = len(list(read_examples(self._examples, page_types(self._settings), in_examples)))
            say(f"{self._examples}: {counted(count, 'example')}, {in_examples}")
        return not any(problems.counts[False] for problems in (in_sites, in_pairs, in_examples))

    def import_lists(self) -> None:
        """Replace the store's lists. All files are known to be readable before any is stored."""
        self._require_a_list()
        seeds, problems = read_sites(self._sites, page_types(self._settings)) if self._sites else ([], [])
        for problem in problems:
            say(problem)
        if not seeds and not ((self._pairs or self._examples) and (self._uses_defaults or not self._sites)):
            raise TadoruError(f"{without_logins(self._sites or '')} has no usable seed, so nothing was imported")
        if self._pairs:
            read_pairs(self._pairs, lambda problem: None)
        examples = list(read_examples(self._examples, page_types(self._settings), say)) if self._examples else []
        with closing(Store(self._settings["DATABASE_URL"])) as store:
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

    def status(self) -> None:
        with closing(self._existing_store()) as store, store.reading() as connection:
            runs, statuses = list(overview.recent_runs(connection, 1)), site_statuses(connection)
        say(describe_run(runs[0]) if runs else f"No crawl has used {store.name} yet: run `scrapy crawl focused`.")
        if statuses:
            print()
            _print_statuses(statuses)
        for warning in (warning for status in statuses for warning in status.warnings):
            say(f"warning: {warning}")

    def suggest(self, output: str | None, limit: int) -> None:
        """A table on a terminal; rows with the columns of `sites.csv` in a file or a pipe."""
        types = page_types(self._settings)
        with closing(self._existing_store()) as store, store.reading() as connection:
            known = {status.site for status in site_statuses(connection)}
            if output and Path(output).is_file() and known & self._sites_in(output):
                raise TadoruError(f"{output} is a seed list in use: add to it with `scrapy seeds suggest >> {output}`")
            known |= self._sites_in(self._sites) if self._sites else set()
            words = LinkWords(types[name] for name in kept_types(None, types))
            best = suggest_seeds(overview.linking_pages(connection), known, words)[: limit or None]
        if not best:
            say(f"Nothing to suggest: no page in {store.name} links to a new site.", sys.stderr)
            return
        if output or sys.stdout.isatty():
            rows = [
                (new.url, new.score, new.linking_sites, "yes" * new.in_collection, new.anchor, new.found_on)
                for new in best
            ]
            print_table(("URL", "Score", "Linking sites", "In a collection", "Link text", "Found on"), rows)
        else:
            _print_for_appending([new.url for new in best])
        if output:
            write_rows(Target(output, "csv"), ({"url": new.url} for new in best), COLUMNS)
            say(f"Wrote {counted(len(best), 'seed')} to {output}")

    def _sites_in(self, source: str) -> set[str]:
        return {site_key(seed.url) for seed in read_sites(source, page_types(self._settings)).seeds}

    def _existing_store(self) -> Store:
        return Store(self._settings["DATABASE_URL"], create=False)

    def _require_a_list(self) -> None:
        if not (self._sites or self._pairs or self._examples):
            raise TadoruError(f"there is no {DEFAULT_SITES} here: name a list with -a sites=, pairs= or examples=")


def _print_statuses(statuses: list[SiteStatus]) -> None:
    """On a narrow terminal the words get a table of their own, or they would wrap to a few letters a line."""
    figures, words = ("Pages", "Records", "New", "Gone", "To review", "Per 100"), ("Stopped", "Suggestion")
    rows = [
        (
            site.site,
            (site.pages, site.records, site.new, site.gone, site.waiting, float(site.records_per_100_pages)),
            (": ".join(filter(None, [site.stop_reason, site.detail])), site.suggestion),
        )
        for site in statuses
    ]
    if sys.stdout.isatty() and get_terminal_size().columns < _WIDE_TERMINAL:
        print_table(("Site", *figures), [(site, *numbers) for site, numbers, _ in rows])
        print()
        print_table(("Site", *words), [(site, *texts) for site, _, texts in rows])
    else:
        print_table(("Site", *figures, *words), [(site, *numbers, *texts) for site, numbers, texts in rows])


def _print_for_appending(urls: list[str]) -> None:
    """Plain ASCII, which suits a list in cp932 too, on a line of its own even if the list's last line is not ended."""
    if os.fstat(sys.stdout.fileno()).st_size:
        print()
    writer = csv.DictWriter(sys.stdout, COLUMNS, lineterminator="\n")
    writer.writeheader()
    writer.writerows({"url": url} for url in urls)
