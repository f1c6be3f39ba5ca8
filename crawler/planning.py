"""Turns a crawl's arguments and settings into the plan of a run."""

import logging
import os
from collections.abc import Collection, Iterator, Mapping
from importlib.resources.abc import Traversable
from itertools import chain
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings

from crawler.seeds.examples import read_examples
from crawler.seeds.pairs import content_digest, read_pairs, starter_pairs
from crawler.seeds.sites import DEFAULT_SITES, parse_keep, read_sites
from crawler.seeds.urls import without_logins
from pipelines.errors import TadoruError
from pipelines.harvest.plan import Plan
from pipelines.known import PairList
from pipelines.page_types.definition import PageType, load_page_types
from pipelines.reading.contract import Example, PathOptions
from pipelines.sites import Seed, group_into_sites, site_key
from pipelines.store import imports
from pipelines.store.database import NoStoreError, Store
from pipelines.store.leases import LEASE_SECONDS
from pipelines.text import digest

logger = logging.getLogger(__name__)

DEFAULT_KEEP = "places,job,event"
DEFAULT_PAIRS = Path("seeds/pairs.csv")
DEFAULT_EXAMPLES = Path("seeds/examples.csv")
_SHARED_ARGUMENTS = ("pairs", "examples", "keep", "run")
_ARGUMENTS = {"focused": ("sites", *_SHARED_ARGUMENTS), "saved": ("source", *_SHARED_ARGUMENTS)}
_IMPORTED = "the imported list"
_NO_PAIRS = PairList("no pairs", "", tuple)
_NO_SITES = (
    "no sites to crawl: pass -a sites=URL or -a sites=FILE, add rows to seeds/sites.csv, or run `scrapy seeds import`"
)


def plan_run(spider: str, arguments: Mapping[str, str], settings: BaseSettings) -> tuple[Store, Plan]:
    """The store is opened only after the arguments have passed, so that a typing mistake leaves no file behind."""
    for name in arguments:
        if name not in _ARGUMENTS[spider] and not name.startswith("_"):  # Scrapyd adds _job and _version
            raise TadoruError(f"{spider} has no argument '{name}': it takes {', '.join(_ARGUMENTS[spider])}")
    types, paths = page_types(settings), path_options(settings)
    keep = kept_types(arguments.get("keep"), types)
    pairs, examples = named_pairs(arguments), named_examples(arguments, types)
    is_live = spider == "focused"
    source, seeds, skipped = _listed_seeds(arguments.get("sites"), types) if is_live else (_archive(arguments), [], [])
    try:
        store = Store(settings["DATABASE_URL"], create=bool(seeds) or source not in ("", "store"))
    except NoStoreError:
        if source:
            raise
        raise TadoruError(_NO_SITES) from None
    if not source:
        source, seeds = _IMPORTED, store.read(imports.imported_seeds)
        if not seeds:
            raise TadoruError(_NO_SITES)
    pairs, by_site = with_defaults(pairs, examples, store)
    return store, Plan(
        *(spider, source, group_into_sites(seeds), keep, pairs, types, paths),
        run_name=arguments.get("run"),
        retention_days=number(settings, "RETENTION_DAYS"),
        lease_seconds=number(settings, "LEASE_SECONDS") or LEASE_SECONDS,
        min_confidence=min_confidence(settings),
        unchecked_days=number(settings, "UNCHECKED_DAYS"),
        list_name=_list_name(source, is_live=is_live),
        skipped_sites=skipped,
        examples=by_site,
        type_folders=[str(Path(folder).absolute()) for folder in settings.getlist("PAGE_TYPE_FOLDERS")],
    )


def page_types(settings: BaseSettings) -> dict[str, PageType]:
    return load_page_types(tuple(settings.getlist("PAGE_TYPE_FOLDERS")))


def path_options(settings: BaseSettings) -> PathOptions:
    choice: Any = one_of(settings, "PATH_CHOICE", ("shortest", "frequent", "all"))
    return PathOptions(choice, switch(settings, "PATH_SHARING"), switch(settings, "PATH_INDUCTION"))


def min_confidence(settings: BaseSettings) -> float:
    if (value := number(settings, "MIN_CONFIDENCE")) > 1:
        raise TadoruError(f"MIN_CONFIDENCE must be a number from 0 to 1, not '{settings['MIN_CONFIDENCE']}'")
    return value


def kept_types(keep: str | None, types: Collection[str]) -> tuple[str, ...]:
    try:
        return parse_keep(keep or DEFAULT_KEEP, types)
    except ValueError as error:
        raise TadoruError(str(error)) from None


def one_of(settings: BaseSettings, name: str, choices: Collection[str]) -> str:
    value = str(settings[name]).lower()
    if value not in choices:
        raise TadoruError(f"{name} must be one of {', '.join(choices)}, not '{settings[name]}'")
    return value


def switch(settings: BaseSettings, name: str) -> bool:
    try:
        return settings.getbool(name)
    except ValueError:
        raise TadoruError(f"{name} must be 1 or 0, not '{settings[name]}'") from None


def number(settings: BaseSettings, name: str) -> float:
    try:
        if (value := settings.getfloat(name)) >= 0:
            return value
    except ValueError:
        pass
    raise TadoruError(f"{name} must be a number, 0 or more, not '{settings[name]}'")


def named_pairs(arguments: Mapping[str, str]) -> PairList | None:
    """The list that `-a pairs` names. With no value it names an empty one."""
    if "pairs" not in arguments:
        return None
    return _pair_file(Path(arguments["pairs"])) if arguments["pairs"] else _NO_PAIRS


def named_examples(arguments: Mapping[str, str], types: Mapping[str, PageType]) -> list[Example] | None:
    """Those that `-a examples` names, else the working folder's."""
    if "examples" not in arguments and not DEFAULT_EXAMPLES.is_file():
        return None
    file = arguments.get("examples", DEFAULT_EXAMPLES)
    return list(read_examples(Path(file).expanduser(), types, logger.warning)) if file else []


def with_defaults(
    pairs: PairList | None, examples: list[Example] | None, store: Store | None
) -> tuple[PairList, dict[str, list[Example]]]:
    """The pairs, and each site's examples. An example with no URL is one more pair."""
    by_site: dict[str, list[Example]] = {}
    for example in store.read(imports.imported_examples) if examples is None and store else examples or ():
        by_site.setdefault(example.url and site_key(example.url), []).append(example)
    listed = pairs or default_pairs(store)
    if not (more := [(example.fields["name"], example.fields["address"]) for example in by_site.pop("", ())]):
        return listed, by_site
    listed = _NO_PAIRS if listed.content == content_digest(starter_pairs()) else listed
    name = f"{listed.name} and the examples" if listed.content else "the examples"
    return PairList(name, digest(listed.content, repr(more)), lambda: chain(more, listed.read())), by_site


def default_pairs(store: Store | None) -> PairList:
    """The working folder's list, else the imported one, else the packaged starter."""
    if DEFAULT_PAIRS.is_file():
        return _pair_file(DEFAULT_PAIRS)
    if store and (content := store.read(imports.imported_pairs_digest)):
        return PairList("the imported pairs", content, lambda: _imported_pairs(store))
    return _pair_file(starter_pairs(), "the starter pairs")


def _pair_file(file: Path | Traversable, name: str = "") -> PairList:
    if not file.is_file():
        raise TadoruError(f"there is no file of pairs at {file}")
    return PairList(name or str(file), content_digest(file), lambda: read_pairs(file, logger.warning))


def _imported_pairs(store: Store) -> Iterator[tuple[str, str]]:
    with store.reading() as connection:
        yield from imports.read_imported_pairs(connection)


def _listed_seeds(sites: str | None, types: Collection[str]) -> tuple[str, list[Seed], list[str]]:
    """No source and no seeds mean that the imported list is to be used."""
    if sites is None and not DEFAULT_SITES.is_file():
        return "", [], []
    source = str(DEFAULT_SITES) if sites is None else sites
    seeds, problems = read_sites(source, types)
    for problem in problems:
        logger.warning(problem)
    if not seeds and (sites is not None or problems):
        raise TadoruError(f"no site to crawl in '{without_logins(source)}'")
    return without_logins(source) if seeds else "", seeds, [problem.site for problem in problems]


def _list_name(source: str, *, is_live: bool) -> str:
    """A link is not followed, since it may lead to a new file each night. A pipe holds another list each time."""
    path = os.path.abspath(os.path.expanduser(source))  # noqa: PTH100, PTH111
    if not is_live or (os.path.isfile(path) and not path.startswith(("/dev/fd/", "/dev/stdin"))):  # noqa: PTH113
        return path
    return source if source == _IMPORTED else ""


def _archive(arguments: Mapping[str, str]) -> str:
    source = arguments.get("source")
    if not source:
        raise TadoruError("saved needs -a source=X, where X is a WARC file, a folder of saved pages, or 'store'")
    if source != "store" and not Path(source).exists():
        raise TadoruError(f"there is no file or folder at {source}")
    return source
