"""The record filters of `scrapy export`, `review`, `report` and `tadoru.records`, as an operator writes them."""

import re
import time
from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from crawler.seeds.urls import parse_url
from pipelines.errors import TadoruError
from pipelines.items import KIND_FIELDS
from pipelines.locales.regions import find_region
from pipelines.merge import MIN_CONFIDENCE
from pipelines.sites import site_key
from pipelines.store.overview import stored_fields, stored_kinds, visited_sites
from pipelines.store.records import STATED, STATUSES, RecordFilter
from pipelines.text import fold

CATEGORIES = ("sales", "technical", "clerical", "professional", "planning", "other")

_MONTH = re.compile(r"(\d{4})[-/.年](0?[1-9]|1[0-2])月?")
_DAY = re.compile(r"^(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_AGO = re.compile(r"(\d{1,5})([hdw])")
_SECONDS = {"h": 3600, "d": 86400, "w": 7 * 86400}


def parse_filter(connection: Connection, given: Mapping[str, Any], least: object = MIN_CONFIDENCE) -> RecordFilter:
    """`least` is the usual confidence. A value that nothing could match is an error: an empty file would hide it."""

    def texts(name: str) -> Collection[str]:
        return [given[name]] if isinstance(given.get(name), str) else given.get(name) or ()

    def each(name: str, parse: Callable[[str], str], lists: Collection[str] = ()) -> list[str]:
        words = [word.strip() for text in lists or texts(name) for word in re.split("[,、]", fold(text))]
        try:
            return [parse(word) for word in words if word]
        except ValueError as fault:
            raise TadoruError(f"--{name}: {fault}") from None

    least = str(least if given.get("min_confidence") in (None, "") else given["min_confidence"])
    if not re.fullmatch(r"0|0?\.\d+|1(?:\.0+)?", least):
        raise TadoruError(f"--min-confidence: '{least}' is not a number from 0 to 1")
    if fields := [(name, text) for name, _, text in (field.partition("=") for field in texts("field"))]:
        stored = sorted({name for _, name in stored_fields(connection)})
        each("field", lambda name: one_of(name, stored), [name for name, _ in fields])
    since = given.get("since")
    usual = STATUSES if given.get("all") else ("current", *STATED, "gone") if since else ("current",)
    return RecordFilter(
        statuses=each("status", lambda word: one_of(word.lower(), STATUSES)) or usual,
        kinds=each("kind", lambda word: _kind(word, connection)),
        regions=each("region", region_code),
        months=each("month", _month),
        categories=each("category", lambda word: one_of(word.lower(), CATEGORIES)),
        sites=each("site", lambda word: _site(word, visited_sites(connection))),
        fields=fields,
        min_confidence=float(least),
        since=_moment(str(since)) if since else None,
        only_changes=bool(since),
    )


def one_of(word: str, choices: Collection[str]) -> str:
    if word not in choices:
        raise ValueError(f"'{word}' is not one of {', '.join(choices)}")
    return word


def _kind(word: str, connection: Connection) -> str:
    spellings = (word, word.lower(), word.lower().removesuffix("s"))
    known = [*KIND_FIELDS] if spellings[-1] in KIND_FIELDS else sorted({*KIND_FIELDS, *stored_kinds(connection)})
    return one_of(next((kind for kind in spellings if kind in known), word), known)


def region_code(word: str) -> str:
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


def _moment(text: str) -> float:
    """A time with no zone is local."""
    if ago := _AGO.fullmatch(text):
        return time.time() - int(ago[1]) * _SECONDS[ago[2]]
    try:
        return datetime.fromisoformat(_DAY.sub(lambda day: "{}-{:0>2}-{:0>2}".format(*day.groups()), text)).timestamp()
    except (ValueError, OverflowError):
        raise TadoruError(f"--since: '{text}' is not a time (write 2027-04-01, 2027-04-01T09:00, 12h or 7d)") from None
