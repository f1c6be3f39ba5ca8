"""What the engine is given, and what it gives back."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from pipelines.locales.address import AddressKeys

Advice = dict[str, Any]  # what a page's siblings say of it, as JSON


@dataclass(slots=True)
class Observation:
    """One record as one page states it."""

    kind: str
    fields: dict[str, Any]  # JSON, named as in `pipelines.items`
    method: str
    confidence: float
    address_keys: AddressKeys | None = None
    link: str | None = None  # the page that a list entry leads to
    teaches: bool = False  # sure enough, with no help from a harvested pair, to become one
    template: str = ""  # equal for the records of one site that one path reads
    context: str = ""  # the text around it, to judge it by


class Example(NamedTuple):
    """A record that the operator vouches for. It teaches a path for each of its fields."""

    kind: str
    url: str
    fields: Mapping[str, str]


class KnownPlace(NamedTuple):
    name: str
    address: str
    name_key: str
    local_key: str
    region: str | None
    municipality: str | None
    harvested: bool = False


class KnownPlaces(Protocol):
    """The operator's pairs, and those harvested from other sites before this run. Ask once for a whole page."""

    def at(self, local_keys: Collection[str]) -> list[KnownPlace]: ...

    def named(self, name_keys: Collection[str]) -> list[KnownPlace]: ...


class NoKnownPlaces:
    def at(self, local_keys: Collection[str]) -> list[KnownPlace]:
        return []

    def named(self, name_keys: Collection[str]) -> list[KnownPlace]:
        return []


@dataclass(frozen=True, slots=True)
class PathOptions:
    choice: Literal["shortest", "frequent", "all"] = "shortest"
    sharing: bool = True
    induction: bool = True
