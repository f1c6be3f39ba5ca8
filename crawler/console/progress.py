"""What a crawl tells of its doings, and the plain screen, which writes it as log lines."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from crawler.console.listing import counted

logger = logging.getLogger("tadoru")


class Line(NamedTuple):
    label: str
    text: str
    is_warning: bool = False


@dataclass
class Tally:
    """Pages read, and the records found on them before any merging."""

    pages: int = 0
    found: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.pages + other.pages, self.found + other.found)


@dataclass
class Progress:
    total: Tally = field(default_factory=Tally)
    open_sites: dict[str, Tally] = field(default_factory=dict)
    sites_ended: int = 0
    sites: int = 0

    def __str__(self) -> str:
        sites = [f"{self.sites_ended:,} of {counted(self.sites, 'site')}"] if self.sites else []
        return ", ".join([*sites, counted(self.total.pages, "page"), f"{self.total.found:,} found"])


class Screen:
    counts_sites = True  # which takes a query

    def __init__(self, interval: float) -> None:
        self.interval = interval  # seconds between calls of `show`; 0 for none

    def say(self, lines: Iterable[Line]) -> None:
        for line in lines:
            logger.log(logging.WARNING if line.is_warning else logging.INFO, "%s: %s", line.label, line.text)

    def show(self, progress: Progress) -> None:
        logger.info("Progress: %s", progress)

    def clear(self) -> None:
        """Take the progress away."""
