"""The record filters of `scrapy export` and `scrapy report`, as an operator types them."""

from __future__ import annotations

import argparse
import re
import time
from collections.abc import Callable, Collection
from datetime import datetime
from typing import TYPE_CHECKING

from crawler.seeds.urls import parse_url
from pipelines.errors import TadoruError
from pipelines.merge import MIN_CONFIDENCE
from pipelines.sites import site_key
from pipelines.text import fold

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings
    from sqlalchemy import Connection

    from pipelines.store.records import RecordFilter

CATEGORIES = ("sales", "technical", "clerical", "professional", "planning", "other")
RECORD_OPTIONS = ("all", "status", "field", "kind", "region", "month", "category", "since", "min_confidence")

_MONTH = re.compile(r"(\d{4})[-/.年](0?[1-9]|1[0-2])月?")
_DAY = re.compile(r"^(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_AGO = re.compile(r"(\d{1,5})([hdw])")
_SECONDS = {"h": 3600, "d": 86400, "w": 7 * 86400}


def add_filter_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "Filters", "A LIST is separated by commas, and a record needs to match one of it."
    )
    group.add_argument(
        "--all", action="store_true", help="include expired, cancelled, postponed, closed and gone records"
    )
    for name, meaning in {
        "status": "current, expired, cancelled, postponed, closed or gone",
        "kind": "place, job, event, or a kind of your own",
        "region": "prefectures or states, such as 宮城県 or IL",
        "month": "events that start in these months, such as 2027-04",
        "category": f"jobs in these categories: {', '.join(CATEGORIES)}",
        "site": "hosts or URLs",
    }.items():
        group.add_argument(f"--{name}", metavar="LIST", action="append", default=[], help=meaning)
    group.add_argument(
        "--field", metavar="NAME[=TEXT]", action="append", default=[], help="records that state it, or have TEXT in it"
    )
    group.add_argument(
        "--since", metavar="TIME", help="only what is new, changed or gone since 2027-04-01, 2027-04-01T09:00 or 7d"
    )
    group.add_argument(
        "--min-confidence", metavar="N", help="records at least this sure, from 0 to 1 (default: MIN_CONFIDENCE)"
    )


def parse_filter(
    connection: Connection, opts: argparse.Namespace, settings: BaseSettings | None = None
) -> RecordFilter:
    """A value that nothing could match is an error, since an empty file would hide the slip."""
    from pipelines.store.overview import stored_fields, visited_sites
    from pipelines.store.records import STATED, STATUSES, RecordFilter

    statuses = _each("--status", opts.status, lambda word: one_of(word.lower(), STATUSES))
    least = opts.min_confidence or str(settings["MIN_CONFIDENCE"] if settings else MIN_CONFIDENCE)
    fields = [(name, text) for name, _, text in (field.partition("=") for field in opts.field)]
    if fields:
        stored = sorted({name for _, name in stored_fields(connection)})
        _each("--field", [name for name, _ in fields], lambda name: one_of(name, stored))
    sites = visited_sites(connection) if opts.site else []
    return RecordFilter(
        statuses=statuses or (STATUSES if opts.all else ("current", *STATED, "gone") if opts.since else ("current",)),
        kinds=_each("--kind", opts.kind, lambda word: _kind(word, connection)),
        regions=_each("--region", opts.region, region_code),
        months=_each("--month", opts.month, _month),
        categories=_each("--category", opts.category, lambda word: one_of(word.lower(), CATEGORIES)),
        sites=_each("--site", opts.site, lambda word: _site(word, sites)),
        fields=fields,
        min_confidence=_confidence(least),
        since=_moment(opts.since) if opts.since else None,
        only_changes=bool(opts.since),
    )


def _each(option: str, lists: list[str], parse: Callable[[str], str]) -> list[str]:
    words = [word.strip() for text in lists for word in re.split("[,、]", fold(text))]
    try:
        return [parse(word) for word in words if word]
    except ValueError as fault:
        raise TadoruError(f"{option}: {fault}") from None


def one_of(word: str, choices: Collection[str]) -> str:
    if word not in choices:
        raise ValueError(f"'{word}' is not one of {', '.join(choices)}")
    return word


def _kind(word: str, connection: Connection) -> str:
    from pipelines.items import KIND_FIELDS
    from pipelines.store.overview import stored_kinds

    spellings = (word, word.lower(), word.lower().removesuffix("s"))
    known = [*KIND_FIELDS] if spellings[-1] in KIND_FIELDS else sorted({*KIND_FIELDS, *stored_kinds(connection)})
    return one_of(next((kind for kind in spellings if kind in known), word), known)


def region_code(word: str) -> str:
    from pipelines.locales.regions import find_region

    if not (region := find_region(word)):
        raise ValueError(f"'{word}' is not a prefecture or a state (write, say, 宮城県 or IL)")
    return region.code


def _month(word: str) -> str:
    if not (month := _MONTH.fullmatch(word)):
        raise ValueError(f"'{word}' is not a month (write, say, 2027-04)")
    return f"{month[1]}-{month[2]:0>2}"


def _site(word: str, known: Collection[str]) -> str:
    site = word if word in known else site_key(parse_url(word))
    if site not in known:
        raise ValueError(f"{site} has not been crawled; `scrapy seeds status` lists the sites")
    return site


def _confidence(text: str) -> float:
    if not re.fullmatch(r"0|0?\.\d+|1(?:\.0+)?", text):
        raise TadoruError(f"--min-confidence: '{text}' is not a number from 0 to 1")
    return float(text)


def _moment(text: str) -> float:
    """A time with no zone is local."""
    if ago := _AGO.fullmatch(text):
        return time.time() - int(ago[1]) * _SECONDS[ago[2]]
    try:
        return datetime.fromisoformat(_DAY.sub(lambda day: "{}-{:0>2}-{:0>2}".format(*day.groups()), text)).timestamp()
    except (ValueError, OverflowError):
        raise TadoruError(f"--since: '{text}' is not a time (write 2027-04-01, 2027-04-01T09:00, 12h or 7d)") from None
