"""What a run is to do."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from sqlalchemy import Connection

from pipelines.fingerprint import code_fingerprint
from pipelines.items import kind_of
from pipelines.known import PairList, known_place
from pipelines.merge import MIN_CONFIDENCE
from pipelines.page_types.definition import PageType
from pipelines.reading.contract import Example, PathOptions
from pipelines.sites import Site
from pipelines.store import pairs
from pipelines.store.database import Store
from pipelines.store.leases import LEASE_SECONDS
from pipelines.store.lists import Origin, SiteList, take_up_list
from pipelines.store.runs import Run, begin_run
from pipelines.text import digest


@dataclass(frozen=True)
class Plan:
    spider: str
    source: str  # the seed list or archive, as the operator is told of it
    sites: Sequence[Site]  # none for an archive, whose sites show up as it is read
    keep: tuple[str, ...]
    pairs: PairList
    types: Mapping[str, PageType]
    paths: PathOptions = field(default_factory=PathOptions)
    run_name: str | None = None
    retention_days: float = 0  # 0 keeps gone records for ever
    lease_seconds: float = LEASE_SECONDS
    min_confidence: float = MIN_CONFIDENCE
    unchecked_days: float = 0  # 0 lets what cannot be checked stay for ever
    list_name: str = ""  # the same from night to night; none for URLs, which are another list when they change
    skipped_sites: Sequence[str] = ()  # their rows are bad, but they have not left the list
    examples: Mapping[str, Sequence[Example]] = field(default_factory=dict)  # by site
    type_folders: Sequence[str] = ()  # where `types` came from

    @property
    def is_live(self) -> bool:
        return self.spider == "focused"

    @cached_property
    def site_list(self) -> SiteList:
        origin = Origin.ARCHIVE if not self.is_live else Origin.FILE if self.list_name else Origin.URLS
        name = self.list_name or digest(*sorted(seed.url for site in self.sites for seed in site.seeds))
        return SiteList(name, origin, tuple(sorted(map(kind_of, self.keep))), self.skipped_sites)

    def unchecked_before(self, now: float) -> float:
        return now - self.unchecked_days * 86400 if self.unchecked_days else 0

    @cached_property
    def pair_list_id(self) -> str:
        """The stored keys depend on the code that made them."""
        return digest(self.pairs.content, code_fingerprint())

    @cached_property
    def rules(self) -> str:
        """A page read under other rules must be read again."""
        return digest(code_fingerprint(), repr(self.paths), repr(self.min_confidence), repr(sorted(self.types.items())))

    @property
    def arguments(self) -> dict[str, Any]:
        lists = {"pairs": self.pairs.content, "examples": digest(repr(self.examples))}
        return {"keep": sorted(self.keep), "paths": asdict(self.paths), **lists}

    def begin(self, store: Store) -> Run:
        """Start the run, or join it."""
        if any(seed.login for site in self.sites for seed in site.seeds):
            store.keep_private()
        store.write_alone(
            pairs.use_pair_list,
            self.pair_list_id,
            lambda: (place for name, address in self.pairs.read() if (place := known_place(name, address))),
        )
        return store.write_alone(self._begin_run)

    def _begin_run(self, connection: Connection) -> Run:
        settings = {"type_folders": self.type_folders, "min_confidence": self.min_confidence}
        run = begin_run(connection, self.spider, self.sites, self.arguments, self.run_name, self.site_list.id, settings)
        if not run.joined:
            take_up_list(connection, self.site_list, run.id, run.started_at, self.unchecked_before(run.started_at))
        return run
